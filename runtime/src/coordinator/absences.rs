//! Scenes that frames go on without: their leaving, their return and their removal.

use greenroom_protocol::{Answer, Fault, FaultKind, FrameInput, SceneId, announcement, fault};

use super::{
    Coordinator,
    entry::Entry,
    messaging::Outcome,
    question::{Lapse, Purpose, Question},
    requests::Pending,
};
use crate::actor::Ticket;

const REMEDY: &str = "Look for an endless loop or a blocking call, or move slow work to a task or a \
                      background scene.";

impl Coordinator {
    /// Returns the answer, if the lack of a report is one.
    pub(super) fn go_on_without(&mut self, place: usize, question: Question) -> Option<Answer> {
        if question.purpose == Purpose::Restore {
            self.attendance.write_off(&question);
            return Some(Answer::Restored(Err("did not return from being restored.".into())));
        }
        let scene = &mut self.scenes[place];
        (scene.away, self.has_had_absences) = (Some(question.ticket), true);
        if !scene.of.background && question.lapse != Some(Lapse::GivenUp) {
            (scene.was_late, self.roster_changed) = (true, true);
            let (what, limit) = (question.purpose.name(), self.config.stalls.late.as_secs_f32());
            let message = format!(
                "it has not returned from {what} in {limit} s, and frames go on without it. {REMEDY}"
            );
            self.report(question.scene, fault::new(FaultKind::Stall, message, None));
        }
        self.attendance.absent.push(question);
        None
    }

    /// A save does not say who was late before it, so a game at rest must not remember either.
    pub(super) fn forget_absences(&mut self) {
        if self.has_had_absences && self.is_at_rest() {
            self.has_had_absences = false;
            for scene in &mut self.scenes {
                (scene.was_late, scene.unread) = Default::default();
            }
        }
    }

    /// At the start of a frame.
    pub(super) async fn take_back(&mut self, FrameInput { back, lost, .. }: &FrameInput) {
        if back.is_empty() && lost.is_empty() {
            return;
        }
        // One that `Headless::stall` holds is not really stuck, and is let finish.
        let is_planned = |it: &Question| matches!(it.lapse, Some(Lapse::Planned { .. }));
        self.attendance.await_replies(|it| is_planned(it) && lost.contains(&it.scene.id)).await;
        let mut requests = Vec::new();
        for &id in lost {
            requests.extend(self.lose_by_id(id));
        }
        let recalled = self.attendance.recall(|it| back.contains(&it.scene.id)).await;
        self.welcome(recalled, requests).await;
    }

    /// Between frames: waits until every scene is back or removed. An error names one that a save
    /// would have held.
    pub(crate) async fn gather(&mut self) -> Result<(), String> {
        let recalled = self.attendance.recall(|_| true).await;
        let is_saved = |it: &Question| {
            self.scenes.iter().any(|scene| scene.away == Some(it.ticket) && scene.of.saved)
        };
        let lost =
            recalled.iter().find(|it| it.lapse.is_some() && is_saved(it)).map(|it| it.scene.name);
        self.welcome(recalled, Vec::new()).await;
        self.conclude(Vec::new()).await;
        lost.map_or(Ok(()), |name| Err(format!("scene \"{name}\" did not return")))
    }

    /// Whether the topmost scene of this name has a message outstanding.
    pub(crate) fn is_away(&self, name: &str) -> bool {
        self.scenes.iter().rfind(|scene| scene.name == name).is_some_and(|it| it.away.is_some())
    }

    /// Removes those that had all their time within one wait. None if there are none.
    pub(super) fn lose_given_up(&mut self) -> Option<Vec<Pending>> {
        let absent = &mut self.attendance.absent;
        let given_up: Vec<_> =
            absent.extract_if(.., |it| it.lapse == Some(Lapse::GivenUp)).collect();
        given_up.first()?;
        let mut requests: Vec<_> = given_up.iter().flat_map(|it| self.lose(it)).collect();
        requests.splice(..0, self.waiting.release());
        Some(requests)
    }

    pub(super) fn lose_by_ticket(&mut self, ticket: Ticket) -> Vec<Pending> {
        let question = self.attendance.absent.extract_if(.., |it| it.ticket == ticket).next();
        question.map(|it| self.lose(&it)).unwrap_or_default()
    }

    /// For one that has had all its time. `consequence` follows "and".
    pub(super) fn overdue(&self, purpose: Purpose, consequence: &str) -> Fault {
        let what = purpose.name();
        let message = format!(
            "it did not return from {what} in the time that `Game::stall_limits` allows, and \
             {consequence}. {REMEDY}"
        );
        fault::new(FaultKind::Stall, message, None)
    }

    fn lose_by_id(&mut self, id: SceneId) -> Vec<Pending> {
        if !self.attendance.absent.iter().any(|it| it.scene.id == id)
            && let Some(place) = self.place_of(id)
        {
            // When this was recorded, it stalled between frames, as its state was being read.
            let question = self.attendance.open(self.scenes[place].sender(), Purpose::Capture, 0);
            self.scenes[place].away = Some(question.ticket);
            self.attendance.absent.push(question);
        }
        let ticket = self.attendance.absent.iter().find(|it| it.scene.id == id).map(|it| it.ticket);
        ticket.map(|ticket| self.lose_by_ticket(ticket)).unwrap_or_default()
    }

    /// Removes a scene without its hooks. Returns what was waiting for its transition, if it had one.
    fn lose(&mut self, question: &Question) -> Vec<Pending> {
        self.attendance.write_off(question);
        let mut fault = self.overdue(question.purpose, "was removed without its hooks");
        fault.scene = question.scene.name.into();
        self.publish(fault.clone());
        if question.purpose != Purpose::Enter {
            self.announce(announcement::exited(question.scene.id, question.scene.name));
        }
        let Some((scene, released)) = self.take_out(question.ticket) else { return Vec::new() };
        self.announce_failure(scene.id, scene.of, fault);
        released
    }

    /// From the stack or from its transition. None if it was exiting, and has left both.
    fn take_out(&mut self, ticket: Ticket) -> Option<(Entry, Vec<Pending>)> {
        match self.scenes.iter().position(|scene| scene.away == Some(ticket)) {
            Some(place) => Some((self.remove(place), Vec::new())),
            None if self.held().is_some_and(|it| it.away == Some(ticket)) => self.drop_transition(),
            None => None,
        }
    }

    /// Takes in their reports in stack order, and applies what was waiting along with them.
    async fn welcome(&mut self, mut recalled: Vec<Question>, mut requests: Vec<Pending>) {
        recalled.sort_by_cached_key(|it| self.place_of(it.scene.id));
        for question in recalled {
            requests.extend(self.take_in_late(question));
        }
        requests.splice(..0, self.waiting.release());
        self.settle(requests).await;
    }

    fn take_in_late(&mut self, mut question: Question) -> Vec<Pending> {
        let Some(mut reply) = question.reply.take_if(|_| question.lapse.is_none()) else {
            return self.lose(&question);
        };
        let (ticket, sender, mut outcome) = (question.ticket, question.scene, Outcome::default());
        if let Some(scene) = self.away_entry(ticket) {
            self.has_panics |= scene.note(&question, &mut reply);
        }
        let answer = self.take_in(sender, reply.report, &mut outcome);
        self.load_assets(&outcome.assets);
        self.roster_changed |= !sender.is_background;
        match (question.purpose, answer) {
            (Purpose::Enter, Answer::Failed) => {
                self.discard_all(outcome.requests, None);
                let Some((scene, released)) = self.take_out(ticket) else { return Vec::new() };
                self.failed_starts.insert(scene.name.into(), scene.seen_faults);
                return released;
            }
            (Purpose::Enter, _) => self.announce(announcement::entered(sender.id, sender.name)),
            (Purpose::Exit, _) => self.announce(announcement::exited(sender.id, sender.name)),
            (Purpose::Restart, answer) => self.end_restart(sender.id, &answer),
            _ => {}
        }
        self.away_entry(ticket).into_iter().for_each(|scene| scene.away = None);
        self.hold_if_held(sender.id, outcome)
    }

    fn away_entry(&mut self, ticket: Ticket) -> Option<&mut Entry> {
        match self.scenes.iter().rposition(|scene| scene.away == Some(ticket)) {
            Some(place) => Some(&mut self.scenes[place]),
            None => self.held().filter(|scene| scene.away == Some(ticket)),
        }
    }
}
