//! A gamepad's sticks and triggers: their dead zone, and the buttons that they count as.

use glam::vec2;
use greenroom_protocol::{Pad, PadAxis};
use serde::{Deserialize, Serialize};

/// How far an axis goes before it presses its button, unless the dead zone is wider.
const PRESS_AT: f32 = 0.5;
/// The button is released below this share of the press threshold, so that a trembling thumb does
/// not press it again and again.
const RELEASE_SHARE: f32 = 0.8;

/// Where each [`PadAxis`] is, before the dead zone.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Axes([f32; PadAxis::ALL.len()]);

impl Axes {
    pub(super) fn set(&mut self, axis: PadAxis, value: f32) {
        let lowest = if buttons(axis).0.is_some() { -1.0 } else { 0.0 };
        self.0[axis as usize] = value.clamp(lowest, 1.0);
    }

    pub(super) fn pushed(self) -> impl Iterator<Item = PadAxis> {
        PadAxis::ALL.iter().copied().filter(move |&axis| self.0[axis as usize] != 0.0)
    }

    /// Each axis as it is on whichever of the two gamepads pushes it further.
    pub(super) fn strongest(self, other: Self) -> Self {
        let further =
            |at: usize| if other.0[at].abs() > self.0[at].abs() { other.0[at] } else { self.0[at] };
        Self(std::array::from_fn(further))
    }

    /// The button at the end that each axis is pushed toward, and how far outside the dead zone.
    pub(super) fn strengths(&self, dead_zone: f32) -> impl Iterator<Item = (Pad, f32)> {
        let axes = PadAxis::ALL.iter().zip(self.0).zip(self.with_dead_zone(dead_zone));
        axes.filter(|((_, raw), _)| *raw != 0.0).map(|((&axis, raw), value)| {
            let (negative, positive) = buttons(axis);
            (negative.filter(|_| raw < 0.0).unwrap_or(positive), value.abs())
        })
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

/// The buttons that go down, with true, or up when an axis moves to this value.
pub(super) fn edges(
    axis: PadAxis,
    value: f32,
    dead_zone: f32,
) -> impl Iterator<Item = (Pad, bool)> {
    let ((negative, positive), press_at) = (buttons(axis), PRESS_AT.max(dead_zone));
    let pushes = negative.map(|it| (it, -value)).into_iter().chain([(positive, value)]);
    pushes
        .filter(move |(_, push)| !(press_at * RELEASE_SHARE..press_at).contains(push))
        .map(move |(button, push)| (button, push >= press_at))
}

/// Whether the button at either end of the axis passes the test.
pub(super) fn is_any_end(axis: PadAxis, test: impl Fn(Pad) -> bool) -> bool {
    let (negative, positive) = buttons(axis);
    negative.into_iter().chain([positive]).any(test)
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
