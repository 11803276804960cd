//! Passing the canvas's events on to the frame loop.

use greenroom_protocol::InputEvent;
use std::rc::Rc;
use tokio::sync::oneshot;
use web_sys::HtmlCanvasElement;
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys},
    window::{Window, WindowId},
};

use super::text_input;
use crate::{
    Error, ErrorKind,
    window::{events, keyboard::Keyboard},
};

type Opened = Result<Rc<Window>, Error>;

/// The handler of winit's event loop.
struct App {
    /// Kept until the event loop allows a window to be made.
    pending: Option<(HtmlCanvasElement, oneshot::Sender<Opened>)>,
    window: Option<Rc<Window>>,
    keyboard: Keyboard,
    events: flume::Sender<InputEvent>,
}

pub(super) async fn start(
    canvas: HtmlCanvasElement,
) -> Result<(Rc<Window>, flume::Receiver<InputEvent>), Error> {
    let ((events, inputs), (sender, opened)) = (flume::unbounded(), oneshot::channel());
    let mut keyboard = Keyboard::new(false);
    for (key, typed) in super::canvas::typed_characters().await {
        keyboard.learn_name(key, typed).into_iter().for_each(|name| drop(events.send(name)));
    }
    text_input::listen(&canvas, events.clone());
    let app = App { pending: Some((canvas, sender)), window: None, keyboard, events };
    EventLoop::new().map_err(cannot_listen)?.spawn_app(app);
    Ok((opened.await.map_err(cannot_listen)??, inputs))
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((canvas, opened)) = self.pending.take() else { return };
        // winit would take every key from the browser. `canvas.js` leaves it its shortcuts.
        let attributes =
            Window::default_attributes().with_canvas(Some(canvas)).with_prevent_default(false);
        let window = event_loop.create_window(attributes).map(Rc::new).map_err(cannot_listen);
        self.window = window.clone().ok();
        opened.send(window).ok();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = &self.window else { return };
        let translated = match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                self.keyboard.translate(&event, is_synthetic)
            }
            // The frame loop watches the focus, which the canvas shares with the text input.
            WindowEvent::Focused(_) => {
                self.keyboard.forget_held();
                Vec::new()
            }
            // The frame loop measures the canvas itself.
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => Vec::new(),
            _ => Vec::from_iter(events::translate(&event, window)),
        };
        translated.into_iter().for_each(|event| drop(self.events.send(event)));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event {
            self.events.send(InputEvent::Motion(glam::DVec2::from(delta).as_vec2())).ok();
        }
    }
}

fn cannot_listen(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Graphics,
        format!("cannot listen to the canvas: {cause}. Call `Game::run` only once."),
    )
}
