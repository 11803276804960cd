use greenroom_protocol::{JobId, SceneId, sound::SoundId};
use hecs::Entity;

use crate::{events::ListenerId, physics::JointId, schedule::TimerId, time::EffectId};

/// What a handler may return: `()` or an id, so that a one-line handler needs no braces.
#[diagnostic::on_unimplemented(note = "end the handler's last line with `;`")]
pub trait Ignored: sealed::Sealed {}

mod sealed {
    #[expect(unnameable_types, reason = "it seals the trait")]
    pub trait Sealed {}
}

macro_rules! ignored {
    ($($kind:ty),*) => {$(
        impl sealed::Sealed for $kind {}
        impl Ignored for $kind {}
    )*};
}

ignored!((), Entity, SceneId, TimerId, EffectId, ListenerId, JointId, JobId, SoundId);
