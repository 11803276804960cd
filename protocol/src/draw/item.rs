//! One entry of a draw list, and its geometry.

use std::{ops::Range, sync::Arc};

use glam::{Affine2, Vec2};

use super::Face;
use crate::{Color, Rect};

/// One figure in one colour.
#[derive(Clone, Debug, PartialEq)]
// An item is aligned to fill one cache line, since the renderer reads items out of order.
#[repr(align(64))]
pub struct Item {
    /// From the figure's own space to logical pixels. It may mirror and shear.
    pub transform: Affine2,
    /// The colour of the fill, or of the stroke if the figure has one.
    pub color: Color,
    /// What to draw.
    pub figure: Figure,
}

impl Item {
    /// A rectangle of the screen in one colour.
    pub fn filling(rect: Rect, color: Color) -> Self {
        let figure = Figure::Rect { size: rect.size(), radius: 0.0, paint: Paint::FILL };
        Self { transform: Affine2::from_translation(rect.center()), color, figure }
    }

    /// The smallest rectangle on the screen that holds the figure's own bounds.
    pub fn bounds(&self) -> Rect {
        let Rect { min, max } = self.figure.bounds();
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
        Rect::enclosing(corners.map(|corner| self.transform.transform_point2(corner)))
    }

    /// Whether this point of the screen is inside the figure, filled or not.
    pub fn covers(&self, point: Vec2) -> bool {
        let point = self.transform.inverse().transform_point2(point);
        match &self.figure {
            Figure::Rect { size, radius, .. } => {
                let radius = radius.min(size.min_element() / 2.0).max(0.0);
                let past_corner = (point.abs() - *size / 2.0 + radius).max(Vec2::ZERO);
                point.is_finite() && past_corner.length() <= radius
            }
            Figure::Polygon { points, .. } => {
                let edges = points.iter().zip(points.iter().cycle().skip(1));
                let crossed = edges.filter(|&(&a, &b)| {
                    (a.y > point.y) != (b.y > point.y)
                        && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
                });
                crossed.count() % 2 == 1
            }
            Figure::Text { .. } | Figure::Sprite { .. } => self.figure.bounds().contains(point),
        }
    }
}

/// An item's geometry, in its own space, with y down.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// Centred on the origin. Circles, capsules and lines are rectangles with full rounding.
    Rect {
        /// Width and height.
        size: Vec2,
        /// The radius of the corners. It is limited to half of the shorter side.
        radius: f32,
        /// A stroke is a band inside the edge.
        paint: Paint,
    },
    /// A closed polygon that does not cross itself, convex or not, wound either way.
    Polygon {
        /// Its corners.
        points: Arc<[Vec2]>,
        /// A stroke is centred on the edge.
        paint: Paint,
    },
    /// Part of a bitmap, centred on the origin and multiplied by the item's colour.
    Sprite {
        /// An index into [`Picture::texture_regions`](super::Picture::texture_regions).
        region: usize,
        /// The width and height that it is stretched to.
        size: Vec2,
    },
    /// Its top left corner is the origin.
    Text {
        /// The glyphs and their places.
        layout: Arc<TextLayout>,
        /// The font size: what one em of the layout measures.
        size: f32,
    },
}

impl Figure {
    /// The figure's bounding rectangle, in its own space.
    #[inline]
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Rect { size, .. } | Self::Sprite { size, .. } => Rect::around(Vec2::ZERO, *size),
            Self::Polygon { points, .. } => Rect::enclosing(points.iter().copied()),
            Self::Text { layout, size } => Rect { min: Vec2::ZERO, max: layout.extent * *size },
        }
    }
}

/// How a rectangle or a polygon is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    /// Fills the whole figure.
    Fill(Edges),
    /// Draws only a line of this width along the figure's edge.
    Stroke(f32, Edges),
}

impl Paint {
    /// A fill with smooth edges.
    pub const FILL: Self = Self::Fill(Edges::Smooth);

    /// A stroke with smooth edges.
    pub const fn stroke(width: f32) -> Self {
        Self::Stroke(width, Edges::Smooth)
    }

    /// The width of the stroke, or `None` for a fill.
    #[inline]
    pub const fn stroke_width(self) -> Option<f32> {
        if let Self::Stroke(width, _) = self { Some(width) } else { None }
    }

    /// Whether the edges are smooth or hard.
    #[inline]
    pub const fn edges(self) -> Edges {
        let (Self::Fill(edges) | Self::Stroke(_, edges)) = self;
        edges
    }
}

/// How a pixel is drawn when a figure covers only a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// The pixel is blended by how much of it is covered. Two figures that share it leave some of
    /// the background showing.
    Smooth,
    /// The pixel is drawn in full if the figure covers its centre, and otherwise not at all.
    Hard,
}

/// Shaped text, measured in ems so that one layout serves every font size.
#[derive(Clone, Debug, PartialEq)]
pub struct TextLayout {
    /// What it says.
    pub text: String,
    /// Its width and height.
    pub extent: Vec2,
    /// The glyphs, in drawing order.
    pub glyphs: Vec<Glyph>,
    /// How the glyphs are drawn. Together the runs cover them all, in order.
    pub runs: Vec<GlyphRun>,
}

/// Consecutive glyphs of a [`TextLayout`] that share a font, a size and a colour.
#[derive(Clone, Debug, PartialEq)]
pub struct GlyphRun {
    /// The indices of its glyphs.
    pub glyphs: Range<usize>,
    /// The font.
    pub face: Face,
    /// The font size, in the layout's ems.
    pub scale: f32,
    /// A colour in place of the item's. The item's alpha still multiplies it.
    pub color: Option<Color>,
    /// How far each glyph is grown on every side, in the layout's ems.
    pub thickening: f32,
}

/// One glyph of a [`TextLayout`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// Its index in the font.
    pub id: u16,
    /// Its origin on the baseline, in ems.
    pub origin: Vec2,
}

#[cfg(test)]
#[test]
fn an_item_fits_a_cache_line() {
    assert!(size_of::<Item>() <= 64, "it takes {} bytes", size_of::<Item>());
}
