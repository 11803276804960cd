//! The thread that paces a window's frames.

use std::{
    cell::Cell,
    pin::pin,
    sync::{Arc, atomic::Ordering::Relaxed},
    task::{Context, Poll, Waker},
    time::Duration,
};

use glam::UVec2;
use greenroom_protocol::{Button, InputEvent, Ticks};
use greenroom_render::{RenderEvent, RenderThread};
use pollster::block_on;
use winit::event_loop::EventLoopProxy;

use super::{clipboard::SystemClipboard, monitor::RefreshRate, request::MainThreadRequest};
use crate::{
    Error,
    cli::{Run, RunPlan},
    error::graphics,
    overlay::loading_frame,
    platform,
    session::{Host, Session, Setup},
    window::{gamepad::Gamepads, mode::WindowMode},
};

/// A hidden window may never present. The game goes on without it, and can still be closed.
const LONGEST_WAIT_FOR_PRESENT: Duration = Duration::from_millis(100);

/// The frame thread's state, and its links to the main thread and the render thread.
pub(super) struct FrameLoop {
    pub(super) inputs: flume::Receiver<InputEvent>,
    pub(super) render: Arc<RenderThread>,
    pub(super) proxy: EventLoopProxy<MainThreadRequest>,
    /// The real window's size. During a replay, the game itself sees the size that was recorded.
    pub(super) size: Cell<UVec2>,
    pub(super) refresh_rate: RefreshRate,
    /// True if a wait for the render thread has timed out, and it has not answered since. Frames do
    /// not wait for it meanwhile.
    pub(super) is_render_thread_behind: Cell<bool>,
}

/// The event loop must end when this thread does, even if the thread panics.
impl Drop for FrameLoop {
    fn drop(&mut self) {
        self.proxy.send_event(MainThreadRequest::End).ok();
    }
}

impl FrameLoop {
    pub(super) fn play(self, run: Run) -> Result<(), Error> {
        block_on(run.drive(async |setup| self.open(setup), async |host, plan| self.run(host, plan)))
    }

    /// Starts the game, and shows a progress bar until each preload has succeeded or failed.
    /// Returns None if the window is closed first.
    fn open(&self, setup: Setup) -> Result<Option<Host>, Error> {
        let (total, finished) =
            (setup.options.preloads.total(), setup.options.preloads.finished.clone());
        let (logical, background) =
            (setup.start.config.settings.size, setup.start.config.background);
        let shutdown = setup.options.shutdown.clone();
        let (mut opening, mut early_events) = (pin!(Host::open(setup)), Vec::new());
        let host = loop {
            let done = finished.load(Relaxed);
            if done == total {
                break block_on(opening)?;
            }
            if let Poll::Ready(host) =
                opening.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                break host?;
            }
            early_events.extend(self.take_events());
            if shutdown.is_requested() {
                return Ok(None);
            }
            // Keys and clicks made during loading must not reach the first scene.
            early_events.retain(|event| {
                matches!(
                    event,
                    InputEvent::Window(_) | InputEvent::Focus(_) | InputEvent::KeyName(..)
                )
            });
            self.render.submit(
                loading_frame(logical, background, done as f32 / total as f32),
                self.size.get(),
            );
            self.await_present()?;
            platform::block_for(self.refresh_rate.period());
        };
        block_on(host.session())?.events.extend(early_events);
        Ok(Some(host))
    }

    fn take_events(&self) -> Vec<InputEvent> {
        let note_size = |event: &InputEvent| {
            if let InputEvent::Window(window) = event {
                self.size.set(window.size);
            }
        };
        self.inputs.drain().inspect(note_size).collect()
    }

    fn run(&self, host: &Host, plan: &Arc<RunPlan>) -> Result<(), Error> {
        if let Some(adapter) = self.render.software_adapter() {
            block_on(host.session())?.game.warn(&format!(
                "no GPU was found, so the game is drawn on the CPU by {adapter}, which is slow. \
                 Install the GPU's driver. If it has only OpenGL, also unset WAYLAND_DISPLAY."
            ));
        }
        if let Some(icon) = block_on(host.session())?.appearance.icon.take() {
            self.proxy.send_event(MainThreadRequest::SetIcon(icon)).ok();
        }
        block_on(host.session())?.clipboard = Box::new(SystemClipboard::default());
        let mut gamepads = Gamepads::open();
        let began = platform::now();
        let (mut counted_time, mut due, mut mode) = (Ticks::ZERO, began, WindowMode::PLAIN);
        loop {
            let mut session = block_on(host.session())?;
            if let Some(why) = gamepads.take_missing_warning(platform::now() - began) {
                warn_of_no_gamepad(&mut session, &why);
            }
            // Drain the render thread's events, so that a late one is not mistaken for this
            // frame's.
            self.handle_render_events(self.render.events().try_iter())?;
            self.render.set_vsync(session.game.local().facts().preferences.vsync);
            self.render.submit(session.compose(), self.size.get());
            let replayed_dt = session.replayed_dt();
            if std::mem::replace(&mut mode, WindowMode::of(&session)) != mode {
                self.proxy.send_event(MainThreadRequest::SetMode(mode.clone())).ok();
            }
            session.rumbles.drain(..).for_each(|rumble| gamepads.rumble(rumble));
            let should_continue = plan.should_continue(&session);
            drop(session);
            self.await_present()?;
            if !should_continue {
                return Ok(());
            }

            // Frames are paced slightly faster than the display, so that vsync sets the pace if it
            // is on.
            let recorded =
                replayed_dt.map(|dt| Duration::from_secs_f64(dt.secs().clamp(0.0, 0.25)));
            let period = recorded.unwrap_or(self.refresh_rate.period().mul_f32(0.99));
            due = (due + period).max(platform::now());
            platform::block_for(due.saturating_duration_since(platform::now()));

            // Time is measured from the start of the run, so that rounding to ticks never
            // accumulates.
            let total = Ticks::from_secs((platform::now() - began).as_secs_f64());
            let dt = total - std::mem::replace(&mut counted_time, total);
            let (plan, mut events) = (plan.clone(), self.take_events());
            // Otherwise every key that plays the game would be in a replay twice.
            events.retain(|it| {
                mode.caret.is_some()
                    || !matches!(it, InputEvent::Typed(_) | InputEvent::Composing(_))
            });
            gamepads.poll(&mut events);
            block_on(host.run(|mut session| async move {
                session.events.extend(events);
                plan.frame(&mut session, dt).await
            }))?;
        }
    }

    fn await_present(&self) -> Result<(), Error> {
        let events = self.render.events();
        let answer = (!self.is_render_thread_behind.replace(true)).then(|| {
            let _span = tracing::info_span!("await_present").entered();
            events.recv_timeout(LONGEST_WAIT_FOR_PRESENT).ok()
        });
        self.handle_render_events(answer.flatten().into_iter().chain(events.try_iter()))
    }

    fn handle_render_events(&self, events: impl Iterator<Item = RenderEvent>) -> Result<(), Error> {
        for event in events {
            self.is_render_thread_behind.set(false);
            match event {
                RenderEvent::Presented | RenderEvent::Skipped => {}
                RenderEvent::SurfaceLost => {
                    drop(self.proxy.send_event(MainThreadRequest::NewSurface))
                }
                RenderEvent::Died(error) => return Err(graphics(error)),
            }
        }
        Ok(())
    }
}

/// Warns only if one of the game's actions is bound to a gamepad button.
fn warn_of_no_gamepad(session: &mut Session, why: &str) {
    let mut bound = session.game.config().settings.defaults.bindings[0].values().flatten();
    if bound.any(|button| matches!(button, Button::Pad(_))) {
        session.game.warn(&format!("the game starts without a gamepad: {why}."));
    }
}
