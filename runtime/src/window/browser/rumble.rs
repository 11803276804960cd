//! What replaces `../rumble.rs` in a browser, where gilrs cannot vibrate a gamepad.

use gilrs::{GamepadId, Gilrs};
use greenroom_protocol::players::Rumble;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/window/browser/rumble.js")]
extern "C" {
    fn vibrate(name: &str, nth: usize, strength: f32, seconds: f32);
}

#[derive(Default)]
pub(super) struct Motors(());

impl Motors {
    /// gilrs hides the browser's index, so a gamepad is known by its place among those of its name.
    pub(super) fn play(&mut self, gilrs: &mut Gilrs, id: GamepadId, rumble: Rumble) {
        let own = gilrs.gamepad(id);
        let mut alike = gilrs.gamepads().filter(|(_, it)| it.os_name() == own.os_name());
        if let Some(nth) = alike.position(|(other, _)| other == id) {
            vibrate(own.os_name(), nth, rumble.strength, rumble.seconds);
        }
    }
}
