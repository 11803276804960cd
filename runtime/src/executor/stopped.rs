//! Scenes that have stopped so recently that another scene may not know it yet.

use std::collections::BTreeMap;

use greenroom_protocol::{SceneId, Target, TargetKind};

use super::{in_flight::SceneRef, signal::Ticket};

/// A request aimed at one of these scenes is dropped without a fault, since its sender did nothing
/// wrong. Each is stored with the first ticket that was issued after it stopped.
#[derive(Default)]
pub(crate) struct StoppedScenes {
    by_id: BTreeMap<SceneId, Ticket>,
    by_name: BTreeMap<&'static str, Ticket>,
}

impl StoppedScenes {
    pub(crate) fn contains(&self, target: &Target) -> bool {
        match TargetKind::of(target) {
            TargetKind::Id(id) => self.by_id.contains_key(id),
            TargetKind::Name(name) => self.by_name.contains_key(name.as_str()),
        }
    }

    pub(super) fn add(&mut self, scene: SceneRef, next_ticket: Ticket) {
        self.by_id.insert(scene.id, next_ticket);
        self.by_name.insert(scene.name, next_ticket);
    }

    /// Keeps only those that stopped after the oldest unanswered message was sent, if there is one.
    pub(super) fn forget_up_to(&mut self, oldest_unanswered: Option<Ticket>) {
        let is_recent = |since: &Ticket| oldest_unanswered.is_some_and(|oldest| *since > oldest);
        self.by_id.retain(|_, since| is_recent(since));
        self.by_name.retain(|_, since| is_recent(since));
    }
}
