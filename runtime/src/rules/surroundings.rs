use std::sync::Arc;

use greenroom_protocol::{Window, store::Stored, value::Json};
use serde::{Deserialize, Serialize};

use super::Devices;

/// What a game's next frame depends on, and a save leaves to the player and the machine.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Surroundings {
    pub(crate) frame: u64,
    pub(crate) devices: Devices,
    pub(crate) window: Window,
    pub(crate) focused: bool,
    pub(crate) debug_overlay: bool,
    pub(crate) stored: Stored,
    /// The values that the global scenes started with, which a later load may start them afresh from.
    pub(crate) globals: Vec<(String, Arc<Json>)>,
}
