//! Adding each frame to the history, and going back through it.

use std::mem;

use greenroom_protocol::{Ticks, announcement};

use super::{
    Coordinator,
    history::Route,
    local::Local,
    outputs::{Job, Outputs},
    past::RewindRequest,
    restore::{self, drop_quietly},
    snapshot::{GameSnapshot, PreparedGame},
};
use crate::{
    format::FrameInput,
    input::SavedButtons,
    store::{StoreJob, StoreWork},
    timeline::{PendingRequest, Scope, Timeline},
};

/// Call it before each frame. It keeps what has been changed from outside since the last one.
pub(crate) async fn begin_frame(game: &mut Coordinator, input: &FrameInput) {
    let Some(history) = &mut game.past.history else { return };
    game.past.stored_before = game.past.has_just_rewound.then(|| game.local.facts().stored.clone());
    input.history_start.inspect(|&time| history.forget_before(time));
    if mem::take(&mut game.past.is_edited)
        && let Some(snapshot) = snapshot_if_possible(game).await
        && let Some(history) = &mut game.past.history
    {
        history.amend(snapshot);
        game.past.is_repeatable = true;
    }
}

/// Call it after each frame, before the frame's jobs are taken. It either keeps the frame, or undoes
/// it with a rewind that was asked for, and returns whether it has rewound.
pub(crate) async fn end_frame(
    game: &mut Coordinator,
    input: &FrameInput,
    has_stalls: bool,
) -> bool {
    let Some(history) = &game.past.history else { return false };
    let is_due = history.last().is_none_or(|last| history.is_snapshot_due(last + 1));
    game.past.has_just_rewound = false;
    let has_rewound = apply_request(game).await;
    game.past.stored_before = None;
    if has_rewound {
        return true;
    }
    let FrameInput { stored, tasks, replied, given_up, .. } = input;
    let is_repeatable = game.past.is_repeatable
        && !(has_stalls || game.executor.tracker().has_stalled())
        && (stored.is_empty() && tasks.is_empty() && replied.is_empty() && given_up.is_empty())
        && !game.outputs.has_jobs_with_results();
    let snapshot = if is_due || !is_repeatable { snapshot_if_possible(game).await } else { None };
    (game.past.is_repeatable, game.past.is_edited) = (is_repeatable || snapshot.is_some(), false);
    let dt = input.dt.clamp(Ticks::ZERO, game.config.frame_limits.max_dt);
    if let Some(history) = &mut game.past.history {
        history.push(dt, is_repeatable.then_some(input), snapshot);
    }
    false
}

/// Makes the rewind that has been asked for, unless it has to wait. Returns whether it has rewound.
pub(crate) async fn apply_request(game: &mut Coordinator) -> bool {
    let can_rewind = game.can_rewind();
    let Some(request @ RewindRequest { time, sender, site }) =
        game.past.request.take_if(|_| can_rewind)
    else {
        return false;
    };
    let Some(route) = game.past.route_back(time, &game.timeline) else { return false };
    let rewound = match route {
        Ok(route) => Box::pin(rewind(game, route, request)).await,
        Err(why) => Err(why),
    };
    let has_rewound = rewound.is_ok();
    let requests = rewound.unwrap_or_else(|why| {
        game.past.is_repeatable = false;
        game.report_misuse(sender, format!("cannot rewind: {why}"), site);
        Vec::new()
    });
    game.finish_step(requests).await;
    has_rewound
}

/// Goes back at least this many frames, or as far as frames can be repeated, and plays them again.
/// Returns how many it has played. The error says why the game cannot go back exactly.
pub(crate) async fn repeat_last_frames(
    game: &mut Coordinator,
    at_least: usize,
) -> Result<usize, String> {
    let route = game.past.route_to_present(at_least, &game.timeline).transpose()?;
    let Some(route) = route.filter(|it| it.start < it.target) else { return Ok(0) };
    // It adds no snapshot, since those decide when background scenes rest.
    drop_quietly(Box::pin(travel(game, route, false, None)).await?);
    game.redraw().await;
    Ok(route.target - route.start)
}

/// Returns the waiting requests that outlast the rewind.
async fn rewind(
    game: &mut Coordinator,
    route: Route,
    request: RewindRequest,
) -> Result<Vec<PendingRequest>, String> {
    let history = game.past.history.as_ref().expect("it has given the route");
    // Playing a frame runs its closures, and the game may need those as they are.
    let has_no_closures =
        |it: &Route| history.snapshot(it.start).is_some_and(|it| !it.timeline.has_closures());
    let gap = history.route_into_gap(route).filter(has_no_closures);
    let work = game.timeline.outside_work();

    let (mut present, held) = travel(game, route, route.is_long(), gap).await?;
    drop_repeated_jobs(game);
    game.timeline.keep_assets(&present, &game.past.lasting_assets);
    drop(game.timeline.take_lasting_requests());
    let lasting = present.take_lasting_requests();
    drop_quietly(present);
    game.local.devices_mut().set_saved_buttons(held);
    game.local.add_store_outcomes(&game.timeline.store_queue_mut().later_outcomes());
    restore::take_over_work(game, &work);

    let history = game.past.history.as_mut().expect("it has given the route");
    let before = history.now();
    history.end_rewind(route.target, request.time);
    game.timeline.announce(announcement::rewound((before - history.now()).secs_f32()));
    (game.past.is_repeatable, game.past.is_edited) = (false, false);
    game.past.has_just_rewound = true;
    Ok(lasting)
}

/// In a held rewind, the frame that is undone has been played before. Its ticks' requests have been
/// dropped, but a transition's swap comes before the ticks, and may have asked for writes and sounds.
fn drop_repeated_jobs(game: &mut Coordinator) {
    let Some(before) = game.past.stored_before.take() else { return };
    let undone = game.outputs.take_undoable_jobs();
    let data_of = |job: &Job| match job {
        Job::Store(StoreJob { name, work: StoreWork::SetData(value), .. }) => {
            Some((name.clone(), value.clone()))
        }
        _ => None,
    };
    let old = undone.iter().filter_map(data_of).map(|(key, _)| {
        let value = before.data.get(key.as_str()).cloned();
        (key, value)
    });
    for (key, value) in old.chain(game.outputs.jobs().filter_map(data_of)) {
        game.local.set_data(&key, value);
    }
    drop_quietly(undone);
}

/// Takes the scenes that are rewound to the end of `route`, by way of `detour`, which only adds a
/// snapshot. Returns the timeline that it has replaced, and the buttons that were down at the end.
/// After an error the game is as it was.
async fn travel(
    game: &mut Coordinator,
    route: Route,
    fills_gaps: bool,
    detour: Option<Route>,
) -> Result<(Timeline, SavedButtons), String> {
    let detour = detour.and_then(|it| Some((it, prepare(game, it, true).ok()?)));
    let prepared = prepare(game, route, detour.is_none())?;

    // The frames have made their sounds and said their faults once, and must not do so again.
    let outputs = mem::replace(&mut game.outputs, Outputs::silent());
    let (local, frames) = (mem::take(&mut game.local), game.frames);
    game.past.is_replaying = true;
    let present = match detour {
        None => play(game, route, fills_gaps, prepared).await,
        Some((detour, its_start)) => {
            let present = play(game, detour, true, its_start).await;
            drop_quietly(play(game, route, fills_gaps, prepared).await);
            present
        }
    };
    game.past.is_replaying = false;
    let then = mem::replace(&mut game.local, local);
    let silent = mem::replace(&mut game.outputs, outputs);
    game.outputs.take_over_warnings(&silent);
    drop_quietly(silent);
    game.frames = frames;

    let without_place = game.timeline.keep_unrewound_scenes(&present);
    without_place.into_iter().for_each(|actor| game.executor.discard(actor));
    let (then_facts, now) = (then.facts(), game.local.facts());
    if (then_facts.window, then_facts.shows_debug_overlay) != (now.window, now.shows_debug_overlay)
    {
        game.timeline.stack_mut().invalidate_pictures();
    }
    Ok((present, then.saved_buttons()))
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
    (prepared, local): (PreparedGame, Local),
) -> Timeline {
    game.local = local;
    let old = restore::switch(game, prepared, Scope::Rewound).await;
    // Clicks go by the pictures.
    game.redraw().await;
    for index in route.start + 1..=route.target {
        let Some(history) = &game.past.history else { break };
        let (input, is_due) = (history.input(index), history.wants_snapshot(index, fills_gaps));
        game.run_frame(&input).await;
        if is_due
            && let Some(snapshot) = snapshot_if_possible(game).await
            && let Some(history) = &mut game.past.history
        {
            history.set_snapshot(index, Some(snapshot));
        }
    }
    old
}

async fn snapshot_if_possible(game: &mut Coordinator) -> Option<(GameSnapshot, usize)> {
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
