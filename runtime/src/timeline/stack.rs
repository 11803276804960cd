//! The running scenes in order: the stack from bottom to top, and then the global scenes.
//!
//! A game may have many thousands. So finding a scene, starting one, or stopping one at either end
//! takes no pass over the others, and a frame reads one byte for each scene that is paused.

use std::{
    collections::{BTreeSet, VecDeque},
    ops::{Index, Range},
};

use greenroom_protocol::{Message, SceneId, SceneInfo, Target, TargetKind};
use greenroom_scenes::SerializedScene;
use slab::Slab;

use super::{
    entry::{FramePlan, SceneEntry, SceneImage},
    permissions::Permissions,
};
use crate::{executor::Ticket, input::UiTarget};

/// A number that rises from the bottom of the stack to the top. Unlike an index, it stays the same
/// when other scenes come and go.
type Rank = u64;

const RANK_GAP: Rank = 1 << 24;

#[derive(Clone, Default)]
pub(crate) struct SceneStack {
    entries: Slab<SceneEntry>,
    /// For each index, the scene's rank and its key in `entries`.
    order: VecDeque<(Rank, usize)>,
    /// For each index, whether frames have to look at that scene.
    activity: VecDeque<Activity>,
    by_id: BTreeSet<(SceneId, Rank)>,
    by_name: BTreeSet<(&'static str, Rank)>,
    /// How many of the scenes, at the end of `order`, are global.
    globals: usize,
    /// Whether a transition keeps input from all but the global scenes.
    is_input_blocked: bool,
    /// Whether the window's lack of focus pauses all but the global scenes.
    is_blurred: bool,
    /// The version of the facts that idle scenes have drawn with.
    idle_facts_version: u64,
    /// The changes that have not yet been made to the list of scenes in the facts.
    list_edits: Vec<ListEdit>,
    /// Whether some entry may have a panic that has not been dealt with.
    may_have_panics: bool,
    /// Whether a scene has stalled since the game was last quiescent.
    has_had_stalls: bool,
}

/// Whether a frame has to look at a scene's entry. Any change of the entry makes it `Active`.
#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Active,
    Idle,
    /// The scene is idle, but its picture has to be drawn again when the facts change.
    IdleUntilFactsChange,
}

#[derive(Clone)]
pub(super) enum ListEdit {
    Insert(usize, SceneInfo),
    Replace(usize, SceneInfo),
    Remove(usize),
}

impl Index<usize> for SceneStack {
    type Output = SceneEntry;

    fn index(&self, index: usize) -> &SceneEntry {
        &self.entries[self.order[index].1]
    }
}

/// Finding scenes.
impl SceneStack {
    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    /// How many scenes are not global.
    pub(crate) fn stacked_len(&self) -> usize {
        self.len() - self.globals
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &SceneEntry> + ExactSizeIterator {
        self.range(0..self.len())
    }

    pub(crate) fn range(
        &self,
        indices: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = &SceneEntry> + ExactSizeIterator {
        self.order.range(indices).map(|&(_, key)| &self.entries[key])
    }

    pub(crate) fn globals(&self) -> impl DoubleEndedIterator<Item = &SceneEntry> {
        self.range(self.stacked_len()..self.len())
    }

    pub(crate) fn index_of(&self, id: SceneId) -> Option<usize> {
        self.indices_of(id).next_back()
    }

    pub(crate) fn index_of_stalled(&self, id: SceneId, ticket: Ticket) -> Option<usize> {
        self.indices_of(id).find(|&index| self[index].stalled_on() == Some(ticket))
    }

    /// The topmost scene of this name.
    pub(crate) fn index_of_name(&self, name: &str) -> Option<usize> {
        let by_name: &BTreeSet<(&str, Rank)> = &self.by_name;
        let (_, rank) = by_name.range((name, 0)..=(name, Rank::MAX)).next_back()?;
        Some(self.index_of_rank(*rank))
    }

    pub(crate) fn find(&self, target: &Target) -> Option<usize> {
        match TargetKind::of(target) {
            TargetKind::Id(id) => self.index_of(*id),
            TargetKind::Name(name) => self.index_of_name(name),
        }
    }

    /// The scene to exit next when all of them exit: the stack goes from the top down, and then the
    /// global scenes do.
    pub(crate) fn next_to_exit(&self) -> Option<usize> {
        self.stacked_len().checked_sub(1).or(self.len().checked_sub(1))
    }

    /// What each global scene started with.
    pub(crate) fn initial_globals(&self) -> Vec<SerializedScene> {
        self.globals().filter_map(|scene| scene.initial_value.clone()).collect()
    }

    /// The images of the visible scenes among these.
    pub(crate) fn images(&self, indices: Range<usize>) -> Vec<SceneImage> {
        self.range(indices).filter_map(SceneEntry::image).collect()
    }

    /// The scenes whose UI the player can reach, from the top down.
    pub(crate) fn ui_targets(&self) -> Vec<UiTarget<'_>> {
        let active = self.indices_with(|it| it == Activity::Active);
        active.into_iter().rev().filter_map(|index| self[index].ui_target()).collect()
    }

    /// The indices of the scenes with this id. There is normally one, but an edited save can lead
    /// to two.
    fn indices_of(&self, id: SceneId) -> impl DoubleEndedIterator<Item = usize> {
        self.by_id.range((id, 0)..=(id, Rank::MAX)).map(|&(_, rank)| self.index_of_rank(rank))
    }

    fn index_of_rank(&self, rank: Rank) -> usize {
        self.order.partition_point(|&(other, _)| other < rank)
    }

    fn indices_with(&self, is_wanted: impl Fn(Activity) -> bool) -> Vec<usize> {
        let mut indices = Vec::new();
        self.activity.iter().enumerate().for_each(|(index, &activity)| {
            if is_wanted(activity) {
                indices.push(index);
            }
        });
        indices
    }
}

/// Changing the stack and its entries.
impl SceneStack {
    pub(crate) fn insert(&mut self, index: usize, scene: SceneEntry) {
        let rank = self.free_rank(index);
        self.by_id.insert((scene.id(), rank));
        self.by_name.insert((scene.name(), rank));
        self.globals += usize::from(scene.is_global());
        self.list_edits.push(ListEdit::Insert(index, scene.info()));
        self.order.insert(index, (rank, self.entries.insert(scene)));
        self.activity.insert(index, Activity::Active);
        self.refresh_permissions(index..index + 1);
    }

    pub(super) fn remove(&mut self, index: usize) -> SceneEntry {
        let (rank, key) = self.order.remove(index).expect("the index is of a running scene");
        let scene = self.entries.remove(key);
        self.activity.remove(index);
        self.by_id.remove(&(scene.id(), rank));
        self.by_name.remove(&(scene.name(), rank));
        self.globals -= usize::from(scene.is_global());
        self.list_edits.push(ListEdit::Remove(index));
        self.refresh_permissions(index..index);
        scene
    }

    /// The only way to change an entry, so that frames and the list of scenes follow the change.
    pub(crate) fn update<R>(&mut self, index: usize, edit: impl FnOnce(&mut SceneEntry) -> R) -> R {
        let scene = &mut self.entries[self.order[index].1];
        let (flags, result) = (scene.listed_flags(), edit(scene));
        if scene.listed_flags() != flags {
            self.list_edits.push(ListEdit::Replace(index, scene.info()));
        }
        self.has_had_stalls |= scene.is_stalled();
        self.activity[index] = Activity::Active;
        result
    }

    pub(crate) fn invalidate_pictures(&mut self) {
        (0..self.len()).for_each(|index| self.update(index, SceneEntry::invalidate_picture));
    }

    pub(crate) fn may_have_panics(&self) -> bool {
        self.may_have_panics
    }

    pub(crate) fn note_panics(&mut self, has_panics: bool) {
        self.may_have_panics |= has_panics;
    }

    /// Returns whether some entry may have a panic. The caller deals with all that there are.
    pub(crate) fn take_panics(&mut self) -> bool {
        std::mem::take(&mut self.may_have_panics)
    }

    /// Forgets which scenes have been late. A save does not record that, so a game that could be
    /// saved now must not depend on it.
    pub(crate) fn forget_lateness(&mut self) {
        if std::mem::take(&mut self.has_had_stalls) {
            (0..self.len()).for_each(|index| self.update(index, SceneEntry::forget_lateness));
        }
    }

    pub(super) fn set_input_blocked(&mut self, is_blocked: bool) {
        self.is_input_blocked = is_blocked;
        self.refresh_permissions(self.stacked_len()..self.stacked_len());
    }

    pub(super) fn take_list_edits(&mut self) -> Vec<ListEdit> {
        std::mem::take(&mut self.list_edits)
    }

    /// Recomputes the permissions of these scenes, and of those below them down to the first that
    /// is unaffected.
    fn refresh_permissions(&mut self, changed: Range<usize>) {
        let above = (changed.end < self.len()).then(|| &self[changed.end]);
        let mut allowed = above.map_or(Permissions::ALL, |it| it.permissions.below(it.policy));
        for index in (0..changed.end).rev() {
            allowed.input &= !self.is_input_blocked || self[index].is_global();
            if index < changed.start && self[index].permissions == allowed {
                break;
            }
            self.update(index, |scene| scene.set_permissions(allowed));
            allowed = allowed.below(self[index].policy);
        }
    }

    /// A rank between those of the scenes on either side of `index`.
    fn free_rank(&mut self, index: usize) -> Rank {
        let below = index.checked_sub(1).map_or(0, |below| self.order[below].0);
        let room = self.order.get(index).map_or(Rank::MAX, |&(above, _)| above) - below;
        if room < 2 {
            self.spread_ranks(index);
            return self.free_rank(index);
        }
        below + RANK_GAP.min(room / 2)
    }

    /// Gives every scene a new rank, with the most room at `index`, where scenes are arriving.
    fn spread_ranks(&mut self, index: usize) {
        (self.by_id, self.by_name) = Default::default();
        for (nth, (rank, key)) in (1..).zip(&mut self.order) {
            *rank = nth * RANK_GAP + if nth > index as Rank { Rank::MAX / 2 } else { 0 };
            self.by_id.insert((self.entries[*key].id(), *rank));
            self.by_name.insert((self.entries[*key].name(), *rank));
        }
    }
}

/// The messages of a frame, each with its scene's index, from the bottom up.
impl SceneStack {
    pub(crate) fn take_ticks(&mut self, frame: &FramePlan) -> Vec<(usize, Message)> {
        self.take_messages(|scene| scene.take_tick(frame).map(Message::Tick))
    }

    pub(crate) fn take_pause_hooks(&mut self, is_blurred: bool) -> Vec<(usize, Message)> {
        if std::mem::replace(&mut self.is_blurred, is_blurred) != is_blurred {
            self.activity.iter_mut().for_each(|activity| *activity = Activity::Active);
        }
        self.take_messages(|scene| scene.take_pause_hook(is_blurred))
    }

    /// Returns a `Redraw` for each scene whose picture is out of date. Every frame ends with this,
    /// so it also marks the scenes that need nothing as idle.
    pub(crate) fn take_redraws(
        &mut self,
        facts_version: u64,
        skips_slow: bool,
    ) -> Vec<(usize, Message)> {
        let has_new_facts =
            std::mem::replace(&mut self.idle_facts_version, facts_version) != facts_version;
        let is_due =
            |it| it == Activity::Active || has_new_facts && it == Activity::IdleUntilFactsChange;
        let mut redraws = Vec::new();
        for index in self.indices_with(is_due) {
            let (scene, mut activity) = (&self[index], Activity::Active);
            if scene.needs_redraw(facts_version) {
                redraws
                    .extend((!(skips_slow && scene.is_slow())).then_some((index, Message::Redraw)));
            } else if scene.can_be_idle(self.is_blurred) {
                let reads_facts = scene.picture_reads_facts();
                activity =
                    if reads_facts { Activity::IdleUntilFactsChange } else { Activity::Idle };
            }
            self.activity[index] = activity;
        }
        redraws
    }

    fn take_messages(
        &mut self,
        mut take: impl FnMut(&mut SceneEntry) -> Option<Message>,
    ) -> Vec<(usize, Message)> {
        let active = self.indices_with(|it| it == Activity::Active).into_iter();
        active.filter_map(|index| Some((index, self.update(index, &mut take)?))).collect()
    }

    #[cfg(test)]
    pub(super) fn active_count(&self) -> usize {
        self.indices_with(|it| it == Activity::Active).len()
    }
}
