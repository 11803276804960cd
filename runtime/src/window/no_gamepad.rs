//! The stub that replaces `gamepad.rs` when the `gamepad` feature is off.

use std::time::Duration;

use greenroom_protocol::{InputEvent, players::Rumble};

pub(super) struct Gamepads {
    missing_warning: Option<String>,
}

impl Gamepads {
    pub(super) fn open() -> Self {
        Self { missing_warning: Some("greenroom's cargo feature `gamepad` is off".into()) }
    }

    pub(super) fn take_missing_warning(&mut self, _: Duration) -> Option<String> {
        self.missing_warning.take()
    }

    pub(super) fn poll(&mut self, _: &mut Vec<InputEvent>) {}

    pub(super) fn rumble(&mut self, _: Rumble) {}
}
