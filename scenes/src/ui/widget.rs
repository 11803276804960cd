use glam::vec2;
use greenroom_protocol::Color;

use super::node::Style;

/// Styles what was just declared: `view.text("PAUSED").size(28.0)`.
///
/// Lengths are logical pixels. One that is negative or not finite counts as 0.
pub struct Widget<'a>(pub(super) &'a mut Style);

impl Widget<'_> {
    /// The font size.
    pub fn size(self, pixels: f32) -> Self {
        self.0.text_size = length(pixels);
        self
    }

    /// In the bold font.
    pub fn bold(self) -> Self {
        self.0.bold = true;
        self
    }

    /// The text's colour.
    pub fn color(self, color: Color) -> Self {
        self.0.color = color;
        self
    }

    /// The colour behind it. A widget with a background stops clicks.
    pub fn background(self, color: Color) -> Self {
        self.0.background = Some(color);
        self
    }

    /// Rounds the background's corners.
    pub fn radius(self, pixels: f32) -> Self {
        self.0.radius = length(pixels);
        self
    }

    /// The space between its edge and its contents.
    pub fn padding(self, pixels: f32) -> Self {
        self.0.padding = length(pixels);
        self
    }

    /// The space between its contents.
    pub fn gap(self, pixels: f32) -> Self {
        self.0.gap = length(pixels);
        self
    }

    /// Its width, in place of what its contents need.
    pub fn width(self, pixels: f32) -> Self {
        self.0.width = Some(length(pixels));
        self
    }

    /// Its height, in place of what its contents need.
    pub fn height(self, pixels: f32) -> Self {
        self.0.height = Some(length(pixels));
        self
    }

    /// Moves it from where the layout put it, and moves nothing else.
    pub fn offset(self, x: f32, y: f32) -> Self {
        self.0.offset = vec2(x, y).map(|along| length(along.abs()).copysign(along));
        self
    }

    /// The keyboard passes this button by. Use it in a scene that is played with those keys.
    pub fn mouse_only(self) -> Self {
        self.0.takes_keys = false;
        self
    }
}

fn length(pixels: f32) -> f32 {
    if pixels.is_finite() { pixels.max(0.0) } else { 0.0 }
}
