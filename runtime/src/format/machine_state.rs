use std::sync::Arc;

use greenroom_protocol::{Window, store::Stored, value::Json};
use serde::{Deserialize, Serialize};

use crate::input::Devices;

/// The state that a game's next frame depends on and that a save leaves out, because it belongs to
/// the machine. A crash report stores it beside the save that it starts from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MachineState {
    pub(crate) frame: u64,
    #[serde(deserialize_with = "Devices::read_any_layout")]
    pub(crate) devices: Devices,
    pub(crate) window: Window,
    pub(crate) focused: bool,
    pub(crate) debug_overlay: bool,
    pub(crate) stored: Stored,
    /// The values that the global scenes started with, which a later load may start them afresh from.
    pub(crate) globals: Vec<(String, Arc<Json>)>,
}
