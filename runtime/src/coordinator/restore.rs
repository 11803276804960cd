//! Taking a snapshot of the game, and putting the game back to one. No hook runs.

use std::{mem, sync::Arc};

use greenroom_protocol::{Answer, Envelope, Message, SceneId};
use greenroom_scenes::SceneSnapshot;

use super::{
    Coordinator,
    outputs::{Job, Outputs},
    past::Past,
    snapshot::{GameSnapshot, PreparedGame},
};
use crate::executor::drop_quietly;
use crate::timeline::{OutsideWork, SceneEntry, Scope, Timeline};

/// What a snapshot takes beside its scenes, in bytes for each scene.
const BYTES_PER_SCENE: usize = 2 << 10;

/// A snapshot of every scene, and of the history, which [`restore`] can go back to.
pub(crate) struct WholeSnapshot {
    game: GameSnapshot,
    past: Past,
}

/// No scene may be stalled. The error is whole sentences.
pub(crate) async fn snapshot(game: &mut Coordinator) -> Result<WholeSnapshot, String> {
    Ok(WholeSnapshot { game: take(game, Scope::All).await?.0, past: game.past.clone() })
}

/// No scene may be stalled. After an error, which is whole sentences, the game is as it was.
pub(crate) async fn restore(
    game: &mut Coordinator,
    snapshot: &WholeSnapshot,
) -> Result<(), String> {
    snapshot.game.timeline.check_restorable(&game.timeline)?;
    let (prepared, work) =
        (snapshot.game.prepare(Some(&game.timeline))?, game.timeline.outside_work());
    game.local.restore_devices(&snapshot.game.local);
    drop_quietly(switch(game, prepared, Scope::All).await);
    drop_quietly(mem::replace(&mut game.past, snapshot.past.clone()));
    take_over_work(game, &work);
    game.redraw().await;
    Ok(())
}

/// Returns the snapshot, and roughly how many bytes it takes that no earlier one shares.
pub(super) async fn take(
    game: &mut Coordinator,
    scope: Scope,
) -> Result<(GameSnapshot, usize), String> {
    // A restored scene draws again, and clicks go by its picture, so none may be out of date now.
    game.redraw().await;
    if let Some(message) = game.executor.tracker().stalled().first() {
        return Err(format!("scene \"{}\" has not returned.", message.scene.name));
    }
    let changed = game.timeline.scenes().filter(|it| scope.holds(it) && it.snapshot().is_none());
    let messages = changed.map(|scene| (scene.id(), Message::Snapshot)).collect();
    let mut bytes = game.timeline.scenes().count() * BYTES_PER_SCENE;
    for (id, answer) in exchange(game, messages).await {
        let taken = match answer {
            Some(Answer::Snapshot(taken)) => taken,
            _ => Err("did not return from writing its state.".into()),
        };
        let name = game.timeline.scene(id).map_or("", SceneEntry::name);
        let taken = taken.map_err(|why| format!("scene \"{name}\" {why}"))?;
        let taken = taken.downcast::<SceneSnapshot>().expect("a scene answers with its snapshot");
        bytes += taken.size();
        game.timeline.update_scene(id, |scene| scene.set_snapshot(Arc::from(taken)));
    }
    Ok((GameSnapshot { timeline: game.timeline.copy(scope)?, local: game.local.to_copy() }, bytes))
}

/// Makes `prepared` the game, with no pictures yet, and returns the old timeline. A scene in `scope`
/// that both have keeps its actor, and the other actors in that scope start or end.
pub(super) async fn switch(
    game: &mut Coordinator,
    prepared: PreparedGame,
    scope: Scope,
) -> Timeline {
    let old = mem::replace(&mut game.timeline, prepared.timeline);
    for scene in old.scenes().filter(|it| scope.holds(it)) {
        match same_scene(&game.timeline, scene) {
            Some(_) => game.timeline.set_actor(scene.id(), scene.actor()),
            None => game.executor.discard(scene.actor()),
        }
    }
    let mut messages = Vec::new();
    for (id, mut prepared) in prepared.scenes {
        let scene = game.timeline.scene(id).expect("it was prepared from this timeline");
        if same_scene(&old, scene).is_none()
            && let Some(value) = prepared.take_value()
        {
            let actor = game.spawn_actor(scene.scene_ref(), value);
            game.timeline.set_actor(id, actor);
        }
        messages.push((id, Message::Rewind(Box::new(prepared))));
    }
    for (id, answer) in exchange(game, messages).await {
        if let (Some(Answer::Failed), Some(scene)) = (answer, game.timeline.scene(id)) {
            game.outputs.warn_of_unfilled_fields(scene.name());
        }
    }
    old
}

/// Fits the tasks, asset loads and looping sounds that are `under_way` to the restored game.
pub(super) fn take_over_work(game: &mut Coordinator, under_way: &OutsideWork) {
    let (changes, outputs): (_, &mut Outputs) =
        (game.timeline.take_over_work(under_way), &mut game.outputs);
    // The next frame's input does not hold these results, so it could not be played again.
    game.past.is_repeatable &= !changes.has_results;
    let aborts =
        changes.tasks_to_abort.into_iter().map(|(it, task)| Job::AbortTasks(it, Some(task)));
    let loads = changes.assets_to_load.into_iter().map(Job::LoadAsset);
    aborts
        .chain(loads)
        .chain(changes.sounds.into_iter().map(Job::Sound))
        .for_each(|job| outputs.add_job(job));
}

/// After a rewind, the game may have given the same id to a scene of another type.
fn same_scene<'a>(timeline: &'a Timeline, scene: &SceneEntry) -> Option<&'a SceneEntry> {
    timeline.scene(scene.id()).filter(|it| it.scene_type().type_id == scene.scene_type().type_id)
}

/// Sends each message, which changes nothing that the scene's entry knows, and returns the answers.
/// A scene that never returns has none, and is removed at the end of the next step.
pub(super) async fn exchange(
    game: &mut Coordinator,
    messages: Vec<(SceneId, Message)>,
) -> Vec<(SceneId, Option<Answer>)> {
    let (facts, version) = game.timeline.facts(game.local.facts());
    let (facts, game_time) = (facts.clone(), game.timeline.state().game_time());
    for (id, message) in messages {
        let scene = game.timeline.scene(id).expect("the message is for a scene of this timeline");
        let envelope = Envelope { facts: facts.clone(), game_time, message };
        game.executor.send(scene.actor(), scene.scene_ref(), version, envelope);
    }
    let mut answers = Vec::new();
    for mut message in game.executor.wait().await {
        let (id, answer) = (message.scene.id, message.take_report().map(|report| report.answer));
        if answer.is_none() {
            game.timeline.update_scene(id, |scene| scene.begin_stall(message.ticket, false));
            game.executor.tracker_mut().add_stalled(message);
        }
        answers.push((id, answer));
    }
    answers
}
