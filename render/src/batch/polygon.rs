//! Fills polygons. Each is split into tiles, and a tile lists only the edges that affect it.
//!
//! For each edge the shader adds the signed area of the pixel that lies to its right. The sum is
//! the pixel's coverage, and each pixel is blended once. Triangles would leave seams between them,
//! or overlap at a stroke's joints.

use glam::{Vec2, vec2};
use greenroom_protocol::Rect;

use super::data::{Batch, Edge};
use super::instance::{Instance, Kind};
use super::params::DrawParams;

/// A tile with no more edges than this is not worth splitting.
const MAX_UNSPLIT_EDGES: usize = 4;
/// A tile is not split if its pixels times its edges come to no more than this.
const MAX_UNSPLIT_WORK: f32 = 4096.0;
/// A tile is not split if its longer side is no more than this many pixels.
const MAX_UNSPLIT_SIDE: f32 = 4.0;
/// The edge texture has room for this many edges. A polygon that needs more loses tiles.
const MAX_EDGES: usize = 1 << 21;

/// Fills wherever the closed `contours` wind around a point.
pub(super) fn add(
    batch: &mut Batch,
    edge_stack: &mut Vec<Edge>,
    params: &DrawParams<'_>,
    kind: Kind,
    contours: &[&[Vec2]],
) {
    edge_stack.clear();
    let mut bounds = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
    for contour in contours {
        let [_, _, .., last] = **contour else { continue };
        let mut from = params.transform.transform_point2(last);
        for &point in *contour {
            let to = params.transform.transform_point2(point);
            if !(to - from).is_finite() {
                return;
            }
            bounds = Rect { min: bounds.min.min(to), max: bounds.max.max(to) };
            edge_stack.push([from.x, from.y, to.x, to.y]);
            from = to;
        }
    }
    if let Some(tile) = params.viewport.visible(bounds) {
        add_tile(batch, edge_stack, params, kind, tile, 0);
    }
}

/// Tells the instances from `first` on where the polygon's bounds are, which a material needs and
/// their own tiles do not say.
pub(super) fn add_own_space(
    batch: &mut Batch,
    first: usize,
    params: &DrawParams<'_>,
    points: &[Vec2],
) {
    if first == batch.instances.len() || batch.edges.len() + 2 > MAX_EDGES {
        return;
    }
    let bounds = Rect::enclosing(points.iter().copied());
    let (center, size) = (params.transform.transform_point2(bounds.center()), bounds.size());
    batch.instances[first..].iter_mut().for_each(|it| it.shape[2] = batch.edges.len() as f32);
    let to_local = params.transform.matrix2.inverse().to_cols_array();
    batch.edges.extend([to_local, [center.x, center.y, size.x, size.y]]);
}

/// Adds one tile, or its two halves. `edge_stack[outer..]` holds the edges of the enclosing tile.
fn add_tile(
    batch: &mut Batch,
    edge_stack: &mut Vec<Edge>,
    params: &DrawParams<'_>,
    kind: Kind,
    tile: Rect,
    outer: usize,
) {
    let own = edge_stack.len();
    simplify(edge_stack, outer, tile);
    let (size, count) = (tile.size(), edge_stack.len() - own);
    let work = size.element_product() * count as f32;
    if count > MAX_UNSPLIT_EDGES && work > MAX_UNSPLIT_WORK && size.max_element() > MAX_UNSPLIT_SIDE
    {
        for half in halves(tile) {
            add_tile(batch, edge_stack, params, kind, half, own);
        }
    } else if count > 0 && batch.edges.len() + count <= MAX_EDGES {
        batch.instances.push(Instance {
            shape: [batch.edges.len() as f32, count as f32, 0.0, 0.0],
            ..Instance::covering(tile, kind, params.color)
        });
        batch.edges.extend(&edge_stack[own..]);
    }
    edge_stack.truncate(own);
}

/// Splits a tile across its longer side, between whole pixels.
fn halves(tile: Rect) -> [Rect; 2] {
    let Rect { min, max } = tile;
    let middle = tile.center().floor();
    let (end, start) = if tile.size().x > tile.size().y {
        (vec2(middle.x, max.y), vec2(middle.x, min.y))
    } else {
        (vec2(max.x, middle.y), vec2(min.x, middle.y))
    };
    [Rect { min, max: end }, Rect { min: start, max }]
}

/// Appends a shorter list of edges that gives each pixel of the tile the same coverage as
/// `edges[first..]` does.
fn simplify(edges: &mut Vec<Edge>, first: usize, tile: Rect) {
    let (left, given) = (tile.min.x, edges.len());
    for index in first..given {
        let edge @ [from_x, from_y, to_x, to_y] = edges[index];
        let [mut start, end] = [from_y, to_y].map(|y| y.clamp(tile.min.y, tile.max.y));
        if start == end || from_x.min(to_x) >= tile.max.x {
            continue;
        }
        if from_x.max(to_x) > left {
            edges.push(edge);
            continue;
        }
        // Left of the tile only heights count, so a chain of edges is as good as one upright edge.
        if edges.len() > given
            && let Some(before) = edges.pop_if(|last| last[0] == left && last[2..] == [left, start])
        {
            start = before[1];
        }
        if start != end {
            edges.push([left, start, left, end]);
        }
    }
}
