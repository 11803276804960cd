//! Playing frames with the inspector over them, and carrying out its commands.

use std::time::Duration;

use glam::Vec2;
use greenroom_protocol::{
    InputEvent, Letterbox, Ticks,
    draw::{Frame, Layer},
};

use super::Session;
use crate::{
    coordinator::{Job, fields, viewing::KeptFrames},
    error::Error,
    format::{FieldEdit, Step},
    inspector::{self, Command, IS_BUILT, Panel},
    platform,
};

/// How long a search or a replay may keep a window from drawing.
const TIME_PER_FRAME: Duration = Duration::from_millis(80);

/// What the window and `Headless` show.
impl Session {
    pub(crate) fn compose(&self) -> Frame {
        let mut frame = self.game.compose(self.online.underlay(&self.game));
        frame
            .layers
            .extend(self.inspector.open_panel().map(|it| Layer::Picture(it.picture().clone())));
        frame
    }

    /// Where the caret is in the window's pixels, if a text field has the keyboard.
    #[cfg(feature = "window")]
    pub(crate) fn caret(&self) -> Option<greenroom_protocol::Rect> {
        let Some(caret) = self.inspector.open_panel().and_then(|it| it.picture().keyboard.caret)
        else {
            return self.game.caret().filter(|_| self.playback.is_none());
        };
        let [min, max] = [caret.min, caret.max].map(|it| self.real_letterbox().to_physical(it));
        Some(greenroom_protocol::Rect { min, max })
    }

    fn real_letterbox(&self) -> Letterbox {
        let (settings, known) = (&self.game.config().settings, self.game.local().facts().window);
        let real = self.inspector.input.window.unwrap_or(known);
        Letterbox::fit(settings.screen(known), real.size, settings.scaling)
    }
}

impl Session {
    /// Plays one frame that covers `dt` of real time, unless the inspector has paused the game.
    pub(crate) async fn frame(&mut self, dt: Ticks) -> Result<(), Error> {
        if IS_BUILT && self.game.config().debug_overlay {
            let toggles = self.inspector.input.take_open_key(&mut self.events);
            if toggles || self.inspector.panel.is_some() {
                return Box::pin(self.inspected_frame(dt, toggles)).await;
            }
        }
        self.play_frame(dt).await
    }

    /// Opens it before the first frame. A replay is then played to its end at once.
    pub(crate) async fn start_in_inspector(&mut self) -> Result<(), Error> {
        if !(IS_BUILT && self.game.config().debug_overlay) {
            return Err(Error::invalid(
                "this game has no inspector. Turn on greenroom's `inspector` feature, and leave \
                 `Game::debug_overlay` on.",
            ));
        }
        self.open_inspector().await?;
        self.inspector.is_fast_forwarding = self.playback.is_some();
        self.inspector.is_paused = self.playback.is_none();
        Ok(())
    }

    async fn open_inspector(&mut self) -> Result<(), Error> {
        if self.inspector.panel.is_none() {
            let preferences = self.game.local().facts().preferences.clone();
            self.inspector.panel = Some(Box::new(Panel::new(preferences).await?));
            self.game.outputs_mut().mail_log = Some(Default::default());
            self.keep_history().await;
        }
        self.inspector.is_open = true;
        self.panel().request_refresh();
        Ok(())
    }

    async fn close_inspector(&mut self) {
        self.show_present().await;
        self.panel().model().end_edit(Ok(()));
        self.panel().events.push(InputEvent::Focus(false));
        self.panel().events.push(InputEvent::Focus(true));
        let inspector = &mut self.inspector;
        (inspector.is_open, inspector.is_paused, inspector.is_fast_forwarding) =
            (false, false, false);
    }

    async fn inspected_frame(&mut self, dt: Ticks, toggles: bool) -> Result<(), Error> {
        match (toggles, self.inspector.is_open) {
            (true, true) => self.close_inspector().await,
            (true, false) => self.open_inspector().await?,
            (false, _) => {}
        }
        let (events, mut step) = (std::mem::take(&mut self.events), None);
        let is_closing = self.shutdown.is_requested() || events.contains(&InputEvent::Close);
        if self.inspector.is_open {
            let plays_one_frame = self.use_panel(events).await;
            step = plays_one_frame.then_some(self.game.config().settings.step);
        } else {
            self.inspector.input.pass(events);
        }
        if is_closing {
            self.close_inspector().await;
        }
        let played = match step.or((!self.inspector.is_paused).then_some(dt)) {
            Some(dt) => self.play_inspected(dt).await,
            None => {
                self.inspector.held_frames += 1;
                self.inspector.input.keep_only_state();
                self.continue_search(self.deadline()).await;
                if self.inspector.view.is_none() {
                    self.reload_assets().await;
                }
                Ok(())
            }
        };
        if self.inspector.is_open {
            self.draw_panel(dt).await;
        }
        played
    }

    /// Returns whether the paused game is to play one frame.
    async fn use_panel(&mut self, events: Vec<InputEvent>) -> bool {
        let (letterbox, mut plays_one_frame) = (self.real_letterbox(), false);
        let panel = self.inspector.panel.as_mut().expect("it is open");
        if let Some(point) = self.inspector.input.split(events, panel, letterbox) {
            self.pick(point).await;
        }
        let is_move = |it: &InputEvent| matches!(it, InputEvent::Pointer(_));
        if !self.panel().events.is_empty() {
            if !self.panel().events.iter().all(is_move) {
                self.panel().request_refresh();
            }
            self.run_panel(Ticks::ZERO).await;
        }
        let mut commands = std::mem::take(&mut self.panel().model().commands);
        // A drag may have passed many frames, of which only the last needs showing.
        commands.reverse();
        commands.dedup_by(|a, b| matches!((a, b), (Command::GoTo(_), Command::GoTo(_))));
        for command in commands.into_iter().rev() {
            self.panel().request_refresh();
            plays_one_frame |= self.run_command(command).await;
        }
        plays_one_frame
    }

    async fn pick(&mut self, point: Vec2) {
        let panel = self.inspector.panel.as_mut().expect("it is open");
        inspector::pick(&mut self.game, panel, point).await;
        panel.request_refresh();
    }

    /// Returns whether the paused game is to play one frame.
    async fn run_command(&mut self, command: Command) -> bool {
        let found_in = self.inspector.found_in.take();
        (self.inspector.search, self.inspector.is_fast_forwarding) = (None, false);
        self.show_message("");
        let result = match command {
            Command::Edit(_) if self.online.is_connected() => {
                self.refuse_edit("inspector", "The edit is refused.");
                self.panel().model().end_edit(Err("nothing can be edited during a match.".into()));
                Ok(())
            }
            _ if self.online.is_connected() && !matches!(command, Command::Close) => {
                Err("a match is being played, and the others cannot wait.".into())
            }
            Command::Close => {
                self.close_inspector().await;
                Ok(())
            }
            Command::Pause => {
                self.pause().await;
                Ok(())
            }
            Command::Play => self.play_on().await.map(|()| self.inspector.is_paused = false),
            Command::Forward if self.inspector.view.is_none() => {
                self.pause().await;
                return true;
            }
            Command::Forward => self.show_next_frame().await,
            Command::GoTo(index) => self.show_frame(index).await,
            Command::GoToNumber(number) => {
                match KeptFrames::of(&self.game).and_then(|it| it.index_of(number)) {
                    Some(index) => self.show_frame(index).await,
                    None => Err("that frame is no longer kept.".into()),
                }
            }
            Command::FindLastChange(field) => self.begin_search(field, found_in).await,
            Command::Edit(edit) => {
                let result = self.edit(edit).await;
                self.panel().model().end_edit(result);
                Ok(())
            }
        };
        result.unwrap_or_else(|why| self.show_message(&format!("Cannot go there: {why}")));
        false
    }

    async fn edit(&mut self, edit: Box<FieldEdit>) -> Result<(), String> {
        self.await_stalled().await.ok();
        // It is tried first, so that a bad value does not cost the frames after this one.
        fields::check_edit(&mut self.game, &edit).await?;
        self.play_on().await?;
        self.leave_replay();
        self.recording.write(|| Step::Edit(edit.clone())).await;
        self.begin_step();
        let result = fields::edit(&mut self.game, &edit).await;
        self.end_step().await;
        result
    }

    async fn play_inspected(&mut self, dt: Ticks) -> Result<(), Error> {
        self.events = std::mem::take(&mut self.inspector.input.for_game);
        let was_replaying = self.playback.is_some();
        let played = match self.deadline().filter(|_| self.inspector.is_fast_forwarding) {
            Some(deadline) => self.fast_forward_replay(Some(deadline)).await,
            None => self.play_frame(dt).await,
        };
        if !(was_replaying && self.inspector.is_open) {
            return played;
        }
        // A replay may end with its game's closing, which is no reason to close this one.
        self.game.cancel_quit();
        if self.playback.is_none() {
            self.inspector.is_fast_forwarding = false;
            self.pause().await;
        }
        match played {
            // The frames up to where it went wrong are what there is to inspect.
            Err(error) if self.real_time => {
                self.game.warn(&error.to_string());
                self.show_message(&error.to_string());
                Ok(())
            }
            played => played,
        }
    }

    async fn draw_panel(&mut self, dt: Ticks) {
        let screen = self.game.config().settings.screen(self.game.local().facts().window);
        let inspector = &mut self.inspector;
        let panel = inspector.panel.as_mut().expect("it is open");
        panel.fit(screen);
        let is_due = panel.is_refresh_due();
        if is_due {
            let viewed = inspector.view.as_ref().map(|it| it.index());
            inspector::refresh(
                &mut self.game,
                panel,
                inspector.is_paused,
                viewed,
                inspector.faults.iter(),
            )
            .await;
        }
        if is_due || panel.is_typed_in() || !panel.events.is_empty() {
            self.run_panel(dt).await;
        }
    }

    async fn run_panel(&mut self, dt: Ticks) {
        let panel = self.inspector.panel.as_mut().expect("it is open");
        for job in panel.frame(dt).await {
            let used = match job {
                Job::Copy(text) => self.clipboard.set(text),
                Job::Paste => {
                    self.clipboard.get().map(|text| panel.events.push(InputEvent::Typed(text)))
                }
                _ => Ok(()),
            };
            used.unwrap_or_else(|why| {
                panel.model().message = format!("The clipboard has failed: {why}")
            });
        }
        panel.take_warnings().iter().for_each(|warning| self.game.warn(warning));
    }

    fn panel(&mut self) -> &mut Panel {
        self.inspector.panel.as_mut().expect("it has been opened")
    }

    pub(super) fn show_message(&mut self, message: &str) {
        self.panel().model().message = message.into();
        self.panel().request_refresh();
    }

    /// When long work must stop for this frame. None unless the game runs in real time.
    fn deadline(&self) -> Option<platform::Instant> {
        self.real_time.then(|| platform::now() + TIME_PER_FRAME)
    }
}
