//! Reading any field of the game between frames, and changing one. Each error is a sentence, perhaps
//! without its full stop.

use std::{any::TypeId, sync::Arc};

use greenroom_protocol::{
    Answer, InstanceCall, Message, SceneId, SharedValue,
    value::{Json, Tape, path},
};
use greenroom_scenes::{SceneInstance, Subject, catch_panic};

use super::{Coordinator, restore};
use crate::executor::drop_quietly;
use crate::format::{Field, FieldEdit};

const NOT_RUNNING: &str = "The scene is not running in this frame";

/// Runs `read` inside a scene. It must change nothing there.
pub(crate) async fn ask<R: Send + 'static>(
    game: &mut Coordinator,
    scene: SceneId,
    read: impl FnOnce(&mut SceneInstance) -> R + Send + 'static,
) -> Result<R, String> {
    if game.timeline.scene(scene).ok_or(NOT_RUNNING)?.is_stalled() {
        return Err("The scene is busy. Pause to see it".into());
    }
    let mut answers = restore::exchange(game, vec![(scene, Message::Inspect(call(read)))]).await;
    result_of(answers.pop().and_then(|(_, answer)| answer))
}

/// All the fields of a scene's subject or, with None, of the shared values.
pub(crate) async fn read(
    game: &mut Coordinator,
    scene: SceneId,
    subject: Option<Subject>,
) -> Result<Json, String> {
    let Some(subject) = subject else {
        let member = |value: &Arc<dyn SharedValue>| Ok((value.name(), to_json(&**value)?));
        let members = game.facts().shared.values().map(member);
        let mut members = members.collect::<Result<Vec<_>, String>>()?;
        members.sort_by(|a, b| a.0.cmp(&b.0));
        return Ok(members.into_iter().collect());
    };
    ask(game, scene, move |instance| instance.fields(subject)).await?
}

/// None if the field, or what holds it, is not there.
pub(super) async fn read_one(game: &mut Coordinator, field: &Field) -> Option<Json> {
    path::at(&read(game, field.scene, field.subject).await.ok()?, &field.path).cloned()
}

/// Fails if [`edit`] would.
pub(crate) async fn check_edit(game: &mut Coordinator, edit: &FieldEdit) -> Result<(), String> {
    let FieldEdit { field: Field { scene, subject, path }, value } = edit.clone();
    let Some(subject) = subject else { return edited_shared(game, &path, &value).map(drop) };
    ask(game, scene, move |instance| instance.check_edit(subject, &path, &value)).await?
}

/// No scene may be stalled.
pub(crate) async fn edit(game: &mut Coordinator, edit: &FieldEdit) -> Result<(), String> {
    let FieldEdit { field: Field { scene, subject, path }, value } = edit.clone();
    game.past.note_edit();
    let Some(subject) = subject else {
        let (kind, new) = edited_shared(game, &path, &value)?;
        let old = game.timeline.state().shared(kind);
        game.timeline.state_mut().set_shared(kind, new);
        drop_quietly(old);
        game.finish_step(Vec::new()).await;
        return Ok(());
    };
    let index = game.timeline.stack().index_of(scene).ok_or(NOT_RUNNING)?;
    let change = call(move |instance| instance.edit(subject, &path, &value));
    let mut replies = game.send(index, Message::Change(change)).await;
    let result = result_of(replies.answers.pop().map(|(_, answer)| answer));
    game.finish_step(replies.requests).await;
    result?
}

pub(super) fn call<R: Send + 'static>(
    work: impl FnOnce(&mut SceneInstance) -> R + Send + 'static,
) -> InstanceCall {
    Box::new(|instance| Box::new(work(instance.downcast_mut().expect("a scene passes itself"))))
}

fn result_of<R: 'static>(answer: Option<Answer>) -> Result<R, String> {
    let Some(Answer::Visited(result)) = answer else {
        return Err("The scene did not answer".into());
    };
    Ok(*result.downcast().expect("`call` has boxed it"))
}

/// The path starts with the value's name.
fn edited_shared(
    game: &mut Coordinator,
    path: &[String],
    value: &Json,
) -> Result<(TypeId, Arc<dyn SharedValue>), String> {
    let (name, path) = path.split_first().ok_or(path::NO_SUCH_FIELD)?;
    let found = game.facts().shared.iter().find(|(_, old)| old.name() == *name);
    let (&kind, old) = found.ok_or(path::NO_SUCH_FIELD)?;
    let fields = path::replaced(to_json(&**old)?, path, value)?;
    let new = catch_panic("its type", || old.read(&fields)).map_err(|fault| fault.message)?;
    Ok((kind, new.map_err(|error| error.to_string())?))
}

fn to_json(value: &dyn SharedValue) -> Result<Json, String> {
    let mut tape = Tape::default();
    let written =
        catch_panic("its type", || value.write(&mut tape)).map_err(|fault| fault.message)?;
    written.map(|()| tape.to_json()).map_err(|error| error.to_string())
}
