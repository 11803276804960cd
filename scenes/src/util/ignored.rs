use greenroom_protocol::{JobId, SceneId, sound::SoundId};
use hecs::Entity;

/// What a handler may return: `()` or an id, so that a one-line handler needs no braces.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     // `push` returns a `SceneId`, and `save` a `JobId`.
///     wire.on_press(Key::Escape, |_, cx| cx.stack.push(Pause));
///     wire.on_press(Key::F5, |_, cx| cx.saves.save("quick"));
/// }
/// # }
/// ```
#[diagnostic::on_unimplemented(note = "end the handler's last line with `;`")]
pub trait Ignored: Sealed {}

#[expect(unnameable_types, reason = "it seals `Ignored`")]
pub trait Sealed {}

/// Lets handlers return these types.
macro_rules! impl_ignored {
    ($($kind:ty),*) => {$(
        impl $crate::util::Sealed for $kind {}
        impl $crate::util::Ignored for $kind {}
    )*};
}

pub(crate) use impl_ignored;

impl_ignored!((), Entity, SceneId, JobId, SoundId);
