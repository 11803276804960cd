//! The order of one frame inside a scene.

use greenroom_protocol::{AnyEvent, Facts, InputState, Report, Tick, Ticks, UiEvent};

use super::dispatcher::{Dispatcher, phase};
use crate::{
    cx::timers::Pass,
    kit,
    outbox::AnyScene,
    outbox::mail_trace,
    paint,
    scene::{Hook, Phase},
    time::Clock,
};

impl Dispatcher<'_> {
    pub(super) fn play(&mut self, tick: Tick, facts: &Facts, report: &mut Report<AnyScene>) {
        let Tick { updates, game_paused, dt, steps, leftover, .. } = tick;
        self.cx.time.begin_frame(dt);
        self.set_rates(dt);
        self.cx.input.begin_frame(tick.input.clone(), !game_paused);
        self.at(Phase::FrameStart, updates);

        let landed = self.cx.assets.take_finished().into_iter().map(AnyEvent::new);
        let results = tick.tasks.into_iter().filter_map(|(id, it)| self.cx.tasks.finish(id, it));
        let mail = tick.mail.into_iter().chain(landed).chain(results).collect();
        self.read_mail(mail);
        self.read_input(tick.input.as_deref(), &tick.ui, updates);
        if updates {
            self.fixed_steps(steps);
            self.update(dt, !game_paused);
            self.at(Phase::AfterUpdate, true);
            self.cx.physics.interpolate(self.scaled(leftover));
            self.cx.camera.age(dt);
            self.move_camera();
        }

        self.at(Phase::BeforeDraw, updates);
        self.finish();
        kit::place_particles(self.cx);
        if tick.draw {
            self.draw(facts, report);
        }
        if self.at(Phase::FrameEnd, updates) {
            self.finish();
        }
    }

    fn read_mail(&mut self, mail: Vec<AnyEvent>) {
        if !mail.is_empty() {
            phase!(self, "mail");
            for letter in mail {
                mail_trace::note_arrival(&letter);
                self.cx.events.queue.push((None, letter));
                self.settle();
            }
        }
    }

    fn read_input(&mut self, input: Option<&InputState>, ui: &[UiEvent], updates: bool) {
        phase!(self, "input");
        self.operate_ui(ui, input.is_some());
        let (wiring, pressed) = (self.wiring, input.iter().flat_map(|input| &input.edges.pressed));
        for button in pressed {
            for press in wiring.presses.iter().filter(|press| press.button == *button) {
                if updates || press.while_paused {
                    self.act("an `on_press` listener", press.owner, &press.action);
                }
            }
        }
        if updates {
            self.point(input);
        }
    }

    fn fixed_steps(&mut self, steps: u32) {
        let step = self.cx.time.step_ticks();
        if steps > 0 {
            self.cx.physics.spread_forces_and_moves(self.scaled(step * steps));
        }
        for _ in 0..steps {
            phase!(self, "fixed_update");
            self.cx.input.begin_step();
            let scaled = self.advance(Clock::Fixed, step);
            self.updates(Hook::FixedUpdate, Clock::Fixed);
            self.run_timers(Clock::Fixed, scaled);
            self.run_physics(scaled);
            self.cx.input.end_step();
        }
    }

    fn update(&mut self, dt: Ticks, timers_run: bool) {
        phase!(self, "update");
        let scaled = self.advance(Clock::Frame, dt);
        kit::advance_animations(self.cx, dt);
        kit::advance_emitters(self.cx, dt);
        self.settle();
        self.updates(Hook::Update, Clock::Frame);
        if timers_run {
            self.run_timers(Clock::Frame, scaled);
        }
    }

    /// The scene's hook, then its behaviours'.
    fn updates(&mut self, hook: Hook, clock: Clock) {
        if !self.panicked {
            self.hook(hook);
        }
        self.run_behaviours(clock);
    }

    fn run_timers(&mut self, clock: Clock, scaled: Ticks) {
        if self.panicked {
            return self.cx.timers.table.rewind(clock, scaled);
        }
        let mut pass = Pass::begin(self.cx, clock);
        if !pass.is_over() {
            phase!(self, "timers");
            // To the end even after a panic, or one broken timer would starve all later ones.
            while !pass.is_over() {
                self.panicked |= !pass.run_next(self.cx);
                self.settle();
            }
        }
    }

    pub(super) fn move_camera(&mut self) {
        let target = self
            .cx
            .camera
            .following()
            .and_then(|it| paint::drawn_position(&self.cx.draw_context(), it));
        if let Some(target) = target.filter(|target| target.is_finite()) {
            self.cx.camera.chase(target, self.cx.time.dt());
        }
        kit::watch_screen(self.cx);
        self.settle();
    }

    /// Runs what is wired to this point, if the scene `updates`. True if there was anything.
    fn at(&mut self, phase: Phase, updates: bool) -> bool {
        let wired = self.wiring.phases.iter().filter(|(at, ..)| updates && *at == phase);
        wired.map(|(_, owner, action)| self.act("a frame hook", *owner, action)).count() > 0
    }

    fn scaled(&self, real: Ticks) -> Ticks {
        real.scaled(self.cx.time.effective_scale(), &mut 0.0)
    }
}
