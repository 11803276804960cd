use greenroom_protocol::Ticks;

use super::{History, RECENT, Route};
use crate::format::FrameInput;

const DT: Ticks = Ticks(1_200);
const SNAPSHOT_BYTES: usize = 10_000;

/// Each snapshot is the number of its frame. Those in `late` cannot be repeated, and have none.
fn history_of(kept: u32, frames: usize, late: &[usize]) -> History<usize> {
    let (mut history, input) =
        (History::new(DT * kept), FrameInput { dt: DT, ..Default::default() });
    history.amend(0, (0, SNAPSHOT_BYTES));
    for frame in 1..=frames {
        let is_due = history.is_snapshot_due(history.frames.len()) || late.contains(&(frame - 1));
        let is_repeatable = !late.contains(&frame) && !late.contains(&(frame - 1));
        let snapshot = (is_due && !late.contains(&frame)).then_some((frame, SNAPSHOT_BYTES));
        history.push((frame as u64, DT), is_repeatable.then_some(&input), snapshot);
    }
    history
}

fn route(history: &History<usize>, time: Ticks) -> Route {
    history.route_back(time, |_| Ok::<_, ()>(())).unwrap().unwrap()
}

#[test]
fn a_rewind_stops_at_the_length_that_is_kept() {
    let history = history_of(60, 1_000, &[]);
    let Route { start, target } = route(&history, DT * 500);
    assert_eq!(**history.snapshot(start).unwrap() + target - start, 940);
    assert!(history.frames.len() < 77);
}

#[test]
fn short_rewinds_add_up_exactly() {
    let mut history = history_of(600, 100, &[]);
    for _ in 0..40 {
        history.end_rewind(route(&history, Ticks(300)).target, Ticks(300));
    }
    assert_eq!(history.last(), Some(90));
}

#[test]
fn a_held_rewind_never_has_far_to_play_through_the_old_frames() {
    for speed in 1..=3 {
        let mut history = history_of(100_000, 5_000, &[]);
        let snapshots = history.frames.iter().filter(|it| it.snapshot.is_some()).count();
        assert_eq!(snapshots, RECENT / 15 + (5_000 - RECENT).div_ceil(180));
        while history.last() > Some(0) {
            let route @ Route { start, target } = route(&history, DT * speed);
            assert!(target - start < 15, "{} frames to reach {target} at {speed}", target - start);
            let detour = history.route_into_gap(route).map(|it| (it, true));
            for (route, fills_gaps) in detour.into_iter().chain([(route, route.is_long())]) {
                for index in route.start + 1..=route.target {
                    if history.wants_snapshot(index, fills_gaps) {
                        history.set_snapshot(index, Some((index, SNAPSHOT_BYTES)));
                    }
                }
            }
            history.end_rewind(target, DT * speed);
        }
        assert_eq!(history.bytes, history.frames[0].size());
    }
}

#[test]
fn a_frame_that_cannot_be_reached_gives_way_to_an_earlier_one() {
    let history = history_of(600, 30, &[19, 20]);
    assert_eq!(route(&history, DT * 10), Route { start: 15, target: 18 });
    assert_eq!(route(&history, DT * 8), Route { start: 21, target: 22 });
}

#[test]
fn a_refused_snapshot_gives_way_to_an_earlier_one_until_a_frame_cannot_be_repeated() {
    let check = |&frame: &usize| if frame < 20 { Ok(()) } else { Err(frame) };
    let route = |late| history_of(600, 40, late).route_back(DT * 5, check).unwrap();
    assert_eq!(route(&[]), Ok(Route { start: 15, target: 35 }));
    assert_eq!(route(&[22]), Err(30));
}

#[test]
fn over_its_cap_the_oldest_frames_go_and_the_latest_snapshot_stays() {
    let mut history = history_of(600, 100, &[]);
    assert_eq!(history.start_that_fits(history.bytes), None);
    assert_eq!(history.start_that_fits(0), Some(DT * 90));
    history.forget_before(history.start_that_fits(3 * SNAPSHOT_BYTES).unwrap());
    assert_eq!(**history.snapshot(0).unwrap(), 75);
}
