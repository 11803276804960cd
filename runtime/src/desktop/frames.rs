//! The thread that paces a window's frames.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use glam::UVec2;
use greenroom_protocol::{InputEvent, Ticks};
use greenroom_render::{RenderEvent, RenderThread};
use pollster::block_on;
use winit::event_loop::EventLoopProxy;

use super::Wish;
use crate::{
    Error,
    cli::{Plan, Play},
    driver::Host,
    error::graphics,
};

/// A hidden window may never present. The game goes on without it, and can still be closed.
const LONGEST_WAIT_FOR_PRESENT: Duration = Duration::from_millis(100);

pub(super) struct Frames {
    pub(super) inputs: flume::Receiver<InputEvent>,
    pub(super) render: Arc<RenderThread>,
    pub(super) proxy: EventLoopProxy<Wish>,
    pub(super) first_size: UVec2,
    /// The display's time between two pictures.
    pub(super) refresh: Duration,
}

/// However the thread ends, the event loop must.
impl Drop for Frames {
    fn drop(&mut self) {
        self.proxy.send_event(Wish::End).ok();
    }
}

impl Frames {
    pub(super) fn play(self, play: Play) -> Result<(), Error> {
        play.drive(|host, plan| self.run(host, plan))
    }

    #[expect(clippy::disallowed_methods, reason = "this is where real time enters a frame's input")]
    fn run(&self, host: &Host, plan: &Arc<Plan>) -> Result<(), Error> {
        let began = Instant::now();
        let (mut counted, mut due, mut pointer_locked) = (Ticks::ZERO, began, false);
        // Not from the game's facts, which in a replay are the recorded window's.
        let mut size = self.first_size;
        loop {
            let session = block_on(host.session());
            let facts = session.game.facts();
            self.render.submit(session.game.compose(), size);
            let replayed_dt = session.replayed_dt();
            let locks = facts.pointer_locked && replayed_dt.is_none();
            if std::mem::replace(&mut pointer_locked, locks) != pointer_locked {
                self.proxy.send_event(Wish::PointerLock(pointer_locked)).ok();
            }
            let goes_on = plan.goes_on(&session);
            drop(session);
            self.await_present()?;
            if !goes_on {
                return Ok(());
            }

            // A little faster than the display, so that vsync sets the pace where there is any.
            let recorded =
                replayed_dt.map(|dt| Duration::from_secs_f64(dt.secs().clamp(0.0, 0.25)));
            due = (due + recorded.unwrap_or(self.refresh.mul_f32(0.99))).max(Instant::now());
            std::thread::sleep(due.saturating_duration_since(Instant::now()));

            // From the start, so that rounding to ticks never adds up.
            let total = Ticks::from_secs(began.elapsed().as_secs_f64());
            let dt = total - std::mem::replace(&mut counted, total);
            let (plan, events) = (plan.clone(), self.inputs.drain().collect::<Vec<_>>());
            size = events.iter().fold(size, |size, event| match event {
                InputEvent::Window(window) => window.size,
                _ => size,
            });
            block_on(host.run(|mut session| async move {
                session.events.extend(events);
                plan.frame(&mut session, dt).await
            }))?;
        }
    }

    fn await_present(&self) -> Result<(), Error> {
        let events = self.render.events();
        for event in
            events.recv_timeout(LONGEST_WAIT_FOR_PRESENT).into_iter().chain(events.try_iter())
        {
            match event {
                RenderEvent::Presented | RenderEvent::Skipped => {}
                RenderEvent::SurfaceLost => drop(self.proxy.send_event(Wish::NewSurface)),
                RenderEvent::Died(error) => return Err(graphics(error)),
            }
        }
        Ok(())
    }
}
