//! The stall state machine, driven by hand-made signals.

use std::time::Duration;

use greenroom_protocol::{Report, SceneId, Ticks, ids};

use crate::format::FrameInput;

use super::{InFlight, MessageKind, Placement, ReplyTracker, SceneRef, Signal, StallReason};

fn scene(nth: u64) -> SceneRef {
    SceneRef {
        id: ids::child(ids::ROOT, nth),
        name: "level",
        opener: ids::ROOT,
        is_background: false,
        is_rewound: true,
    }
}

/// A tracker in the middle of a frame, with one spare worker, that gives up on a scene after 10 s.
fn tracker(real_time: bool) -> ReplyTracker {
    let mut tracker = ReplyTracker::new(real_time, Duration::from_secs(10), Some(1));
    tracker.set_waits_for_all(false);
    tracker
}

fn reply(ticket: usize) -> Signal {
    Signal::Reply(ticket, Report::default())
}

/// Ends the wait as the coordinator does, and returns why each message has stalled.
fn finish(tracker: &mut ReplyTracker) -> Vec<Option<StallReason>> {
    assert!(!tracker.is_waiting());
    let messages = tracker.end_wait();
    let stalls = messages.iter().map(|message| message.stall).collect();
    messages.into_iter().filter(|it| it.stall.is_some()).for_each(|it| tracker.add_stalled(it));
    stalls
}

fn with_a_late_scene() -> ReplyTracker {
    let mut tracker = tracker(true);
    tracker.add_message(scene(0), MessageKind::Tick);
    tracker.receive(Signal::Late(0));
    assert_eq!(finish(&mut tracker), [Some(StallReason::Late)]);
    tracker
}

/// The scenes that have replied and those that are given up on, after a frame of this many seconds.
fn after(tracker: &mut ReplyTracker, seconds: f32) -> (Vec<SceneId>, Vec<SceneId>) {
    let mut input = FrameInput { dt: Ticks::from_secs(seconds), ..FrameInput::default() };
    tracker.describe_stalled(&mut input);
    (input.replied, input.given_up)
}

#[test]
fn a_wait_ends_when_all_have_replied_and_keeps_the_order_of_sending() {
    let mut tracker = tracker(true);
    (0..3).for_each(|nth| _ = tracker.add_message(scene(nth), MessageKind::Tick));
    for ticket in [2, 0, 1] {
        assert!(tracker.is_waiting());
        tracker.receive(reply(ticket));
    }
    let mut messages = tracker.end_wait();
    assert!(messages.iter().map(|it| it.scene.id).eq((0..3).map(|nth| scene(nth).id)));
    assert!(messages.iter_mut().all(|it| it.take_report().is_some()));
    assert!(tracker.end_step().is_empty());
}

#[test]
fn a_late_scene_is_back_once_it_replies_and_lost_once_it_is_overdue() {
    let id = scene(0).id;
    for (signal, expected) in
        [(reply(0), (vec![id], vec![])), (Signal::Overdue(0), (vec![], vec![id]))]
    {
        let mut tracker = with_a_late_scene();
        assert_eq!(after(&mut tracker, 99.0), (vec![], vec![]));
        assert_eq!(tracker.first_awaited(|_| true), Some(0));
        tracker.receive(signal);
        assert_eq!(
            (after(&mut tracker, 0.0), tracker.first_awaited(|_| true)),
            (expected.clone(), None)
        );
        let resolved = tracker.take_resolved(|_| true);
        assert_eq!(
            (resolved[0].is_given_up(), tracker.has_stalled()),
            (expected.0.is_empty(), false)
        );
    }
}

#[test]
fn a_late_scene_that_replies_before_the_wait_ends_has_not_stalled() {
    let mut tracker = tracker(true);
    (0..2).for_each(|nth| _ = tracker.add_message(scene(nth), MessageKind::Tick));
    [Signal::Late(0), reply(0), reply(1)].into_iter().for_each(|signal| tracker.receive(signal));
    assert_eq!(finish(&mut tracker), [None, None]);
}

#[test]
fn where_a_scene_cannot_be_skipped_only_being_overdue_ends_the_wait() {
    for (real_time, waits_for_all, kind) in [
        (false, false, MessageKind::Tick),
        (true, true, MessageKind::Tick),
        (true, false, MessageKind::Capture),
    ] {
        let mut tracker = tracker(real_time);
        tracker.set_waits_for_all(waits_for_all);
        tracker.add_message(scene(0), kind);
        tracker.receive(Signal::Late(0));
        assert!(tracker.is_waiting());
        tracker.receive(Signal::Overdue(0));
        assert_eq!(finish(&mut tracker), [Some(StallReason::GivenUp)]);
    }
}

#[test]
fn a_background_scene_is_skipped_only_in_real_time() {
    for real_time in [true, false] {
        let mut tracker = tracker(real_time);
        let sent =
            tracker.add_message(SceneRef { is_background: true, ..scene(0) }, MessageKind::Tick);
        assert_eq!(sent.placement, Placement::BlockingThread);
        tracker.receive(reply(0));
        assert_eq!(finish(&mut tracker), [real_time.then_some(StallReason::Late)]);
    }
}

#[test]
fn a_planned_stall_lasts_for_the_time_of_the_frames_however_quick_the_reply() {
    let id = scene(0).id;
    for (seconds, expected) in [(8.0, (vec![id], vec![])), (11.0, (vec![], vec![id]))] {
        let mut tracker = tracker(false);
        tracker.plan_stall("level".into(), Ticks::from_secs(seconds));
        tracker.add_message(scene(0), MessageKind::Tick);
        finish(&mut tracker);
        tracker.receive(reply(0));
        assert_eq!(after(&mut tracker, 7.0), (vec![], vec![]));
        assert_eq!(after(&mut tracker, 7.0), expected);
        assert_eq!(
            tracker.add_message(scene(1), MessageKind::Tick).stall,
            None,
            "a plan is used once"
        );
    }
}

#[test]
fn a_replay_stalls_in_the_recorded_wait_and_ignores_the_watchdog() {
    let play = |tracker: &mut ReplyTracker, signals: [Vec<Signal>; 2]| {
        signals.map(|signals| {
            tracker.add_message(scene(0), MessageKind::Tick);
            signals.into_iter().for_each(|signal| tracker.receive(signal));
            finish(tracker)
        })
    };
    let mut recording = tracker(true);
    let recorded = play(&mut recording, [vec![reply(0)], vec![Signal::Late(1)]]);

    let mut replay = tracker(true);
    replay.begin_step(Some(recording.end_step()));
    replay.add_message(scene(0), MessageKind::Tick);
    replay.receive(Signal::Late(0));
    assert!(replay.is_waiting());
    replay.receive(reply(0));
    assert_eq!(finish(&mut replay), recorded[0]);
    replay.add_message(scene(0), MessageKind::Tick);
    replay.receive(reply(1));
    assert_eq!(finish(&mut replay), recorded[1]);
}

#[test]
fn messages_avoid_the_workers_while_stalled_scenes_hold_the_spare_ones() {
    let placement = |tracker: &mut ReplyTracker| {
        let InFlight { ticket, placement, .. } = *tracker.add_message(scene(1), MessageKind::Tick);
        tracker.receive(reply(ticket));
        finish(tracker);
        placement
    };
    let mut returns = with_a_late_scene();
    assert_eq!(placement(&mut returns), Placement::BlockingThread);
    returns.receive(reply(0));
    assert_eq!(placement(&mut returns), Placement::Worker);

    let mut never_returns = with_a_late_scene();
    let removed = never_returns.take_stalled(|_| true);
    never_returns.abandon(&removed[0]);
    assert_eq!(placement(&mut never_returns), Placement::BlockingThread);
}
