//! One player's input for one frame of an online match, as it crosses the network.
//!
//! A missing input is predicted to repeat the last one. So nothing in it is an event: movement is a
//! running total, and a piece of a command counts only when its number is new.

use std::{collections::VecDeque, sync::Arc};

use glam::Vec2;
use greenroom_protocol::{
    Button, Direction, InputState, Mouse, PadAxis, Settings, UiEvent,
    online::{Command, LARGEST_COMMAND, MOST_MATCH_ACTIONS},
};
use serde::{Deserialize, Serialize};

use super::navigation::{self, Modifiers};

/// A pointer, the mouse's motion and the wheel are sent in these fractions of their units.
const PARTS: f32 = 16.0;
const COMMAND_BYTES_PER_FRAME: usize = 24;
/// Room for a command, with the punctuation around its name and its value.
pub(super) const LONGEST_COMMAND_LINE: usize = LARGEST_COMMAND + 64;
const MOST_UNSENT_BYTES: usize = 8 * LONGEST_COMMAND_LINE;

/// The bits of `held` are the actions, then the mouse's buttons, and then these.
pub(super) const MENU_KEYS: [UiEvent; 6] = [
    UiEvent::Arrow(Direction::Left),
    UiEvent::Arrow(Direction::Right),
    UiEvent::Arrow(Direction::Up),
    UiEvent::Arrow(Direction::Down),
    UiEvent::Next,
    UiEvent::Activate,
];
pub(super) const FIRST_MOUSE_BIT: usize = MOST_MATCH_ACTIONS;
pub(super) const FIRST_MENU_BIT: usize = FIRST_MOUSE_BIT + Mouse::ALL.len();

const _: () = assert!(
    FIRST_MOUSE_BIT == 32 && FIRST_MENU_BIT == 37 && PadAxis::ALL.len() == 6,
    "replays hold these bits and lengths, so a new button or axis needs a new place"
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PackedInput {
    pub(crate) has_left: bool,
    pub(super) held: u64,
    /// For each action, 0 if it is only down or up, and otherwise 1 more than how far it is pushed.
    strengths: [u8; MOST_MATCH_ACTIONS],
    axes: [i8; PadAxis::ALL.len()],
    has_pointer: bool,
    pointer: [i32; 2],
    total_motion: [i32; 2],
    total_wheel: [i32; 2],
    piece_number: u8,
    /// The next bytes of the player's commands, which are lines of JSON, and then zeros.
    piece: [u8; COMMAND_BYTES_PER_FRAME],
}

/// Gathers what one local player does between two frames of a match.
#[derive(Default)]
pub(crate) struct InputPacker {
    next: PackedInput,
    /// The buttons that went down, and have not been sent as going down yet.
    unsent_presses: u64,
    last_held: u64,
    unsent_commands: VecDeque<u8>,
}

impl PackedInput {
    #[cfg(feature = "online")]
    pub(crate) fn of_player_who_left() -> Self {
        Self { has_left: true, ..Self::default() }
    }

    pub(super) fn pointer(&self) -> Option<Vec2> {
        self.has_pointer.then(|| from_parts(self.pointer))
    }

    /// The bytes of commands that are new since `last`.
    pub(super) fn new_piece(&self, last: &Self) -> impl Iterator<Item = u8> {
        let is_new = self.piece_number != last.piece_number;
        self.piece.into_iter().take_while(move |&byte| is_new && byte != 0)
    }

    /// All but the buttons. `last` is the player's input of the frame before.
    pub(super) fn unpack(&self, last: &Self, settings: &Settings) -> InputState {
        let change = |now: [i32; 2], before: [i32; 2]| match self.has_left {
            true => Vec2::ZERO,
            false => from_parts([0, 1].map(|axis| now[axis].wrapping_sub(before[axis]))),
        };
        let strengths = settings.actions().zip(self.strengths).filter(|it| it.1 > 0);
        InputState {
            pointer: self.pointer(),
            motion: change(self.total_motion, last.total_motion),
            wheel: change(self.total_wheel, last.total_wheel),
            axes: self.axes.map(|it| (f32::from(it) / 127.0).max(-1.0)),
            strengths: strengths.map(|(it, by)| (it.clone(), f32::from(by - 1) / 254.0)).collect(),
            ..InputState::default()
        }
    }
}

impl InputPacker {
    /// Takes in one of this machine's frames. With None the player does nothing, as in a menu.
    /// `origin` is where the match's screen begins on this machine's.
    #[expect(clippy::cast_possible_truncation, reason = "each value is in range, and is rounded")]
    pub(crate) fn add(
        &mut self,
        state: Option<&Arc<InputState>>,
        settings: &Settings,
        origin: Vec2,
    ) {
        let (neutral, next) = (InputState::default(), &mut self.next);
        let state = state.map_or(&neutral, |it| it);
        // The key that has just closed a menu is still down, and must not count as a press here.
        let pressed = bits_of(&state.edges.pressed, settings);
        next.held = bits_of(&state.held, settings) & (next.held | pressed);
        self.unsent_presses |= pressed;
        for (action, packed) in settings.actions().zip(&mut next.strengths) {
            let listed = state.strengths.iter().filter(|it| it.0 == *action).map(|it| it.1);
            *packed = listed.reduce(f32::max).map_or(0, |it| (1.0 + it * 254.0).round() as u8);
        }
        next.axes = state.axes.map(|it| (it * 127.0).round() as i8);
        let to_parts = |it: Vec2| (it * PARTS).round().as_ivec2().to_array();
        let pointer = state.pointer.filter(|_| !state.pointer_on_ui);
        (next.has_pointer, next.pointer) =
            (pointer.is_some(), pointer.map_or([0; 2], |it| to_parts(it - origin)));
        for (total, by) in
            [(&mut next.total_motion, state.motion), (&mut next.total_wheel, state.wheel)]
        {
            *total = [0, 1].map(|axis| total[axis].wrapping_add(to_parts(by)[axis]));
        }
    }

    /// Returns false, and drops the command, if too many are waiting.
    pub(crate) fn add_command(&mut self, command: &Command) -> bool {
        let line = format!("{}\n", serde_json::json!([command.kind, command.value]));
        let has_room = self.unsent_commands.len() + line.len() <= MOST_UNSENT_BYTES;
        self.unsent_commands.extend(line.bytes().filter(|_| has_room));
        has_room
    }

    /// The input for the match's next frame. A tap that is shorter than a frame lasts one.
    pub(crate) fn take(&mut self) -> PackedInput {
        if !self.unsent_commands.is_empty() {
            self.next.piece_number = self.next.piece_number.wrapping_add(1);
            self.next.piece.fill_with(|| self.unsent_commands.pop_front().unwrap_or(0));
        }
        // A button that was released and pressed again has to be seen up first.
        let again = self.unsent_presses & self.last_held;
        self.last_held = (self.next.held | self.unsent_presses) & !again;
        self.unsent_presses = again;
        PackedInput { held: self.last_held, ..self.next }
    }
}

/// The actions and the mouse's buttons among these bits.
pub(super) fn buttons_of(bits: u64, settings: &Settings) -> Vec<Button> {
    if bits == 0 {
        return Vec::new();
    }
    let mouse = (FIRST_MOUSE_BIT..).zip(Mouse::ALL.iter().map(|&it| it.into()));
    let all = settings.actions().cloned().enumerate().chain(mouse);
    all.filter(|(bit, _)| bits >> bit & 1 == 1).map(|it| it.1).collect()
}

fn bits_of(buttons: &[Button], settings: &Settings) -> u64 {
    let bit = |button: &Button| match button {
        Button::Mouse(mouse) => Some(FIRST_MOUSE_BIT + *mouse as usize),
        Button::Key(_) | Button::Pad(_) => {
            let event = navigation::in_menu(button, Modifiers::new(|_| false))?;
            MENU_KEYS.iter().position(|it| *it == event).map(|nth| FIRST_MENU_BIT + nth)
        }
        _ => settings.actions().position(|it| it == button),
    };
    buttons.iter().filter_map(bit).fold(0, |bits, bit| bits | 1 << bit)
}

fn from_parts(parts: [i32; 2]) -> Vec2 {
    glam::IVec2::from(parts).as_vec2() / PARTS
}
