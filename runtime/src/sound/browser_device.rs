//! What replaces `device.rs` in a browser, which plays nothing until the player's first gesture.

use greenroom_protocol::Ticks;
use kira::{AudioManager, backend::cpal, track::MainTrackHandle};

use super::device_error::DeviceError;
use crate::platform::page;

pub(super) struct Device {
    start: fn() -> Result<AudioManager, cpal::Error>,
    /// None until that gesture. If it were opened sooner, all the effects so far would play at once.
    manager: Option<AudioManager>,
}

impl Device {
    pub(super) fn open(start: fn() -> Result<AudioManager, cpal::Error>) -> Self {
        Self { start, manager: None }
    }

    pub(super) fn track(&mut self) -> Option<&mut MainTrackHandle> {
        self.manager.as_mut().map(AudioManager::main_track)
    }

    pub(super) fn advance(&mut self, _: Ticks) -> Result<(), DeviceError> {
        if self.manager.is_none() && page::has_had_gesture() {
            self.manager = Some((self.start)().map_err(|it| DeviceError::Missing(it.to_string()))?);
        }
        Ok(())
    }
}
