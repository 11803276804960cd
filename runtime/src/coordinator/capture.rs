//! The steps of taking the whole game's state, for a save or for a hash.
//!
//! An error from this module is a sentence that can follow "cannot save".

use std::sync::Arc;

use greenroom_protocol::{
    Answer, CapturePurpose, Message, Restored,
    value::{Tape, ValueError, without_modules},
};
use greenroom_scenes::{SceneType, catch_panic};

use crate::{
    config::Config,
    executor::InFlight,
    format::SceneCapture,
    input::SavedButtons,
    timeline::{SceneEntry, Timeline},
};

pub(super) fn check_saveable(
    timeline: &Timeline,
    config: &Config,
    stalled: &[InFlight],
    has_saved_scene_failed: bool,
) -> Result<(), String> {
    if timeline.transition().is_some() {
        return Err("a transition is under way. Save when it has ended.".into());
    }
    if has_saved_scene_failed {
        return Err(
            "a scene failed as the game was ending, and the save would lack it. The slot is \
                    as it was."
                .into(),
        );
    }
    if let Some(message) = stalled.first() {
        return Err(format!("scene \"{}\" has not returned.", message.scene.name));
    }
    saved_scenes(timeline).try_for_each(|(_, scene)| {
        let SceneType { name, type_id, rust_name, .. } = scene.scene_type();
        if config.scene_types.get(name).is_ok_and(|registered| registered.type_id == type_id) {
            return Ok(());
        }
        Err(format!(
            "the game holds scene \"{name}\", which a load would not know.\nAdd `.scene::<{}>()` to the `Game`.",
            without_modules(rust_name)
        ))
    })
}

pub(super) fn capture_messages(
    timeline: &Timeline,
    purpose: CapturePurpose,
) -> Vec<(usize, Message)> {
    let present = saved_scenes(timeline).filter(|(_, scene)| !scene.is_stalled());
    let message = |scene: &SceneEntry| Message::Capture { inbox: scene.inbox().into(), purpose };
    present.map(|(index, scene)| (index, message(scene))).collect()
}

/// Pairs each saved scene's entry with the state that it answered. `asked` has the indices of the
/// scenes that were sent a message, in order.
pub(super) fn scenes(
    timeline: &Timeline,
    asked: &[usize],
    answers: Vec<(usize, Answer)>,
) -> Result<Vec<SceneCapture>, String> {
    let mut answers = answers.into_iter();
    let pair = |(index, scene): (usize, &SceneEntry)| {
        let captured = match scene.is_stalled() {
            true if asked.binary_search(&index).is_err() => Ok(Arc::default()),
            true => Err("did not return from writing its state.".into()),
            false => match answers.next() {
                Some((_, Answer::Captured(captured))) => captured,
                _ => Err("panicked.".into()),
            },
        };
        let capture = captured.map_err(|why| format!("scene \"{}\" {why}", scene.name()))?;
        let entry = timeline.write_entry(scene).map_err(|error| error.to_string())?;
        Ok(SceneCapture { name: scene.name(), entry, capture })
    };
    saved_scenes(timeline).map(pair).collect()
}

/// Writes the state that belongs to no scene.
pub(super) fn game(
    timeline: &Timeline,
    config: &Config,
    held: SavedButtons,
) -> Result<Tape, String> {
    let written = catch_panic("it", || timeline.write(config, held));
    written.unwrap_or_else(|panic| Err(ValueError::new(panic.message))).map_err(|error| {
        format!("a shared value cannot be written: {error}.\nFix that type's `Serialize`.")
    })
}

/// Describes what a scene could not restore as it was saved.
pub(super) fn restore_warnings(scene: &str, restored: &Restored) -> Vec<String> {
    let letters = restored.unknown_letters.iter().map(|kind| {
        format!(
            "mail of the type `{kind}` is dropped, since scene \"{scene}\" no longer listens for it. \
             If it has a new name, add a `Game::migration`."
        )
    });
    let physics = restored.inexact.map(|why| {
        format!(
            "the exact physics of scene \"{scene}\" {why}. It was rebuilt from the components, and \
             will not go on bit for bit."
        )
    });
    letters.chain(physics).collect()
}

fn saved_scenes(timeline: &Timeline) -> impl Iterator<Item = (usize, &SceneEntry)> {
    timeline.stack().iter().enumerate().filter(|(_, scene)| scene.scene_type().saved)
}
