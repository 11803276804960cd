//! Tracking whether the window is visible, and when it needs to be repainted.

use std::sync::Arc;

use greenroom_render::{FrameCallback, RenderThread};
use winit::{
    event::WindowEvent,
    raw_window_handle::{HasWindowHandle, RawWindowHandle},
    window::Window,
};

pub(super) struct Visibility {
    is_occluded: bool,
    is_focused: bool,
    /// Set only under Wayland, where the one sign that a window is hidden is that the compositor
    /// stops asking it for frames.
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
        Self { is_occluded: false, is_focused: false, frame_callback }
    }

    /// Returns whether the event may have hidden or shown the window.
    pub(super) fn handle_event(&mut self, event: &WindowEvent, render: &RenderThread) -> bool {
        match *event {
            WindowEvent::RedrawRequested => {
                if self.frame_callback.as_deref().is_some_and(FrameCallback::answer) {
                    return false;
                }
                self.is_occluded = false;
                render.repaint();
            }
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::Focused(is_focused) => self.is_focused = is_focused,
            _ => return false,
        }
        true
    }

    /// Tells the render thread whether to draw.
    pub(super) fn update_render_thread(&self, window: &Window, render: &RenderThread) {
        render.set_hidden(
            self.is_occluded || !self.is_focused && window.is_minimized() == Some(true),
        );
    }
}
