//! The main thread: it owns the window, and passes its events on.

use std::{sync::Arc, thread::JoinHandle, time::Duration};

use glam::UVec2;
use greenroom_protocol::InputEvent;
use greenroom_render::{RenderThread, Surfaces};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoopProxy},
    window::{CursorGrabMode, Window, WindowId},
};

use super::{
    LastWords, Wish, echoes::Echoes, events, frames::Frames, no_window, visibility::Visibility,
};
use crate::{Error, ErrorKind, ending::Ending, error::graphics, play::Play};

/// A small game opens at the largest whole multiple of its logical size that fits in this.
const COMFORTABLE_SIZE: UVec2 = UVec2::new(1280, 720);

pub(super) struct App<'a> {
    /// Until the event loop allows a window.
    waiting: Option<(Play, EventLoopProxy<Wish>)>,
    open: Option<Open>,
    failure: Option<Error>,
    last_words: LastWords<'a>,
}

struct Open {
    events: flume::Sender<InputEvent>,
    ending: Ending,
    frames: JoinHandle<Result<(), Error>>,
    // The render thread goes before the window that it draws to.
    render: Arc<RenderThread>,
    surfaces: Surfaces,
    window: Arc<Window>,
    pointer_locked: bool,
    echoes: Echoes,
    visibility: Visibility,
}

impl<'a> App<'a> {
    pub(super) fn new(play: Play, proxy: EventLoopProxy<Wish>, last_words: LastWords<'a>) -> Self {
        Self { waiting: Some((play, proxy)), open: None, failure: None, last_words }
    }

    /// Ends the game if it still runs, and waits until its scenes have exited.
    pub(super) fn finish(&mut self) -> Result<(), Error> {
        let played = self.open.take().map_or(Ok(()), |open| {
            open.ending.demand();
            let lost =
                || Error::new(ErrorKind::Ended, "the game's thread panicked. Please report this.");
            open.frames.join().unwrap_or_else(|_| Err(lost()))
        });
        self.failure.take().map_or(played, Err)
    }

    fn fail(&mut self, error: Error, event_loop: &ActiveEventLoop) {
        self.failure = Some(error);
        event_loop.exit();
    }
}

impl Open {
    /// Windows and surfaces must be made on the main thread on macOS and Windows.
    fn new(
        play: Play,
        proxy: EventLoopProxy<Wish>,
        event_loop: &ActiveEventLoop,
    ) -> Result<Self, Error> {
        let logical = play.config().settings.size;
        let UVec2 { x: width, y: height } =
            logical * (COMFORTABLE_SIZE / logical).min_element().max(1);
        let attributes = Window::default_attributes()
            .with_title(&play.config().format.game)
            .with_inner_size(LogicalSize::new(width, height));
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_window)?);
        let (render, surfaces) = RenderThread::start(window.clone()).map_err(graphics)?;
        let render = Arc::new(render);

        let (events, inputs) = flume::unbounded();
        events.send(events::described(&window)).ok();
        let millihertz =
            window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        let refresh =
            Duration::from_secs(1000) / millihertz.filter(|&it| it >= 20_000).unwrap_or(60_000);
        let size = UVec2::from(<(u32, u32)>::from(window.inner_size())).into();
        let frames = Frames { inputs, render: render.clone(), proxy, size, refresh };
        let ending = play.ending();
        let thread = std::thread::Builder::new().name("greenroom-frames".into());
        let frames = thread.spawn(move || frames.play(play)).map_err(no_window)?;
        let echoes = Echoes::of(&window);
        Ok(Self {
            events,
            ending,
            frames,
            render,
            surfaces,
            window,
            pointer_locked: false,
            echoes,
            visibility: Visibility::default(),
        })
    }

    /// The system lets go of the pointer on blur, so this runs again on each change of focus.
    fn apply_pointer_lock(&mut self, focused: bool) {
        let locked = self.pointer_locked && focused;
        let grab = |mode| self.window.set_cursor_grab(mode);
        let grabbed = match locked {
            // X11 can only confine it, and macOS can only lock it.
            true => grab(CursorGrabMode::Locked).or_else(|_| grab(CursorGrabMode::Confined)),
            false => grab(CursorGrabMode::None),
        };
        self.echoes.set_pointer_grabbed(locked && grabbed.is_ok());
        if let Err(cause) = grabbed {
            tracing::warn!("cannot change the pointer lock: {cause}");
        }
        self.window.set_cursor_visible(!locked);
    }
}

impl ApplicationHandler<Wish> for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.waiting.take().map(|(play, proxy)| Open::new(play, proxy, event_loop)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.fail(error, event_loop),
            None => {}
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        if open.echoes.is_window_echo(&event) {
            return;
        }
        open.visibility.note(&event, &open.render);
        if let (WindowEvent::Focused(focused), true) = (&event, open.pointer_locked) {
            open.apply_pointer_lock(*focused);
        }
        match events::translate(&event, &open.window) {
            // Not through the frames, which may be stuck.
            Some(InputEvent::Close) => drop(open.ending.demand()),
            event => drop(event.map(|event| open.events.send(event))),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        let Some(open) = &mut self.open else { return };
        if let (false, DeviceEvent::MouseMotion { delta }) =
            (open.echoes.is_device_echo(&event), event)
        {
            open.events.send(InputEvent::Motion(glam::DVec2::from(delta).as_vec2())).ok();
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wish: Wish) {
        let Some(open) = &mut self.open else { return };
        match wish {
            Wish::NewSurface => match open.surfaces.create() {
                Ok(surface) => open.render.replace_surface(surface),
                Err(error) => self.fail(graphics(error), event_loop),
            },
            Wish::PointerLock(locked) => {
                open.pointer_locked = locked;
                open.apply_pointer_lock(open.window.has_focus());
            }
            Wish::End => event_loop.exit(),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(open) = &mut self.open {
            event_loop.set_control_flow(open.visibility.review(&open.window, &open.render));
        }
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        let played = self.finish();
        if event_loop.exiting() {
            self.failure = played.err();
        } else {
            // Nobody asked the loop to end: this is Quit on macOS, which ends the process next.
            (self.last_words)(played);
        }
    }
}
