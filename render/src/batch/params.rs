//! An item's transform and colour, converted to what instances hold.

use glam::{Affine2, Vec4};
use greenroom_protocol::Color;
use greenroom_protocol::draw::Item;

use crate::viewport::Viewport;

/// An sRGB colour with straight alpha.
pub(super) type Rgba = [u8; 4];

/// What any kind of figure needs in order to be batched, besides its own shape.
#[derive(Clone, Copy)]
pub(super) struct DrawParams<'a> {
    /// The transform from the figure's space to physical pixels.
    pub(super) transform: Affine2,
    pub(super) color: Rgba,
    pub(super) viewport: &'a Viewport,
}

impl<'a> DrawParams<'a> {
    /// `None` if the item's colour is fully transparent or not finite.
    #[inline(always)]
    pub(super) fn of(item: &Item, viewport: &'a Viewport) -> Option<Self> {
        let color = rgba(item.color)?;
        Some(Self { transform: viewport.to_physical(item.transform), color, viewport })
    }

    /// `None` if the colour is fully transparent or not finite.
    pub(super) fn with_color(self, color: Color) -> Option<Self> {
        Some(Self { color: rgba(color)?, ..self })
    }

    #[inline]
    pub(super) fn has_inverse(&self) -> bool {
        let Affine2 { matrix2, translation } = self.transform;
        translation.is_finite()
            && matrix2.determinant().is_normal()
            && matrix2.inverse().is_finite()
    }
}

/// Whether the value is finite and above zero.
#[inline]
pub(super) fn is_length(value: f32) -> bool {
    value > 0.0 && value <= f32::MAX
}

/// Converts a colour to bytes. `None` if it is fully transparent or not finite.
#[inline(always)]
fn rgba(color: Color) -> Option<Rgba> {
    if color == Color::WHITE {
        return Some([u8::MAX; 4]);
    }
    let color = Vec4::new(color.r, color.g, color.b, color.a);
    // The cast saturates, which keeps the channels in range.
    let levels = (color * 255.0 + 0.5).as_u8vec4();
    (color.is_finite() && levels.w > 0).then_some(levels.to_array())
}
