//! Translating winit's pointer, touch and window events into greenroom's.

use glam::{DVec2, UVec2, Vec2, vec2};
use greenroom_protocol::{self as protocol, InputEvent, Mouse, TouchEvent, TouchPhase};
use winit::{
    dpi::PhysicalSize,
    event::{self, ElementState, MouseButton, MouseScrollDelta, WindowEvent},
    window::Window,
};

/// How many logical pixels a touchpad scrolls for what a wheel calls one notch.
const PIXELS_PER_NOTCH: f64 = 40.0;

pub(super) fn translate(event: &WindowEvent, window: &Window) -> Option<InputEvent> {
    Some(match event {
        WindowEvent::MouseInput { button, state, .. } => match state {
            ElementState::Pressed => InputEvent::Down(mouse(*button)?.into()),
            ElementState::Released => InputEvent::Up(mouse(*button)?.into()),
        },
        WindowEvent::CursorMoved { position, .. } => {
            InputEvent::Pointer(DVec2::new(position.x, position.y).as_vec2())
        }
        WindowEvent::CursorLeft { .. } => InputEvent::PointerLeft,
        WindowEvent::MouseWheel { delta, .. } => {
            InputEvent::Wheel(notches(*delta, window.scale_factor()))
        }
        WindowEvent::Touch(it) => InputEvent::Touch(touch(it)),
        // On X11 the event can come before the window has its new size, and is then not sent again.
        WindowEvent::Resized(size) => size_event(*size, window.scale_factor()),
        WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
            size_event(window.inner_size(), *scale_factor)
        }
        WindowEvent::CloseRequested | WindowEvent::Destroyed => InputEvent::Close,
        _ => return None,
    })
}

/// The event that tells the game the window's size and DPI scale.
#[expect(clippy::cast_possible_truncation, reason = "a DPI scale is a small number")]
pub(super) fn size_event(size: PhysicalSize<u32>, scale_factor: f64) -> InputEvent {
    let (size, dpi_scale) = (UVec2::new(size.width, size.height), scale_factor as f32);
    InputEvent::Window(protocol::Window { size, dpi_scale })
}

fn touch(touch: &event::Touch) -> TouchEvent {
    let phase = match touch.phase {
        event::TouchPhase::Started => TouchPhase::Began,
        event::TouchPhase::Moved => TouchPhase::Moved,
        event::TouchPhase::Ended => TouchPhase::Ended,
        event::TouchPhase::Cancelled => TouchPhase::Cancelled,
    };
    let position = DVec2::new(touch.location.x, touch.location.y).as_vec2();
    TouchEvent { finger: touch.id, phase, position }
}

fn mouse(button: MouseButton) -> Option<Mouse> {
    Some(match button {
        MouseButton::Left => Mouse::Left,
        MouseButton::Right => Mouse::Right,
        MouseButton::Middle => Mouse::Middle,
        MouseButton::Back => Mouse::Back,
        MouseButton::Forward => Mouse::Forward,
        MouseButton::Other(_) => return None,
    })
}

fn notches(delta: MouseScrollDelta, scale_factor: f64) -> Vec2 {
    match delta {
        MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
        MouseScrollDelta::PixelDelta(physical) => {
            (DVec2::new(physical.x, physical.y) / scale_factor / PIXELS_PER_NOTCH).as_vec2()
        }
    }
}

#[cfg(test)]
mod tests {
    use winit::dpi::LogicalPosition;

    use super::*;

    #[test]
    fn a_swipe_or_a_notch_scrolls_as_far_at_any_scale_factor() {
        for scale in [1.0, 1.5, 2.0] {
            let swipe = LogicalPosition::new(20.0, -80.0).to_physical(scale);
            assert_eq!(notches(MouseScrollDelta::PixelDelta(swipe), scale), vec2(0.5, -2.0));
            assert_eq!(notches(MouseScrollDelta::LineDelta(0.0, 1.0), scale), Vec2::Y);
        }
    }
}
