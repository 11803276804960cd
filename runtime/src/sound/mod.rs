//! Decoding sounds, and playing those that the coordinator asks for. Playing never affects game
//! state.

mod clip;
mod decode;
#[cfg(feature = "sound")]
#[cfg_attr(target_family = "wasm", path = "browser_device.rs")]
mod device;
#[cfg(feature = "sound")]
mod device_error;
mod file;
#[cfg(feature = "sound")]
mod mixer;
#[cfg(feature = "sound")]
mod output;
#[cfg(feature = "sound")]
mod player;
#[cfg(feature = "sound")]
mod stream;
mod wav;

pub(crate) use decode::decode;
use greenroom_protocol::{Facts, Ticks, sound::SoundRequest};
#[cfg(feature = "sound")]
pub(crate) use output::CAPTURE_RATE;

#[cfg(feature = "sound")]
use self::{
    device_error::DeviceError,
    mixer::{AllFacts, Mixer},
    output::Output,
};

/// Where a session's sound goes.
#[derive(Default)]
pub(crate) enum Speaker {
    #[default]
    Silent,
    /// The sound goes to the device, which is not opened until the game first plays something.
    Unopened,
    /// The game has played something without the `sound` feature, and has not been warned yet.
    #[cfg(not(feature = "sound"))]
    NeedsWarning,
    #[cfg(feature = "sound")]
    Mixing(Box<Mixer>),
}

#[cfg(feature = "sound")]
impl Speaker {
    pub(crate) fn capturing() -> Self {
        Self::Mixing(Box::new(Mixer::new(Output::capture())))
    }

    pub(crate) fn queue(&mut self, request: SoundRequest) {
        if matches!(
            (&*self, &request),
            (Self::Unopened, SoundRequest::Play(..) | SoundRequest::Follow(_))
        ) {
            *self = Self::Mixing(Box::new(Mixer::new(Output::device())));
        }
        if let Self::Mixing(mixer) = self {
            mixer.requests.push(request);
        }
    }

    /// Applies one frame's requests. `in_match` are the facts inside an online match, whose scenes
    /// and assets the game's own do not list. An error is a warning for the player.
    pub(crate) fn advance(
        &mut self,
        facts: &Facts,
        in_match: Option<&Facts>,
        dt: Ticks,
    ) -> Result<(), String> {
        let Self::Mixing(mixer) = self else { return Ok(()) };
        mixer.advance(AllFacts { game: facts, in_match }, dt).map_err(|error| match error {
            DeviceError::Lost => {
                "the sound device was lost. The game runs silent until one is back.".into()
            }
            DeviceError::Missing(cause) => {
                *self = Self::Silent;
                let cause = cause.trim_end_matches('.');
                format!("the game runs silent, since no sound device could be opened: {cause}.")
            }
        })
    }

    /// Takes the samples that have been captured. Returns None unless the speaker is capturing.
    pub(crate) fn take_samples(&mut self) -> Option<Vec<[f32; 2]>> {
        let Self::Mixing(mixer) = self else { return None };
        mixer.output.take_samples()
    }
}

#[cfg(not(feature = "sound"))]
impl Speaker {
    pub(crate) fn queue(&mut self, request: SoundRequest) {
        if matches!((&*self, request), (Self::Unopened, SoundRequest::Play(..))) {
            *self = Self::NeedsWarning;
        }
    }

    pub(crate) fn advance(&mut self, _: &Facts, _: Option<&Facts>, _: Ticks) -> Result<(), String> {
        let Self::NeedsWarning = self else { return Ok(()) };
        *self = Self::Silent;
        Err("the game runs silent. To hear it, turn on greenroom's cargo feature `sound`.".into())
    }
}
