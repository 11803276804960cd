//! Adding each frame to the history, and going back through it.

use std::mem;

use greenroom_protocol::{Ticks, announcement};

use super::{
    Coordinator,
    history::Route,
    outputs::Job,
    past::RewindRequest,
    restore,
    seek::{SeekOptions, SeekResult, seek, snapshot_if_possible},
};
use crate::{
    executor::drop_quietly,
    format::FrameInput,
    store::{StoreJob, StoreWork},
    timeline::PendingRequest,
};

/// Call it before each frame. It keeps what has been changed from outside since the last one.
pub(crate) async fn begin_frame(game: &mut Coordinator, input: &FrameInput) {
    let Some(history) = &mut game.past.history else { return };
    game.past.stored_before = game.past.has_just_rewound.then(|| game.local.facts().stored.clone());
    input.history_start.inspect(|&time| history.forget_before(time));
    keep_edits(game).await;
}

/// Makes the history's last frame end as the game is now, if it has been changed from outside.
pub(super) async fn keep_edits(game: &mut Coordinator) {
    if mem::take(&mut game.past.is_edited)
        && let Some(snapshot) = snapshot_if_possible(game).await
        && let Some(history) = &mut game.past.history
    {
        history.amend(game.frames, snapshot);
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
        history.push((game.frames, dt), is_repeatable.then_some(input), snapshot);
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
    if rewound.as_ref().is_ok_and(Vec::is_empty) && game.timeline.stack().may_have_panics() {
        // That frame ended at the limit on stack changes, and left its panics for the next one.
        game.redraw().await;
        game.timeline.post_announcements();
        return true;
    }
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
    let result = Box::pin(seek(game, SeekOptions::new(route))).await?;
    result.orphaned_actor.into_iter().for_each(|actor| game.executor.discard(actor));
    drop_quietly(result.present);
    game.redraw().await;
    Ok(route.target - route.start)
}

/// Goes back this many frames for good, without telling the scenes. No scene may be stalled. The
/// error is whole sentences.
pub(crate) async fn go_back(game: &mut Coordinator, frames: usize) -> Result<(), String> {
    let too_far = || "the history does not go back that far.".to_owned();
    let history = game.past.history.as_ref().ok_or_else(too_far)?;
    let target = history.last().and_then(|last| last.checked_sub(frames)).ok_or_else(too_far)?;
    let route = history.route(target, 0, |it| it.timeline.check_restorable(&game.timeline))?;
    let lasting = Box::pin(leave_present(game, route, None)).await?;
    game.past.history.iter_mut().for_each(|history| history.drop_after(route.target));
    (game.past.request, game.past.has_just_rewound) = (None, false);
    game.past.note_edit();
    game.finish_step(lasting).await;
    Ok(())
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
    let lasting = leave_present(game, route, gap).await?;

    let history = game.past.history.as_mut().expect("it has given the route");
    let before = history.now();
    history.end_rewind(route.target, request.time);
    game.timeline.announce(announcement::rewound((before - history.now()).secs_f32()));
    (game.past.is_repeatable, game.past.is_edited) = (false, false);
    game.past.has_just_rewound = true;
    Ok(lasting)
}

/// Takes the game to the end of `route`, and joins it to what goes on outside it. Returns the waiting
/// requests that outlast that.
async fn leave_present(
    game: &mut Coordinator,
    route: Route,
    detour: Option<Route>,
) -> Result<Vec<PendingRequest>, String> {
    let work = game.timeline.outside_work();
    let options = SeekOptions { fills_gaps: route.is_long(), detour, ..SeekOptions::new(route) };
    let SeekResult { mut present, held, orphaned_actor } = seek(game, options).await?;
    orphaned_actor.into_iter().for_each(|actor| game.executor.discard(actor));
    drop_repeated_jobs(game);
    game.timeline.keep_assets(&present, &game.past.lasting_assets);
    drop(game.timeline.take_lasting_requests());
    let lasting = present.take_lasting_requests();
    drop_quietly(present);
    game.local.devices_mut().set_saved_buttons(held);
    game.local.add_store_outcomes(&game.timeline.store_queue_mut().later_outcomes());
    restore::take_over_work(game, &work);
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
