//! From what the player did to what each scene sees.

mod axes;
mod devices;
mod ui_router;

use std::sync::Arc;

use greenroom_protocol::{InputState, SceneId, UiEvent};

pub(crate) use self::{
    devices::Devices,
    ui_router::{UiCapture, UiRouter, UiTarget},
};

/// What the player did in one frame.
#[derive(Default)]
pub(crate) struct RoutedInput {
    /// For every scene that gets input.
    pub(crate) state: Arc<InputState>,
    /// For the UI of one scene each.
    pub(crate) ui: Vec<(SceneId, UiEvent)>,
    /// If not, a scene that does not update needs no tick.
    pub(crate) has_events: bool,
}
