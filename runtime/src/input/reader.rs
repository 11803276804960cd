//! Turning one frame's input events into what scenes see: held buttons, actions, and edges (presses
//! and releases).

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Vec2;
use greenroom_protocol::{
    AnyEvent, BindingTable, Button, InputEvent, InputState, Key, Letterbox, Mouse, Pad, PadEvent,
    TextEdit, Ticks, TouchEvent, TouchPhase, UiEvent,
    players::{self, MOST_PADS},
};

use super::{
    axes::{self, Axes},
    devices::Devices,
    held::{Holder, Presses, binds},
    ui_keys::UiKeys,
    ui_router::UiRouter,
};

/// What a frame's events are read with.
pub(crate) struct ReadOptions<'a> {
    pub(crate) bindings: &'a [BindingTable],
    pub(crate) key_names: &'a BTreeMap<Key, String>,
    /// The real time since the last frame.
    pub(crate) dt: Ticks,
    pub(crate) dead_zone: f32,
    pub(crate) letterbox: Letterbox,
    pub(crate) is_pointer_locked: bool,
    pub(crate) captures_press: bool,
}

/// What a frame's events came to, apart from those for UI.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) state: InputState,
    /// The events about players, gamepads and a captured press.
    pub(crate) announcements: Vec<AnyEvent>,
    pub(crate) has_captured: bool,
}

struct Reader<'a, 'ui> {
    devices: &'a mut Devices,
    options: ReadOptions<'a>,
    ui: &'a mut UiRouter<'ui>,
    reading: Reading,
    /// Each player's own input, in a game of several.
    players: Vec<InputState>,
}

/// Takes in one frame's events. Those that are for some scene's UI go to `ui`.
pub(crate) fn read(
    devices: &mut Devices,
    events: &[InputEvent],
    options: ReadOptions<'_>,
    ui: &mut UiRouter<'_>,
) -> Reading {
    let count = Some(options.bindings.len()).filter(|&count| count > 1).unwrap_or(0);
    let (reading, players) = (Reading::default(), vec![InputState::default(); count]);
    let mut reader = Reader { devices, options, ui, reading, players };
    if reader.devices.is_just_loaded {
        reader.resume_after_load(events);
    }
    if reader.devices.touches.has_fingers() {
        reader.operate_touch_controls();
    }
    let is_held_since_before = reader.devices.repeat.is_some();
    events.iter().for_each(|event| reader.apply(event));
    if is_held_since_before {
        let dt = reader.options.dt;
        reader.ui_keys().repeat(dt);
    }
    if std::mem::take(&mut reader.devices.is_just_loaded) {
        reader.release_all(|(_, holder)| matches!(holder, Holder::Save(_)));
    }
    reader.finish()
}

/// Events.
impl Reader<'_, '_> {
    /// After a load, a button that the player is holding gets no press, and one that is down only
    /// in the save is released. One that the player presses in this very frame has no edge at all.
    fn resume_after_load(&mut self, events: &[InputEvent]) {
        let edges = [InputEvent::Down, InputEvent::Up].map(|edge| edge(Mouse::Left.into()));
        if !self.devices.is_main_button_down && !edges.iter().any(|edge| events.contains(edge)) {
            self.ui.release(None);
        }
        let dead_zone = self.options.dead_zone;
        let presses = |event: &InputEvent, button: &Button| match (as_pad_event(event), button) {
            (Some((_, PadEvent::Down(it))), Button::Pad(pad)) => it == *pad,
            (Some((_, PadEvent::Axis(axis, value))), &Button::Pad(pad)) => {
                axes::edges(axis, value, dead_zone).any(|edge| edge == (pad, true))
            }
            _ => matches!(event, InputEvent::Down(it) if it == button),
        };
        let mut held_now = self.devices.presses.clone();
        held_now.retain(|(_, holder)| !matches!(holder, Holder::Save(_)));
        self.release_all(|(button, holder)| {
            matches!(holder, Holder::Save(_))
                && (held_now.iter().any(|it| it.0 == *button)
                    || !events.iter().any(|event| presses(event, button)))
        });
    }

    fn apply(&mut self, event: &InputEvent) {
        if let Some((pad, event)) = as_pad_event(event) {
            return self.apply_to_pad(pad, event);
        }
        match event {
            // While a finger is the pointer, the mouse cannot take it or its button away.
            InputEvent::Pointer(_)
            | InputEvent::Down(Button::Mouse(Mouse::Left))
            | InputEvent::Up(Button::Mouse(Mouse::Left))
                if self.devices.touches.pointer().is_some() => {}
            InputEvent::Down(button) => {
                self.ui.is_finger = false;
                self.press_or_capture(button, Holder::Device);
            }
            InputEvent::Up(Button::Mouse(Mouse::Left)) => {
                self.release_main_button(self.devices.pointer)
            }
            InputEvent::Up(button) => self.release(button, Holder::Device),
            InputEvent::Pointer(physical) => {
                (self.devices.pointer, self.ui.is_finger) = (Some(*physical), false);
                self.ui.hover(self.logical(Some(*physical)), true);
            }
            InputEvent::PointerLeft => self.devices.pointer = None,
            InputEvent::Motion(by) => self.reading.state.motion += *by,
            InputEvent::Wheel(by) if self.ui.turn_wheel(*by, self.logical(self.pointer())) => {}
            InputEvent::Wheel(by) => self.reading.state.wheel += *by,
            InputEvent::Typed(text) => self.ui.key(UiEvent::Text(TextEdit::Insert(text.clone()))),
            InputEvent::Composing(text) => {
                self.ui.key(UiEvent::Text(TextEdit::Compose(text.clone())))
            }
            InputEvent::Touch(touch) => self.touch(*touch),
            // The releases will go to another window, so they are made up here.
            InputEvent::Focus(false) => {
                self.devices.is_main_button_down = false;
                self.ui.release(None);
                self.devices.pads.centre_axes();
                self.release_all(|(_, holder)| *holder != Holder::TouchControl);
                self.devices.touches.cancel_all();
                self.operate_touch_controls();
            }
            _ => {}
        }
    }

    fn apply_to_pad(&mut self, pad: usize, event: PadEvent) {
        let is_connected = event != PadEvent::Disconnected;
        if self.devices.pads.set_connected(pad, is_connected) {
            let player = self.devices.pads.player_of(pad);
            self.reading.announcements.push(match is_connected {
                true => AnyEvent::new(players::connected(pad, player)),
                false => AnyEvent::new(players::disconnected(pad, player)),
            });
        }
        match event {
            PadEvent::Connected => {}
            PadEvent::Disconnected => {
                *self.devices.pads.axes_mut(pad) = Axes::default();
                self.release_all(|(_, holder)| *holder == Holder::Pad(pad));
            }
            PadEvent::Down(button) => self.set_pad_button(pad, button, true),
            PadEvent::Up(button) => self.set_pad_button(pad, button, false),
            PadEvent::Axis(axis, value) => {
                self.devices.pads.axes_mut(pad).set(axis, value);
                for (button, is_down) in axes::edges(axis, value, self.options.dead_zone) {
                    self.set_pad_button(pad, button, is_down);
                }
                let is_captured =
                    |it: Pad| self.devices.captured.contains(&(it.into(), Holder::Pad(pad)));
                if axes::is_any_end(axis, is_captured) {
                    self.devices.pads.axes_mut(pad).set(axis, 0.0);
                }
            }
        }
    }

    fn set_pad_button(&mut self, pad: usize, button: Pad, is_down: bool) {
        let (button, holder) = (Button::from(button), Holder::Pad(pad));
        if is_down { self.press_or_capture(&button, holder) } else { self.release(&button, holder) }
    }

    fn touch(&mut self, event: TouchEvent) {
        let is_pointer = if event.phase == TouchPhase::Began {
            // The system has lost the end of an earlier touch, and uses its number again.
            if self.devices.touches.is_down(event.finger) {
                self.touch(TouchEvent { phase: TouchPhase::Cancelled, ..event });
            }
            let is_pointer_free = !self.devices.is_main_button_down;
            self.devices.touches.begin(event, self.options.letterbox, is_pointer_free, self.ui)
        } else {
            self.devices.touches.update(event)
        };
        if !is_pointer {
            return self.operate_touch_controls();
        }
        let at = Some(event.position);
        self.ui.is_finger = true;
        match event.phase {
            TouchPhase::Began => {
                // The mouse's position is forgotten, or it would hover there when the finger lifts.
                self.devices.pointer = None;
                self.ui.hover(self.logical(at), true);
                self.press(&Mouse::Left.into(), Holder::Device);
            }
            TouchPhase::Moved => _ = self.ui.hover(self.logical(at), true),
            TouchPhase::Ended => self.release_main_button(at),
            TouchPhase::Cancelled => self.release_main_button(None),
        }
    }

    /// Presses and releases buttons, to match what the fingers now do to on-screen controls.
    fn operate_touch_controls(&mut self) {
        let by_touch = self.devices.presses.iter().filter(|it| it.1 == Holder::TouchControl);
        let before: BTreeSet<_> = by_touch.map(|it| it.0.clone()).collect();
        let now = self.devices.touches.operate_controls(&before, self.options.letterbox, self.ui);
        for button in now.difference(&before) {
            self.join(button, Holder::TouchControl);
            self.change(|presses| _ = presses.insert((button.clone(), Holder::TouchControl)));
        }
        self.release_all(|(button, holder)| {
            *holder == Holder::TouchControl && !now.contains(button)
        });
    }

    fn finish(mut self) -> Reading {
        // A finger that lifts is the pointer to the end of the frame, so that a scene can tell
        // where a tap was. It leaves no widget hovered.
        let lifted = self.devices.touches.lifted_pointer().filter(|_| self.pointer().is_none());
        let pointer = self.logical(self.pointer().or(lifted));
        let state = &mut self.reading.state;
        (state.pointer, state.pointer_on_ui) = (pointer, self.ui.hover(pointer, false));
        if lifted.is_some() {
            self.ui.hover(None, false);
        }
        state.touches = self.devices.touches.end_frame(self.options.letterbox);

        let (view, dead_zone) = (self.devices.view(self.options.bindings), self.options.dead_zone);
        if !view.presses.is_empty() {
            let states = std::iter::once(&mut *state).chain(&mut self.players);
            states.zip(view.buttons()).for_each(|(state, held)| state.held = Vec::from_iter(held));
        }
        view.describe(None, dead_zone, state);
        for (player, mut own) in self.players.into_iter().enumerate() {
            view.describe(Some(player), dead_zone, &mut own);
            if view.owns(player, &Mouse::Left.into()) {
                (own.pointer, own.motion, own.wheel) = (state.pointer, state.motion, state.wheel);
                own.touches = state.touches.clone();
            }
            state.players.push(Arc::new(own));
        }
        self.reading
    }
}

/// Buttons.
impl<'ui> Reader<'_, 'ui> {
    fn press_or_capture(&mut self, button: &Button, holder: Holder) {
        let press = (button.clone(), holder);
        if self.devices.captured.contains(&press) {
            return;
        }
        let is_new = !self.devices.presses.contains(&press) && button.action().is_none();
        if is_new && self.options.captures_press && !self.reading.has_captured {
            self.reading.has_captured = true;
            self.reading.announcements.push(AnyEvent::new(players::captured(button.clone())));
            self.devices.captured.insert(press);
        } else {
            self.press(button, holder);
        }
    }

    fn press(&mut self, button: &Button, holder: Holder) {
        self.devices.is_main_button_down |= *button == Mouse::Left.into();
        let press = (button.clone(), holder);
        if self.devices.presses.contains(&press) {
            return;
        }
        let is_from_save =
            |(it, holder): &(Button, Holder)| it == button && matches!(holder, Holder::Save(_));
        // A button that was down in the save has done its work on the UI already.
        if !self.devices.presses.iter().any(is_from_save) && self.offer_to_ui(&press) {
            return;
        }
        self.join(button, holder);
        self.change(|presses| _ = presses.insert(press));
    }

    /// Returns whether the UI takes the press, so that nothing else may see it.
    fn offer_to_ui(&mut self, press: &(Button, Holder)) -> bool {
        let pointer = self.logical(self.pointer());
        match press.0 {
            Button::Mouse(mouse) if self.ui.press(mouse, pointer) => return true,
            Button::Mouse(Mouse::Left) => self.reading.state.clicks.extend(pointer),
            Button::Key(_) | Button::Pad(_) => return self.ui_keys().press(press),
            _ => {}
        }
        false
    }

    fn ui_keys(&mut self) -> UiKeys<'_, 'ui> {
        UiKeys { devices: self.devices, ui: self.ui, key_names: self.options.key_names }
    }

    /// A gamepad joins with any button, and a player at the keyboard with one that they have bound.
    fn join(&mut self, button: &Button, holder: Holder) {
        let bindings = self.options.bindings;
        let player = match holder {
            Holder::Pad(pad) => {
                self.devices.pads.assign(pad, bindings.len());
                self.devices.pads.player_of(pad)
            }
            _ if button.action().is_some() => Some(0),
            _ if matches!(button, Button::Pad(_)) => {
                Some(self.devices.view(bindings).touch_player())
            }
            _ => (0..bindings.len())
                .find(|&it| binds(&bindings[it], button) && !self.devices.pads.has_joined(it)),
        };
        if let Some(player) = player.filter(|&player| self.devices.pads.join(player)) {
            self.reading.announcements.push(AnyEvent::new(players::joined(player)));
        }
    }

    fn release(&mut self, button: &Button, holder: Holder) {
        self.release_all(|(it, by)| {
            it == button && (*by == holder || matches!(by, Holder::Save(_)))
        });
    }

    /// Releases the main button at this physical position. With None, no widget is clicked.
    fn release_main_button(&mut self, at: Option<Vec2>) {
        self.devices.is_main_button_down = false;
        self.ui.release(self.logical(at));
        self.release(&Mouse::Left.into(), Holder::Device);
    }

    fn release_all(&mut self, is_released: impl Fn(&(Button, Holder)) -> bool) {
        self.devices.captured.retain(|press| !is_released(press));
        for press in
            Vec::from_iter(self.devices.presses.iter().filter(|it| is_released(it)).cloned())
        {
            self.change(|presses| _ = presses.remove(&press));
        }
    }

    /// Edits the presses, and records the edges. So an action has an edge only when its first
    /// button goes down or its last comes up.
    fn change(&mut self, edit: impl FnOnce(&mut Presses)) {
        let before = self.devices.view(self.options.bindings).buttons();
        edit(&mut self.devices.presses);
        let after = self.devices.view(self.options.bindings).buttons();
        let states = std::iter::once(&mut self.reading.state).chain(&mut self.players);
        for (state, (before, after)) in states.zip(before.iter().zip(&after)) {
            state.edges.pressed.extend(after.difference(before).cloned());
            state.edges.released.extend(before.difference(after).cloned());
        }
    }

    /// The pointer's position in physical pixels, whether a finger or the mouse has it.
    fn pointer(&self) -> Option<Vec2> {
        self.devices.touches.pointer().or(self.devices.pointer)
    }

    /// A pointer's position in logical pixels. A locked pointer has none.
    fn logical(&self, pointer: Option<Vec2>) -> Option<Vec2> {
        let pointer = pointer.filter(|_| !self.options.is_pointer_locked)?;
        Some(self.options.letterbox.to_logical(pointer))
    }
}

/// A gamepad's event that names no gamepad is from pad 0.
fn as_pad_event(event: &InputEvent) -> Option<(usize, PadEvent)> {
    Some(match *event {
        InputEvent::Pad(pad, event) if pad < MOST_PADS => (pad, event),
        InputEvent::Down(Button::Pad(button)) => (0, PadEvent::Down(button)),
        InputEvent::Up(Button::Pad(button)) => (0, PadEvent::Up(button)),
        InputEvent::Axis(axis, value) => (0, PadEvent::Axis(axis, value)),
        _ => return None,
    })
}
