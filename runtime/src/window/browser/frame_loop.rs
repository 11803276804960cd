//! Playing one frame for each that the browser draws.

use std::{
    pin::pin,
    rc::Rc,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use futures_util::future::{Either, select};
use greenroom_protocol::{self as protocol, Button, InputEvent, Ticks};
use web_sys::HtmlCanvasElement;
use winit::window::{CursorGrabMode, Window};

use super::{
    canvas,
    screen::Screen,
    text_input::{self, PageClipboard},
};
use crate::{
    Error,
    cli::RunPlan,
    platform::page,
    session::{Host, Setup},
    window::{gamepad::Gamepads, mode::WindowMode},
};

/// A replayed frame is played this much early rather than a whole frame of the display late.
const REPLAY_TOLERANCE_SECONDS: f64 = 0.004;

pub(super) struct FrameLoop {
    canvas: HtmlCanvasElement,
    window: Rc<Window>,
    inputs: flume::Receiver<InputEvent>,
    screen: Screen,
    gamepads: Gamepads,
    /// The canvas's size and pixel ratio, as the game was last told them.
    size: protocol::Window,
    is_hidden: bool,
    /// Whether the game has the page's focus, or None until it has had it once.
    is_focused: Option<bool>,
    mode: WindowMode,
}

/// Starts the game, and moves the page's loading bar until each preload has succeeded or failed.
pub(super) async fn load(setup: Setup) -> Result<Option<Host>, Error> {
    let (total, finished) =
        (setup.options.preloads.total(), setup.options.preloads.finished.clone());
    let mut opening = pin!(Host::open(setup));
    loop {
        if total > 0 {
            page::show_progress(Some(finished.load(Relaxed) as f32 / total as f32));
        }
        let frame = pin!(canvas::next_frame(canvas::is_hidden()));
        if let Either::Left((host, _)) = select(opening.as_mut(), frame).await {
            page::show_progress(None);
            return host.map(Some);
        }
    }
}

impl FrameLoop {
    pub(super) fn new(
        canvas: HtmlCanvasElement,
        window: Rc<Window>,
        inputs: flume::Receiver<InputEvent>,
        screen: Screen,
    ) -> Self {
        let (gamepads, size) = (Gamepads::open(), protocol::Window::default());
        Self {
            canvas,
            window,
            inputs,
            screen,
            gamepads,
            size,
            is_hidden: false,
            is_focused: None,
            mode: WindowMode::PLAIN,
        }
    }

    pub(super) async fn run(&mut self, host: &Host, plan: &Arc<RunPlan>) -> Result<(), Error> {
        // Keys and clicks made during loading must not reach the first scene.
        let early_events = self.inputs.drain().filter(|it| matches!(it, InputEvent::KeyName(..)));
        let mut session = host.session().await?;
        session.events.extend(early_events);
        session.clipboard = Box::new(PageClipboard);
        session.appearance.icon.take().inspect(|icon| canvas::set_icon(icon));
        drop(session);
        let mut last_time = canvas::next_frame(false).await;
        let mut replay_due = last_time;
        loop {
            let mut session = host.session().await?;
            let (frame, replayed_dt) = (session.compose(), session.replayed_dt());
            let should_continue = plan.should_continue(&session);
            self.set_mode(if should_continue {
                WindowMode::of(&session)
            } else {
                WindowMode::PLAIN
            });
            session.rumbles.drain(..).for_each(|rumble| self.gamepads.rumble(rumble));
            // The others in an online match would have to wait for a hidden tab, and then drop it.
            let plays_hidden = self.is_hidden && session.online.is_connected();
            drop(session);
            if !plays_hidden {
                self.screen.show(frame, canvas::measure(&self.canvas).size).await?;
            }
            if !should_continue {
                return Ok(());
            }

            let mut time = match plays_hidden {
                true => canvas::next_hidden_frame().await,
                false => canvas::next_frame(self.is_hidden).await,
            };
            if let Some(dt) = replayed_dt {
                replay_due = (replay_due + dt.secs().clamp(0.0, 0.25)).max(time);
                while time + REPLAY_TOLERANCE_SECONDS < replay_due {
                    time = canvas::next_frame(canvas::is_hidden()).await;
                }
            }
            // Each time is rounded by itself, so that rounding to ticks never accumulates. No time
            // has passed for a game whose tab was hidden.
            let dt = Ticks::from_secs(time) - Ticks::from_secs(last_time);
            let dt =
                if self.is_hidden && !plays_hidden { Ticks::ZERO } else { dt.max(Ticks::ZERO) };
            last_time = time;
            let (plan, events) = (plan.clone(), self.take_events());
            host.run(|mut session| async move {
                session.events.extend(events);
                plan.frame(&mut session, dt).await
            })
            .await?;
        }
    }

    fn take_events(&mut self) -> Vec<InputEvent> {
        let size = canvas::measure(&self.canvas);
        let is_resized = size != std::mem::replace(&mut self.size, size);
        let mut events = Vec::from_iter(is_resized.then_some(InputEvent::Window(size)));
        events.extend(self.inputs.drain());
        let is_hidden = canvas::is_hidden();
        // A phone's canvas keeps the focus while its tab is hidden.
        let is_focused = !is_hidden && text_input::has_focus();
        let has_changed = self.is_focused.map_or(is_focused, |was| was != is_focused);
        if is_hidden != std::mem::replace(&mut self.is_hidden, is_hidden) || has_changed {
            self.is_focused = Some(is_focused);
            events.push(InputEvent::Focus(is_focused));
        }
        // Escape releases the pointer, and a browser locks it again only after a click.
        if self.mode.is_pointer_locked
            && events.iter().any(|it| matches!(it, InputEvent::Down(Button::Mouse(_))))
        {
            self.lock_pointer(true);
        }
        events.extend(canvas::take_fullscreen_exit().then_some(InputEvent::Fullscreen(false)));
        self.gamepads.poll(&mut events);
        events
    }

    fn set_mode(&mut self, mode: WindowMode) {
        if mode.is_pointer_locked != self.mode.is_pointer_locked {
            self.lock_pointer(mode.is_pointer_locked);
        }
        if mode.is_fullscreen != self.mode.is_fullscreen {
            canvas::set_fullscreen(mode.is_fullscreen);
        }
        if mode.cursor != self.mode.cursor {
            canvas::set_cursor(&self.canvas, &mode.cursor);
        }
        if mode.caret != self.mode.caret {
            text_input::set_caret(mode.caret);
        }
        self.mode = mode;
    }

    fn lock_pointer(&self, is_locked: bool) {
        let mode = if is_locked { CursorGrabMode::Locked } else { CursorGrabMode::None };
        self.window.set_cursor_grab(mode).ok();
    }
}
