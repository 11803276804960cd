//! What the coordinator keeps for each running scene.

use std::{any::TypeId, sync::Arc, time::Duration};

use greenroom_protocol::{
    Effects, Fault, FaultKind, JobId, Limit, Limits, Packet, Policy, Remedy, Restarts, Role,
    SceneId, SceneInfo, Ticks, draw::Picture, fault, scene_info, task::TaskResult,
};

use greenroom_scenes::{Recipe, SceneType};

use super::{
    faults::SeenFaults,
    question::{Purpose, Question},
};
use crate::{
    actor::{Actor, Reply, Ticket},
    rules::{Allowed, Owed, Tally, UiTarget},
};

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
    /// Who has sent how much of that, where it may wait for more than a frame.
    pub(super) unread: Tally,
    pub(super) has_spawned_tasks: bool,
    pub(super) task_results: Vec<(JobId, TaskResult)>,
    pub(super) seen_faults: SeenFaults,
    /// The message that frames have gone on without.
    pub(super) away: Option<Ticket>,
    /// Whether it has stalled since its last tick, and since the game was last at rest.
    pub(super) was_late: bool,
    pub(super) owed: Owed,
    /// The one that it is to be restarted or stopped for.
    pub(super) panic: Option<Box<Fault>>,
    pub(super) restarts: Restarts,
    pub(super) last: LastReport,
}

/// The scene that a request or a fault comes from. It may have stopped since.
#[derive(Clone, Copy)]
pub(super) struct Sender {
    pub(super) id: SceneId,
    pub(super) name: &'static str,
    pub(super) opener: SceneId,
    pub(super) is_background: bool,
}

/// What the scene said of itself.
#[derive(Default)]
pub(super) struct LastReport {
    has_come: bool,
    pub(super) listens: Vec<TypeId>,
    pub(super) picture: Arc<Picture>,
    /// On the picture, and on all below it.
    pub(super) effects: [Effects; 2],
    pub(super) awaits_assets: bool,
    pub(super) freshness: Freshness,
    /// Whether it has been hidden since that picture. After a load it would have none, so this one
    /// may be shown, but must decide nothing.
    pub(super) was_hidden: bool,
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
        let mut info = scene_info(self.id, self.name, self.policy);
        (info.paused, info.visible, info.global) =
            (self.paused, self.allowed.draw, self.is_global());
        info.late = self.away.is_some() && self.was_late;
        info
    }

    pub(super) fn sender(&self) -> Sender {
        Sender {
            id: self.id,
            name: self.name,
            opener: self.opener,
            is_background: self.of.background,
        }
    }

    pub(super) fn is_global(&self) -> bool {
        self.role == Role::Global
    }

    pub(super) fn gets_input(&self) -> bool {
        self.allowed.input && self.policy.receives_input && !self.paused
    }

    /// Whether it has something to hear, even if it is paused.
    pub(super) fn has_news(&self) -> bool {
        !self.inbox.is_empty() || !self.task_results.is_empty() || self.last.awaits_assets
    }

    pub(super) fn needs_redraw(&self, facts_version: u64) -> bool {
        let fresh = [Freshness::UntilItRuns, Freshness::UntilFactsChange(facts_version)];
        let is_stale = self.last.was_hidden || !fresh.contains(&self.last.freshness);
        self.allowed.draw && self.away.is_none() && is_stale
    }

    /// None if it has no UI that the player can reach.
    pub(super) fn ui_target(&self) -> Option<UiTarget<'_>> {
        let is_reached = self.gets_input() && self.allowed.draw && !self.last.was_hidden;
        let target =
            is_reached.then(|| UiTarget { id: self.id, regions: &self.last.picture.regions });
        target.filter(|target| !target.regions.is_empty())
    }

    /// If not, it is not woken for the event.
    pub(super) fn listens_for(&self, event: &Packet) -> bool {
        self.is_entering() || self.last.listens.contains(&event.kind())
    }

    /// Whether its first report is still to come, so that nothing is known of what it listens for.
    pub(super) fn is_entering(&self) -> bool {
        !self.last.has_come
    }

    /// False if the sender has too much waiting here already, and this is dropped.
    pub(super) fn post(&mut self, sender: SceneId, event: Packet, limits: &Limits) -> bool {
        let may_wait = self.away.is_some() || self.of.background || self.was_late;
        let has_room = !may_wait || self.unread.admits(sender, Limit::Mail, limits);
        self.inbox.extend(has_room.then_some(event));
        has_room
    }

    /// Takes what a report says of the scene itself. Returns whether it needs supervision.
    pub(super) fn note(&mut self, question: &Question, Reply { report, .. }: &mut Reply) -> bool {
        let last = &mut self.last;
        (last.entities, last.elapsed) = (report.entities, report.elapsed);
        (last.has_come, last.awaits_assets) = (true, report.awaits_assets);
        if question.purpose == Purpose::Tick {
            last.tick_time = report.took;
        }
        if let Some(listens) = report.listens.take() {
            last.listens = listens;
        }
        if let Some(picture) = report.picture.take() {
            (last.picture, last.effects) = (picture, report.effects);
            last.was_hidden = !self.allowed.draw;
            last.freshness = match report.picture_reads_facts {
                true => Freshness::UntilFactsChange(question.facts_version),
                false => Freshness::UntilItRuns,
            };
        } else if question.purpose != Purpose::Capture {
            last.freshness = Freshness::Stale;
        }
        self.note_panic(report.faults.iter().find(|it| it.kind == FaultKind::Panic))
    }

    /// Returns whether it needs supervision, for this panic or for an earlier one.
    pub(super) fn note_panic(&mut self, panic: Option<&Fault>) -> bool {
        if self.panic.is_none() && Remedy::of(self.of.on_panic) != Remedy::GoOn {
            let mut panic = panic.cloned();
            if let Some(panic) = &mut panic {
                panic.scene = self.name.into();
                fault::details_mut(panic).backtrace = None;
            }
            self.panic = panic.map(Box::new);
        }
        self.panic.is_some()
    }
}
