use greenroom_protocol::{Color, draw::Face};
use serde::{Deserialize, Serialize};

/// Text drawn at an entity's `Transform`. For a menu or a HUD, `view` is simpler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// What it says. `\n` starts a new line.
    pub text: String,
    /// The font size in pixels.
    pub size: f32,
    /// Its colour.
    pub color: Color,
    bold: bool,
}

impl Text {
    /// White, at size 20.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), size: 20.0, color: Color::WHITE, bold: false }
    }

    /// With this font size.
    pub fn size(self, pixels: f32) -> Self {
        Self { size: pixels, ..self }
    }

    /// With this colour.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// In the bold font.
    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub(super) fn font(&self) -> Face {
        if self.bold { Face::Bold } else { Face::Regular }
    }
}
