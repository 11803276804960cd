//! Where a frame lands among physical pixels.

use glam::{Affine2, UVec2, Vec2};
use greenroom_protocol::{Letterbox, Rect};

/// A logical size, letterboxed into a physical one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewport {
    letterbox: Letterbox,
    /// What the bars leave, on whole pixels.
    pub(crate) content: Rect,
    logical: Vec2,
    size: Vec2,
}

impl Viewport {
    pub(crate) fn new(logical: UVec2, physical: UVec2) -> Self {
        let letterbox = Letterbox::fit(logical, physical);
        let size = physical.as_vec2();
        let max = letterbox.to_physical(logical.as_vec2()).round().min(size);
        Self {
            letterbox,
            content: Rect { min: letterbox.offset, max },
            logical: logical.max(UVec2::ONE).as_vec2(),
            size,
        }
    }

    /// Everything outside the content.
    pub(crate) fn bars(&self) -> impl Iterator<Item = Rect> {
        let Rect { min, max } = self.content;
        [
            Rect { min: Vec2::ZERO, max: self.size.with_x(min.x) },
            Rect { min: Vec2::ZERO, max: self.size.with_y(min.y) },
            Rect { min: max.with_y(0.0), max: self.size },
            Rect { min: max.with_x(0.0), max: self.size },
        ]
        .into_iter()
        .filter(has_area)
    }

    /// The same transform, to physical pixels in place of logical ones.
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

    /// Physical pixels to a logical one.
    pub(crate) fn scale(&self) -> f32 {
        self.letterbox.scale
    }

    /// A logical rectangle on the nearest whole pixels. Two that share an edge still do.
    pub(crate) fn snap(&self, rect: Rect) -> Rect {
        let [min, max] =
            [rect.min, rect.max].map(|it| (it * self.scale()).round() + self.content.min);
        Rect { min, max }
    }

    /// A logical offset in whole pixels. Two that are a screen apart leave no gap.
    pub(crate) fn shift(&self, offset: Vec2) -> Vec2 {
        // Just off a half, where round offsets land and an error in the last bit would decide.
        (offset / self.logical * self.content.size() + 0.51).floor()
    }
}

/// What lies in both, if anything does.
pub(crate) fn intersection(one: Rect, other: Rect) -> Option<Rect> {
    Some(Rect { min: one.min.max(other.min), max: one.max.min(other.max) }).filter(has_area)
}

fn has_area(rect: &Rect) -> bool {
    rect.min.cmplt(rect.max).all()
}
