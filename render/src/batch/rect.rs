//! Rounded rectangles, which the shader draws from their measurements alone.

use glam::Vec2;
use greenroom_protocol::draw::{Edges, Paint};

use super::instance::{Instance, Kind};
use super::params::{DrawParams, is_length};

#[inline]
pub(super) fn instance(
    params: &DrawParams<'_>,
    size: Vec2,
    radius: f32,
    paint: Paint,
) -> Option<Instance> {
    let stroke = paint.stroke_width();
    // An infinite radius is a fair way to ask for full rounding.
    if !(is_length(size.x) && is_length(size.y) && stroke.is_none_or(is_length)) || radius.is_nan()
    {
        return None;
    }
    let half = size / 2.0;
    let radius = radius.clamp(0.0, half.min_element());
    let stroke = stroke.filter(|&width| width < half.min_element()).unwrap_or(0.0);
    let kind = if paint.edges() == Edges::Hard { Kind::HardRect } else { Kind::Rect };
    Instance::around(params, params.transform, half, kind, [half.x, half.y, radius, stroke])
}
