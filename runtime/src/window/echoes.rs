//! Input that winit reports twice on X11.

use winit::{
    event::{DeviceEvent, ElementState, WindowEvent},
    raw_window_handle::{HasWindowHandle, RawWindowHandle},
    window::Window,
};

/// The buttons that stand for a wheel where there is no smooth scrolling, as over VNC.
const WHEEL_BUTTONS: std::ops::RangeInclusive<u32> = 4..=7;

/// Tells an echo from the event that it repeats.
pub(super) struct Echoes {
    is_x11: bool,
    /// Under a grab, the server sends each motion to the grab and again to the root window.
    pointer_grabbed: bool,
    unechoed_motion: Option<(f64, f64)>,
    /// winit makes a notch of a wheel button's release as well as of its press.
    wheel_released: bool,
}

impl Echoes {
    pub(super) fn of(window: &Window) -> Self {
        let handle = window.window_handle().map(|handle| handle.as_raw());
        let is_x11 = matches!(handle, Ok(RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_)));
        Self { is_x11, pointer_grabbed: false, unechoed_motion: None, wheel_released: false }
    }

    pub(super) fn set_pointer_grabbed(&mut self, grabbed: bool) {
        (self.pointer_grabbed, self.unechoed_motion) = (grabbed, None);
    }

    /// It must see every device event, since these come just before the window's.
    pub(super) fn is_device_echo(&mut self, event: &DeviceEvent) -> bool {
        match *event {
            DeviceEvent::Button { button, state } if self.is_x11 => {
                self.wheel_released =
                    WHEEL_BUTTONS.contains(&button) && state == ElementState::Released;
                false
            }
            DeviceEvent::MouseMotion { delta } if self.is_x11 && self.pointer_grabbed => {
                let is_echo = self.unechoed_motion == Some(delta);
                self.unechoed_motion = (!is_echo).then_some(delta);
                is_echo
            }
            _ => false,
        }
    }

    pub(super) fn is_window_echo(&mut self, event: &WindowEvent) -> bool {
        matches!(event, WindowEvent::MouseWheel { .. }) && std::mem::take(&mut self.wheel_released)
    }
}
