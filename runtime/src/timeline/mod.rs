//! The timeline: the state of a running game that lies outside its scenes' actors. A load or a rewind
//! replaces it as one value.
//!
//! Nothing here waits, or runs a scene. The coordinator does that, and records the results here.

mod clock;
mod copy;
mod deferral_rules;
mod deferred_queue;
mod entry;
mod facts;
mod game_state;
mod last_report;
mod pause_cause;
mod permissions;
mod quota;
mod request;
mod request_copy;
mod restarts;
mod saved;
mod scene_tasks;
mod seen_faults;
mod sounds;
mod stack;
mod stack_change;
mod store_queue;
#[cfg(test)]
mod test_scenes;
#[cfg(test)]
mod tests;
mod transition;

use std::{collections::BTreeMap, sync::Arc};

use greenroom_protocol::{
    AnyEvent, Data, Facts, Limit, SceneId, Settings, Window, asset::AssetKey, sound::SoundRequest,
};

pub(crate) use self::{
    copy::{OutsideWork, Scope, TimelineCopy},
    deferral_rules::Disposition,
    deferred_queue::Blocker,
    entry::{FramePlan, SceneEntry, SceneImage, SceneStatus},
    facts::MachineFacts,
    request::PendingRequest,
    saved::{SaveContents, UnstartedScene, check_loadable, check_readable},
    stack_change::{EditError, StackChange},
    transition::{ActiveTransition, PendingSwap},
};
use self::{
    deferred_queue::DeferredRequests, facts::FactsCache, game_state::GameState,
    seen_faults::SeenFaults, stack::SceneStack, store_queue::StoreQueue,
};
use crate::{
    config::Config,
    executor::{SceneRef, Ticket},
    input::{UiCapture, UiRouter},
};

pub(crate) struct Timeline {
    /// The game's settings, with the seed that this timeline began with.
    settings: Arc<Settings>,
    state: GameState,
    stack: SceneStack,
    transition: Option<ActiveTransition>,
    deferred: DeferredRequests,
    store_queue: StoreQueue,
    ui: UiCapture,
    /// The engine's events that are not yet in the inboxes.
    announcements: Vec<AnyEvent>,
    /// The faults of scenes that failed to enter, by scene name. A scene that is asked for on every
    /// frame, and always fails, is thus reported only once.
    failed_starts: BTreeMap<String, SeenFaults>,
    facts: FactsCache,
}

/// Access to its parts.
impl Timeline {
    /// Makes a timeline with no scenes.
    pub(crate) fn new(config: &Config) -> Self {
        Self {
            settings: Arc::new(config.settings.clone()),
            state: GameState::new(config),
            stack: SceneStack::default(),
            transition: None,
            deferred: DeferredRequests::default(),
            store_queue: StoreQueue::default(),
            ui: UiCapture::default(),
            announcements: Vec::new(),
            failed_starts: BTreeMap::new(),
            facts: FactsCache::default(),
        }
    }

    pub(crate) fn settings(&self) -> &Arc<Settings> {
        &self.settings
    }

    pub(crate) fn state(&self) -> &GameState {
        &self.state
    }

    pub(crate) fn state_mut(&mut self) -> &mut GameState {
        &mut self.state
    }

    pub(crate) fn stack(&self) -> &SceneStack {
        &self.stack
    }

    pub(crate) fn stack_mut(&mut self) -> &mut SceneStack {
        &mut self.stack
    }

    pub(crate) fn deferred(&self) -> &DeferredRequests {
        &self.deferred
    }

    pub(crate) fn deferred_mut(&mut self) -> &mut DeferredRequests {
        &mut self.deferred
    }

    pub(crate) fn store_queue_mut(&mut self) -> &mut StoreQueue {
        &mut self.store_queue
    }

    pub(crate) fn transition(&self) -> Option<&ActiveTransition> {
        self.transition.as_ref()
    }

    pub(crate) fn transition_mut(&mut self) -> Option<&mut ActiveTransition> {
        self.transition.as_mut()
    }

    /// What scenes can know of the game now, and a number that changes whenever that does.
    pub(crate) fn facts(&mut self, machine: &MachineFacts) -> (&Arc<Facts>, u64) {
        self.facts.refresh(&mut self.state, &mut self.stack, machine)
    }

    pub(crate) fn ui_router(&mut self, window: Window) -> UiRouter<'_> {
        UiRouter::new(&mut self.ui, self.settings.screen(window).as_vec2(), self.stack.ui_targets())
    }

    /// Where the caret is on the screen, if a text field has the keyboard.
    #[cfg(feature = "window")]
    pub(crate) fn caret(&self) -> Option<greenroom_protocol::Rect> {
        self.ui.key_target(&self.stack.ui_targets())?.1.caret
    }

    /// Ends the capture and the tied loops of scenes that have stopped. The mixer stops their
    /// sounds by itself.
    pub(crate) fn forget_stopped_scenes(&mut self) {
        let has_stopped = |scene: &SceneId| self.stack.index_of(*scene).is_none();
        if self.state.capturing_scene.as_ref().is_some_and(has_stopped) {
            self.state.set_capturing_scene(None);
        }
        while let Some(scene) =
            self.state.sound.loops.values().find_map(|it| it.scene.filter(has_stopped))
        {
            self.state.apply_sound(SoundRequest::StopTied(scene)).ok();
        }
    }
}

/// Scenes that come and go, in the stack or in a transition.
impl Timeline {
    /// Inserts a scene that is about to enter. It inherits the faults of any failed start under its
    /// name.
    pub(crate) fn insert_scene(&mut self, index: usize, mut scene: SceneEntry) {
        scene.seen_faults = self.failed_starts.remove(scene.name()).unwrap_or_default();
        self.stack.insert(index, scene);
    }

    pub(crate) fn remove_scene(&mut self, index: usize) -> SceneEntry {
        self.transition.iter_mut().for_each(|transition| transition.scene_removed(index));
        self.stack.remove(index)
    }

    pub(crate) fn note_failed_start(&mut self, scene: SceneEntry) {
        self.failed_starts.insert(scene.name().into(), scene.seen_faults);
    }

    /// Edits the entry of the scene that has stalled on this message, if it is still there.
    pub(crate) fn update_stalled<R>(
        &mut self,
        (scene, ticket): (SceneId, Ticket),
        edit: impl FnOnce(&mut SceneEntry) -> R,
    ) -> Option<R> {
        match self.stack.index_of_stalled(scene, ticket) {
            Some(index) => Some(self.stack.update(index, edit)),
            None => self.incoming_mut().filter(|it| it.stalled_on() == Some(ticket)).map(edit),
        }
    }

    /// The scene that has entered, and waits for a transition's swap.
    pub(crate) fn incoming(&self) -> Option<&SceneEntry> {
        self.transition.as_ref()?.pending_swap()?.incoming.as_ref()
    }

    pub(crate) fn incoming_mut(&mut self) -> Option<&mut SceneEntry> {
        self.transition.as_mut()?.pending_swap_mut()?.incoming.as_mut()
    }

    /// The stack gets no input from now until the swap.
    pub(crate) fn begin_transition(&mut self, transition: ActiveTransition) {
        self.transition = Some(transition);
        self.stack.set_input_blocked(true);
    }

    /// If this is the incoming scene, holds what its late `enter` asked for until the swap.
    /// Otherwise returns the requests, to be applied now.
    pub(crate) fn keep_until_swap_if_incoming(
        &mut self,
        scene: SceneId,
        requests: Vec<PendingRequest>,
        assets: Vec<AssetKey>,
    ) -> Vec<PendingRequest> {
        let swap = self.transition.as_mut().and_then(ActiveTransition::pending_swap_mut);
        let is_for_scene =
            |swap: &&mut PendingSwap| swap.incoming.iter().any(|it| it.id() == scene);
        let Some(swap) = swap.filter(is_for_scene) else { return requests };
        swap.assets.extend(assets);
        self.deferred.push_front(Blocker::Swap, requests);
        Vec::new()
    }

    /// Returns whether a swap that is due can happen: its assets have loaded, and none of its
    /// scenes is stalled. If not, the transition is held at that moment.
    pub(crate) fn try_reach_swap(&mut self) -> bool {
        let Some(transition) = &mut self.transition else { return false };
        let Some(swap) = transition.pending_swap_mut() else { return false };
        let has_assets = !swap.assets.iter().any(|key| self.state.is_loading(key));
        swap.awaits_scenes |= has_assets;
        let mut scenes = self.stack.range(swap.change.leaving.clone()).chain(&swap.incoming);
        let is_ready = has_assets && !scenes.any(SceneEntry::is_stalled);
        drop(scenes);
        if !is_ready {
            transition.hold_at_swap();
        }
        is_ready
    }

    /// Takes the swap, for the caller to carry out. From now on the transition shows the stack's
    /// new scenes, and a picture of the old ones.
    pub(crate) fn take_swap(&mut self) -> Option<PendingSwap> {
        let outgoing = || self.stack.images(0..self.stack.stacked_len());
        let swap = self.transition.as_mut()?.take_swap(outgoing)?;
        self.stack.set_input_blocked(false);
        Some(swap)
    }

    /// Ends the transition. Returns the requests that waited for its end, and its swap if that has
    /// not happened.
    pub(crate) fn end_transition(&mut self) -> Option<(Vec<PendingRequest>, Option<PendingSwap>)> {
        let swap = self.transition.take()?.take_swap(Vec::new);
        self.stack.set_input_blocked(false);
        Some((self.deferred.release(Blocker::TransitionEnd), swap))
    }
}

/// Mail.
impl Timeline {
    /// Posts a letter to the scene at `index`. Returns false, and drops the letter, if the sender
    /// has too many waiting for that scene.
    pub(crate) fn post(&mut self, sender: SceneRef, index: usize, letter: AnyEvent) -> bool {
        self.stack.update(index, |scene| scene.post(sender.id, letter, &self.settings.limits))
    }

    /// Posts a letter to the incoming scene, which reads no mail until the swap. Returns false if
    /// there was no room.
    pub(crate) fn post_to_incoming(&mut self, sender: SceneRef, letter: &AnyEvent) -> bool {
        let limits = self.settings.limits;
        self.incoming_mut().is_none_or(|it| it.post_counted(sender.id, letter.clone(), &limits))
    }

    /// Posts a letter to every other scene that listens for it. Returns false if any of them had no
    /// room.
    pub(crate) fn broadcast(&mut self, sender: SceneRef, letter: &AnyEvent) -> bool {
        let mut all_had_room = true;
        for index in 0..self.stack.len() {
            if self.stack[index].id() != sender.id && self.stack[index].listens_for(letter.kind()) {
                all_had_room &= self.post(sender, index, letter.clone());
            }
        }
        if self.incoming().is_some_and(|scene| scene.listens_for(letter.kind())) {
            all_had_room &= self.post_to_incoming(sender, letter);
        }
        all_had_room
    }

    /// Queues one of the engine's events.
    pub(crate) fn announce(&mut self, event: impl Data) {
        self.announcements.push(AnyEvent::new(event));
    }

    pub(crate) fn announcements_mut(&mut self) -> &mut Vec<AnyEvent> {
        &mut self.announcements
    }

    /// Moves the queued announcements into the inboxes. They go in one batch, so that starting many
    /// scenes does not take quadratic time.
    pub(crate) fn post_announcements(&mut self) {
        if self.announcements.is_empty() {
            return;
        }
        let mut kinds: Vec<_> = self.announcements.iter().map(AnyEvent::kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        for index in 0..self.stack.len() {
            if kinds.iter().any(|&kind| self.stack[index].listens_for(kind)) {
                self.stack.update(index, |scene| scene.receive_announcements(&self.announcements));
            }
        }
        self.announcements.clear();
    }

    pub(crate) fn limit(&self, limit: Limit) -> usize {
        self.settings.limits.of(limit)
    }
}
