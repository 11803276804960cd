//! Turning the player's input events into the input that each scene gets.

mod axes;
mod devices;
mod held;
mod key_repeat;
mod match_players;
mod navigation;
mod packed;
mod pads;
mod reader;
mod touches;
mod ui_keys;
mod ui_router;

use std::sync::Arc;

use greenroom_protocol::{InputState, SceneId, UiEvent};

pub(crate) use self::{
    devices::Devices,
    held::SavedButtons,
    packed::{InputPacker, PackedInput},
    reader::{ReadOptions, Reading, read},
    ui_router::{UiCapture, UiRouter, UiTarget},
};

/// What the player did in one frame.
#[derive(Default)]
pub(crate) struct RoutedInput {
    /// The state that every scene with input gets.
    pub(crate) state: Arc<InputState>,
    /// The UI events, each with the scene that it is for.
    pub(crate) ui: Vec<(SceneId, UiEvent)>,
    /// Whether anything happened. If not, a scene that does not update needs no tick.
    pub(crate) has_events: bool,
}
