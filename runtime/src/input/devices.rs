//! The state of the player's devices from one frame to the next.

use std::collections::BTreeSet;

use glam::Vec2;
use greenroom_protocol::{BindingTable, Button, InputEvent, Letterbox, Mouse, PadEvent};
use serde::{Deserialize, Deserializer, Serialize};

use super::{
    axes::Axes,
    held::{HeldView, Holder, Presses, SavedButtons},
    key_repeat::KeyRepeat,
    match_players::MatchPlayers,
    pads::Pads,
    touches::Touches,
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Devices {
    /// The system may repeat an event, and this set filters the repeats out.
    pub(super) presses: Presses,
    /// Presses that were captured or that the UI has kept, and that no scene sees until they are released.
    pub(super) captured: Presses,
    /// True from a load until the next frame.
    pub(super) is_just_loaded: bool,
    /// The position of the mouse's pointer, in the window's physical pixels.
    pub(super) pointer: Option<Vec2>,
    /// Whether the main mouse button is really down, whoever took its press.
    pub(super) is_main_button_down: bool,
    pub(super) pads: Pads,
    pub(super) touches: Touches,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) repeat: Option<KeyRepeat>,
    /// Inside an online match, these take the place of all the rest.
    #[serde(skip)]
    pub(crate) match_players: MatchPlayers,
}

impl Devices {
    /// Just after a load these are the save's, whatever the player is holding.
    pub(crate) fn saved_buttons(&self, bindings: &[BindingTable]) -> SavedButtons {
        let (view, mut saved) = (self.view(bindings), SavedButtons::default());
        let counts = |holder: Holder| matches!(holder, Holder::Save(_)) == self.is_just_loaded;
        for (button, holder) in self.presses.iter().filter(|(_, holder)| counts(*holder)) {
            saved.all.insert(button.clone());
            saved
                .by_pads
                .extend(view.pad_player(button, *holder).map(|player| (player, button.clone())));
        }
        saved
    }

    pub(crate) fn set_saved_buttons(&mut self, saved: SavedButtons) {
        self.presses.retain(|(_, holder)| !matches!(holder, Holder::Save(_)));
        self.presses.extend(saved.into_presses());
        self.is_just_loaded = true;
    }

    /// The events that let go of every key, button and stick.
    pub(crate) fn releases(&self) -> Vec<InputEvent> {
        let release = |(button, holder): &(Button, Holder)| match (button, *holder) {
            (&Button::Pad(button), Holder::Pad(pad)) => InputEvent::Pad(pad, PadEvent::Up(button)),
            _ => InputEvent::Up(button.clone()),
        };
        let buttons = self.presses.iter().chain(&self.captured).map(release);
        let left = self.is_main_button_down.then(|| InputEvent::Up(Mouse::Left.into()));
        let axes = self
            .pads
            .pushed_axes()
            .map(|(pad, axis)| InputEvent::Pad(pad, PadEvent::Axis(axis, 0.0)));
        buttons.chain(left).chain(axes).collect()
    }

    pub(crate) fn touches(&self) -> &Touches {
        &self.touches
    }

    pub(crate) fn pads(&self) -> &Pads {
        &self.pads
    }

    pub(crate) fn pads_mut(&mut self) -> &mut Pads {
        &mut self.pads
    }

    pub(crate) fn logical_pointer(&self, letterbox: Letterbox) -> Option<Vec2> {
        self.pointer.map(|pointer| letterbox.to_logical(pointer))
    }

    pub(crate) fn put_pointer(&mut self, logical: Option<Vec2>, letterbox: Letterbox) {
        self.pointer = logical.map(|pointer| letterbox.to_physical(pointer));
    }

    /// Whether a device holds this button down, whether or not scenes see that.
    pub(super) fn is_down(&self, button: &Button) -> bool {
        self.presses.iter().chain(&self.captured).any(|press| press.0 == *button)
    }

    pub(super) fn view<'a>(&'a self, bindings: &'a [BindingTable]) -> HeldView<'a> {
        HeldView { presses: &self.presses, pads: &self.pads, bindings }
    }

    /// Reads the devices of a crash report, also of one from when all gamepads acted as one.
    pub(crate) fn read_any_layout<'de, D: Deserializer<'de>>(file: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Layout {
            Present(Devices),
            OnePad {
                held: BTreeSet<Button>,
                really_held: Option<BTreeSet<Button>>,
                pointer: Option<Vec2>,
                axes: Axes,
                main_is_down: bool,
            },
        }
        let (held, really_held, pointer, axes, is_main_button_down) =
            match Layout::deserialize(file)? {
                Layout::Present(devices) => return Ok(devices),
                Layout::OnePad { held, really_held, pointer, axes, main_is_down } => {
                    (held, really_held, pointer, axes, main_is_down)
                }
            };
        let holder = |it: &Button| {
            if matches!(it, Button::Pad(_)) { Holder::Pad(0) } else { Holder::Device }
        };
        let presses =
            really_held.as_ref().unwrap_or(&held).iter().map(|it| (it.clone(), holder(it)));
        let mut devices =
            Self { presses: presses.collect(), pointer, is_main_button_down, ..Self::default() };
        devices.pads.set_connected(0, false);
        *devices.pads.axes_mut(0) = axes;
        if really_held.is_some() {
            devices.set_saved_buttons(SavedButtons { all: held, ..SavedButtons::default() });
        }
        Ok(devices)
    }
}

#[cfg(test)]
mod tests {
    use greenroom_protocol::{Key, Pad};
    use serde_json::json;

    use super::*;

    #[test]
    fn a_crash_report_of_format_1_keeps_its_buttons_pointer_and_axes() {
        let (key, pad) = (Button::from(Key::A), Button::from(Pad::South));
        let old = json!({
            "held": [key],
            "pointer": [3.0, 4.0],
            "axes": [0.5, 0.0, 0.0, 0.0, 0.0, 1.0],
            "main_is_down": true,
            "really_held": [pad],
        });
        let devices = Devices::read_any_layout(&old).unwrap();
        let presses = [(key, Holder::Save(None)), (pad, Holder::Pad(0))];
        assert!(devices.presses == Presses::from(presses));
        assert!(devices.is_just_loaded && devices.is_main_button_down);
        assert_eq!(devices.pointer, Some(Vec2::new(3.0, 4.0)));
        assert_eq!(json!(devices.pads.axes(|_| true)), old["axes"]);
        assert_eq!(json!(Devices::read_any_layout(json!(devices)).unwrap()), json!(devices));
    }
}
