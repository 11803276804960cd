//! Sending messages to actors, and taking in their reports.

use greenroom_protocol::{Answer, Envelope, Message, Report, Request, asset::AssetKey};
use greenroom_scenes::api::AnyScene;

use super::{
    Coordinator,
    entry::Sender,
    question::{Purpose, Question},
    requests::Pending,
};

/// What came of one or more messages, in stack order.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) requests: Vec<Pending>,
    pub(super) assets: Vec<AssetKey>,
    /// Every answer but [`Answer::Done`], with its scene's place.
    pub(super) answers: Vec<(usize, Answer)>,
}

impl Coordinator {
    /// Has the scenes handle their messages, all at once. Places must rise, and none may be away.
    /// A scene whose report does not come is away afterwards.
    pub(super) async fn ask_all(&mut self, messages: Vec<(usize, Message)>) -> Outcome {
        self.refresh_roster();
        let mut outcome = Outcome::default();
        if messages.is_empty() {
            return outcome;
        }
        let places: Vec<_> = messages.iter().map(|(place, _)| *place).collect();
        let mut questions = Vec::with_capacity(places.len());
        for (place, message) in messages {
            let scene = &self.scenes[place];
            debug_assert!(scene.away.is_none(), "an actor never has two messages outstanding");
            let mut question =
                self.attendance.open(scene.sender(), Purpose::of(&message), self.facts_version);
            if let Message::Tick(tick) = &message {
                question.mail.clone_from(&tick.mail);
            }
            scene.actor.send(question.ticket, question.thread, self.envelope(message));
            questions.push(question);
        }
        self.attendance.wait(&mut questions).await;
        for (place, mut question) in places.into_iter().zip(questions) {
            let Some(mut reply) = question.reply.take_if(|_| question.lapse.is_none()) else {
                outcome.answers.extend(self.go_on_without(place, question).map(|it| (place, it)));
                continue;
            };
            self.has_panics |= self.scenes[place].note(&question, &mut reply);
            match self.take_in(question.scene, reply.report, &mut outcome) {
                Answer::Done => {}
                answer => outcome.answers.push((place, answer)),
            }
        }
        self.load_assets(&outcome.assets);
        outcome
    }

    pub(super) async fn ask(&mut self, place: usize, message: Message) -> Outcome {
        self.ask_all(vec![(place, message)]).await
    }

    /// Runs a scene's code away from the coordinator. None if it does not return, which is reported.
    pub(super) async fn run_for(
        &mut self,
        scene: Sender,
        purpose: Purpose,
        code: impl FnOnce() -> Answer + Send + 'static,
    ) -> Option<Answer> {
        let scene = Sender { is_background: false, ..scene };
        let mut questions = [self.attendance.open(scene, purpose, self.facts_version)];
        let [Question { ticket, thread, lapse, .. }] = questions;
        if lapse.is_none() {
            let signals = &self.attendance.signals;
            crate::actor::run_for((scene.id, scene.name), (ticket, thread), signals, code);
        }
        self.attendance.wait(&mut questions).await;
        let [question] = questions;
        if question.lapse.is_some() {
            self.attendance.write_off(&question);
            self.report(scene, self.overdue(purpose, "was dropped"));
        }
        Some(question.reply?.report.answer)
    }

    pub(super) fn envelope(&self, message: Message) -> Envelope {
        Envelope { facts: self.facts.clone(), game_time: self.clock.game_time, message }
    }

    /// What any report holds for the game. Its own entry has taken its part.
    pub(super) fn take_in(
        &mut self,
        sender: Sender,
        report: Report<AnyScene>,
        outcome: &mut Outcome,
    ) -> Answer {
        outcome.assets.extend(report.assets);
        for letter in report.requests.iter().filter_map(Request::letter) {
            self.deferred_drops.add_letter(sender, letter);
        }
        report.unwired_components.iter().for_each(|name| self.warn_of_unwired(sender, name));
        let requests = report.requests.into_iter();
        outcome.requests.extend(requests.map(|request| Pending::new(sender, request)));
        report.faults.into_iter().for_each(|fault| self.report(sender, fault));
        report.answer
    }
}
