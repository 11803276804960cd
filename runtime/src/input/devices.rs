//! Turning input events into what scenes see: held buttons, actions, and edges (presses and
//! releases).

use std::collections::BTreeSet;

use glam::Vec2;
use greenroom_protocol::{
    Button, InputEvent, InputState, Key, Letterbox, Mouse, Pad, Settings, TouchEvent, TouchPhase,
    UiEvent,
};
use serde::{Deserialize, Serialize};

use super::{
    axes::{Axes, with_axis_buttons},
    touches::Touches,
    ui_router::UiRouter,
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Devices {
    /// The buttons that are down, except for clicks that UI took. The system may repeat an event,
    /// and this set filters the repeats out.
    held: BTreeSet<Button>,
    /// The position of the mouse's pointer, in the window's physical pixels.
    pointer: Option<Vec2>,
    axes: Axes,
    /// Whether the main mouse button is really down, whoever took its press.
    #[serde(rename = "main_is_down")]
    is_main_button_down: bool,
    /// From a load until the next frame, `held` is the save's, and this is what the player holds.
    #[serde(rename = "really_held")]
    held_before_load: Option<BTreeSet<Button>>,
    #[serde(default)]
    touches: Touches,
    /// The buttons that on-screen controls hold. They are kept apart from `held`, so that a key and
    /// a finger do not release each other.
    #[serde(default)]
    held_by_touch: BTreeSet<Button>,
}

/// What holds a button down.
#[derive(Clone, Copy)]
enum Holder {
    Device,
    TouchControl,
}

/// What reading one frame's events needs, and the input that it builds.
struct FrameReader<'a, 'ui> {
    settings: &'a Settings,
    letterbox: Letterbox,
    is_pointer_locked: bool,
    ui: &'a mut UiRouter<'ui>,
    frame: InputState,
}

impl FrameReader<'_, '_> {
    /// A pointer's position in logical pixels. A locked pointer has none.
    fn logical(&self, pointer: Option<Vec2>) -> Option<Vec2> {
        pointer.filter(|_| !self.is_pointer_locked).map(|it| self.letterbox.to_logical(it))
    }
}

impl Devices {
    /// The buttons that a save and the hash record as down, whatever holds them.
    pub(crate) fn held(&self) -> BTreeSet<Button> {
        let is_just_loaded = self.held_before_load.is_some();
        let by_touch = self.held_by_touch.iter().filter(|_| !is_just_loaded);
        self.held.iter().chain(by_touch).cloned().collect()
    }

    pub(crate) fn touches(&self) -> &Touches {
        &self.touches
    }

    pub(crate) fn set_held_from_save(&mut self, held_in_save: BTreeSet<Button>) {
        let before = std::mem::replace(&mut self.held, held_in_save);
        self.held_before_load.get_or_insert(before);
    }

    pub(crate) fn logical_pointer(&self, letterbox: Letterbox) -> Option<Vec2> {
        self.pointer.map(|pointer| letterbox.to_logical(pointer))
    }

    pub(crate) fn put_pointer(&mut self, logical: Option<Vec2>, letterbox: Letterbox) {
        self.pointer = logical.map(|pointer| letterbox.to_physical(pointer));
    }

    /// Takes in one frame's events. Those that are for some scene's UI go to `ui`.
    pub(crate) fn read(
        &mut self,
        events: &[InputEvent],
        settings: &Settings,
        letterbox: Letterbox,
        is_pointer_locked: bool,
        ui: &mut UiRouter<'_>,
    ) -> InputState {
        let frame = InputState::default();
        let mut reader = FrameReader { settings, letterbox, is_pointer_locked, ui, frame };
        let events = &with_axis_buttons(events, settings.dead_zone);
        if let Some(held_now) = self.held_before_load.take() {
            self.resume_after_load(held_now, events, &mut reader);
        }
        if self.touches.has_fingers() {
            self.operate_touch_controls(&mut reader);
        }
        events.iter().for_each(|event| self.apply(event, &mut reader));

        // A finger that lifts is the pointer to the end of the frame, so that a scene can tell
        // where a tap was. It leaves no widget hovered.
        let lifted = self.touches.lifted_pointer().filter(|_| self.pointer().is_none());
        let pointer = reader.logical(self.pointer().or(lifted));
        let mut frame = reader.frame;
        (frame.pointer, frame.pointer_on_ui) = (pointer, ui.hover(pointer, false));
        if lifted.is_some() {
            ui.hover(None, false);
        }
        frame.touches = self.touches.end_frame(letterbox);
        frame.axes = self.axes.with_dead_zone(settings.dead_zone);
        let actions = settings.actions.keys().filter(|action| self.is_active(action, settings));
        frame.held = self.held.iter().chain(&self.held_by_touch).chain(actions).cloned().collect();
        frame
    }

    /// After a load, a button that the player is holding gets no press, and one that is down only
    /// in the save is released.
    fn resume_after_load(
        &mut self,
        mut held_now: BTreeSet<Button>,
        events: &[InputEvent],
        reader: &mut FrameReader<'_, '_>,
    ) {
        let mut released = Vec::from_iter(self.held.difference(&held_now).cloned());
        // A button that an on-screen control holds only leaves `held`, and has no edge.
        released.retain(|button| {
            self.held_by_touch.contains(button)
                || !events.contains(&InputEvent::Down(button.clone()))
        });
        self.held.append(&mut held_now);
        let edges = [InputEvent::Down, InputEvent::Up].map(|edge| edge(Mouse::Left.into()));
        if !self.is_main_button_down && !edges.iter().any(|edge| events.contains(edge)) {
            reader.ui.release(None);
        }
        released.iter().for_each(|button| self.set(button, false, Holder::Device, reader));
    }

    fn apply(&mut self, event: &InputEvent, reader: &mut FrameReader<'_, '_>) {
        match event {
            // While a finger is the pointer, the mouse cannot take it or its button away.
            InputEvent::Pointer(_)
            | InputEvent::Down(Button::Mouse(Mouse::Left))
            | InputEvent::Up(Button::Mouse(Mouse::Left))
                if self.touches.pointer().is_some() => {}
            InputEvent::Down(button) => self.press(button, reader),
            InputEvent::Up(Button::Mouse(Mouse::Left)) => {
                self.release_main_button(self.pointer, reader);
            }
            InputEvent::Up(button) => self.set(button, false, Holder::Device, reader),
            InputEvent::Pointer(physical) => {
                self.pointer = Some(*physical);
                reader.ui.hover(reader.logical(self.pointer), true);
            }
            InputEvent::PointerLeft => self.pointer = None,
            InputEvent::Motion(by) => reader.frame.motion += *by,
            InputEvent::Wheel(by) => reader.frame.wheel += *by,
            InputEvent::Axis(axis, value) => self.axes.set(*axis, *value),
            InputEvent::Touch(touch) => self.touch(*touch, reader),
            // The releases will go to another window, so they are made up here.
            InputEvent::Focus(false) => {
                self.is_main_button_down = false;
                reader.ui.release(None);
                self.axes = Axes::default();
                self.held.clone().iter().for_each(|it| self.set(it, false, Holder::Device, reader));
                self.touches.cancel_all();
                self.operate_touch_controls(reader);
            }
            _ => {}
        }
    }

    /// The pointer's position in physical pixels, whether a finger or the mouse has it.
    fn pointer(&self) -> Option<Vec2> {
        self.touches.pointer().or(self.pointer)
    }

    fn press(&mut self, button: &Button, reader: &mut FrameReader<'_, '_>) {
        self.is_main_button_down |= *button == Mouse::Left.into();
        if self.held.contains(button) {
            return;
        }
        if matches!(button, Button::Key(_) | Button::Pad(_)) {
            self.touches.note_key_press();
        }
        let (pointer, ui) = (reader.logical(self.pointer()), &mut *reader.ui);
        match *button {
            Button::Mouse(mouse) if ui.press(mouse, pointer) => return,
            Button::Mouse(Mouse::Left) => reader.frame.clicks.extend(pointer),
            Button::Key(key) => self.navigation(key).into_iter().for_each(|event| ui.key(event)),
            Button::Pad(pad) => pad_navigation(pad).into_iter().for_each(|event| ui.key(event)),
            _ => {}
        }
        self.set(button, true, Holder::Device, reader);
    }

    /// Releases the main button at this physical position. With None, no widget is clicked.
    fn release_main_button(&mut self, at: Option<Vec2>, reader: &mut FrameReader<'_, '_>) {
        self.is_main_button_down = false;
        reader.ui.release(reader.logical(at));
        self.set(&Mouse::Left.into(), false, Holder::Device, reader);
    }

    fn touch(&mut self, event: TouchEvent, reader: &mut FrameReader<'_, '_>) {
        let is_pointer = if event.phase == TouchPhase::Began {
            // The system has lost the end of an earlier touch, and uses its number again.
            if self.touches.is_down(event.finger) {
                self.touch(TouchEvent { phase: TouchPhase::Cancelled, ..event }, reader);
            }
            self.touches.begin(event, reader.letterbox, !self.is_main_button_down, reader.ui)
        } else {
            self.touches.update(event)
        };
        if !is_pointer {
            return self.operate_touch_controls(reader);
        }
        let at = Some(event.position);
        match event.phase {
            TouchPhase::Began => {
                // The mouse's position is forgotten, or it would hover there when the finger lifts.
                self.pointer = None;
                reader.ui.hover(reader.logical(at), true);
                self.press(&Mouse::Left.into(), reader);
            }
            TouchPhase::Moved => _ = reader.ui.hover(reader.logical(at), true),
            TouchPhase::Ended => self.release_main_button(at, reader),
            TouchPhase::Cancelled => self.release_main_button(None, reader),
        }
    }

    /// Presses and releases buttons, to match what the fingers now do to on-screen controls.
    fn operate_touch_controls(&mut self, reader: &mut FrameReader<'_, '_>) {
        let before = self.held_by_touch.clone();
        let now = self.touches.operate_controls(&before, reader.letterbox, reader.ui);
        now.difference(&before).for_each(|it| self.set(it, true, Holder::TouchControl, reader));
        before.difference(&now).for_each(|it| self.set(it, false, Holder::TouchControl, reader));
    }

    fn navigation(&self, key: Key) -> Option<UiEvent> {
        let shift =
            [Key::ShiftLeft, Key::ShiftRight].iter().any(|&it| self.held.contains(&it.into()));
        match key {
            Key::Tab if shift => Some(UiEvent::Previous),
            Key::Left => Some(UiEvent::Less),
            Key::Right => Some(UiEvent::More),
            Key::Up => Some(UiEvent::Previous),
            Key::Down | Key::Tab => Some(UiEvent::Next),
            Key::Enter | Key::NumpadEnter | Key::Space => Some(UiEvent::Activate),
            _ => None,
        }
    }

    /// Sets a button's state, and records the edges. An action has an edge only when its first
    /// button goes down or its last comes up.
    fn set(&mut self, button: &Button, down: bool, by: Holder, reader: &mut FrameReader<'_, '_>) {
        let FrameReader { settings, frame, .. } = reader;
        let bound = settings.actions.iter().filter(|(_, buttons)| buttons.contains(button));
        let affected = [button].into_iter().chain(bound.map(|(action, _)| action));
        let mut changed: Vec<_> =
            affected.filter(|it| self.is_active(it, settings) != down).collect();
        let held = match by {
            Holder::Device => &mut self.held,
            Holder::TouchControl => &mut self.held_by_touch,
        };
        if down {
            held.insert(button.clone())
        } else {
            held.remove(button)
        };
        changed.retain(|it| self.is_active(it, settings) == down);
        let edges = if down { &mut frame.edges.pressed } else { &mut frame.edges.released };
        edges.extend(changed.into_iter().cloned());
    }

    fn is_active(&self, button: &Button, settings: &Settings) -> bool {
        let bound = settings.actions.get(button).into_iter().flatten();
        [button]
            .into_iter()
            .chain(bound)
            .any(|it| self.held.contains(it) || self.held_by_touch.contains(it))
    }
}

fn pad_navigation(button: Pad) -> Option<UiEvent> {
    match button {
        Pad::Left | Pad::LeftStickLeft => Some(UiEvent::Less),
        Pad::Right | Pad::LeftStickRight => Some(UiEvent::More),
        Pad::Up | Pad::LeftStickUp => Some(UiEvent::Previous),
        Pad::Down | Pad::LeftStickDown => Some(UiEvent::Next),
        Pad::South => Some(UiEvent::Activate),
        _ => None,
    }
}
