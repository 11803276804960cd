//! The player's own settings, which last between runs and which no load rewinds.

use std::collections::BTreeMap;

use crate::{Button, Key};

/// One player's buttons for each action.
pub type BindingTable = BTreeMap<Button, Vec<Button>>;

/// The game's defaults, with the player's changes applied.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preferences {
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// Whether a frame waits for the display before it is shown.
    pub vsync: bool,
    /// The volume of each bus that the game has.
    pub volumes: BTreeMap<String, f32>,
    /// A table for each player.
    pub bindings: Vec<BindingTable>,
    /// The keys whose names on the player's layout differ from those on a US keyboard.
    pub key_names: BTreeMap<Key, String>,
}

/// One change of the [`Preferences`].
#[derive(Clone, Debug)]
pub enum PreferenceChange {
    /// Fill the screen, or go back to a window.
    Fullscreen(bool),
    /// Wait for the display, or not.
    Vsync(bool),
    /// Set this bus's volume.
    Volume(String, f32),
    /// Set this player's buttons for this action.
    Bind(usize, String, Vec<Button>),
    /// Give this player the game's own bindings again.
    ResetBindings(usize),
    /// Note what this key is called on the player's layout.
    KeyName(Key, String),
}

/// The character on this key of a US keyboard. None for a key, such as Enter, that is the same on
/// every layout.
pub fn us_key_name(key: Key) -> Option<char> {
    let nth = |first: Key, characters: &str| {
        characters.chars().nth((key as usize).checked_sub(first as usize)?)
    };
    nth(Key::A, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789").or_else(|| nth(Key::Minus, "-=[]\\;'`,./"))
}
