use glam::{Vec2, vec2};
use greenroom_protocol::Color;
use serde::{Deserialize, Serialize};

use super::rich_text::RichText;
use crate::assets::Font;

/// Text drawn at an entity's `Transform`. For a menu or a HUD, `view` is simpler.
///
/// ```
#[doc = in_a_hook!()]
/// let sign = cx.world.spawn((Transform::at(480.0, 40.0), Text::new("Level 1").size(32.0).bold()));
/// cx.world.get_mut::<Text>(sign).unwrap().text = "Level 2".into();
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// What it says. `\n` starts a new line. It is never read as markup.
    pub text: String,
    /// The font size in pixels.
    pub size: f32,
    /// Its colour.
    pub color: Color,
    pub(crate) bold: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) font: Option<Font>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) wrap: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) align: Option<Align>,
    /// If it is set, this shows in place of `text`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rich: Option<RichText>,
    /// How many characters show, each where it will be when all do. None is all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revealed: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) outline: Option<(f32, Color)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shadow: Option<(Vec2, Color)>,
}

/// The side that lines of text, or the contents of a container, line up with.
///
/// ```
#[doc = in_a_hook!()]
/// let credits = Text::new("Made by\nAda and Grace").align(Align::Center);
/// cx.world.spawn((Transform::at(480.0, 270.0), credits));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is named for its side")]
#[non_exhaustive]
pub enum Align {
    Left,
    Center,
    Right,
}

impl Align {
    /// The fraction of the spare width that goes on the left: 0, 0.5 or 1.
    pub(crate) fn share(self) -> f32 {
        f32::from(self as u8) / 2.0
    }
}

impl Text {
    /// White, at size 20.
    pub fn new(text: impl Into<String>) -> Self {
        let (text, color) = (text.into(), Color::WHITE);
        Self {
            text,
            size: 20.0,
            color,
            bold: false,
            font: None,
            wrap: None,
            align: None,
            rich: None,
            revealed: None,
            outline: None,
            shadow: None,
        }
    }

    /// Text with markup.
    pub fn rich(text: RichText) -> Self {
        Self { rich: Some(text), ..Self::new("") }
    }

    /// With a line of this width around each letter, up to half the font size.
    pub fn outline(self, pixels: f32, color: Color) -> Self {
        Self { outline: Some((pixels, color)), ..self }
    }

    /// With a copy in this colour behind it, moved by this many pixels.
    pub fn shadow(self, x: f32, y: f32, color: Color) -> Self {
        Self { shadow: Some((vec2(x, y), color)), ..self }
    }

    /// With only this many characters showing. See [`Text::revealed`].
    pub fn reveal(self, characters: usize) -> Self {
        Self { revealed: Some(characters), ..self }
    }

    /// With this font size.
    pub fn size(self, pixels: f32) -> Self {
        Self { size: pixels, ..self }
    }

    /// With this colour.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// In the bold built-in font. A loaded font has only its own weight.
    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// In a loaded font. The built-in one stands in while it loads, and if it fails.
    pub fn font(self, font: &Font) -> Self {
        Self { font: Some(font.clone()), ..self }
    }

    /// Breaks lines where the language allows, to be at most this wide. A word that is wider stays whole.
    pub fn wrap(self, pixels: f32) -> Self {
        Self { wrap: Some(pixels), ..self }
    }

    /// Aligns the lines with each other. The default is left. `Pivot` places the whole block.
    pub fn align(self, align: Align) -> Self {
        Self { align: Some(align), ..self }
    }
}
