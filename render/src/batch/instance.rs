//! The one record that the shader draws every figure from.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Mat2, Vec2, Vec4, vec2};
use greenroom_protocol::{Color, Rect};

use super::Brush;

/// sRGB with straight alpha.
pub(super) type Rgba = [u8; 4];

/// How an instance's pixels get their coverage. The shader has the same numbers.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Solid = 0,
    /// `shape` is half the width, half the height, the radius and the stroke (0 for a fill).
    Rect = 1,
    /// `shape` starts with the first edge's index and the number of edges.
    Polygon = 2,
    /// `shape` is the bitmap's position and size in the atlas.
    Glyph = 3,
    /// `shape` is the cell's position and size in its page.
    LinearSprite = 4,
    /// `shape` is as for a linear one.
    NearestSprite = 5,
}

/// A parallelogram of pixels to shade, and the figure to find in it.
///
/// The two are independent: the shader works from each pixel's position and interpolates nothing,
/// so every GPU gives the same result.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct Instance {
    pub(super) corner: [f32; 2],
    pub(super) sides: [f32; 4],
    /// The figure's centre.
    pub(super) center: [f32; 2],
    /// From pixels, measured from `center`, to the figure's space.
    pub(super) to_local: [f32; 4],
    pub(super) shape: [f32; 4],
    pub(super) color: Rgba,
    pub(super) kind: u16,
    /// Which of its run's pages a sprite is on.
    pub(super) page: u16,
}

impl Instance {
    #[inline]
    pub(super) fn covering(area: Rect, kind: Kind, color: Rgba) -> Self {
        Self {
            corner: area.min.to_array(),
            sides: Mat2::from_diagonal(area.size()).to_cols_array(),
            color,
            kind: kind as u16,
            ..Self::zeroed()
        }
    }

    /// Covers a box that reaches `half` from the origin of `transform`, with its anti-aliased rim.
    #[inline(always)]
    pub(super) fn around(
        brush: &Brush<'_>,
        transform: Affine2,
        half: Vec2,
        kind: Kind,
        shape: [f32; 4],
    ) -> Option<Self> {
        let center = transform.translation;
        let to_local = transform.matrix2.inverse();
        let squares = to_local.x_axis * to_local.x_axis + to_local.y_axis * to_local.y_axis;
        let pixel = vec2(squares.x.sqrt(), squares.y.sqrt());
        let half_sides = stretched(transform.matrix2, half + pixel / 2.0);
        let reach = half_sides.x_axis.abs() + half_sides.y_axis.abs();
        if !(reach.is_finite() && center.is_finite()) {
            return None;
        }
        let bounds = brush.viewport.visible(Rect { min: center - reach, max: center + reach })?;
        let mut instance = Self {
            center: center.to_array(),
            to_local: to_local.to_cols_array(),
            shape,
            ..Self::covering(bounds, kind, brush.color)
        };
        // A slanted line fills little of its bounds. Anything else keeps to them, which spares the
        // rasteriser corners that are far off screen.
        let sides = half_sides * 2.0;
        if sides.determinant().abs() < bounds.size().element_product() / 2.0 {
            instance.corner = (center - half_sides * Vec2::ONE).to_array();
            instance.sides = sides.to_cols_array();
        }
        Some(instance)
    }
}

/// The matrix after a scale, without the products of zero that a full multiplication takes.
#[inline(always)]
pub(super) fn stretched(matrix: Mat2, scale: Vec2) -> Mat2 {
    Mat2::from_cols(matrix.x_axis * scale.x, matrix.y_axis * scale.y)
}

/// `None` for a colour that is clear or not finite.
#[inline(always)]
pub(super) fn rgba(Color { r, g, b, a }: Color) -> Option<Rgba> {
    let color = Vec4::new(r, g, b, a);
    let levels = (color.clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + 0.5).as_u8vec4();
    (color.is_finite() && levels.w > 0).then_some(levels.to_array())
}
