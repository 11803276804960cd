//! Turning the players' packed input into what the scenes of an online match see.

use std::sync::Arc;

use greenroom_protocol::{
    AnyEvent, InputState, Mouse, Settings,
    online::{Command, player_left},
};

use super::{
    packed::{
        FIRST_MENU_BIT, FIRST_MOUSE_BIT, LONGEST_COMMAND_LINE, MENU_KEYS, PackedInput, buttons_of,
    },
    ui_router::UiRouter,
};

const MAIN_BUTTON: u64 = 1 << FIRST_MOUSE_BIT;

/// What lasts from one frame's input to the next. It is the same on every machine.
#[derive(Clone, Default)]
pub(crate) struct MatchPlayers {
    players: Vec<MatchPlayer>,
    /// The player who last moved or pressed a pointer. The widgets that all share follow theirs.
    pointing: usize,
}

#[derive(Clone, Default)]
struct MatchPlayer {
    last: PackedInput,
    /// The buttons that scenes see as down, which leaves out a press that a widget has taken.
    seen: u64,
    /// The start of a command whose end has not come yet.
    command_line: Vec<u8>,
}

impl MatchPlayers {
    /// Returns the merged input, which holds each player's own, and the events that it causes.
    pub(crate) fn read(
        &mut self,
        inputs: &[PackedInput],
        settings: &Settings,
        ui: &mut UiRouter<'_>,
    ) -> (InputState, Vec<AnyEvent>) {
        self.players.resize_with(inputs.len(), MatchPlayer::default);
        let (mut merged, mut events) = (InputState::default(), Vec::new());
        let all_seen = |players: &[MatchPlayer]| players.iter().fold(0, |all, it| all | it.seen);
        let seen_before = all_seen(&self.players);
        for (index, input) in inputs.iter().enumerate() {
            let (last, before) = (self.players[index].last, self.players[index].seen);
            let mut own = input.unpack(&last, settings);
            let seen = self.operate_widgets(index, input, ui);
            set_buttons(&mut own, before, seen, settings);
            own.clicks.extend(own.pointer.filter(|_| seen & !before & MAIN_BUTTON != 0));
            if input.has_left && !last.has_left {
                events.push(AnyEvent::new(player_left(index)));
            }
            let player = &mut self.players[index];
            events
                .extend(input.new_piece(&last).filter_map(|byte| player.read_command(index, byte)));
            (player.last, player.seen) = (*input, seen);
            merge(&mut merged, own);
        }
        set_buttons(&mut merged, seen_before, all_seen(&self.players), settings);
        merged.pointer = inputs[self.pointing].pointer();
        merged.pointer_on_ui = ui.hover(merged.pointer, false);
        (merged, events)
    }

    /// Gives the player's pointer and menu keys to the UI. Returns the buttons that scenes see.
    fn operate_widgets(&mut self, index: usize, input: &PackedInput, ui: &mut UiRouter<'_>) -> u64 {
        let MatchPlayer { last, seen, .. } = &self.players[index];
        let (pressed, released) = (input.held & !last.held, last.held & !input.held);
        for (bit, event) in (FIRST_MENU_BIT..).zip(MENU_KEYS) {
            if pressed >> bit & 1 == 1 {
                ui.key(event);
            }
        }
        let (pointer, mut seen) = (input.pointer(), (seen | pressed) & input.held);
        let is_dragged_by_another =
            self.pointing != index && self.players[self.pointing].last.held & MAIN_BUTTON != 0;
        if is_dragged_by_another {
            return seen;
        }
        if pointer.is_some() && (pointer != last.pointer() || pressed & MAIN_BUTTON != 0) {
            self.pointing = index;
            ui.hover(pointer, true);
        }
        if pressed & MAIN_BUTTON != 0 && ui.press(Mouse::Left, pointer) {
            seen &= !MAIN_BUTTON;
        }
        if released & MAIN_BUTTON != 0 {
            // A finger has no place once it has lifted.
            ui.release(pointer.or(last.pointer()).filter(|_| !input.has_left));
        }
        seen
    }
}

impl MatchPlayer {
    /// Returns the command that this byte ends. A line that is too long or is no command is dropped.
    fn read_command(&mut self, player: usize, byte: u8) -> Option<AnyEvent> {
        if byte != b'\n' {
            self.command_line
                .extend((self.command_line.len() < LONGEST_COMMAND_LINE).then_some(byte));
            return None;
        }
        let (kind, value) = serde_json::from_slice(&std::mem::take(&mut self.command_line)).ok()?;
        Some(AnyEvent::new(Command { player, kind, value }))
    }
}

fn set_buttons(state: &mut InputState, before: u64, now: u64, settings: &Settings) {
    [state.held, state.edges.pressed, state.edges.released] =
        [now, now & !before, before & !now].map(|bits| buttons_of(bits, settings));
}

fn merge(merged: &mut InputState, own: InputState) {
    merged.clicks.extend(&own.clicks);
    merged.strengths.extend(own.strengths.iter().cloned());
    merged.motion += own.motion;
    merged.wheel += own.wheel;
    for (furthest, axis) in merged.axes.iter_mut().zip(own.axes) {
        *furthest = if axis.abs() > furthest.abs() { axis } else { *furthest };
    }
    merged.players.push(Arc::new(own));
}
