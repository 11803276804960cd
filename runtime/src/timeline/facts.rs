//! Building the [`Facts`]: the read-only view of the game that is sent to scenes with each message.

use std::{collections::VecDeque, sync::Arc};

use greenroom_protocol::{
    Facts, HeldTouchControl, Preferences, SceneInfo, Window,
    players::{MOST_PLAYERS, PlayerStatus},
    store::Stored,
};

use super::{
    game_state::GameState,
    stack::{ListEdit, SceneStack},
};

/// The facts that belong to this machine, and that a load leaves as they are.
#[derive(Clone, Default)]
pub(crate) struct MachineFacts {
    pub(crate) window: Window,
    pub(crate) is_focused: bool,
    pub(crate) shows_debug_overlay: bool,
    pub(crate) uses_touch: bool,
    pub(crate) held_touch_controls: Vec<HeldTouchControl>,
    pub(crate) players: [PlayerStatus; MOST_PLAYERS],
    pub(crate) stored: Arc<Stored>,
    /// They are read from `stored`, and change only with it.
    pub(crate) preferences: Arc<Preferences>,
}

/// The facts as scenes were last given them. They are built again only after a change.
#[derive(Clone, Default)]
pub(super) struct FactsCache {
    facts: Option<Arc<Facts>>,
    scenes: Arc<VecDeque<SceneInfo>>,
    /// Counts the changes, so that a picture can tell that it is out of date.
    version: u64,
}

impl FactsCache {
    #[inline]
    pub(super) fn refresh(
        &mut self,
        state: &mut GameState,
        stack: &mut SceneStack,
        machine: &MachineFacts,
    ) -> (&Arc<Facts>, u64) {
        let (has_changed, edits) = (state.take_has_changed(), stack.take_list_edits());
        // Drop the old facts before editing the list of scenes, so that the list is copied only if
        // a scene still holds it.
        self.facts.take_if(|facts| has_changed || !edits.is_empty() || !machine.matches(facts));
        if !edits.is_empty() {
            edit_list(Arc::make_mut(&mut self.scenes), edits);
        }
        let facts = self.facts.get_or_insert_with(
            #[cold]
            #[inline(never)]
            || {
                self.version += 1;
                Arc::new(Facts {
                    scenes: self.scenes.clone(),
                    window: machine.window,
                    focused: machine.is_focused,
                    debug_overlay: machine.shows_debug_overlay,
                    uses_touch: machine.uses_touch,
                    held_touch_controls: machine.held_touch_controls.clone(),
                    stored: machine.stored.clone(),
                    players: machine.players,
                    preferences: machine.preferences.clone(),
                    captures_press: state.capturing_scene.is_some(),
                    cursor: state.cursor.clone(),
                    shared: state.shared.clone(),
                    assets: state.assets.clone(),
                    effects: state.effects,
                    sound: state.sound.clone(),
                    paused: state.is_paused,
                    pause_on_blur: state.pauses_on_blur,
                    pointer_locked: state.is_pointer_locked,
                    time_scale: state.time_scale,
                })
            },
        );
        (facts, self.version)
    }
}

impl MachineFacts {
    fn matches(&self, facts: &Facts) -> bool {
        (self.window, self.is_focused) == (facts.window, facts.focused)
            && self.shows_debug_overlay == facts.debug_overlay
            && self.uses_touch == facts.uses_touch
            && self.held_touch_controls == facts.held_touch_controls
            && self.players == facts.players
            && Arc::ptr_eq(&self.stored, &facts.stored)
    }
}

fn edit_list(list: &mut VecDeque<SceneInfo>, edits: Vec<ListEdit>) {
    for edit in edits {
        match edit {
            ListEdit::Insert(index, scene) => list.insert(index, scene),
            ListEdit::Replace(index, scene) => list[index] = scene,
            ListEdit::Remove(index) => drop(list.remove(index)),
        }
    }
    list.make_contiguous();
}
