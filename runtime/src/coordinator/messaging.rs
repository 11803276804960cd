//! Sending messages to actors, and taking in their reports.

use greenroom_protocol::{Answer, Envelope, Message, asset::AssetKey};

use super::{Coordinator, entry::Freshness, requests::Pending};
use crate::actor::Reply;

/// What came of one or more messages, in stack order.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) requests: Vec<Pending>,
    pub(super) assets: Vec<AssetKey>,
    /// Every answer but [`Answer::Done`], with its scene's place.
    pub(super) answers: Vec<(usize, Answer)>,
}

impl Coordinator {
    /// Has the scenes handle their messages, all at once. Places must rise.
    pub(super) async fn ask_all(&mut self, messages: Vec<(usize, Message)>) -> Outcome {
        self.refresh_roster();
        let mut outcome = Outcome::default();
        let mut purposes = Vec::with_capacity(messages.len());
        for (place, message) in messages {
            purposes.push((
                matches!(message, Message::Tick(_)),
                matches!(message, Message::Capture { .. }),
            ));
            self.scenes[place].actor.send(place, self.envelope(message));
        }
        let mut replies = Vec::with_capacity(purposes.len());
        for _ in &purposes {
            replies.push(self.replies.next().await);
        }
        replies.sort_unstable_by_key(|reply| reply.place);
        for (reply, (is_tick, only_reads)) in replies.into_iter().zip(purposes) {
            let last = &mut self.scenes[reply.place].last;
            if is_tick {
                last.tick_time = reply.took;
            }
            if !only_reads {
                last.freshness = Freshness::Stale;
            }
            self.take_in(reply, &mut outcome);
        }
        self.load_assets(&outcome.assets);
        outcome
    }

    pub(super) async fn ask(&mut self, place: usize, message: Message) -> Outcome {
        self.ask_all(vec![(place, message)]).await
    }

    pub(super) fn envelope(&self, message: Message) -> Envelope {
        Envelope { facts: self.facts.clone(), game_time: self.clock.game_time, message }
    }

    fn take_in(&mut self, Reply { place, report, .. }: Reply, outcome: &mut Outcome) {
        let scene = &mut self.scenes[place];
        (scene.last.entities, scene.last.elapsed) = (report.entities, report.elapsed);
        if let Some(listens) = report.listens {
            scene.last.listens = listens;
        }
        if let Some(picture) = report.picture {
            (scene.last.picture, scene.last.effects) = (picture, report.effects);
            scene.last.freshness = match report.picture_reads_facts {
                true => Freshness::UntilFactsChange(self.facts_version),
                false => Freshness::UntilItRuns,
            };
        }
        scene.last.awaits_assets = report.awaits_assets;
        outcome.assets.extend(report.assets);
        let sender = scene.sender();
        outcome
            .requests
            .extend(report.requests.into_iter().map(|request| Pending::new(sender, request)));
        if !matches!(report.answer, Answer::Done) {
            outcome.answers.push((place, report.answer));
        }
        report.faults.into_iter().for_each(|fault| self.report(sender, fault));
    }
}
