//! Where a frame lands among physical pixels.

use glam::{Affine2, UVec2, Vec2};
use greenroom_protocol::{Letterbox, Rect};

/// A logical size, letterboxed into a physical one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewport {
    pub(crate) to_physical: Affine2,
    /// What the bars leave, on whole pixels.
    pub(crate) content: Rect,
    size: Vec2,
}

impl Viewport {
    pub(crate) fn new(logical: UVec2, physical: UVec2) -> Self {
        let letterbox = Letterbox::fit(logical, physical);
        let size = physical.as_vec2();
        let max = letterbox.to_physical(logical.as_vec2()).round().min(size);
        Self {
            to_physical: Affine2::from_translation(letterbox.offset)
                * Affine2::from_scale(Vec2::splat(letterbox.scale)),
            content: Rect { min: letterbox.offset, max },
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

    /// The whole pixels of the content that `bounds` touches, if any.
    pub(crate) fn visible(&self, bounds: Rect) -> Option<Rect> {
        let min = bounds.min.floor().max(self.content.min);
        let max = bounds.max.ceil().min(self.content.max);
        Some(Rect { min, max }).filter(has_area)
    }
}

fn has_area(rect: &Rect) -> bool {
    rect.min.cmplt(rect.max).all()
}
