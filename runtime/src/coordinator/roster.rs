//! Finding scenes, and keeping the facts' list of them up to date.
//!
//! With thousands of scenes, neither a start nor a letter may cost a look at all of them.

use std::{collections::BTreeMap, sync::Arc};

use greenroom_protocol::{Aim, SceneId, Target};

use super::{Coordinator, entry::Entry};
use crate::rules::Allowed;

#[derive(Default)]
pub(super) struct Roster {
    /// The lowest place at which a scene has come or gone since the facts listed them.
    pub(super) moved_from: Option<usize>,
    /// These two are empty until enough searches have been made since the last move.
    by_id: BTreeMap<SceneId, usize>,
    by_name: BTreeMap<&'static str, usize>,
    searches: usize,
}

impl Roster {
    /// An index costs about as much as this many searches.
    const SEARCHES_WITHOUT_INDEX: usize = 32;

    pub(super) fn note_move(&mut self, place: usize) {
        let moved_from = Some(self.moved_from.map_or(place, |lowest| lowest.min(place)));
        *self = Self { moved_from, ..Self::default() };
    }
}

impl Coordinator {
    /// Works out again what the policies allow, and lists the scenes in the facts.
    pub(super) fn refresh_roster(&mut self) {
        let all_changed = std::mem::take(&mut self.roster_changed).then_some(0);
        let Some(changed_from) = all_changed.or(self.roster.moved_from) else { return };
        self.roster.moved_from = None;

        let (mut left, mut kept) = (Allowed::ALL, 0);
        let is_covered = self.awaited_transition().is_some();
        for (place, scene) in self.scenes.iter_mut().enumerate().rev() {
            left.input &= !is_covered || scene.is_global();
            if place < changed_from && scene.allowed == left {
                kept = place + 1;
                break;
            }
            (scene.allowed, left) = (left, left.below(scene.policy));
            scene.last.was_hidden |= !scene.allowed.draw;
        }
        let infos = self.scenes[kept..].iter().map(Entry::info);
        if !infos.clone().eq(self.facts.scenes[kept..].iter().cloned()) {
            // A copy only while some scene still holds the old list.
            let listed = Arc::make_mut(&mut Arc::make_mut(&mut self.facts).scenes);
            listed.splice(kept.., infos);
            self.facts_version += 1;
        }
    }

    /// The place of the scene with this id, or of the topmost with this name.
    pub(super) fn find(&mut self, target: &Target) -> Option<usize> {
        let Roster { by_id, by_name, searches, .. } = &mut self.roster;
        *searches += 1;
        if *searches <= Roster::SEARCHES_WITHOUT_INDEX {
            return self
                .scenes
                .iter()
                .rposition(|scene| Aim::of(target).matches(scene.id, scene.name));
        }
        if by_id.is_empty() {
            *by_id = self.scenes.iter().map(|scene| scene.id).zip(0..).collect();
            *by_name = self.scenes.iter().map(|scene| scene.name).zip(0..).collect();
        }
        match Aim::of(target) {
            Aim::Id(id) => by_id.get(id).copied(),
            Aim::Name(name) => by_name.get(name.as_str()).copied(),
        }
    }

    pub(super) fn place_of(&self, id: SceneId) -> Option<usize> {
        self.scenes.iter().rposition(|scene| scene.id == id)
    }

    /// How many scenes are not global.
    pub(super) fn stack_len(&self) -> usize {
        self.scenes.partition_point(|scene| !scene.is_global())
    }
}
