//! What stands in for gamepads without their feature.

use std::time::Duration;

use greenroom_protocol::InputEvent;

pub(super) struct Gamepads {
    absence: Option<String>,
}

impl Gamepads {
    pub(super) fn open() -> Self {
        Self { absence: Some("greenroom's cargo feature `gamepad` is off".into()) }
    }

    pub(super) fn take_absence(&mut self, _: Duration) -> Option<String> {
        self.absence.take()
    }

    pub(super) fn poll(&mut self, _: &mut Vec<InputEvent>) {}
}
