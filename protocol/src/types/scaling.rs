//! Fitting a game's logical pixels into a window's physical ones.

use glam::{UVec2, Vec2};

/// An expanding screen grows to at most this many times the game's own width or height.
const MOST_EXPANSION: u32 = 4;

/// How a game's logical size is fitted into its window.
///
/// ```
#[doc = in_a_test!()]
/// let game = Game::new("wide").size(320, 180).scaling(Scaling::Expand);
/// let mut game = game.headless(Level).await?;
/// game.resize(1600, 720, 1.0);
/// game.step(1).await?;
/// assert_eq!(game.with(|_: &mut Level, cx| cx.game.size()).await?, vec2(400.0, 180.0));
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scaling {
    /// As large as fits, between black bars.
    #[default]
    Letterbox,
    /// By the largest whole number that fits, so that all pixels have one size. A window that is
    /// smaller than the game gets a letterbox.
    Integer,
    /// As large as fits, and the screen then grows wider or taller to fill the window.
    Expand,
}

/// The logical size of the screen, for a game of this size in this window.
pub fn screen_size(game: UVec2, window: UVec2, scaling: Scaling) -> UVec2 {
    if scaling != Scaling::Expand || window.min_element() == 0 {
        return game;
    }
    let scale = (window.as_dvec2() / game.as_dvec2()).min_element();
    (window.as_dvec2() / scale).round().as_uvec2().clamp(game, game * MOST_EXPANSION)
}

/// Where the screen sits in a window.
///
/// The renderer and the pointer both use it, so a click lands on what is drawn under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Letterbox {
    /// The picture's top left corner in the window, in whole physical pixels.
    pub offset: Vec2,
    /// Physical pixels per logical pixel. Always above zero.
    pub scale: f32,
}

impl Letterbox {
    /// Fits a [`screen_size`] into a window of this many physical pixels.
    pub fn fit(screen: UVec2, window: UVec2, scaling: Scaling) -> Self {
        let screen = screen.max(UVec2::ONE).as_vec2();
        let window = window.max(UVec2::ONE).as_vec2();
        let (fitting, covering) =
            ((window / screen).min_element(), (window / screen).max_element());
        let scale = match scaling {
            Scaling::Integer if fitting >= 1.0 => fitting.floor(),
            // An expanded screen is rounded to whole logical pixels, which must not leave thin bars.
            Scaling::Expand if (screen - window / covering).max_element() < 2.0 => covering,
            _ => fitting,
        };
        Self { offset: ((window - screen * scale) / 2.0).round().max(Vec2::ZERO), scale }
    }

    /// The logical point under a window pixel.
    pub fn to_logical(self, physical: Vec2) -> Vec2 {
        (physical - self.offset) / self.scale
    }

    /// The window pixel that shows a logical point.
    pub fn to_physical(self, logical: Vec2) -> Vec2 {
        logical * self.scale + self.offset
    }
}
