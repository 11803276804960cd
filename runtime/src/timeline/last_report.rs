//! What the game remembers of a scene's reports, and whether its picture is up to date.

use std::{any::TypeId, sync::Arc, time::Duration};

use greenroom_protocol::{Effects, Report, Ticks, draw::Picture};
use greenroom_scenes::api::AnyScene;

use crate::executor::MessageKind;

/// What the scene's latest reports have said about it.
#[derive(Clone, Default)]
pub(super) struct LastReport {
    /// The types of event that the scene listens for. None until its first report.
    listens: Option<Vec<TypeId>>,
    pub(super) picture: Arc<Picture>,
    /// The effects on the scene's own picture, and those on everything below it.
    effects: Option<Box<[Effects; 2]>>,
    pub(super) awaits_assets: bool,
    freshness: Freshness,
    /// Whether the scene has been hidden since it drew `picture`. Such a picture may be shown, but
    /// must not take clicks, since after a load a hidden scene has no picture at all.
    was_hidden: bool,
    pub(super) entities: usize,
    pub(super) elapsed: Ticks,
    pub(super) tick_time: Duration,
}

/// How long a picture stays up to date.
#[derive(Clone, Copy, Default, PartialEq)]
enum Freshness {
    #[default]
    Stale,
    /// The scene's `view` read this version of the facts.
    UntilFactsChange(u64),
    UntilItRuns,
}

impl LastReport {
    /// Takes over what a report says. `kind` and `facts_version` are those of the message that it
    /// answers.
    pub(super) fn update(
        &mut self,
        (kind, facts_version): (MessageKind, u64),
        report: &mut Report<AnyScene>,
        is_hidden: bool,
    ) {
        (self.entities, self.elapsed) = (report.entities, report.elapsed);
        self.awaits_assets = report.awaits_assets;
        if kind == MessageKind::Tick {
            self.tick_time = report.took;
        }
        if report.listens.is_some() || self.listens.is_none() {
            self.listens = Some(report.listens.take().unwrap_or_default());
        }
        if let Some(picture) = report.picture.take() {
            (self.picture, self.effects) = (picture, report.effects.take());
            self.was_hidden = is_hidden;
            self.freshness = match report.picture_reads_facts {
                true => Freshness::UntilFactsChange(facts_version),
                false => Freshness::UntilItRuns,
            };
        } else if kind != MessageKind::Capture {
            self.invalidate_picture();
        }
    }

    pub(super) fn note_hidden(&mut self, is_hidden: bool) {
        self.was_hidden |= is_hidden;
    }

    pub(super) fn invalidate_picture(&mut self) {
        self.freshness = Freshness::Stale;
    }

    /// A scene that has not reported yet may listen for anything.
    pub(super) fn listens_for(&self, kind: TypeId) -> bool {
        self.listens.as_ref().is_none_or(|kinds| kinds.contains(&kind))
    }

    pub(super) fn effects(&self) -> [Effects; 2] {
        self.effects.as_deref().copied().unwrap_or([Effects::NONE; 2])
    }

    /// The picture, unless it must not take clicks.
    pub(super) fn clickable_picture(&self) -> Option<&Picture> {
        (!self.was_hidden).then_some(&self.picture)
    }

    pub(super) fn is_picture_stale(&self, facts_version: u64) -> bool {
        let fresh = [Freshness::UntilItRuns, Freshness::UntilFactsChange(facts_version)];
        self.was_hidden || !fresh.contains(&self.freshness)
    }

    pub(super) fn picture_reads_facts(&self) -> bool {
        matches!(self.freshness, Freshness::UntilFactsChange(_))
    }
}
