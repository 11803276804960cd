//! From the coordinator's cues to something that can be heard. Nothing here reaches game state.

mod clip;
mod decode;
#[cfg(feature = "sound")]
mod device;
#[cfg(feature = "sound")]
mod mixer;
#[cfg(feature = "sound")]
mod output;
#[cfg(feature = "sound")]
mod player;
mod wav;

pub(crate) use decode::decode;
use greenroom_protocol::{Facts, Ticks, sound::SoundRequest};
#[cfg(feature = "sound")]
pub(crate) use output::CAPTURE_RATE;

#[cfg(feature = "sound")]
use self::{device::Trouble, mixer::Mixer, output::Output};

/// Where a session's sound goes.
#[derive(Default)]
pub(crate) enum Speaker {
    #[default]
    Silent,
    /// The device is left alone until the game plays something.
    Unopened,
    #[cfg(not(feature = "sound"))]
    Missed,
    #[cfg(feature = "sound")]
    Mixing(Box<Mixer>),
}

#[cfg(feature = "sound")]
impl Speaker {
    pub(crate) fn capturing() -> Self {
        Self::Mixing(Box::new(Mixer::new(Output::capture())))
    }

    pub(crate) fn cue(&mut self, cue: SoundRequest) {
        if matches!((&*self, &cue), (Self::Unopened, SoundRequest::Play(..))) {
            *self = Self::Mixing(Box::new(Mixer::new(Output::device())));
        }
        if let Self::Mixing(mixer) = self {
            mixer.cues.push(cue);
        }
    }

    /// Follows one frame's cues. An error is a warning for the player.
    pub(crate) fn advance(&mut self, facts: &Facts, dt: Ticks) -> Result<(), String> {
        let Self::Mixing(mixer) = self else { return Ok(()) };
        mixer.advance(facts, dt).map_err(|trouble| match trouble {
            Trouble::Lost => {
                "the sound device was lost. The game runs silent until one is back.".into()
            }
            Trouble::Missing(cause) => {
                *self = Self::Silent;
                let cause = cause.trim_end_matches('.');
                format!("the game runs silent, since no sound device could be opened: {cause}.")
            }
        })
    }

    /// None unless it is capturing.
    pub(crate) fn take_samples(&mut self) -> Option<Vec<[f32; 2]>> {
        let Self::Mixing(mixer) = self else { return None };
        mixer.output.take_samples()
    }
}

#[cfg(not(feature = "sound"))]
impl Speaker {
    pub(crate) fn cue(&mut self, cue: SoundRequest) {
        if matches!((&*self, cue), (Self::Unopened, SoundRequest::Play(..))) {
            *self = Self::Missed;
        }
    }

    pub(crate) fn advance(&mut self, _: &Facts, _: Ticks) -> Result<(), String> {
        let Self::Missed = self else { return Ok(()) };
        *self = Self::Silent;
        Err("the game runs silent. To hear it, turn on greenroom's cargo feature `sound`.".into())
    }
}
