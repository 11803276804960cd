//! Whether anyone can see the window, and when it needs its pixels again.

use std::sync::Arc;

use greenroom_render::{FrameCallback, RenderThread};
use winit::{
    event::WindowEvent,
    raw_window_handle::{HasWindowHandle, RawWindowHandle},
    window::Window,
};

pub(super) struct Visibility {
    covered: bool,
    focused: bool,
    /// Under Wayland, a window learns that it is hidden only by not being asked for pictures.
    pub(super) frame_callback: Option<Arc<FrameCallback>>,
}

impl Visibility {
    pub(super) fn of(window: &Arc<Window>) -> Self {
        let handle = window.window_handle().map(|handle| handle.as_raw());
        let frame_callback = matches!(handle, Ok(RawWindowHandle::Wayland(_))).then(|| {
            let window = window.clone();
            // After the first call, winit holds the redraw back until the compositor asks for one.
            Arc::new(FrameCallback::new(move || {
                window.pre_present_notify();
                window.request_redraw();
            }))
        });
        Self { covered: false, focused: false, frame_callback }
    }

    /// Returns whether the event may have hidden or shown the window.
    pub(super) fn note(&mut self, event: &WindowEvent, render: &RenderThread) -> bool {
        match *event {
            WindowEvent::RedrawRequested => {
                if self.frame_callback.as_deref().is_some_and(FrameCallback::answer) {
                    return false;
                }
                self.covered = false;
                render.repaint();
            }
            WindowEvent::Occluded(covered) => self.covered = covered,
            WindowEvent::Focused(focused) => self.focused = focused,
            _ => return false,
        }
        true
    }

    /// Tells the render thread whether to draw.
    pub(super) fn review(&self, window: &Window, render: &RenderThread) {
        render.set_hidden(self.covered || !self.focused && window.is_minimized() == Some(true));
    }
}
