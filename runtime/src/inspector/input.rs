//! Deciding which of the player's events go to the panel, and which to the game.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::discriminant,
};

use glam::Vec2;
use greenroom_protocol::{
    Button, InputEvent, Key, Letterbox, Mouse, PadEvent, TouchEvent, TouchPhase, Window,
};

use super::panel::Panel;

const OPEN_KEY: Button = Button::Key(Key::F4);

#[derive(Default)]
pub(crate) struct InputFilter {
    /// The real window, once it has changed. A game that is paused or replayed has another.
    pub(crate) window: Option<Window>,
    /// The events that wait for the game's next frame.
    pub(crate) for_game: Vec<InputEvent>,
    /// In the window's pixels.
    pointer: Option<Vec2>,
    /// Whether the game has missed the pointer's last move.
    is_pointer_withheld: bool,
    /// The buttons whose press the game has not seen, and whose release it must not see either.
    withheld_buttons: BTreeSet<Button>,
    /// The same for fingers, each with whether it is on the panel.
    withheld_fingers: BTreeMap<u64, bool>,
}

impl InputFilter {
    /// Takes out what is not for the game even while the panel is closed. Returns whether F4 has
    /// been pressed.
    pub(crate) fn take_open_key(&mut self, events: &mut Vec<InputEvent>) -> bool {
        let mut toggles = false;
        events.retain(|event| {
            match *event {
                InputEvent::Window(window) if window.size.min_element() > 0 => {
                    self.window = Some(window)
                }
                InputEvent::Pointer(at) if at.is_finite() => self.pointer = Some(at),
                InputEvent::Focus(false) => self.withheld_buttons.clear(),
                _ => {}
            }
            match event {
                InputEvent::Down(OPEN_KEY) => toggles ^= self.withheld_buttons.insert(OPEN_KEY),
                InputEvent::Up(OPEN_KEY) => _ = self.withheld_buttons.remove(&OPEN_KEY),
                _ => return true,
            }
            false
        });
        toggles
    }

    /// Passes events on while the panel is closed.
    pub(crate) fn pass(&mut self, events: Vec<InputEvent>) {
        events.into_iter().for_each(|event| self.send_to_game(event));
    }

    /// Passes each event to the panel, to the game or to both. Returns the point of the game's screen
    /// that was picked, if any.
    pub(crate) fn split(
        &mut self,
        events: Vec<InputEvent>,
        panel: &mut Panel,
        letterbox: Letterbox,
    ) -> Option<Vec2> {
        let (picks, scale, mut picked) = (panel.picks(), panel.scale(), None);
        let to_panel = |physical: Vec2| letterbox.to_logical(physical) / scale;
        for event in events.into_iter().filter(InputEvent::is_finite) {
            if let InputEvent::Pointer(at) = event {
                self.pointer = Some(at);
            }
            let point = self.pointer.map(|at| letterbox.to_logical(at));
            let is_on_panel = point.is_some_and(|it| panel.covers(it));
            let takes_pointer =
                picks || is_on_panel || self.withheld_buttons.contains(&Mouse::Left.into());
            match event {
                InputEvent::Pointer(at) => {
                    panel.events.push(InputEvent::Pointer(to_panel(at)));
                    self.is_pointer_withheld = takes_pointer;
                    self.for_game.extend((!takes_pointer).then_some(event));
                }
                InputEvent::Motion(_) if takes_pointer => {}
                InputEvent::Wheel(_) if is_on_panel => panel.events.push(event),
                InputEvent::Down(ref button @ Button::Mouse(mouse)) if takes_pointer => {
                    picked =
                        point.filter(|_| mouse == Mouse::Left && picks && !is_on_panel).or(picked);
                    self.withheld_buttons.insert(button.clone());
                    panel.events.extend(self.pointer.map(|at| InputEvent::Pointer(to_panel(at))));
                    panel.events.push(event);
                }
                InputEvent::Down(ref button @ Button::Key(_)) if panel.is_typed_in() => {
                    self.withheld_buttons.insert(button.clone());
                    panel.events.push(event);
                }
                InputEvent::Typed(_) | InputEvent::Composing(_) if panel.is_typed_in() => {
                    panel.events.push(event);
                }
                InputEvent::Touch(touch @ TouchEvent { finger, phase, position }) => {
                    let point = letterbox.to_logical(position);
                    if phase == TouchPhase::Began && (picks || panel.covers(point)) {
                        self.withheld_fingers.insert(finger, panel.covers(point));
                        picked = Some(point).filter(|&it| !panel.covers(it)).or(picked);
                    }
                    if self.withheld_fingers.get(&finger) == Some(&true) {
                        panel.events.push(InputEvent::Touch(TouchEvent {
                            position: to_panel(position),
                            ..touch
                        }));
                    }
                    self.send_to_game(event);
                }
                InputEvent::Up(ref button) if self.withheld_buttons.contains(button) => {
                    panel.events.push(event.clone());
                    self.send_to_game(event);
                }
                InputEvent::Focus(_) | InputEvent::PointerLeft | InputEvent::KeyName(..) => {
                    panel.events.push(event.clone());
                    self.for_game.push(event);
                }
                _ => self.send_to_game(event),
            }
        }
        picked
    }

    /// While the game is paused, keeps only what says how the devices are now. So a key that is held
    /// counts in the next frame that is played, and one that was tapped does not.
    pub(crate) fn keep_only_state(&mut self) {
        let mut kept: Vec<InputEvent> = Vec::new();
        for event in self.for_game.drain(..) {
            let press = match &event {
                InputEvent::Motion(_) | InputEvent::Wheel(_) | InputEvent::Typed(_) => continue,
                InputEvent::Up(button) => Some(InputEvent::Down(button.clone())),
                &InputEvent::Pad(pad, PadEvent::Up(it)) => {
                    Some(InputEvent::Pad(pad, PadEvent::Down(it)))
                }
                _ => None,
            };
            // The release stays, since the press may have been a repeat of one that the game has seen.
            kept.retain(|old| Some(old) != press.as_ref() && !is_outdated_by(old, &event));
            kept.push(event);
        }
        self.for_game = kept;
    }

    fn send_to_game(&mut self, event: InputEvent) {
        let is_withheld = match &event {
            InputEvent::Down(button) => self.withheld_buttons.contains(button),
            InputEvent::Up(button) => self.withheld_buttons.remove(button),
            InputEvent::Touch(TouchEvent {
                finger,
                phase: TouchPhase::Ended | TouchPhase::Cancelled,
                ..
            }) => self.withheld_fingers.remove(finger).is_some(),
            InputEvent::Touch(touch) => self.withheld_fingers.contains_key(&touch.finger),
            _ => false,
        };
        if !is_withheld {
            // A click must land where the pointer really is.
            let is_click = matches!(event, InputEvent::Down(Button::Mouse(_)));
            if is_click && std::mem::take(&mut self.is_pointer_withheld) {
                self.for_game.extend(self.pointer.map(InputEvent::Pointer));
            }
            self.for_game.push(event);
        }
    }
}

fn is_outdated_by(old: &InputEvent, new: &InputEvent) -> bool {
    use InputEvent::{Axis, Composing, Pad, Pointer, Touch, Window};
    match (old, new) {
        (Axis(old, _), Axis(new, _)) => old == new,
        (Pad(pad, PadEvent::Axis(old, _)), Pad(other, PadEvent::Axis(new, _))) => {
            (pad, old) == (other, new)
        }
        (Touch(old), Touch(new)) => old.finger == new.finger && old.phase == TouchPhase::Moved,
        (Pointer(_) | Window(_) | Composing(_), _) => discriminant(old) == discriminant(new),
        _ => old == new,
    }
}
