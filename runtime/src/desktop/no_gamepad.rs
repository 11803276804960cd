//! What stands in for gamepads without their feature.

use greenroom_protocol::InputEvent;

pub(super) enum Gamepads {}

impl Gamepads {
    pub(super) fn open() -> (Option<Self>, Option<String>) {
        (None, Some("greenroom's cargo feature `gamepad` is off".into()))
    }

    pub(super) fn poll(&mut self, _: &mut Vec<InputEvent>) {}
}
