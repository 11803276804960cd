use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Color;

/// How one picture gives way to the next when the stack changes. It runs on real time.
///
/// The swap is the moment at which the new scene takes over. That scene enters at once, but until
/// the swap it is unseen and not updated, and its requests wait. The swap also waits for the assets
/// that its `enter` asked for.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Title;
/// # impl Scene for Title { const NAME: &str = "title"; }
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// let mut game = Game::new("quest").headless(Title).await?;
/// game.with(|_: &mut Title, cx| cx.stack.with(Transition::fade(1.0)).go(Level)).await?;
/// game.step(20).await?;
/// assert_eq!(game.stack(), ["title"]);
/// game.step(20).await?;
/// assert_eq!(game.stack(), ["level"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition(TransitionPlan);

/// What a [`Transition`] holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is described by the method that sets it")]
pub struct TransitionPlan {
    pub style: TransitionStyle,
    pub seconds: f32,
    pub color: Color,
    pub toward: Direction,
    pub freezes: bool,
}

impl TransitionPlan {
    /// What the transition holds. This is not a method of [`Transition`], since games must not see
    /// it.
    pub const fn of(transition: Transition) -> Self {
        transition.0
    }
}

/// The kinds of [`Transition`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is described by its constructor")]
pub enum TransitionStyle {
    Cut,
    Fade,
    Wipe,
    Iris,
    CrossFade,
    Slide,
    Shader(&'static str),
}

/// A direction on the screen.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on_press(Key::Escape, |_, cx| {
///         cx.stack.with(Transition::slide(0.3).toward(Direction::Up)).push(Pause)
///     });
/// }
/// # }
/// # block_on(game.tap(Key::Escape)).unwrap();
/// # assert!(game.is_in_transition());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is named for its way")]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Direction {
    /// The direction as a vector of length 1, with y down.
    pub fn vector(self) -> Vec2 {
        match self {
            Self::Left => Vec2::NEG_X,
            Self::Right => Vec2::X,
            Self::Up => Vec2::NEG_Y,
            Self::Down => Vec2::Y,
        }
    }
}

impl Transition {
    /// No transition: the old scene exits, and then the new one enters. It overrides a scene's
    /// default.
    pub const CUT: Self = Self::of(TransitionStyle::Cut, 0.0);

    /// Fades to a colour and back. The swap is half way.
    pub const fn fade(seconds: f32) -> Self {
        Self::of(TransitionStyle::Fade, seconds)
    }

    /// A curtain crosses the screen. The swap is half way.
    pub const fn wipe(seconds: f32) -> Self {
        Self::of(TransitionStyle::Wipe, seconds)
    }

    /// A circle closes on the screen's centre and opens again. The swap is half way.
    pub const fn iris(seconds: f32) -> Self {
        Self::of(TransitionStyle::Iris, seconds)
    }

    /// The new scene appears through the old one's last picture. The swap is at the start.
    pub const fn cross_fade(seconds: f32) -> Self {
        Self::of(TransitionStyle::CrossFade, seconds)
    }

    /// The new scene pushes the old one's last picture off the screen. The swap is at the start.
    pub const fn slide(seconds: f32) -> Self {
        Self::of(TransitionStyle::Slide, seconds)
    }

    /// The old scene's last picture is drawn over the new scene by this WGSL file, while
    /// `pixel.progress` goes from 0 to 1. The swap is at the start, once the file has loaded.
    pub const fn shader(path: &'static str, seconds: f32) -> Self {
        Self::of(TransitionStyle::Shader(path), seconds)
    }

    /// The colour of a fade, a wipe or an iris, or a shader's `color`. The default is black.
    pub const fn color(self, color: Color) -> Self {
        Self(TransitionPlan { color, ..self.0 })
    }

    /// The direction in which a wipe or a slide moves. The default is left.
    pub const fn toward(self, direction: Direction) -> Self {
        Self(TransitionPlan { toward: direction, ..self.0 })
    }

    /// Stops the scenes on the stack from updating until the swap. By default they go on, without
    /// input.
    pub const fn frozen(self) -> Self {
        Self(TransitionPlan { freezes: true, ..self.0 })
    }

    const fn of(style: TransitionStyle, seconds: f32) -> Self {
        let (color, toward) = (Color::BLACK, Direction::Left);
        Self(TransitionPlan { style, seconds, color, toward, freezes: false })
    }
}
