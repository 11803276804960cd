//! From winit's events to greenroom's.

use glam::{DVec2, UVec2, vec2};
use greenroom_protocol::{self as protocol, Button, InputEvent, Key, Mouse, control_named};
use winit::{
    event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{KeyCode, PhysicalKey},
    window::Window,
};

/// How far a touchpad scrolls for what a wheel calls one notch.
const PIXELS_PER_NOTCH: f64 = 40.0;

pub(super) fn translate(event: &WindowEvent, window: &Window) -> Option<InputEvent> {
    let edge = |button: Button, state: &ElementState| match state {
        ElementState::Pressed => InputEvent::Down(button),
        ElementState::Released => InputEvent::Up(button),
    };
    Some(match event {
        // Synthetic events are keys that were already down when the focus came or went.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
            let PhysicalKey::Code(code) = event.physical_key else { return None };
            edge(key(code)?.into(), &event.state)
        }
        WindowEvent::MouseInput { button, state, .. } => edge(mouse(*button)?.into(), state),
        WindowEvent::CursorMoved { position, .. } => {
            InputEvent::Pointer(DVec2::new(position.x, position.y).as_vec2())
        }
        WindowEvent::CursorLeft { .. } => InputEvent::PointerLeft,
        WindowEvent::MouseWheel { delta, .. } => InputEvent::Wheel(match *delta {
            MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
            MouseScrollDelta::PixelDelta(by) => {
                (DVec2::new(by.x, by.y) / PIXELS_PER_NOTCH).as_vec2()
            }
        }),
        WindowEvent::Focused(focused) => InputEvent::Focus(*focused),
        WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => described(window),
        WindowEvent::CloseRequested | WindowEvent::Destroyed => InputEvent::Close,
        _ => return None,
    })
}

#[expect(clippy::cast_possible_truncation, reason = "a DPI scale is a small number")]
pub(super) fn described(window: &Window) -> InputEvent {
    let size = window.inner_size();
    let (size, dpi_scale) = (UVec2::new(size.width, size.height), window.scale_factor() as f32);
    InputEvent::Window(protocol::Window { size, dpi_scale })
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

/// Our keys have winit's names, less the `Key` of `KeyA` and the `Arrow` of `ArrowUp`.
fn key(code: KeyCode) -> Option<Key> {
    let name = format!("{code:?}");
    control_named(
        Key::ALL,
        name.strip_prefix("Key").or(name.strip_prefix("Arrow")).unwrap_or(&name),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_of_each_family_are_translated() {
        let pairs = [
            (KeyCode::KeyW, Key::W),
            (KeyCode::ArrowLeft, Key::Left),
            (KeyCode::Digit7, Key::Digit7),
            (KeyCode::F12, Key::F12),
            (KeyCode::ShiftRight, Key::ShiftRight),
            (KeyCode::SuperLeft, Key::SuperLeft),
            (KeyCode::Backquote, Key::Backquote),
            (KeyCode::NumpadEnter, Key::NumpadEnter),
            (KeyCode::PageDown, Key::PageDown),
        ];
        assert_eq!(pairs.map(|(code, _)| key(code)), pairs.map(|(_, ours)| Some(ours)));
        assert_eq!(key(KeyCode::MediaStop), None);
    }
}
