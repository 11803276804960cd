//! The methods of [`Game`] for rewinding.

use greenroom_protocol::Ticks;

use super::Game;

/// Rewinding.
impl Game {
    /// Keeps this many real seconds of the past, for [`cx.game.rewind`](crate::GameControl::rewind).
    /// With 0, the default, it keeps none and costs nothing.
    pub fn history(mut self, seconds: f32) -> Self {
        self.config.history.length = (seconds != 0.0).then(|| Ticks::from_secs(seconds));
        if seconds == 0.0 { self } else { self.check_duration("the history", seconds) }
    }

    /// The history drops its oldest frames when it takes about this many bytes. The default is 256 MiB.
    pub fn history_memory(mut self, bytes: usize) -> Self {
        self.config.history.most_bytes = bytes;
        self
    }

    /// On every frame, goes back some frames and plays them again. The first difference is an error
    /// that names its frame, scene and path. It is slow: use it in tests.
    pub fn verify_rewinds(mut self) -> Self {
        self.options.verifies_rewinds = true;
        self
    }
}
