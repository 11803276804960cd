//! The main thread: it owns the window, and passes its events on.

use std::{sync::Arc, time::Duration};

use glam::UVec2;
use greenroom_protocol::InputEvent;
use greenroom_render::{RenderThread, Surfaces};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{DeviceEvent, DeviceId, Ime, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy},
    window::{Window, WindowId},
};

use super::{
    focus::LaunchFocus,
    frame_loop::FrameLoop,
    layout,
    monitor::{self, RefreshRate},
    placement,
    request::MainThreadRequest,
    styling::{self, Styling},
    visibility::Visibility,
    x11_duplicates::DuplicateFilter,
};
use crate::{
    Error, ErrorKind,
    cli::Run,
    error::graphics,
    platform::{self, Instant, Thread},
    shutdown::Shutdown,
    watch::Watch,
    window::{events, keyboard::Keyboard},
};

/// X11 sends no event when the window is minimised, and Wayland sends none when it moves to another
/// monitor. So both are polled at this interval.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Receives the game's result when the process is going to end before `play_in_window` can return.
pub(super) type OnForcedExit<'a> = &'a dyn Fn(Result<(), Error>);

/// The handler of winit's event loop.
pub(super) struct App<'a> {
    /// What the window will be opened with, kept until the event loop allows a window to be made.
    pending_run: Option<(Run, EventLoopProxy<MainThreadRequest>)>,
    open: Option<OpenWindow>,
    failure: Option<Error>,
    on_forced_exit: OnForcedExit<'a>,
}

/// The window, and the threads that run the game and draw it.
struct OpenWindow {
    events: flume::Sender<InputEvent>,
    shutdown: Shutdown,
    watch: Option<Watch>,
    frame_thread: Thread<Result<(), Error>>,
    // Fields drop in order, and the render thread must be dropped before the window it draws to.
    render: Arc<RenderThread>,
    surfaces: Surfaces,
    window: Arc<Window>,
    styling: Styling,
    duplicates: DuplicateFilter,
    keyboard: Keyboard,
    /// What an input method is composing.
    composed: String,
    launch_focus: LaunchFocus,
    visibility: Visibility,
    refresh_rate: RefreshRate,
    next_poll: Option<Instant>,
}

impl<'a> App<'a> {
    pub(super) fn new(
        run: Run,
        proxy: EventLoopProxy<MainThreadRequest>,
        on_forced_exit: OnForcedExit<'a>,
    ) -> Self {
        Self { pending_run: Some((run, proxy)), open: None, failure: None, on_forced_exit }
    }

    /// Ends the game if it still runs, and waits until its scenes have exited.
    pub(super) fn finish(&mut self) -> Result<(), Error> {
        let result = self.open.take().map_or(Ok(()), |open| {
            open.shutdown.request();
            open.watch.inspect(|watch| placement::leave(watch, &open.window));
            let lost =
                || Error::new(ErrorKind::Ended, "the game's thread panicked. Please report this.");
            open.frame_thread.join().unwrap_or_else(|_| Err(lost()))
        });
        self.failure.take().map_or(result, Err)
    }

    fn fail(&mut self, error: Error, event_loop: &ActiveEventLoop) {
        self.failure = Some(error);
        event_loop.exit();
    }
}

impl OpenWindow {
    /// Windows and surfaces must be made on the main thread on macOS and Windows.
    fn new(
        run: Run,
        proxy: EventLoopProxy<MainThreadRequest>,
        event_loop: &ActiveEventLoop,
    ) -> Result<Self, Error> {
        let UVec2 { x: width, y: height } =
            monitor::initial_size(run.config().settings.size, event_loop);
        let attributes = Window::default_attributes()
            .with_title(&run.config().window.title)
            .with_inner_size(LogicalSize::new(width, height));
        let watch = run.watch();
        let attributes = watch.iter().fold(attributes, |it, watch| placement::restore(watch, it));
        let window = Arc::new(event_loop.create_window(attributes).map_err(cannot_open_window)?);
        let visibility = Visibility::of(&window);
        let (render, surfaces) =
            RenderThread::start(window.clone(), visibility.frame_callback.clone())
                .map_err(graphics)?;
        let render = Arc::new(render);

        let (events, inputs) = flume::unbounded();
        events.send(events::size_event(window.inner_size(), window.scale_factor())).ok();
        let refresh_rate = RefreshRate::default();
        let size = UVec2::from(<(u32, u32)>::from(window.inner_size())).into();
        let frames = FrameLoop {
            inputs,
            render: render.clone(),
            proxy,
            size,
            refresh_rate: refresh_rate.clone(),
            is_render_thread_behind: false.into(),
        };
        let shutdown = run.shutdown();
        let frame_thread = platform::spawn_thread("greenroom-frames", move || frames.play(run))
            .map_err(cannot_open_window)?;
        let duplicates = DuplicateFilter::of(&window);
        Ok(Self {
            events,
            shutdown,
            watch,
            frame_thread,
            render,
            surfaces,
            window,
            styling: Styling::new(),
            duplicates,
            keyboard: Keyboard::new(cfg!(windows)),
            composed: String::new(),
            launch_focus: LaunchFocus::default(),
            visibility,
            refresh_rate,
            next_poll: None,
        })
    }

    fn send(&self, events: impl IntoIterator<Item = InputEvent>) {
        events.into_iter().for_each(|event| drop(self.events.send(event)));
    }

    /// Polls the window's visibility, refresh rate and focus if a poll is due. Returns the time of
    /// the next poll.
    fn poll(&mut self) -> Instant {
        let now = platform::now();
        if self.next_poll.is_none_or(|due| now >= due) {
            self.next_poll = None;
            self.visibility.update_render_thread(&self.window, &self.render);
            self.refresh_rate.update(&self.window);
            let overdue = self.launch_focus.take_overdue(now);
            let fullscreen = self.styling.poll_fullscreen(&self.window);
            self.send(overdue.into_iter().chain(fullscreen));
        }
        *self.next_poll.get_or_insert(now + POLL_INTERVAL)
    }

    fn apply_pointer_lock(&mut self, is_focused: bool) {
        self.duplicates
            .set_pointer_grabbed(self.styling.apply_pointer_lock(&self.window, is_focused));
    }

    /// What is being composed belongs to the focused field, so it is typed before a click can leave that.
    fn follow_composition(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::Ime(Ime::Preedit(text, _)) => self.composed.clone_from(text),
            WindowEvent::Ime(_) => self.composed.clear(),
            WindowEvent::MouseInput { .. } | WindowEvent::Touch(_) if !self.composed.is_empty() => {
                let typed = std::mem::take(&mut self.composed);
                self.send([InputEvent::Typed(typed)]);
                // Turning the input method off makes it forget the text.
                self.window.set_ime_allowed(false);
                self.window.set_ime_allowed(true);
            }
            _ => {}
        }
    }

    /// The player may have changed the layout while another window had the focus.
    fn read_layout(&mut self) {
        for (key, typed) in layout::typed_characters(&self.window) {
            let name = self.keyboard.learn_name(key, typed);
            self.send(name);
        }
    }
}

impl ApplicationHandler<MainThreadRequest> for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.pending_run.take().map(|(run, proxy)| OpenWindow::new(run, proxy, event_loop)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.fail(error, event_loop),
            None => {}
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        if open.duplicates.is_duplicate_window_event(&event) {
            return;
        }
        if open.visibility.handle_event(&event, &open.render) {
            open.visibility.update_render_thread(&open.window, &open.render);
        }
        open.follow_composition(&event);
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                let edges = open.keyboard.translate(&event, is_synthetic);
                open.send(edges);
                open.send(open.keyboard.typed(&event).filter(|_| !is_synthetic));
            }
            WindowEvent::Ime(Ime::Commit(text)) => open.send([InputEvent::Typed(text)]),
            WindowEvent::Ime(Ime::Preedit(text, _)) => open.send([InputEvent::Composing(text)]),
            WindowEvent::Ime(Ime::Disabled) => open.send([InputEvent::Composing(String::new())]),
            WindowEvent::Focused(focused) => {
                open.apply_pointer_lock(focused);
                if focused {
                    open.read_layout()
                } else {
                    open.keyboard.forget_held()
                }
                let change = open.launch_focus.translate(focused);
                open.send(change);
            }
            _ => match events::translate(&event, &open.window) {
                // This bypasses the frame thread, which may be stuck in a scene.
                Some(InputEvent::Close) => open.shutdown.request(),
                event => open.send(event),
            },
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        let Some(open) = &mut self.open else { return };
        if let (false, DeviceEvent::MouseMotion { delta }) =
            (open.duplicates.is_duplicate_device_event(&event), event)
        {
            open.events.send(InputEvent::Motion(glam::DVec2::from(delta).as_vec2())).ok();
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, request: MainThreadRequest) {
        let Some(open) = &mut self.open else { return };
        match request {
            MainThreadRequest::NewSurface => match open.surfaces.create() {
                Ok(surface) => open.render.replace_surface(surface),
                Err(error) => self.fail(graphics(error), event_loop),
            },
            MainThreadRequest::SetIcon(icon) => styling::set_icon(&open.window, &icon),
            MainThreadRequest::SetMode(mode) => {
                open.styling.set_mode(mode, &open.window, event_loop);
                open.apply_pointer_lock(open.window.has_focus());
            }
            MainThreadRequest::End => event_loop.exit(),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(open) = &mut self.open {
            event_loop.set_control_flow(ControlFlow::WaitUntil(open.poll()));
        }
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        let result = self.finish();
        if event_loop.exiting() {
            self.failure = result.err();
        } else {
            // Nobody asked the loop to end: this is Quit on macOS, which ends the process next.
            (self.on_forced_exit)(result);
        }
    }
}

pub(super) fn cannot_open_window(cause: impl std::fmt::Display) -> Error {
    // winit starts its message with a file and line of its own source, which would not help a
    // player.
    let cause = cause.to_string();
    let cause = cause
        .split_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(": "))
        .map_or(&*cause, |it| it.1);
    let message = format!(
        "cannot open a window: {}. Run it on a desktop (on Linux, with DISPLAY or WAYLAND_DISPLAY \
         set and libxkbcommon-x11-0, libxcursor1, libxi6 and libx11-xcb1 installed), or with \
         --headless if the game has the standard flags.",
        cause.trim_end_matches('.')
    );
    Error::new(ErrorKind::Graphics, message)
}
