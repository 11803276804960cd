use std::sync::Arc;

use glam::{Affine2, Vec2, vec2};
use greenroom_protocol::{
    Color, Rect,
    draw::{Edges, Figure, Paint},
};
use serde::{Deserialize, Serialize};

use crate::world::Transform;

/// A figure drawn at an entity's `Transform`. It is white until it is given a colour.
///
/// ```
#[doc = in_a_hook!()]
/// let card = Shape::rect(80.0, 120.0).rounded(8.0).color(Color::NAVY).outline(2.0, Color::GOLD);
/// cx.world.spawn((Transform::at(480.0, 270.0), card));
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    form: Form,
    /// The colour of the fill.
    pub color: Color,
    outline: Option<(f32, Color)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    hard_edges: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    Rect { size: Vec2, radius: f32 },
    Line { from: Vec2, to: Vec2, width: f32 },
    Polygon(Arc<[Vec2]>),
}

impl Shape {
    /// A rectangle.
    pub fn rect(width: f32, height: f32) -> Self {
        Self::from_form(Form::Rect { size: vec2(width, height), radius: 0.0 })
    }

    /// A circle.
    pub fn circle(radius: f32) -> Self {
        Self::capsule(radius * 2.0, radius * 2.0)
    }

    /// A rectangle whose shorter sides are half circles.
    pub fn capsule(width: f32, height: f32) -> Self {
        Self::rect(width, height).rounded(width.min(height) / 2.0)
    }

    /// A line with round ends, between two points relative to the entity.
    pub fn line(from: Vec2, to: Vec2, width: f32) -> Self {
        Self::from_form(Form::Line { from, to, width })
    }

    /// A polygon through points relative to the entity. It may be concave, but not cross itself.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::from_form(Form::Polygon(points.into_iter().collect()))
    }

    /// With this fill. [`Color::TRANSPARENT`] leaves only the outline.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// With an outline of this width: inside a rectangle's edge, and centred on a polygon's.
    pub fn outline(self, width: f32, color: Color) -> Self {
        Self { outline: Some((width, color)), ..self }
    }

    /// A rectangle with its corners rounded by this radius.
    pub fn rounded(mut self, corner_radius: f32) -> Self {
        if let Form::Rect { radius, .. } = &mut self.form {
            *radius = corner_radius;
        }
        self
    }

    /// Without anti-aliasing, so that shapes that share an edge show no line between them at any
    /// zoom or window size. Slanted and round edges are then jagged.
    pub fn hard_edges(self) -> Self {
        Self { hard_edges: true, ..self }
    }

    fn from_form(form: Form) -> Self {
        Self { form, color: Color::WHITE, outline: None, hard_edges: false }
    }

    pub(crate) fn bounds(&self) -> Rect {
        match &self.form {
            Form::Rect { size, .. } => Rect::around(Vec2::ZERO, *size),
            Form::Line { from, to, width } => {
                Rect::around(from.midpoint(*to), (*to - *from).abs() + *width)
            }
            Form::Polygon(points) => Rect::enclosing(points.iter().copied()),
        }
    }

    /// Gives the fill and then the outline to `draw`, each with its transform and colour.
    #[inline]
    pub(crate) fn figures(&self, at: Affine2, mut draw: impl FnMut(Affine2, Color, Figure)) {
        let edges = if self.hard_edges { Edges::Hard } else { Edges::Smooth };
        let outline = self.outline.map(|(width, color)| (Paint::Stroke(width, edges), color));
        for (paint, color) in [(Paint::Fill(edges), self.color)].into_iter().chain(outline) {
            match self.form {
                Form::Rect { size, radius } => {
                    draw(at, color, Figure::Rect { size, radius, paint })
                }
                Form::Polygon(ref points) => {
                    draw(at, color, Figure::Polygon { points: points.clone(), paint });
                }
                Form::Line { from, to, width } => {
                    let along = (to - from).normalize_or(Vec2::X);
                    let turned = Affine2::from_cols(along, along.perp(), from.midpoint(to));
                    let size = vec2(from.distance(to) + width, width);
                    draw(at * turned, color, Figure::Rect { size, radius: width / 2.0, paint });
                }
            }
        }
    }
}

/// A shape that belongs to no entity, such as one that a `view` declared.
#[derive(Clone, PartialEq)]
pub(crate) struct ImmediateShape {
    pub(crate) transform: Transform,
    pub(crate) shape: Shape,
    /// Whether `transform` is in screen space, and so ignores the camera.
    pub(crate) on_screen: bool,
}
