//! The order of one frame inside a scene.

use greenroom_protocol::{AnyEvent, Facts, InputState, Report, Tick, Ticks, UiEvent};

use super::dispatcher::{Dispatcher, phase_span};
use crate::{
    cx::timers::TimerPass,
    kit,
    looks::{Animation, FrameReached},
    outbox::{AnyScene, mail_trace},
    paint,
    scene::{Hook, Phase},
    time::Clock,
};

impl Dispatcher<'_> {
    pub(super) fn run_frame(&mut self, tick: Tick, facts: &Facts, report: &mut Report<AnyScene>) {
        let Tick { updates, game_paused, dt, steps, leftover, .. } = tick;
        self.cx.time.begin_frame(dt);
        self.set_delta_times(dt);
        self.cx.world.prefetch_tables();
        self.cx.input.begin_frame(tick.input.clone(), !game_paused);
        self.run_phase(Phase::FrameStart, updates);

        let finished_assets = self.cx.assets.take_finished().into_iter().map(AnyEvent::new);
        let results = tick.tasks.into_iter().filter_map(|(id, result)| {
            self.cx
                .tasks
                .finish(id, result)
                .inspect(|_| self.cx.assets.state.groups.note_result(id))
        });
        let mail = tick.mail.into_iter().chain(finished_assets).chain(results).collect();
        // A map's colliders must be there before the first step of the bodies that stand on them.
        if self.open_maps() {
            self.deliver_pending();
            self.activate_spawns();
        }
        self.deliver_mail(mail);
        if !self.cx.assets.state.groups.is_empty() {
            kit::finish_load_groups(self.cx);
            self.deliver_pending();
        }
        self.handle_input(tick.input.as_deref(), &tick.ui, updates);
        if updates {
            self.run_fixed_steps(steps);
            self.run_update(dt, !game_paused);
            self.run_phase(Phase::AfterUpdate, true);
            self.cx.physics.interpolate(self.scaled(leftover));
            self.cx.all_cameras().for_each(|camera| camera.advance_shake(dt));
            self.move_camera();
        }

        self.run_phase(Phase::BeforeDraw, updates);
        self.commit_spawns();
        kit::read_sheets(self.cx);
        kit::place_particles(self.cx);
        self.cx.audio.advance(&self.cx.world, dt);
        if tick.draw {
            self.draw(facts, report);
        }
        if self.run_phase(Phase::FrameEnd, updates) {
            self.commit_spawns();
        }
    }

    fn deliver_mail(&mut self, mail: Vec<AnyEvent>) {
        if !mail.is_empty() {
            phase_span!(self, "mail");
            for event in mail {
                mail_trace::record_arrival(&event);
                self.cx.events.queue.push((None, event));
                self.deliver_pending();
            }
        }
    }

    fn handle_input(&mut self, input: Option<&InputState>, ui: &[UiEvent], updates: bool) {
        phase_span!(self, "input");
        self.handle_ui_events(ui, input.is_some());
        let (wiring, pressed) = (self.wiring, input.iter().flat_map(|input| &input.edges.pressed));
        for button in pressed {
            for press in wiring.press_listeners.iter().filter(|press| press.button == *button) {
                if updates || press.while_paused {
                    self.run_callback("an `on_press` listener", press.owner, &press.callback);
                }
            }
        }
        if updates {
            self.update_pointer(input);
        }
    }

    fn run_fixed_steps(&mut self, steps: u32) {
        let step = self.cx.time.step_ticks();
        if steps > 0 {
            self.cx.physics.spread_forces_and_moves(self.scaled(step * steps));
        }
        for _ in 0..steps {
            phase_span!(self, "fixed_update");
            self.cx.input.begin_step();
            let scaled = self.advance(Clock::Fixed, step);
            self.run_update_hooks(Hook::FixedUpdate, Clock::Fixed);
            self.run_timers(Clock::Fixed, scaled);
            self.run_physics(scaled);
            self.cx.input.end_step();
        }
    }

    fn run_update(&mut self, dt: Ticks, timers_run: bool) {
        phase_span!(self, "update");
        let scaled = self.advance(Clock::Frame, dt);
        let emits_frames =
            self.cx.world.may_contain::<Animation>() && self.has_listener::<FrameReached>();
        kit::advance_animations(self.cx, dt, emits_frames);
        kit::advance_emitters(self.cx, dt);
        self.deliver_pending();
        self.run_update_hooks(Hook::Update, Clock::Frame);
        if timers_run {
            self.run_timers(Clock::Frame, scaled);
        }
    }

    /// Runs the scene's update hook, then those of its behaviours.
    fn run_update_hooks(&mut self, hook: Hook, clock: Clock) {
        if !self.panicked {
            self.run_hook(hook);
        }
        self.run_behaviours(clock);
    }

    fn run_timers(&mut self, clock: Clock, scaled: Ticks) {
        if self.panicked {
            return self.cx.timers.table.rewind(clock, scaled);
        }
        let mut pass = TimerPass::begin(self.cx, clock);
        if !pass.is_over() {
            phase_span!(self, "timers");
            // The pass goes on after a panic, or one broken timer would starve all later ones.
            while !pass.is_over() {
                self.panicked |= !pass.run_next(self.cx);
                self.deliver_pending();
            }
        }
    }

    pub(super) fn move_camera(&mut self) {
        for index in 0..=self.cx.cameras.len() {
            let following = self.cx.all_cameras().nth(index).and_then(|camera| camera.following());
            let target =
                following.and_then(|it| paint::drawn_position(&self.cx.draw_context(), it));
            let dt = self.cx.time.dt();
            if let Some(target) = target.filter(|target| target.is_finite())
                && let Some(camera) = self.cx.all_cameras().nth(index)
            {
                camera.move_toward(target, dt);
            }
        }
        kit::watch_screen(self.cx);
        self.deliver_pending();
    }

    /// Runs the frame hooks of this phase, if the scene `updates`. Returns whether any ran.
    fn run_phase(&mut self, phase: Phase, updates: bool) -> bool {
        let wired = self.wiring.phases.iter().filter(|(at, ..)| updates && *at == phase);
        let mut has_run = false;
        for (_, owner, callback) in wired {
            self.run_callback("a frame hook", *owner, callback);
            has_run = true;
        }
        has_run
    }

    /// `real` at the scene's time scale.
    fn scaled(&self, real: Ticks) -> Ticks {
        real.scaled(self.cx.time.effective_scale(), &mut 0.0)
    }
}
