//! What is held down, and what that comes to for each player and for all of them together.

use std::collections::BTreeSet;

use greenroom_protocol::{BindingTable, Button, InputState, Mouse};
use serde::{Deserialize, Serialize};

use super::{axes::Axes, pads::Pads};

/// What holds a button down. Several may hold the same one, and do not release each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Holder {
    /// The keyboard or the mouse, or a test that presses an action.
    Device,
    TouchControl,
    Pad(usize),
    /// The button was down in the save that has just been loaded, on this player's gamepad if any.
    Save(Option<usize>),
}

/// The buttons that are down, except for presses that UI or a capture took.
pub(super) type Presses = BTreeSet<(Button, Holder)>;

/// The buttons that a save and the hash record as down.
#[derive(Default)]
pub(crate) struct SavedButtons {
    pub(crate) all: BTreeSet<Button>,
    /// In a game of several players, those that each player's gamepad holds.
    pub(crate) by_pads: BTreeSet<(usize, Button)>,
}

impl SavedButtons {
    pub(super) fn into_presses(mut self) -> Presses {
        self.all.retain(|button| !self.by_pads.iter().any(|(_, it)| it == button));
        let by_pads = self.by_pads.into_iter().map(|(player, it)| (it, Holder::Save(Some(player))));
        by_pads.chain(self.all.into_iter().map(|it| (it, Holder::Save(None)))).collect()
    }
}

/// The presses and the axes, read through the players' bindings.
pub(super) struct HeldView<'a> {
    pub(super) presses: &'a Presses,
    pub(super) pads: &'a Pads,
    pub(super) bindings: &'a [BindingTable],
}

impl HeldView<'_> {
    /// The buttons and actions that are down for everyone together, and then, in a game of several
    /// players, for each of them.
    pub(super) fn buttons(&self) -> Vec<BTreeSet<Button>> {
        let mut all = vec![self.buttons_of(Some(0))];
        if self.bindings.len() > 1 {
            all.extend((1..self.bindings.len()).map(|player| self.buttons_of(Some(player))));
            let merged = all.iter().flatten().cloned().chain(self.buttons_of(None)).collect();
            all.insert(0, merged);
        }
        all
    }

    /// Fills in what is held and how far, for one player or with None for all together.
    pub(super) fn describe(&self, player: Option<usize>, dead_zone: f32, state: &mut InputState) {
        let axes = self.pads.axes(|owner| player.is_none() || owner == player);
        if axes == Axes::default() {
            return;
        }
        state.axes = axes.with_dead_zone(dead_zone);
        let owners = (0..self.bindings.len()).map(Some).chain([None]);
        for owner in owners.filter(|&owner| player.is_none() || owner == player) {
            self.add_strengths(owner, dead_zone, &mut state.strengths);
        }
    }

    /// Whether a key, a mouse button or an action that is pressed by name is this player's. One that
    /// nobody has bound is the first player's.
    pub(super) fn owns(&self, player: usize, button: &Button) -> bool {
        binds(&self.bindings[player], button)
            || player == 0 && !self.bindings.iter().any(|table| binds(table, button))
    }

    /// The player who has the pointer, and with it the on-screen controls.
    pub(super) fn touch_player(&self) -> usize {
        self.bindings.iter().position(|table| binds(table, &Mouse::Left.into())).unwrap_or(0)
    }

    /// The player whose gamepad, real or on screen, holds this, if that is one of several players.
    pub(super) fn pad_player(&self, button: &Button, holder: Holder) -> Option<usize> {
        let player = match holder {
            Holder::Pad(pad) => self.pads.player_of(pad),
            Holder::Save(player) => player,
            Holder::TouchControl if matches!(button, Button::Pad(_)) => Some(self.touch_player()),
            Holder::Device | Holder::TouchControl => None,
        };
        player.filter(|&it| self.bindings.len() > 1 && it < self.bindings.len())
    }

    /// None stands for the gamepads that have no player, which use the first player's bindings.
    fn buttons_of(&self, owner: Option<usize>) -> BTreeSet<Button> {
        let is_own = |(button, holder): &&(Button, Holder)| match (button, owner) {
            _ if self.bindings.len() == 1 => owner.is_some(),
            (Button::Pad(_), _) => self.pad_player(button, *holder) == owner,
            (_, owner) => owner.is_some_and(|player| self.owns(player, button)),
        };
        let mut held: BTreeSet<_> =
            self.presses.iter().filter(is_own).map(|it| it.0.clone()).collect();
        if !held.is_empty() {
            for (action, bound) in &self.bindings[owner.unwrap_or(0)] {
                if bound.iter().any(|button| held.contains(button)) {
                    held.insert(action.clone());
                }
            }
        }
        held
    }

    fn add_strengths(&self, owner: Option<usize>, dead_zone: f32, all: &mut Vec<(Button, f32)>) {
        let is_alone = self.bindings.len() == 1;
        let axes = self.pads.axes(|it| if is_alone { owner.is_some() } else { it == owner });
        let pushed: Vec<(Button, f32)> =
            axes.strengths(dead_zone).map(|(it, by)| (it.into(), by)).collect();
        let held = self.buttons_of(owner);
        let strength = |button: &Button| {
            let by_axis = pushed.iter().find(|(it, _)| it == button).map(|it| it.1);
            by_axis.or(held.contains(button).then_some(1.0))
        };
        for (action, bound) in &self.bindings[owner.unwrap_or(0)] {
            let is_pressed_by_name =
                self.presses.iter().any(|it| it.0 == *action) && held.contains(action);
            let largest =
                bound.iter().filter_map(strength).chain(is_pressed_by_name.then_some(1.0));
            all.extend(largest.reduce(f32::max).map(|largest| (action.clone(), largest)));
        }
        all.extend(pushed);
    }
}

pub(super) fn binds(table: &BindingTable, button: &Button) -> bool {
    table.values().any(|bound| bound.contains(button))
}
