//! Reaching a frame of the history, by restoring a snapshot and playing the frames after it again.

use std::mem;

use greenroom_protocol::value::Json;

use super::{
    Coordinator, fields,
    history::Route,
    local::Local,
    outputs::Outputs,
    restore,
    snapshot::{GameSnapshot, PreparedGame},
};
use crate::{
    executor::{ActorId, drop_quietly},
    format::Field,
    input::SavedButtons,
    timeline::{Scope, Timeline},
};

/// A route, and what to do along it.
pub(super) struct SeekOptions<'a> {
    pub(super) route: Route,
    /// Whether to leave snapshots close together.
    pub(super) fills_gaps: bool,
    /// A route to play first, only to add a snapshot.
    pub(super) detour: Option<Route>,
    pub(super) probe: Option<Probe<'a>>,
    /// Whether the route is played by new actors, so that the present's own stay as they are.
    pub(super) keeps_present: bool,
}

/// A field to read in each frame of a route, and the list that its values are added to.
pub(super) type Probe<'a> = (&'a Field, &'a mut Vec<Option<Json>>);

pub(super) struct SeekResult {
    /// The timeline that has been replaced.
    pub(super) present: Timeline,
    /// The buttons that were down at the end of the route.
    pub(super) held: SavedButtons,
    /// The actor of a scene that is not rewound, and that was waiting for the swap of a transition
    /// which the seek has undone. The caller must discard it.
    pub(super) orphaned_actor: Option<ActorId>,
}

impl SeekOptions<'_> {
    pub(super) fn new(route: Route) -> Self {
        Self { route, fills_gaps: false, detour: None, probe: None, keeps_present: false }
    }
}

/// Takes the scenes that are rewound to the end of the route. After an error the game is as it was.
pub(super) async fn seek(
    game: &mut Coordinator,
    SeekOptions { route, fills_gaps, detour, probe, keeps_present }: SeekOptions<'_>,
) -> Result<SeekResult, String> {
    let detour = detour.and_then(|it| Some((it, prepare(game, it, true).ok()?)));
    let prepared = prepare(game, route, detour.is_none() && !keeps_present)?;
    let kept = keeps_present.then(|| mem::replace(&mut game.timeline, Timeline::new(&game.config)));

    // The frames have played their sounds and reported their faults once, and must not do so again.
    let outputs = mem::replace(&mut game.outputs, Outputs::silent());
    let (local, frames) = (mem::take(&mut game.local), game.frames);
    // A rewind that waits would have slow scenes skip frames that they did not skip then.
    let waiting = (game.past.request.take(), mem::take(&mut game.past.has_just_rewound));
    game.past.is_replaying = true;
    let present = match detour {
        None => play(game, route, fills_gaps, probe, prepared).await,
        Some((detour, its_start)) => {
            let present = play(game, detour, true, None, its_start).await;
            drop_quietly(play(game, route, fills_gaps, probe, prepared).await);
            present
        }
    };
    let present = kept.unwrap_or(present);
    game.past.is_replaying = false;
    (game.past.request, game.past.has_just_rewound) = waiting;
    let then = mem::replace(&mut game.local, local);
    let silent = mem::replace(&mut game.outputs, outputs);
    game.outputs.take_over_warnings(&silent);
    drop_quietly(silent);
    game.frames = frames;

    let orphaned_actor = game.timeline.keep_unrewound_scenes(&present);
    let (then_facts, now) = (then.facts(), game.local.facts());
    if (then_facts.window, then_facts.shows_debug_overlay) != (now.window, now.shows_debug_overlay)
    {
        game.timeline.stack_mut().invalidate_pictures();
    }
    Ok(SeekResult { present, held: then.saved_buttons(), orphaned_actor })
}

/// `is_next` says that no scene will run before the result is used.
fn prepare(
    game: &Coordinator,
    route: Route,
    is_next: bool,
) -> Result<(PreparedGame, Local), String> {
    let snapshot = game.past.history.as_ref().and_then(|it| it.snapshot(route.start));
    let snapshot = snapshot.expect("a route starts at one");
    Ok((snapshot.prepare(is_next.then_some(&game.timeline))?, Local::from_copy(&snapshot.local)))
}

/// Restores the start of the route, and plays its frames. Returns the timeline that it has replaced.
async fn play(
    game: &mut Coordinator,
    route: Route,
    fills_gaps: bool,
    mut probe: Option<Probe<'_>>,
    (prepared, local): (PreparedGame, Local),
) -> Timeline {
    game.local = local;
    let old = restore::switch(game, prepared, Scope::Rewound).await;
    // Clicks go by the pictures.
    game.redraw().await;
    read(game, &mut probe).await;
    for index in route.start + 1..=route.target {
        let Some(history) = &game.past.history else { break };
        let (input, is_due) = (history.input(index), history.wants_snapshot(index, fills_gaps));
        game.run_frame(&input).await;
        read(game, &mut probe).await;
        if is_due
            && let Some(snapshot) = snapshot_if_possible(game).await
            && let Some(history) = &mut game.past.history
        {
            history.set_snapshot(index, Some(snapshot));
        }
    }
    old
}

async fn read(game: &mut Coordinator, probe: &mut Option<Probe<'_>>) {
    if let Some((field, values)) = probe {
        values.push(fields::read_one(game, field).await);
    }
}

pub(super) async fn snapshot_if_possible(game: &mut Coordinator) -> Option<(GameSnapshot, usize)> {
    if game.executor.tracker().has_stalled() || game.local.has_store_outcomes() {
        return None;
    }
    let taken = restore::take(game, Scope::Rewound).await;
    if let Err(why) = &taken
        && !mem::replace(&mut game.past.has_warned, true)
    {
        game.warn(&format!("the history has a gap, since {why}"));
    }
    taken.ok()
}
