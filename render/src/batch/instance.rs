//! The one record that the shader draws every figure from.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Mat2, Vec2, Vec4};
use greenroom_protocol::{Color, Rect};

use super::Brush;

/// How many pixels past a figure its anti-aliased edge may reach.
pub(super) const RIM: f32 = 2.0;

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
    /// A rectangle without anti-aliasing.
    HardRect = 6,
    /// A polygon without anti-aliasing.
    HardPolygon = 7,
}

/// A figure, and where it is. The shader works out which pixels to look for it in.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct Instance {
    /// From the figure's space to pixels. For a solid or a polygon, the sides of its tile.
    pub(super) axes: [f32; 4],
    pub(super) shape: [f32; 4],
    /// The figure's centre, or the tile's corner.
    pub(super) origin: [f32; 2],
    pub(super) color: Rgba,
    pub(super) kind: u16,
    /// Which of its run's pages a sprite is on.
    pub(super) page: u16,
}

impl Instance {
    pub(super) fn covering(area: Rect, kind: Kind, color: Rgba) -> Self {
        Self {
            axes: Mat2::from_diagonal(area.size()).to_cols_array(),
            origin: area.min.to_array(),
            color,
            kind: kind as u16,
            ..Self::zeroed()
        }
    }

    /// For a figure that reaches `half` from the origin of `transform`. `None` if it cannot show.
    #[inline(always)]
    pub(super) fn around(
        brush: &Brush<'_>,
        transform: Affine2,
        half: Vec2,
        kind: Kind,
        shape: [f32; 4],
    ) -> Option<Self> {
        let (axes, center) = (transform.matrix2, transform.translation);
        let reach = axes.x_axis.abs() * half.x + axes.y_axis.abs() * half.y + RIM;
        let shows = Rect { min: center - reach, max: center + reach }
            .overlaps(brush.viewport.content)
            && reach.element_sum().is_finite()
            && (f32::MIN_POSITIVE..=f32::MAX).contains(&axes.determinant().abs());
        shows.then_some(Self {
            axes: axes.to_cols_array(),
            shape,
            origin: center.to_array(),
            color: brush.color,
            kind: kind as u16,
            page: 0,
        })
    }
}

/// The matrix after a scale, without the products of zero that a full multiplication takes.
#[inline(always)]
pub(super) fn stretched(matrix: Mat2, scale: Vec2) -> Mat2 {
    Mat2::from_cols(matrix.x_axis * scale.x, matrix.y_axis * scale.y)
}

/// `None` for a colour that is clear or not finite.
#[inline(always)]
pub(super) fn rgba(color: Color) -> Option<Rgba> {
    if color == Color::WHITE {
        return Some([u8::MAX; 4]);
    }
    let color = Vec4::new(color.r, color.g, color.b, color.a);
    // The cast keeps them in range.
    let levels = (color * 255.0 + 0.5).as_u8vec4();
    (color.is_finite() && levels.w > 0).then_some(levels.to_array())
}
