//! Turning input events into what scenes see: held buttons, actions, and edges (presses and
//! releases).

use std::collections::BTreeSet;

use glam::Vec2;
use greenroom_protocol::{
    Button, InputEvent, InputState, Key, Letterbox, Mouse, Pad, Settings, UiEvent,
};
use serde::{Deserialize, Serialize};

use super::{
    axes::{Axes, with_axis_buttons},
    ui_router::UiRouter,
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Devices {
    /// The buttons that are down, except for clicks that UI took. The system may repeat an event,
    /// and this set filters the repeats out.
    held: BTreeSet<Button>,
    /// The pointer's position, in the window's physical pixels.
    pointer: Option<Vec2>,
    axes: Axes,
    /// Whether the main mouse button is really down, whoever took its press.
    #[serde(rename = "main_is_down")]
    is_main_button_down: bool,
    /// From a load until the next frame, `held` is the save's, and this is what the player holds.
    #[serde(rename = "really_held")]
    held_before_load: Option<BTreeSet<Button>>,
}

impl Devices {
    pub(crate) fn held(&self) -> &BTreeSet<Button> {
        &self.held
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

    /// Takes in one frame's events. Those that are for some scene's UI go to `ui`. With no
    /// `letterbox`, the pointer is locked, and has no position.
    pub(crate) fn read(
        &mut self,
        events: &[InputEvent],
        settings: &Settings,
        letterbox: Option<Letterbox>,
        ui: &mut UiRouter<'_>,
    ) -> InputState {
        let logical = |pointer: Option<Vec2>| Some(letterbox?.to_logical(pointer?));
        let mut frame = InputState::default();
        let events = &with_axis_buttons(events, settings.dead_zone);
        // After a load, a button that the player is holding gets no press, and one that is down
        // only in the save is released.
        let mut released = Vec::new();
        if let Some(mut held_now) = self.held_before_load.take() {
            released.extend(self.held.difference(&held_now).cloned());
            released.retain(|button| !events.contains(&InputEvent::Down(button.clone())));
            self.held.append(&mut held_now);
            let edges = [InputEvent::Down, InputEvent::Up].map(|edge| edge(Mouse::Left.into()));
            if !self.is_main_button_down && !edges.iter().any(|edge| events.contains(edge)) {
                ui.release(None);
            }
        }
        released.iter().for_each(|button| self.set(button, false, settings, &mut frame));
        for event in events {
            let pointer = logical(self.pointer);
            match event {
                InputEvent::Down(button) => self.press(button, pointer, settings, ui, &mut frame),
                InputEvent::Up(button) => {
                    if *button == Mouse::Left.into() {
                        self.is_main_button_down = false;
                        ui.release(pointer);
                    }
                    self.set(button, false, settings, &mut frame);
                }
                InputEvent::Pointer(physical) => {
                    self.pointer = Some(*physical);
                    ui.hover(logical(self.pointer), true);
                }
                InputEvent::PointerLeft => self.pointer = None,
                InputEvent::Motion(by) => frame.motion += *by,
                InputEvent::Wheel(by) => frame.wheel += *by,
                InputEvent::Axis(axis, value) => self.axes.set(*axis, *value),
                // The releases will go to another window, so they are made up here.
                InputEvent::Focus(false) => {
                    self.is_main_button_down = false;
                    ui.release(None);
                    self.axes = Axes::default();
                    self.held
                        .clone()
                        .iter()
                        .for_each(|it| self.set(it, false, settings, &mut frame));
                }
                _ => {}
            }
        }
        frame.axes = self.axes.with_dead_zone(settings.dead_zone);
        frame.pointer = logical(self.pointer);
        frame.pointer_on_ui = ui.hover(frame.pointer, false);
        let actions = settings.actions.keys().filter(|action| self.is_active(action, settings));
        frame.held = self.held.iter().chain(actions).cloned().collect();
        frame
    }

    fn press(
        &mut self,
        button: &Button,
        pointer: Option<Vec2>,
        settings: &Settings,
        ui: &mut UiRouter<'_>,
        frame: &mut InputState,
    ) {
        self.is_main_button_down |= *button == Mouse::Left.into();
        if self.held.contains(button) {
            return;
        }
        match *button {
            Button::Mouse(mouse) if ui.press(mouse, pointer) => return,
            Button::Mouse(Mouse::Left) => frame.clicks.extend(pointer),
            Button::Key(key) => self.navigation(key).into_iter().for_each(|event| ui.key(event)),
            Button::Pad(pad) => pad_navigation(pad).into_iter().for_each(|event| ui.key(event)),
            _ => {}
        }
        self.set(button, true, settings, frame);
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
    fn set(&mut self, button: &Button, down: bool, settings: &Settings, frame: &mut InputState) {
        let bound = settings.actions.iter().filter(|(_, buttons)| buttons.contains(button));
        let affected = [button].into_iter().chain(bound.map(|(action, _)| action));
        let mut changed: Vec<_> =
            affected.filter(|it| self.is_active(it, settings) != down).collect();
        if down {
            self.held.insert(button.clone())
        } else {
            self.held.remove(button)
        };
        changed.retain(|it| self.is_active(it, settings) == down);
        let edges = if down { &mut frame.edges.pressed } else { &mut frame.edges.released };
        edges.extend(changed.into_iter().cloned());
    }

    fn is_active(&self, button: &Button, settings: &Settings) -> bool {
        let bound = settings.actions.get(button).into_iter().flatten();
        [button].into_iter().chain(bound).any(|button| self.held.contains(button))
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
