//! The state machine that decides which replies the game waits for, and which it goes on without.
//! It reads no clock and no channel.
//!
//! A *wait* is one batch of messages: they are all sent, and then the game waits for their replies.
//!
//! Which scene will be late is the one unpredictable thing that a frame's input cannot say
//! beforehand. So the waits of each step are numbered, and the stalls in each are recorded. A replay
//! then supplies them in place of the watchdog.

#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, time::Duration};

use greenroom_protocol::{SceneId, Target, TargetKind, Ticks};

use super::{
    in_flight::{InFlight, MessageKind, Placement, SceneRef, StallReason},
    signal::{Signal, Ticket},
};
use crate::format::{FrameInput, Stall};

pub(crate) struct ReplyTracker {
    /// The messages of the wait that is under way.
    current: Vec<InFlight>,
    /// How many of the messages in `current` have neither been answered nor stalled.
    awaited: usize,
    /// The messages that frames have gone on without, oldest first.
    stalled: Vec<InFlight>,
    next_ticket: Ticket,
    /// Whether frames go on without late and background scenes, as in a window.
    real_time: bool,
    /// Wait for every reply instead of skipping late scenes. True between frames and during loads.
    waits_for_all: bool,
    remove_after: Ticks,
    /// Once stalled scenes hold this many workers, every message goes to a blocking thread.
    spare_workers: Option<usize>,
    /// How many workers are held by scenes that have been removed.
    lost_workers: usize,
    /// The stalls that `Headless::stall` has asked for, and that have not begun.
    planned: Vec<(Target, Ticks)>,
    log: StallLog,
}

/// The stalls of one step of the game: a frame, or something that the session does between two.
#[derive(Default)]
struct StallLog {
    /// How many waits the step has had so far.
    waits: u32,
    recorded: Vec<Stall>,
    /// In a replay, the recorded stalls, by the number of their wait and by scene.
    replayed: Option<BTreeMap<(u32, SceneId), StallReason>>,
}

/// For the session.
impl ReplyTracker {
    /// Begins a step of the game. `replayed` is what stalled in it when it was recorded.
    pub(crate) fn begin_step(&mut self, replayed: Option<Vec<Stall>>) {
        let entry = |Stall { wait, scene, is_given_up }| {
            ((wait, scene), if is_given_up { StallReason::GivenUp } else { StallReason::Late })
        };
        let replayed = replayed.map(|stalls| stalls.into_iter().map(entry).collect());
        self.log = StallLog { replayed, ..StallLog::default() };
    }

    /// Ends the step, and returns its stalls.
    pub(crate) fn end_step(&mut self) -> Vec<Stall> {
        self.log.replayed = None;
        std::mem::take(&mut self.log.recorded)
    }

    /// Makes the scene's next message count as taking this long.
    pub(crate) fn plan_stall(&mut self, scene: Target, length: Ticks) {
        self.planned.push((scene, length));
    }

    /// Adds to a frame's input which stalled scenes have replied, and which are to be given up on.
    pub(super) fn describe_stalled(&mut self, input: &mut FrameInput) {
        for message in &mut self.stalled {
            let (has_replied, is_given_up) = match &mut message.stall {
                Some(StallReason::Planned { length, passed }) => {
                    *passed += input.dt;
                    let ends_in_time = *length <= self.remove_after;
                    (ends_in_time && *passed >= *length, *passed >= self.remove_after)
                }
                Some(StallReason::GivenUp) => (false, true),
                _ => (message.report.is_some() || !self.real_time, message.is_overdue),
            };
            let list = if has_replied { &mut input.replied } else { &mut input.given_up };
            list.extend((has_replied || is_given_up).then_some(message.scene.id));
        }
    }
}

/// For the coordinator.
impl ReplyTracker {
    /// The stalled messages, oldest first.
    pub(crate) fn stalled(&self) -> &[InFlight] {
        &self.stalled
    }

    pub(crate) fn has_stalled(&self) -> bool {
        !self.stalled.is_empty()
    }

    pub(crate) fn waits_for_all(&self) -> bool {
        self.waits_for_all
    }

    /// Returns the setting that it replaces.
    pub(crate) fn set_waits_for_all(&mut self, waits: bool) -> bool {
        std::mem::replace(&mut self.waits_for_all, waits)
    }

    /// Keeps a message that came out of a wait without its report.
    pub(crate) fn add_stalled(&mut self, message: InFlight) {
        self.stalled.push(message);
    }

    pub(crate) fn take_stalled(&mut self, is_wanted: impl Fn(&InFlight) -> bool) -> Vec<InFlight> {
        self.stalled.extract_if(.., |message| is_wanted(message)).collect()
    }

    /// Adds a placeholder for a message that stalled between the frames of a recording, and that
    /// the replay never sends.
    pub(crate) fn add_unsent_stall(&mut self, scene: SceneRef) -> Ticket {
        let message = self.new_message(scene, MessageKind::Capture);
        self.stalled.push(message);
        self.next_ticket - 1
    }
}

/// For the executor.
impl ReplyTracker {
    pub(super) fn new(
        real_time: bool,
        remove_after: Duration,
        spare_workers: Option<usize>,
    ) -> Self {
        Self {
            current: Vec::new(),
            awaited: 0,
            stalled: Vec::new(),
            next_ticket: 0,
            real_time,
            waits_for_all: true,
            remove_after: Ticks::from_secs(remove_after.as_secs_f32()),
            spare_workers,
            lost_workers: 0,
            planned: Vec::new(),
            log: StallLog::default(),
        }
    }

    pub(super) fn next_ticket(&self) -> Ticket {
        self.next_ticket
    }

    pub(super) fn is_replaying(&self) -> bool {
        self.log.replayed.is_some()
    }

    /// Adds a message to the current wait. Its `stall` is already set if the wait will skip it.
    pub(super) fn add_message(&mut self, scene: SceneRef, kind: MessageKind) -> &mut InFlight {
        let message = self.new_message(scene, kind);
        self.awaited += usize::from(message.stall.is_none());
        self.current.push_mut(message)
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.awaited > 0
    }

    pub(super) fn receive(&mut self, signal: Signal) {
        let first_current = self.next_ticket - self.current.len();
        let Some(index) = signal.ticket().checked_sub(first_current) else {
            return self.receive_for_stalled(signal);
        };
        let may_skip = self.real_time && !self.is_replaying() && !self.waits_for_all;
        let message = &mut self.current[index];
        let was_awaited = message.report.is_none() && message.stall.is_none();
        match signal {
            Signal::Reply(_, report) => {
                // A late reply still counts if the wait has not ended, because other scenes are
                // keeping it open.
                message.stall.take_if(|_| !message.was_stalled_at_send);
                message.report = Some(report);
            }
            Signal::Late(_) if was_awaited && may_skip && message.kind.can_be_late() => {
                message.stall = Some(StallReason::Late);
            }
            Signal::Late(_) => return,
            Signal::Overdue(_) if was_awaited => message.stall = Some(StallReason::GivenUp),
            Signal::Overdue(_) => message.is_overdue = true,
        }
        self.awaited -= usize::from(was_awaited);
    }

    pub(super) fn end_wait(&mut self) -> Vec<InFlight> {
        self.log.end_wait(&self.current);
        std::mem::take(&mut self.current)
    }

    /// The oldest matching stalled message whose report may still come.
    pub(super) fn first_awaited(&self, is_wanted: impl Fn(&InFlight) -> bool) -> Option<Ticket> {
        let is_awaited = |it: &&InFlight| {
            let is_decided = it.report.is_some() || it.is_overdue || it.is_given_up();
            is_wanted(it) && !is_decided && self.log.replayed_stall(it.scene.id).is_none()
        };
        self.stalled.iter().find(is_awaited).map(|message| message.ticket)
    }

    /// Takes out the matching stalled messages. Each then has either its report, or the stall
    /// `GivenUp`.
    pub(super) fn take_resolved(&mut self, is_wanted: impl Fn(&InFlight) -> bool) -> Vec<InFlight> {
        let mut resolved = self.take_stalled(is_wanted);
        for message in &mut resolved {
            let is_given_up = message.report.is_none()
                || message.is_given_up()
                || self.log.replayed_stall(message.scene.id).is_some();
            message.stall = is_given_up.then_some(StallReason::GivenUp);
        }
        self.log.end_wait(&resolved);
        resolved
    }

    /// Notes that the game will never take this message's report. If it is running on a worker,
    /// that worker counts as lost.
    pub(super) fn abandon(&mut self, message: &InFlight) {
        self.lost_workers += usize::from(message.holds_a_worker());
    }

    fn new_message(&mut self, scene: SceneRef, kind: MessageKind) -> InFlight {
        let stall = self.stall_at_send(scene, kind);
        let held = || self.stalled.iter().filter(|it| it.holds_a_worker()).count();
        let lacks_workers = self.spare_workers.is_some_and(|it| self.lost_workers + held() >= it);
        let may_take_long = scene.is_background || stall.is_some() || lacks_workers;
        self.next_ticket += 1;
        InFlight {
            ticket: self.next_ticket - 1,
            scene,
            kind,
            facts_version: 0,
            stall,
            placement: if may_take_long { Placement::BlockingThread } else { Placement::Worker },
            mail: Vec::new(),
            report: None,
            was_stalled_at_send: stall.is_some(),
            is_overdue: false,
        }
    }

    /// The stall that a message has from the moment that it is sent: a recorded one, a planned one,
    /// or that of a background scene in real time.
    fn stall_at_send(&mut self, scene: SceneRef, kind: MessageKind) -> Option<StallReason> {
        if self.is_replaying() {
            return self.log.replayed_stall(scene.id);
        }
        if self.waits_for_all || !kind.can_be_late() {
            return None;
        }
        let is_target =
            |(target, _): &(Target, _)| TargetKind::of(target).matches(scene.id, scene.name);
        match self.planned.iter().position(is_target).map(|index| self.planned.remove(index)) {
            Some((_, length)) => Some(StallReason::Planned { length, passed: Ticks::ZERO }),
            None => (self.real_time && scene.is_background).then_some(StallReason::Late),
        }
    }

    fn receive_for_stalled(&mut self, signal: Signal) {
        let found = self.stalled.binary_search_by_key(&signal.ticket(), |it| it.ticket);
        let Ok(index) = found else { return };
        match signal {
            Signal::Reply(_, report) => self.stalled[index].report = Some(report),
            Signal::Overdue(_) => self.stalled[index].is_overdue = true,
            Signal::Late(_) => {}
        }
    }
}

impl StallLog {
    fn replayed_stall(&self, scene: SceneId) -> Option<StallReason> {
        self.replayed.as_ref()?.get(&(self.waits, scene)).copied()
    }

    fn end_wait(&mut self, messages: &[InFlight]) {
        let (wait, stalled) = (self.waits, messages.iter().filter(|it| it.stall.is_some()));
        self.recorded.extend(stalled.map(|it| Stall {
            wait,
            scene: it.scene.id,
            is_given_up: it.is_given_up(),
        }));
        self.waits = self.waits.wrapping_add(1);
    }
}
