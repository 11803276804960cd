//! Filtering out the mouse input that winit reports twice on X11.

use winit::{
    event::{DeviceEvent, ElementState, WindowEvent},
    raw_window_handle::{HasWindowHandle, RawWindowHandle},
    window::Window,
};

/// The buttons that stand for a wheel where there is no smooth scrolling, as over VNC.
const WHEEL_BUTTONS: std::ops::RangeInclusive<u32> = 4..=7;

/// Remembers enough of recent events to recognise a duplicate of one.
pub(super) struct DuplicateFilter {
    is_x11: bool,
    /// While the pointer is grabbed, the X server sends each motion twice: to the grab, and to the
    /// root window.
    is_pointer_grabbed: bool,
    /// The last motion, until its duplicate has arrived.
    last_motion: Option<(f64, f64)>,
    /// Whether the last button event was a wheel button's release. winit reports one notch of
    /// scrolling for the press, and a second for the release.
    was_wheel_released: bool,
}

impl DuplicateFilter {
    pub(super) fn of(window: &Window) -> Self {
        let is_x11 = is_x11(window);
        Self { is_x11, is_pointer_grabbed: false, last_motion: None, was_wheel_released: false }
    }

    pub(super) fn set_pointer_grabbed(&mut self, grabbed: bool) {
        (self.is_pointer_grabbed, self.last_motion) = (grabbed, None);
    }

    /// Call this for every device event, since it also records what `is_duplicate_window_event` needs. A
    /// device event comes just before the window event that it causes.
    pub(super) fn is_duplicate_device_event(&mut self, event: &DeviceEvent) -> bool {
        match *event {
            DeviceEvent::Button { button, state } if self.is_x11 => {
                self.was_wheel_released =
                    WHEEL_BUTTONS.contains(&button) && state == ElementState::Released;
                false
            }
            DeviceEvent::MouseMotion { delta } if self.is_x11 && self.is_pointer_grabbed => {
                let is_duplicate = self.last_motion == Some(delta);
                self.last_motion = (!is_duplicate).then_some(delta);
                is_duplicate
            }
            _ => false,
        }
    }

    pub(super) fn is_duplicate_window_event(&mut self, event: &WindowEvent) -> bool {
        matches!(event, WindowEvent::MouseWheel { .. })
            && std::mem::take(&mut self.was_wheel_released)
    }
}

pub(super) fn is_x11(window: &Window) -> bool {
    let handle = window.window_handle().map(|handle| handle.as_raw());
    matches!(handle, Ok(RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_)))
}
