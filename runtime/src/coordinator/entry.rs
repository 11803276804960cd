//! What the coordinator keeps for each running scene.

use std::{any::TypeId, sync::Arc, time::Duration};

use greenroom_protocol::{
    Effects, JobId, Packet, Policy, Role, SceneId, SceneInfo, Ticks, draw::Picture,
    task::TaskResult,
};

use greenroom_scenes::{Recipe, SceneType};

use super::faults::SeenFaults;
use crate::{actor::Actor, rules::Allowed};

pub(super) struct Entry {
    pub(super) id: SceneId,
    pub(super) name: &'static str,
    pub(super) of: SceneType,
    /// For a global scene, what it starts afresh from when a save has no entry for it.
    pub(super) recipe: Option<Recipe>,
    pub(super) policy: Policy,
    pub(super) role: Role,
    /// Who gets its `close_with`.
    pub(super) opener: SceneId,
    pub(super) actor: Actor,
    pub(super) allowed: Allowed,
    /// The scene that paused it by hand.
    pub(super) paused_by: Option<SceneId>,
    /// Whether `pause` has run more lately than `resume`.
    pub(super) paused: bool,
    pub(super) inbox: Vec<Packet>,
    pub(super) has_spawned_tasks: bool,
    /// Empty between frames.
    pub(super) task_results: Vec<(JobId, TaskResult)>,
    pub(super) seen_faults: SeenFaults,
    pub(super) last: LastReport,
}

/// The scene that a request or a fault comes from. It may have stopped since.
#[derive(Clone, Copy)]
pub(super) struct Sender {
    pub(super) id: SceneId,
    pub(super) name: &'static str,
    pub(super) opener: SceneId,
}

/// What the scene said of itself.
#[derive(Default)]
pub(super) struct LastReport {
    pub(super) listens: Vec<TypeId>,
    pub(super) picture: Arc<Picture>,
    /// On the picture, and on all below it.
    pub(super) effects: [Effects; 2],
    pub(super) awaits_assets: bool,
    pub(super) freshness: Freshness,
    pub(super) entities: usize,
    pub(super) elapsed: Ticks,
    pub(super) tick_time: Duration,
}

/// How long a picture is good for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Freshness {
    #[default]
    Stale,
    UntilFactsChange(u64),
    UntilItRuns,
}

impl Entry {
    pub(super) fn info(&self) -> SceneInfo {
        let mut info = SceneInfo::new(self.id, self.name, self.policy);
        (info.paused, info.visible, info.global) =
            (self.paused, self.allowed.draw, self.is_global());
        info
    }

    pub(super) fn sender(&self) -> Sender {
        Sender { id: self.id, name: self.name, opener: self.opener }
    }

    pub(super) fn is_global(&self) -> bool {
        self.role == Role::Global
    }

    pub(super) fn gets_input(&self) -> bool {
        self.allowed.input && !self.paused
    }

    /// Whether it has something to hear, even if it is paused.
    pub(super) fn has_news(&self) -> bool {
        !self.inbox.is_empty() || !self.task_results.is_empty() || self.last.awaits_assets
    }

    pub(super) fn needs_redraw(&self, facts_version: u64) -> bool {
        let fresh = [Freshness::UntilItRuns, Freshness::UntilFactsChange(facts_version)];
        self.allowed.draw && !fresh.contains(&self.last.freshness)
    }

    /// Posts the event unless the scene would ignore it, so that a paused scene is not woken.
    pub(super) fn offer(&mut self, event: &Packet) {
        if self.last.listens.contains(&event.kind()) {
            self.inbox.push(event.clone());
        }
    }
}
