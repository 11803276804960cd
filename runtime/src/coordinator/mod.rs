//! The coordinator drives all scenes. It sends each one its messages, and applies their reports in
//! stack order. It does no I/O itself, but leaves jobs for its `Session` to run.
//!
//! Its state is in five parts: the [`Timeline`], the [`Executor`], [`Local`], [`Outputs`] and the
//! [`Past`]. The coordinator decides the order in which things happen, and when to wait for scenes.
//!
//! A *step* is a frame, or anything else in which scenes run, such as a load. A scene is *stalled*
//! while the game goes on without its reply. It is *given up* on, and removed, if it stays so for
//! too long.

mod capture;
mod compose;
mod deferred_drops;
pub(crate) mod fields;
mod history;
mod lifecycle;
mod local;
pub(crate) mod mail_log;
mod match_painter;
mod messaging;
pub(crate) mod online;
mod online_requests;
mod outputs;
mod past;
mod preferences;
pub(crate) mod reload;
mod requests;
pub(crate) mod restore;
pub(crate) mod rewind;
mod saves;
mod seek;
mod snapshot;
mod stack_changes;
pub(crate) mod viewing;

use std::sync::Arc;

use greenroom_protocol::{
    Facts, InputEvent, Key, Letterbox, Scaling, Ticks, announcement,
    draw::{Frame, HitRegion},
};
use tracing::Instrument;

pub(crate) use self::{
    compose::Underlay, lifecycle::GameStart, match_painter::MatchPainter, outputs::Job,
};
use self::{deferred_drops::DeferredDrops, local::Local, outputs::Outputs, past::Past};
use crate::{
    config::Config,
    executor::Executor,
    format::FrameInput,
    input::RoutedInput,
    timeline::{ActiveTransition, Blocker, FramePlan, SceneStatus, Timeline},
};

pub(crate) struct Coordinator {
    config: Arc<Config>,
    timeline: Timeline,
    executor: Executor,
    local: Local,
    outputs: Outputs,
    past: Past,
    /// How many frames have run, not counting frame 0, which only draws.
    frames: u64,
    /// [`FrameInput::skips_slow_scenes`] of the frame that is running. False between frames.
    skips_slow_scenes: bool,
    quit: QuitProgress,
    /// This field is last, so that it is dropped after everything else that holds its values.
    deferred_drops: DeferredDrops,
}

/// The stages of ending the game.
#[derive(Default)]
struct QuitProgress {
    is_requested: bool,
    is_closing: bool,
    /// Whether a scene that saves include has failed since the game began to close.
    has_saved_scene_failed: bool,
    has_ended: bool,
}

/// Running one frame.
impl Coordinator {
    pub(crate) async fn frame(&mut self, input: &FrameInput) {
        self.frames += 1;
        let span = tracing::info_span!(parent: None, "frame", number = self.frames);
        self.run_frame(input).instrument(span).await;
    }

    /// Runs a frame that is neither counted nor given a span of its own.
    pub(crate) async fn run_frame(&mut self, input: &FrameInput) {
        self.begin_frame(input);
        self.apply_late_reports(&input.replied, &input.given_up).await;
        self.apply_store_outcomes(&input.stored).await;
        self.apply_loaded_assets(input);
        // A `view` that was run between frames may have panicked, and its scene must not go on.
        if self.timeline.stack().may_have_panics() {
            self.finish_step(Vec::new()).await;
        }
        self.advance_transition(input.dt).await;
        let plan = self.plan_frame(input);
        let ticks = self.timeline.stack_mut().take_ticks(&plan);
        let mut requests = self.send_all(ticks).await.requests;
        if self.past.has_just_rewound {
            self.drop_undone_requests(&mut requests);
        }
        self.finish_step(requests).await;
        self.executor.tracker_mut().set_waits_for_all(true);
        self.skips_slow_scenes = false;
    }

    fn begin_frame(&mut self, input: &FrameInput) {
        // A game can go on after a replay that ended with its closing.
        (self.quit.is_closing, self.quit.has_saved_scene_failed) = (false, false);
        if self.is_quiescent() {
            self.timeline.stack_mut().forget_lateness();
        }
        self.executor.tracker_mut().set_waits_for_all(self.past.is_replaying);
        self.skips_slow_scenes = input.skips_slow_scenes;
        self.local.begin_frame(input);
        let stack = self.timeline.stack_mut();
        for task in &input.tasks {
            if let Some(index) = stack.index_of(task.scene) {
                stack.update(index, |scene| scene.tasks.add_result(task.id, task.result.clone()));
            }
        }
    }

    fn apply_loaded_assets(&mut self, input: &FrameInput) {
        for asset in &input.assets {
            self.timeline.state_mut().finish_asset(asset);
        }
        if !input.assets.is_empty() {
            self.timeline.stack_mut().invalidate_pictures();
        }
    }

    /// A transition runs by real time, so neither a pause nor a time scale stretches it.
    async fn advance_transition(&mut self, real: Ticks) {
        let Some(transition) = self.timeline.transition_mut() else { return };
        transition.advance(real.clamp(Ticks::ZERO, self.config.frame_limits.max_dt));
        if transition.is_swap_due() || transition.is_over() {
            self.finish_step(Vec::new()).await;
        }
    }

    /// Reads the player's input, and moves the clock on.
    fn plan_frame(&mut self, frame: &FrameInput) -> FramePlan {
        let input = self.read_input(frame);
        let single_step = self.config.debug_overlay && self.read_debug_keys(&input);
        let before_swap = self.timeline.transition().filter(|it| it.pending_swap().is_some());
        FramePlan {
            is_frozen: before_swap.is_some_and(|transition| transition.plan().freezes),
            skips_slow_scenes: self.needs_all_scenes(),
            time: self.timeline.state_mut().advance(&self.config, frame.dt, single_step),
            input,
        }
    }

    fn read_input(&mut self, FrameInput { events, dt, players, .. }: &FrameInput) -> RoutedInput {
        let (settings, old_window) = (&self.config.settings, self.local.facts().window);
        for is_focused in self.local.read_window_events(events) {
            self.timeline.announce(announcement::focus_changed(is_focused));
        }
        let window = self.local.facts().window;
        if window != old_window
            && (settings.snaps_to_pixels() || settings.scaling == Scaling::Expand)
        {
            self.timeline.stack_mut().invalidate_pictures();
        }
        self.quit.is_requested |= events.contains(&InputEvent::Close);

        let state = self.timeline.state();
        let modes = (state.is_pointer_locked(), state.captures_press());
        let mut router = self.timeline.ui_router(window);
        let reading = match players.is_empty() {
            true => self.local.read_devices((events, *dt), settings, modes, &mut router),
            false => self.local.read_match_players(players, settings, &mut router),
        };
        let ui = router.into_events();
        if reading.has_captured {
            self.timeline.state_mut().set_capturing_scene(None);
        }
        self.timeline.announcements_mut().extend(reading.announcements);
        self.timeline.post_announcements();
        let has_events = !events.is_empty() || !ui.is_empty() || !players.is_empty();
        let state = self.local.last_input.insert(Arc::new(reading.state)).clone();
        RoutedInput { state, has_events, ui }
    }

    /// Handles F1, F2 and F3. Returns whether a paused game is to run for this one frame.
    fn read_debug_keys(&mut self, input: &RoutedInput) -> bool {
        let pressed = |key: Key| input.state.edges.pressed.contains(&key.into());
        if pressed(Key::F1) {
            self.show_debug_overlay(!self.local.facts().shows_debug_overlay);
        }
        let is_shown = self.local.facts().shows_debug_overlay;
        let (toggles, steps) = (is_shown && pressed(Key::F2), is_shown && pressed(Key::F3));
        if toggles || steps {
            let state = self.timeline.state_mut();
            state.set_paused(steps || !state.is_paused(), None);
        }
        steps
    }

    fn show_debug_overlay(&mut self, is_shown: bool) {
        if self.config.debug_overlay && self.local.show_debug_overlay(is_shown) {
            self.timeline.stack_mut().invalidate_pictures();
            // End the overlay's pause, since without the overlay nothing would say why the game
            // stands still.
            self.timeline.state_mut().end_debug_pause();
        }
    }

    /// Whether something is waiting for a moment when no scene is stalled. Slow scenes that have
    /// replied then get no new tick, or two that are busy in turn would keep it waiting for ever.
    fn needs_all_scenes(&self) -> bool {
        let swap = self.timeline.transition().and_then(ActiveTransition::pending_swap);
        self.skips_slow_scenes
            || self.timeline.deferred().has(Blocker::StalledScene)
            || self.local.has_store_outcomes()
            || self.past.request.is_some()
            || swap.is_some_and(|swap| swap.awaits_scenes)
    }
}

/// Access for the session, the window and `Headless`.
impl Coordinator {
    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub(crate) fn executor(&self) -> &Executor {
        &self.executor
    }

    pub(crate) fn executor_mut(&mut self) -> &mut Executor {
        &mut self.executor
    }

    pub(crate) fn local(&self) -> &Local {
        &self.local
    }

    /// For a change between frames.
    pub(crate) fn local_mut(&mut self) -> &mut Local {
        self.past.note_edit();
        &mut self.local
    }

    pub(crate) fn past(&self) -> &Past {
        &self.past
    }

    /// Starts a history for the inspector, unless the game has one.
    pub(crate) fn keep_history(&mut self) {
        self.past.keep_history();
    }

    pub(crate) fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    pub(crate) fn outputs_mut(&mut self) -> &mut Outputs {
        &mut self.outputs
    }

    pub(crate) fn warn(&mut self, message: &str) {
        self.outputs.warn(message);
    }

    pub(crate) fn frames(&self) -> u64 {
        self.frames
    }

    pub(crate) fn facts(&mut self) -> &Arc<Facts> {
        self.timeline.facts(self.local.facts()).0
    }

    /// Whether a save could be taken now and would miss nothing: no scene is stalled, no transition
    /// runs, and no request or load is waiting.
    pub(crate) fn is_quiescent(&self) -> bool {
        !self.executor.tracker().has_stalled()
            && !self.needs_all_scenes()
            && self.timeline.transition().is_none()
            && !self.quit.has_ended
    }

    /// Composes what is on screen.
    pub(crate) fn compose(&self, underlay: Option<Underlay>) -> Frame {
        compose::frame(
            &self.timeline,
            self.local.facts().window,
            self.config.background,
            self.local.overlay_picture(),
            underlay,
        )
    }

    /// The status of each scene: the stack from bottom to top, then the global scenes.
    pub(crate) fn statuses(&self) -> Vec<SceneStatus> {
        self.timeline.stack().iter().map(|scene| scene.status()).collect()
    }

    /// Whether a click or a finger on the middle of this region, which is on screen, would get to
    /// it.
    pub(crate) fn press_reaches(&self, region: &HitRegion, is_finger: bool) -> bool {
        let targets = self.timeline.stack().ui_targets();
        let top_down = targets.iter().flat_map(|target| target.regions.iter().rev());
        let mut solid = top_down.filter(|it| is_finger || it.touch_control.is_none());
        let hit = solid.find(|it| it.rect.contains(region.rect.center()));
        hit.is_some_and(|it| std::ptr::eq(it, region))
    }

    /// Where the caret is in the window's pixels, if a text field has the keyboard.
    #[cfg(feature = "window")]
    pub(crate) fn caret(&self) -> Option<greenroom_protocol::Rect> {
        let caret = self.timeline.caret()?;
        let [min, max] = [caret.min, caret.max].map(|it| self.letterbox().to_physical(it));
        Some(greenroom_protocol::Rect { min, max })
    }

    fn letterbox(&self) -> Letterbox {
        self.config.settings.letterbox(self.local.facts().window)
    }
}
