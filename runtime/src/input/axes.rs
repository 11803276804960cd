//! A gamepad's sticks and triggers: their dead zone, and the buttons that they count as.

use glam::vec2;
use greenroom_protocol::{InputEvent, Pad, PadAxis};
use serde::{Deserialize, Serialize};

/// How far an axis goes before it presses its button, unless the dead zone is wider.
const PRESS_AT: f32 = 0.5;
/// The button is released below this share of the press threshold, so that a trembling thumb does
/// not press it again and again.
const RELEASE_SHARE: f32 = 0.8;

/// Where each [`PadAxis`] is, before the dead zone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Axes([f32; PadAxis::ALL.len()]);

impl Axes {
    pub(super) fn set(&mut self, axis: PadAxis, value: f32) {
        let lowest = if buttons(axis).0.is_some() { -1.0 } else { 0.0 };
        self.0[axis as usize] = value.clamp(lowest, 1.0);
    }

    /// The axes with the dead zone applied. A stick's dead zone is round, and the range outside it
    /// is stretched to start at 0.
    pub(super) fn with_dead_zone(&self, dead_zone: f32) -> [f32; PadAxis::ALL.len()] {
        let stretched = |length: f32| ((length - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0);
        let stick = |x, y| vec2(x, y).normalize_or_zero() * stretched(vec2(x, y).length());
        let [left_x, left_y, right_x, right_y, left_trigger, right_trigger] = self.0;
        let (left, right) = (stick(left_x, left_y), stick(right_x, right_y));
        [left.x, left.y, right.x, right.y, stretched(left_trigger), stretched(right_trigger)]
    }
}

/// Copies the events, and follows each move of an axis with the press or release of its buttons.
pub(super) fn with_axis_buttons(events: &[InputEvent], dead_zone: f32) -> Vec<InputEvent> {
    let (mut all, press_at) = (Vec::new(), PRESS_AT.max(dead_zone));
    for event in events {
        all.push(event.clone());
        let InputEvent::Axis(axis, value) = *event else { continue };
        let (negative, positive) = buttons(axis);
        for (button, push) in negative.map(|it| (it, -value)).into_iter().chain([(positive, value)])
        {
            if push >= press_at {
                all.push(InputEvent::Down(button.into()));
            } else if push < press_at * RELEASE_SHARE {
                all.push(InputEvent::Up(button.into()));
            }
        }
    }
    all
}

/// The buttons at an axis's negative and positive ends. A trigger has only the positive one.
fn buttons(axis: PadAxis) -> (Option<Pad>, Pad) {
    match axis {
        PadAxis::LeftX => (Some(Pad::LeftStickLeft), Pad::LeftStickRight),
        PadAxis::LeftY => (Some(Pad::LeftStickUp), Pad::LeftStickDown),
        PadAxis::RightX => (Some(Pad::RightStickLeft), Pad::RightStickRight),
        PadAxis::RightY => (Some(Pad::RightStickUp), Pad::RightStickDown),
        PadAxis::LeftTrigger => (None, Pad::LeftTrigger),
        PadAxis::RightTrigger => (None, Pad::RightTrigger),
        _ => unreachable!("{axis:?} has no button"),
    }
}
