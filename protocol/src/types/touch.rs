//! Fingers on a touch screen, and the on-screen controls that they operate.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Button, Rect};

/// A finger on the screen, as `cx.input.touches()` lists it.
///
/// ```
#[doc = in_a_scene!()]
/// fn update(&mut self, cx: &mut Cx) {
///     for touch in cx.input.touches().iter().filter(|it| it.just_began && !it.on_ui) {
///         let at = Transform::from(cx.camera.to_world(touch.position));
///         cx.world.spawn((at, Shape::circle(8.0)));
///     }
/// }
/// # }
/// # block_on(game.touch_at(vec2(80.0, 40.0))).unwrap();
/// # assert_eq!(game.drawn().len(), 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The lowest number, from 0, that no other finger had when this one went down. The finger
    /// keeps it until it lifts.
    pub id: u32,
    /// Where it is on the screen, in logical pixels.
    pub position: Vec2,
    /// Whether it went down in this frame.
    pub just_began: bool,
    /// Whether it went down on a widget, such as a panel, a button or an on-screen stick.
    pub on_ui: bool,
}

/// Makes a [`Touch`].
pub fn touch(id: u32, position: Vec2, just_began: bool, on_ui: bool) -> Touch {
    Touch { id, position, just_began, on_ui }
}

/// What an on-screen control holds down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TouchBinding {
    /// An on-screen button holds this for as long as a finger is on it.
    Button(Button),
    /// An on-screen stick holds the buttons of the directions in which it is tilted.
    Stick {
        /// The buttons for left and right, if it moves that way.
        x: Option<[Button; 2]>,
        /// The buttons for up and down, if it moves that way.
        y: Option<[Button; 2]>,
    },
}

impl TouchBinding {
    /// Every button that the control can hold.
    pub fn buttons(&self) -> Vec<&Button> {
        match self {
            Self::Button(button) => vec![button],
            Self::Stick { x, y } => x.iter().chain(y).flatten().collect(),
        }
    }
}

/// An on-screen stick or button, as it was laid out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TouchControl {
    /// What it holds down.
    pub binding: TouchBinding,
    /// Where it is, in logical pixels, including any part that its scene's clip cuts off.
    pub bounds: Rect,
}

/// An on-screen control that a finger is holding.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldTouchControl {
    /// The control.
    pub control: TouchControl,
    /// How far a stick is pushed, as a vector no longer than 1. It is zero for a button.
    pub tilt: Vec2,
}
