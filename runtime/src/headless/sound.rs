use super::{Headless, into_sync};
use crate::{Error, sound::CAPTURE_RATE};

/// Listening. It needs the `sound` feature, and no device.
impl Headless {
    /// How many samples [`Headless::take_samples`] gives for each second.
    pub const SAMPLE_RATE: u32 = CAPTURE_RATE;

    /// With [`Game::capture_sound`](crate::Game::capture_sound), what was heard in the frames since
    /// the last call, as left and right from -1 to 1. A sound starts with the frame that asked for it.
    pub async fn take_samples(&mut self) -> Result<Vec<[f32; 2]>, Error> {
        let samples = into_sync(self.host.session()).await?.speaker.take_samples();
        samples.ok_or_else(|| {
            Error::invalid("no sound was captured. Add `.capture_sound()` to the `Game`.")
        })
    }
}
