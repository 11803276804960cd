//! Maps a frame's logical pixels to the physical pixels of a window or an image.

use glam::{Affine2, UVec2, Vec2};
use greenroom_protocol::{Letterbox, Rect, Scaling};

/// A logical size, letterboxed into a physical one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewport {
    letterbox: Letterbox,
    /// The area between the black bars, in whole physical pixels.
    pub(crate) content: Rect,
    logical: Vec2,
    physical_size: Vec2,
}

impl Viewport {
    pub(crate) fn new(logical: UVec2, physical: UVec2, scaling: Scaling) -> Self {
        let letterbox = Letterbox::fit(logical, physical, scaling);
        let physical_size = physical.as_vec2();
        let max = letterbox.to_physical(logical.as_vec2()).round().min(physical_size);
        Self {
            letterbox,
            content: Rect { min: letterbox.offset, max },
            logical: logical.max(UVec2::ONE).as_vec2(),
            physical_size,
        }
    }

    /// The black bars, which cover everything outside the content.
    pub(crate) fn bars(&self) -> impl Iterator<Item = Rect> {
        let Rect { min, max } = self.content;
        [
            Rect { min: Vec2::ZERO, max: self.physical_size.with_x(min.x) },
            Rect { min: Vec2::ZERO, max: self.physical_size.with_y(min.y) },
            Rect { min: max.with_y(0.0), max: self.physical_size },
            Rect { min: max.with_x(0.0), max: self.physical_size },
        ]
        .into_iter()
        .filter(has_area)
    }

    /// Turns a transform to logical pixels into one to physical pixels.
    #[inline(always)]
    pub(crate) fn to_physical(self, logical: Affine2) -> Affine2 {
        let Letterbox { offset, scale } = self.letterbox;
        Affine2::from_mat2_translation(
            logical.matrix2 * scale,
            logical.translation * scale + offset,
        )
    }

    /// The whole pixels of the content that `bounds` touches, if any.
    pub(crate) fn visible(&self, bounds: Rect) -> Option<Rect> {
        intersection(Rect { min: bounds.min.floor(), max: bounds.max.ceil() }, self.content)
    }

    /// The number of physical pixels per logical pixel.
    pub(crate) fn scale(&self) -> f32 {
        self.letterbox.scale
    }

    /// Converts a logical rectangle to the nearest whole physical pixels. Two rectangles that share
    /// an edge still do afterwards.
    pub(crate) fn snap(&self, rect: Rect) -> Rect {
        let [min, max] =
            [rect.min, rect.max].map(|it| (it * self.scale()).round() + self.content.min);
        Rect { min, max }
    }

    /// Converts a logical offset to whole physical pixels. Two layers whose offsets are a screen
    /// apart leave no gap between them.
    pub(crate) fn shift(&self, offset: Vec2) -> Vec2 {
        // Round offsets often land on exactly half a pixel. With 0.5 here, an error in the last bit
        // would decide which way they go.
        (offset / self.logical * self.content.size() + 0.51).floor()
    }
}

/// The overlap of two rectangles, or `None` if it has no area.
pub(crate) fn intersection(one: Rect, other: Rect) -> Option<Rect> {
    Some(Rect { min: one.min.max(other.min), max: one.max.min(other.max) }).filter(has_area)
}

fn has_area(rect: &Rect) -> bool {
    rect.min.cmplt(rect.max).all()
}
