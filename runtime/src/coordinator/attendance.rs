//! Waiting for reports, and going on without those that do not come.
//!
//! Who is late is the one unpredictable thing that a frame's input cannot say beforehand. So each
//! wait is numbered, what it went on without is recorded, and a replay says so in place of the clock.

use std::collections::BTreeMap;

use greenroom_protocol::{Aim, FrameInput, SceneId, Stall, Target, Ticks};

use super::{
    entry::Sender,
    question::{Lapse, Purpose, Question},
};
use crate::{
    actor::{Reply, Signal, Signals, Thread, Ticket, Workers},
    config::Config,
};

pub(crate) struct Attendance {
    pub(super) signals: Signals,
    /// Oldest first.
    pub(super) absent: Vec<Question>,
    next_ticket: Ticket,
    /// Whether frames go on without late and background scenes, as in a window.
    is_live: bool,
    /// Whether what is under way needs every report, as all does but a frame's ordinary course.
    pub(super) is_patient: bool,
    remove_after: Ticks,
    /// How many workers late scenes may hold before every message is handled apart from them.
    spare_workers: Option<usize>,
    lost_workers: usize,
    planned: Vec<(Target, Ticks)>,
    waits: u32,
    record: Vec<Stall>,
    /// In a replay, whether each of the step's stalls was for good.
    script: Option<BTreeMap<(u32, SceneId), bool>>,
}

/// For the driver.
impl Attendance {
    pub(crate) fn new(config: &Config, is_live: bool) -> Self {
        Self {
            signals: Signals::new(),
            absent: Vec::new(),
            next_ticket: 0,
            is_live,
            is_patient: true,
            remove_after: Ticks::from_secs(config.stalls.remove.as_secs_f32()),
            spare_workers: config.workers.is_none().then_some(Workers::SPARE),
            lost_workers: 0,
            planned: Vec::new(),
            waits: 0,
            record: Vec::new(),
            script: None,
        }
    }

    /// Begins a step of the game that is recorded. `script` is what a replay says of it.
    pub(crate) fn begin_step(&mut self, script: Option<Vec<Stall>>) {
        let keyed = |stall: Stall| ((stall.wait, stall.scene), stall.for_good);
        self.script = script.map(|stalls| stalls.into_iter().map(keyed).collect());
        self.waits = 0;
        self.record.clear();
    }

    pub(crate) fn end_step(&mut self) -> Vec<Stall> {
        self.script = None;
        std::mem::take(&mut self.record)
    }

    /// The scene's next message will count as taking this long.
    pub(crate) fn plan_stall(&mut self, scene: Target, length: Ticks) {
        self.planned.push((scene, length));
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.absent.is_empty()
    }

    /// Adds to a frame's input who is back, and who has had all their time.
    pub(crate) fn collect(&mut self, input: &mut FrameInput) {
        if self.absent.is_empty() {
            return;
        }
        while let Some(signal) = self.signals.try_next() {
            self.note_of_absent(signal);
        }
        for absent in &mut self.absent {
            let (is_back, is_lost) = match &mut absent.lapse {
                Some(Lapse::Planned { length, passed }) => {
                    *passed += input.dt;
                    let fits = *length <= self.remove_after;
                    (fits && *passed >= *length, *passed >= self.remove_after)
                }
                Some(Lapse::GivenUp) => (false, true),
                _ => (absent.reply.is_some() || !self.is_live, absent.is_overdue),
            };
            let list = if is_back { &mut input.back } else { &mut input.lost };
            list.extend((is_back || is_lost).then_some(absent.scene.id));
        }
    }
}

impl Attendance {
    pub(super) fn next_ticket(&self) -> Ticket {
        self.next_ticket
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.absent.iter().any(|it| it.lapse == Some(Lapse::GivenUp))
    }

    /// Numbers a message for the next wait. If it is known that the game will go on without the
    /// report, the question says so.
    pub(super) fn open(&mut self, scene: Sender, purpose: Purpose, facts_version: u64) -> Question {
        let lapse = self.foresee(scene, purpose);
        let is_short = self.spare_workers.is_some_and(|spare| self.held_workers() >= spare);
        let is_apart = scene.is_background || lapse.is_some() || is_short;
        let thread = if is_apart { Thread::Apart } else { Thread::Worker };
        let ticket = self.next_ticket;
        self.next_ticket += 1;
        let (mail, reply, is_overdue) = (Vec::new(), None, false);
        Question { ticket, scene, purpose, thread, facts_version, mail, reply, lapse, is_overdue }
    }

    /// Until each has its reply or a lapse. They are those opened since the last wait.
    pub(super) async fn wait(&mut self, questions: &mut [Question]) {
        let first = self.next_ticket - questions.len();
        let mut open = questions.iter().filter(|question| question.lapse.is_none()).count();
        let was_foreseen: Vec<_> =
            questions.iter().filter(|it| it.lapse.is_some()).map(|it| it.ticket).collect();
        let minds_the_clock = self.is_live && self.script.is_none() && !self.is_patient;
        while open > 0 {
            let signal = self.signals.next().await;
            let Some(index) = ticket_of(&signal).checked_sub(first) else {
                self.note_of_absent(signal);
                continue;
            };
            let question = &mut questions[index];
            let was_open = question.reply.is_none() && question.lapse.is_none();
            match signal {
                Signal::Reply(reply) => {
                    question.lapse.take_if(|_| was_foreseen.binary_search(&reply.ticket).is_err());
                    question.reply = Some(reply);
                }
                Signal::Late(_)
                    if was_open && minds_the_clock && question.purpose.can_be_late() =>
                {
                    question.lapse = Some(Lapse::Late);
                }
                Signal::Late(_) => continue,
                Signal::Overdue(_) if was_open => question.lapse = Some(Lapse::GivenUp),
                Signal::Overdue(_) => question.is_overdue = true,
            }
            open -= usize::from(was_open);
        }
        self.end_wait(questions);
    }

    /// Takes out the absent ones that `is_wanted` picks, once each has its reply or is given up.
    pub(super) async fn recall(&mut self, is_wanted: impl Fn(&Question) -> bool) -> Vec<Question> {
        self.await_replies(&is_wanted).await;
        let mut recalled: Vec<_> = self.absent.extract_if(.., |it| is_wanted(it)).collect();
        for it in &mut recalled {
            let is_lost = it.reply.is_none()
                || it.lapse == Some(Lapse::GivenUp)
                || self.scripted(it.scene.id).is_some();
            it.lapse = is_lost.then_some(Lapse::GivenUp);
        }
        self.end_wait(&recalled);
        recalled
    }

    pub(super) async fn await_replies(&mut self, is_wanted: impl Fn(&Question) -> bool) {
        let is_awaited = |this: &Self, it: &Question| {
            let is_settled =
                it.reply.is_some() || it.is_overdue || it.lapse == Some(Lapse::GivenUp);
            is_wanted(it) && !is_settled && this.scripted(it.scene.id).is_none()
        };
        while self.absent.iter().any(|it| is_awaited(self, it)) {
            let signal = self.signals.next().await;
            self.note_of_absent(signal);
        }
    }

    /// Nobody waits for its reply any more.
    pub(super) fn write_off(&mut self, question: &Question) {
        self.lost_workers += usize::from(question.holds_a_worker());
    }

    fn foresee(&mut self, scene: Sender, purpose: Purpose) -> Option<Lapse> {
        if self.script.is_some() {
            return self.scripted(scene.id);
        }
        if self.is_patient || !purpose.can_be_late() {
            return None;
        }
        match self
            .planned
            .iter()
            .position(|(target, _)| Aim::of(target).matches(scene.id, scene.name))
        {
            Some(at) => {
                Some(Lapse::Planned { length: self.planned.remove(at).1, passed: Ticks::ZERO })
            }
            None => (self.is_live && scene.is_background).then_some(Lapse::Late),
        }
    }

    fn scripted(&self, scene: SceneId) -> Option<Lapse> {
        let for_good = self.script.as_ref()?.get(&(self.waits, scene))?;
        Some(if *for_good { Lapse::GivenUp } else { Lapse::Late })
    }

    fn end_wait(&mut self, questions: &[Question]) {
        let stall = |it: &Question| {
            let for_good = it.lapse? == Lapse::GivenUp;
            Some(Stall { wait: self.waits, scene: it.scene.id, for_good })
        };
        self.record.extend(questions.iter().filter_map(stall));
        self.waits = self.waits.wrapping_add(1);
    }

    fn note_of_absent(&mut self, signal: Signal) {
        let ticket = ticket_of(&signal);
        let Ok(at) = self.absent.binary_search_by_key(&ticket, |it| it.ticket) else { return };
        match signal {
            Signal::Reply(reply) => self.absent[at].reply = Some(reply),
            Signal::Overdue(_) => self.absent[at].is_overdue = true,
            Signal::Late(_) => {}
        }
    }

    fn held_workers(&self) -> usize {
        self.lost_workers + self.absent.iter().filter(|it| it.holds_a_worker()).count()
    }
}

fn ticket_of(signal: &Signal) -> Ticket {
    match signal {
        Signal::Reply(Reply { ticket, .. }) | Signal::Late(ticket) | Signal::Overdue(ticket) => {
            *ticket
        }
    }
}
