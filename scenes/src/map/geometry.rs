//! The shapes with which a map's cells collide.

use glam::{Vec2, vec2};
use greenroom_protocol::{
    Rect,
    map::{Grid, ID_BITS, TileType},
};

use super::{layers::LayerView, rules::Role, tile_map::TileMap};

/// Relative to the map's entity.
pub(crate) enum Piece {
    Rect(Rect),
    Polygon(Vec<Vec2>),
}

/// The solid pieces and the one-way pieces of the cells whose centres are in `area`, less its right
/// and bottom sides. Rectangles that line up are merged.
pub(crate) fn pieces_in(map: &TileMap, area: Rect) -> [Vec<Piece>; 2] {
    let mut found: [(Vec<Rect>, Vec<Vec<Vec2>>); 2] = Default::default();
    for view in map.layer_views() {
        for_each_polygon(&view, area, |role, _, polygon| {
            let (rects, others) = &mut found[usize::from(role == Role::OneWay)];
            match as_rect(&polygon) {
                Some(rect) => rects.push(rect),
                None => others.push(polygon),
            }
        });
    }
    // Each one-way tile of a column must keep its own top.
    let ([solid, one_way], pieces) = (found, |rects: Vec<Rect>, polygons: Vec<Vec<Vec2>>| {
        rects.into_iter().map(Piece::Rect).chain(polygons.into_iter().map(Piece::Polygon)).collect()
    });
    [pieces(merge(merge(solid.0, 0), 1), solid.1), pieces(merge(one_way.0, 0), one_way.1)]
}

/// The polygons that block light, each with the centre of its cell, which is in `area`.
pub(crate) fn opaque_polygons(map: &TileMap, area: Rect) -> Vec<(Vec2, Vec<Vec2>)> {
    let mut found = Vec::new();
    let casts =
        |view: &LayerView<'_>| !view.rules.shadowless.iter().any(|it| view.layer.is_called(it));
    for view in map.layer_views().filter(casts) {
        for_each_polygon(&view, area, |role, center, polygon| {
            found.extend((role != Role::OneWay).then_some((center, polygon)));
        });
    }
    found
}

/// Gives `visit` each polygon that collides, with its role and the centre of its cell.
fn for_each_polygon(
    view: &LayerView<'_>,
    area: Rect,
    mut visit: impl FnMut(Role, Vec2, Vec<Vec2>),
) {
    let (offset, Some(layer)) = (view.layer.offset, view.layer.cells()) else { return };
    let near = Rect { min: area.min - offset - 1.0, max: area.max - offset + 1.0 };
    layer.grid.for_each_cell(near, (layer.cells.min, layer.cells.max), |cell| {
        let (value, center) = (view.value(cell).unwrap_or(0), offset + layer.grid.center(cell));
        let role = view.role_of_tile(value);
        if !matches!(role, Role::Passable | Role::Sensor)
            && (center.cmpge(area.min) & center.cmplt(area.max)).all()
        {
            let tile = view.layer.tiles.get(&(value & ID_BITS));
            let all = polygons(role, (tile, value), &layer.grid, center);
            all.into_iter().for_each(|polygon| visit(role, center, polygon));
        }
    });
}

fn polygons(
    role: Role,
    (tile, value): (Option<&TileType>, u32),
    grid: &Grid,
    center: Vec2,
) -> Vec<Vec<Vec2>> {
    if let Role::Slope(left, right) = role {
        let corners =
            [vec2(-0.5, 0.5 - left), vec2(0.5, 0.5 - right), vec2(0.5, 0.5), vec2(-0.5, 0.5)];
        let kept = corners.into_iter().zip([left, right, 1.0, 1.0]).filter(|it| it.1 > 0.0);
        let flip = TileType::default().in_box(value, Vec2::ONE, false);
        let place = |(corner, _)| center + flip.transform_vector2(corner) * grid.cell_size;
        return vec![kept.map(place).collect()];
    }
    let Some(tile) = tile.filter(|it| !it.shapes.is_empty()) else {
        return vec![grid.outline().into_iter().map(|corner| center + corner).collect()];
    };
    tile.placed_shapes(tile.in_cell(value, grid, center), grid.cell_size)
}

fn as_rect(polygon: &[Vec2]) -> Option<Rect> {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let is_upright = polygon.len() == 4 && sides.clone().all(|(a, b)| (a.x == b.x) != (a.y == b.y));
    is_upright.then(|| Rect::enclosing(polygon.iter().copied()))
}

/// Joins the rectangles that touch along `axis`, and are alike across it.
fn merge(mut rects: Vec<Rect>, axis: usize) -> Vec<Rect> {
    let key = |it: &Rect| [it.min[1 - axis], it.max[1 - axis], it.min[axis]];
    rects.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
    rects.dedup_by(|next, kept| {
        let joins = key(next)[..2] == key(kept)[..2] && next.min[axis] <= kept.max[axis];
        kept.max = if joins { kept.max.max(next.max) } else { kept.max };
        joins
    });
    rects
}
