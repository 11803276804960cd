use glam::Vec2;

use crate::Color;

/// How one picture gives way to the next when the stack changes. It runs on real time.
///
/// The new scene enters at once, but is held until the swap: it is unseen and not updated, and its
/// requests wait. The swap also waits for the assets that its `enter` asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    #[doc(hidden)]
    pub style: TransitionStyle,
    #[doc(hidden)]
    pub seconds: f32,
    #[doc(hidden)]
    pub color: Color,
    #[doc(hidden)]
    pub toward: Direction,
    #[doc(hidden)]
    pub freezes: bool,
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
}

/// A way across the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named for its way")]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Direction {
    /// Of length 1, with y down.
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
    /// None: the old scene exits, and then the new one enters. It overrides a scene's default.
    pub const CUT: Self = Self::of(TransitionStyle::Cut, 0.0);

    /// To a colour and back. The swap is half way.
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

    /// The colour of a fade, a wipe or an iris. The default is black.
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The way that a wipe or a slide moves. The default is left.
    pub const fn toward(self, direction: Direction) -> Self {
        Self { toward: direction, ..self }
    }

    /// The stack stands still until the swap. Otherwise it goes on, without input.
    pub const fn frozen(self) -> Self {
        Self { freezes: true, ..self }
    }

    const fn of(style: TransitionStyle, seconds: f32) -> Self {
        Self { style, seconds, color: Color::BLACK, toward: Direction::Left, freezes: false }
    }
}
