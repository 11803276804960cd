//! The state that belongs to this machine and its player, which a load does not replace.

use std::{collections::VecDeque, sync::Arc};

use greenroom_protocol::{
    InputEvent, InputState, PreferenceChange, Settings, Ticks, Window,
    draw::Picture,
    store::{SlotInfo, StoreOutcome, StoreResult, Stored},
    value::Json,
};

use super::preferences::StoredPreferences;
use crate::{
    config::Config,
    format::{FrameInput, MachineState, PREFERENCES_KEY},
    input::{self, Devices, PackedInput, ReadOptions, Reading, SavedButtons, UiRouter},
    overlay::DebugOverlay,
    timeline::MachineFacts,
};

#[derive(Default)]
pub(crate) struct Local {
    facts: MachineFacts,
    devices: Devices,
    preferences: StoredPreferences,
    overlay: DebugOverlay,
    /// What the scenes were last given as input, which an online match sends on.
    pub(crate) last_input: Option<Arc<InputState>>,
    /// The store's outcomes that the game has not applied yet: a load that waits for stalled
    /// scenes, and every outcome after it.
    store_outcomes: VecDeque<StoreOutcome>,
}

/// What a snapshot holds of [`Local`].
#[derive(Clone)]
pub(super) struct LocalCopy {
    facts: MachineFacts,
    devices: Devices,
    preferences: StoredPreferences,
    store_outcomes: VecDeque<StoreOutcome>,
}

/// Snapshots.
impl Local {
    pub(super) fn to_copy(&self) -> LocalCopy {
        let Self { facts, devices, preferences, store_outcomes, overlay: _, last_input: _ } = self;
        LocalCopy {
            facts: facts.clone(),
            devices: devices.clone(),
            preferences: preferences.clone(),
            store_outcomes: store_outcomes.clone(),
        }
    }

    /// The machine as it was, for playing frames again.
    pub(super) fn from_copy(copy: &LocalCopy) -> Self {
        let LocalCopy { facts, devices, preferences, store_outcomes } = copy.clone();
        Self { facts, devices, preferences, store_outcomes, ..Self::default() }
    }

    /// Puts the devices and the window back as they were. What is stored stays as it is.
    pub(super) fn restore_devices(&mut self, copy: &LocalCopy) {
        let (stored, preferences) = (self.facts.stored.clone(), self.facts.preferences.clone());
        self.facts = MachineFacts { stored, preferences, ..copy.facts.clone() };
        (self.devices, self.store_outcomes) = (copy.devices.clone(), copy.store_outcomes.clone());
    }
}

/// The window and the player's devices.
impl Local {
    pub(super) fn new(config: &Config, stored: Stored) -> Self {
        let window = Window { size: config.settings.size, dpi_scale: 1.0 };
        let defaults = config.settings.defaults.clone();
        let preferences = StoredPreferences::new(defaults.clone());
        let facts = MachineFacts {
            window,
            is_focused: true,
            preferences: defaults,
            ..MachineFacts::default()
        };
        let mut local = Self { facts, preferences, ..Self::default() };
        local.facts.players[..config.settings.machines.len()]
            .iter_mut()
            .for_each(|it| it.has_joined = true);
        local.set_stored(stored);
        local
    }

    /// Copies the window, the store's contents and the devices, for a second game.
    pub(super) fn copy(&self) -> Self {
        Self { store_outcomes: VecDeque::new(), ..Self::from_copy(&self.to_copy()) }
    }

    pub(crate) fn facts(&self) -> &MachineFacts {
        &self.facts
    }

    pub(super) fn devices(&self) -> &Devices {
        &self.devices
    }

    pub(super) fn devices_mut(&mut self) -> &mut Devices {
        &mut self.devices
    }

    pub(super) fn saved_buttons(&self) -> SavedButtons {
        self.devices.saved_buttons(&self.facts.preferences.bindings)
    }

    pub(crate) fn releases(&self) -> Vec<InputEvent> {
        self.devices.releases()
    }

    pub(super) fn leave(&mut self, player: usize) {
        self.devices.pads_mut().leave(player);
        self.note_devices();
    }

    pub(super) fn begin_frame(&mut self, input: &FrameInput) {
        self.overlay.begin_frame(input.dt);
        input.slots.iter().for_each(|slots| self.set_slots(slots.clone()));
    }

    /// Applies the events about the window and the layout. Returns each change of the focus.
    pub(super) fn read_window_events(&mut self, events: &[InputEvent]) -> Vec<bool> {
        let mut changes = Vec::new();
        for event in events {
            match *event {
                InputEvent::Focus(is_focused) if is_focused != self.facts.is_focused => {
                    self.facts.is_focused = is_focused;
                    changes.push(is_focused);
                }
                // Windows gives a minimised window no size, which must not resize the game.
                InputEvent::Window(window) if window.size.min_element() == 0 => {}
                InputEvent::Window(window) => self.facts.window = window,
                InputEvent::Fullscreen(on) if on != self.facts.preferences.fullscreen => {
                    self.change_preferences(PreferenceChange::Fullscreen(on));
                }
                InputEvent::KeyName(key, ref name) => {
                    self.change_preferences(PreferenceChange::KeyName(key, name.clone()));
                }
                _ => {}
            }
        }
        changes
    }

    pub(super) fn read_devices(
        &mut self,
        (events, dt): (&[InputEvent], Ticks),
        settings: &Settings,
        (is_pointer_locked, captures_press): (bool, bool),
        ui: &mut UiRouter<'_>,
    ) -> Reading {
        let options = ReadOptions {
            bindings: &self.facts.preferences.bindings,
            key_names: &self.facts.preferences.key_names,
            dt,
            dead_zone: settings.dead_zone,
            letterbox: settings.letterbox(self.facts.window),
            is_pointer_locked,
            captures_press,
        };
        let reading = input::read(&mut self.devices, events, options, ui);
        self.note_devices();
        reading
    }

    pub(super) fn read_match_players(
        &mut self,
        inputs: &[PackedInput],
        settings: &Settings,
        ui: &mut UiRouter<'_>,
    ) -> Reading {
        self.facts
            .players
            .iter_mut()
            .zip(inputs)
            .for_each(|(it, input)| it.has_joined = !input.has_left);
        let (state, announcements) = self.devices.match_players.read(inputs, settings, ui);
        Reading { state, announcements, has_captured: false }
    }

    fn note_devices(&mut self) {
        self.facts.uses_touch = self.devices.touches().is_in_use();
        self.facts.held_touch_controls = self.devices.touches().held_controls();
        self.facts.players = self.devices.pads().statuses();
    }

    pub(super) fn state(&self, frame: u64, globals: Vec<(String, Arc<Json>)>) -> MachineState {
        let MachineFacts {
            window, is_focused: focused, shows_debug_overlay: debug_overlay, ..
        } = self.facts;
        let (devices, stored) = (self.devices.clone(), Stored::clone(&self.facts.stored));
        MachineState { frame, devices, window, focused, debug_overlay, stored, globals }
    }

    pub(super) fn set_facts(&mut self, state: &MachineState) {
        (self.facts.window, self.facts.is_focused) = (state.window, state.focused);
        (self.facts.shows_debug_overlay, self.devices) =
            (state.debug_overlay, state.devices.clone());
        self.note_devices();
        self.set_stored(state.stored.clone());
    }
}

/// The player's preferences.
impl Local {
    pub(super) fn change_preferences(&mut self, change: PreferenceChange) {
        if let Some(data) = self.preferences.change(change) {
            self.set_data(PREFERENCES_KEY, Some(data));
        }
    }

    pub(super) fn preferences_mut(&mut self) -> &mut StoredPreferences {
        &mut self.preferences
    }
}

/// The debug overlay.
impl Local {
    /// Returns whether the overlay's visibility has changed.
    pub(super) fn show_debug_overlay(&mut self, is_shown: bool) -> bool {
        std::mem::replace(&mut self.facts.shows_debug_overlay, is_shown) != is_shown
    }

    pub(super) fn overlay_mut(&mut self) -> &mut DebugOverlay {
        &mut self.overlay
    }

    pub(super) fn overlay_picture(&self) -> Option<Arc<Picture>> {
        self.facts.shows_debug_overlay.then(|| self.overlay.picture())
    }
}

/// The store's contents and results.
impl Local {
    pub(crate) fn set_stored(&mut self, stored: Stored) {
        if let Some(preferences) = self.preferences.read_if_changed(&stored) {
            self.facts.preferences = Arc::new(preferences);
        }
        self.facts.stored = Arc::new(stored);
    }

    pub(crate) fn set_slots(&mut self, slots: Vec<SlotInfo>) {
        if *self.facts.stored.slots != slots {
            self.set_stored(Stored { slots: slots.into(), data: self.facts.stored.data.clone() });
        }
    }

    /// Sets a key's data, or with None, deletes it.
    pub(crate) fn set_data(&mut self, key: &str, value: Option<Arc<Json>>) {
        let mut stored = Stored::clone(&self.facts.stored);
        match value {
            Some(value) => stored.data.insert_mut(key.into(), value),
            None => drop(stored.data.remove_mut(key)),
        }
        self.set_stored(stored);
    }

    pub(super) fn has_store_outcomes(&self) -> bool {
        !self.store_outcomes.is_empty()
    }

    pub(super) fn add_store_outcomes(&mut self, outcomes: &[StoreOutcome]) {
        self.store_outcomes.extend(outcomes.iter().cloned());
    }

    /// Takes the oldest outcome. Returns None if that is a save to load and `can_load` is false.
    pub(super) fn next_store_outcome(&mut self, can_load: bool) -> Option<StoreOutcome> {
        let loads = |it: &StoreOutcome| {
            it.id.is_some() && matches!(it.result, Ok(StoreResult::Read { .. }))
        };
        self.store_outcomes.pop_front_if(|outcome| can_load || !loads(outcome))
    }

    /// Keeps the waiting outcomes from being announced, since a load has replaced the scenes that
    /// asked for them.
    pub(super) fn abandon_store_outcomes(&mut self) {
        self.store_outcomes.iter_mut().for_each(|outcome| outcome.id = None);
    }
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, vec2};
    use greenroom_protocol::ids;

    use super::*;
    use crate::input::UiCapture;

    fn local() -> Local {
        Local::new(&Config::new("test"), Stored::default())
    }

    fn outcome(nth: u64, result: StoreResult) -> StoreOutcome {
        let id = Some(ids::job(ids::ROOT, nth));
        StoreOutcome { id, name: nth.to_string(), result: Ok(result), warnings: Vec::new() }
    }

    #[test]
    fn only_a_change_of_the_focus_counts() {
        let events = [true, false, false, true].map(InputEvent::Focus);
        assert_eq!(local().read_window_events(&events), [false, true]);
    }

    #[test]
    fn the_pointer_is_read_through_the_present_window_unless_it_is_locked() {
        let (mut local, settings) = (local(), Config::new("test").settings);
        let window = Window { size: UVec2::new(1920, 1080), dpi_scale: 1.0 };
        let events = [InputEvent::Window(window), InputEvent::Pointer(vec2(200.0, 100.0))];
        local.read_window_events(&events);
        for (is_locked, expected) in [(false, Some(vec2(100.0, 50.0))), (true, None)] {
            let mut capture = UiCapture::default();
            let mut ui = UiRouter::new(&mut capture, settings.size.as_vec2(), Vec::new());
            assert_eq!(
                local
                    .read_devices((&events, Ticks::ZERO), &settings, (is_locked, false), &mut ui)
                    .state
                    .pointer,
                expected
            );
        }
    }

    #[test]
    fn a_load_holds_up_later_outcomes_until_it_can_run_or_is_abandoned() {
        let read =
            StoreResult::Read { save: Arc::default(), assets: Arc::default(), fallback: None };
        let mut local = local();
        local.add_store_outcomes(&[
            outcome(1, StoreResult::Deleted),
            outcome(2, read),
            outcome(3, StoreResult::Deleted),
        ]);
        let take = |local: &mut Local| {
            Vec::from_iter(std::iter::from_fn(|| local.next_store_outcome(false)).map(|it| it.name))
        };
        assert_eq!((take(&mut local), local.has_store_outcomes()), (vec!["1".into()], true));
        local.abandon_store_outcomes();
        assert_eq!(take(&mut local), ["2", "3"]);
    }

    #[test]
    fn setting_data_leaves_what_scenes_hold_as_it_was() {
        let mut local = local();
        local.set_data("best", Some(Arc::new(1.into())));
        let held = local.facts().stored.clone();
        local.set_slots(Vec::new());
        assert!(Arc::ptr_eq(&held, &local.facts().stored), "the same slots are no change");
        local.set_data("best", None);
        assert_eq!((held.data.size(), local.facts().stored.data.size()), (1, 0));
    }
}
