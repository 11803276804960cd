//! The one record that the shader draws every figure from.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Mat2, Vec2};
use greenroom_protocol::Rect;

use super::params::{DrawParams, Rgba};

/// How many pixels past a figure its anti-aliased edge may reach.
pub(super) const ANTIALIAS_MARGIN: f32 = 2.0;

/// How an instance's pixels get their coverage. The shader has the same numbers.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Solid = 0,
    /// `shape` is half the width, half the height, the radius and the stroke (0 for a fill).
    Rect = 1,
    /// `shape` is the first edge's index, the number of edges, and with a style the index of the two
    /// entries among the edges that give the polygon's own space.
    Polygon = 2,
    /// `shape` is the bitmap's position and size in the atlas.
    Glyph = 3,
    /// `shape` is the texture region's position and size in its page.
    LinearSprite = 4,
    /// `shape` is the same as for `LinearSprite`.
    NearestSprite = 5,
    /// A rectangle without anti-aliasing.
    HardRect = 6,
    /// A polygon without anti-aliasing.
    HardPolygon = 7,
}

/// One figure and its place. The vertex shader works out a quad that covers it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct Instance {
    /// The matrix from the figure's space to pixels. For a solid or a polygon, the sides of its
    /// tile.
    pub(super) axes: [f32; 4],
    /// The meaning of these numbers depends on the [`Kind`].
    pub(super) shape: [f32; 4],
    /// The figure's centre, or the tile's corner.
    pub(super) origin: [f32; 2],
    pub(super) color: Rgba,
    pub(super) kind: u16,
    /// For a sprite, the index of its atlas page among those that its draw call binds.
    pub(super) page: u16,
}

impl Instance {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x2, 3 => Unorm8x4, 4 => Uint16x2,
        ],
    };

    /// A sprite that shows the top left corner of the first page in `area`, texel for pixel.
    pub(crate) fn showing_page(area: Rect) -> Self {
        Self {
            axes: Mat2::IDENTITY.to_cols_array(),
            shape: [0.0, 0.0, area.size().x, area.size().y],
            origin: area.center().to_array(),
            color: [u8::MAX; 4],
            kind: Kind::LinearSprite as u16,
            page: 0,
        }
    }

    pub(super) fn covering(area: Rect, kind: Kind, color: Rgba) -> Self {
        Self {
            axes: Mat2::from_diagonal(area.size()).to_cols_array(),
            origin: area.min.to_array(),
            color,
            kind: kind as u16,
            ..Self::zeroed()
        }
    }

    /// An instance for a figure that extends `half` each way from the origin of `transform`. `None`
    /// if it is off the screen or degenerate.
    #[inline(always)]
    pub(super) fn around(
        params: &DrawParams<'_>,
        transform: Affine2,
        half: Vec2,
        kind: Kind,
        shape: [f32; 4],
    ) -> Option<Self> {
        let (axes, center) = (transform.matrix2, transform.translation);
        let reach = axes.x_axis.abs() * half.x + axes.y_axis.abs() * half.y + ANTIALIAS_MARGIN;
        let is_visible = Rect { min: center - reach, max: center + reach }
            .overlaps(params.viewport.content)
            && reach.element_sum().is_finite()
            && (f32::MIN_POSITIVE..=f32::MAX).contains(&axes.determinant().abs());
        is_visible.then_some(Self {
            axes: axes.to_cols_array(),
            shape,
            origin: center.to_array(),
            color: params.color,
            kind: kind as u16,
            page: 0,
        })
    }
}

/// Multiplies the matrix by a scale, in fewer operations than a full matrix product takes.
#[inline(always)]
pub(super) fn scaled(matrix: Mat2, scale: Vec2) -> Mat2 {
    Mat2::from_cols(matrix.x_axis * scale.x, matrix.y_axis * scale.y)
}
