//! The outlines of what blocks light: marked colliders, and the solid tiles of maps and grids.

use glam::{Affine2, Vec2};
use greenroom_protocol::Rect;
use hecs::With;

use super::{
    outline::{Edge, sides},
    tiles::Tiles,
};
use crate::{
    looks::{CastsShadow, TileGrid},
    map::TileMap,
    paint::{
        context::DrawContext,
        painter::transformed_bounds,
        placement::{Placement, PlacementQuery},
    },
    physics::Collider,
};

/// One entity's outline on the screen, as far as it is near a light.
pub(super) struct Occluder {
    pub(super) bounds: Rect,
    /// Groups of edges, each with its bounds.
    pub(super) parts: Vec<(Rect, Vec<ScreenEdge>)>,
}

pub(super) struct ScreenEdge {
    pub(super) start: Vec2,
    pub(super) end: Vec2,
    /// From the start to the end, with length 1.
    pub(super) direction: Vec2,
    pub(super) length: f32,
}

/// `lights` has the bounds on the screen of each light that casts shadows.
pub(super) fn occluders(cx: &DrawContext<'_>, lights: &[Rect]) -> Vec<Occluder> {
    let cache = &mut *cx.draw_cache.outlines.borrow_mut();
    let (mut old, mut found) = (std::mem::take(cache), Vec::new());
    if lights.is_empty() {
        return found;
    }
    let (world, camera) = (cx.world, cx.world_to_screen());
    let mut placer = cx.placer();
    let to_screen = |placement: Placement| {
        let at = camera * placement.transform.affine();
        (!placement.hidden && !placement.on_screen && at.inverse().is_finite()).then_some(at)
    };
    let maps = world
        .iter::<(&TileMap, PlacementQuery)>()
        .map(|(id, (map, row))| (id, Tiles::Map(map.clone()), row));
    let grids = world.iter::<(&TileGrid, PlacementQuery)>();
    let grids = grids.map(|(id, (grid, row))| (id, Tiles::Grid(grid.layout.clone()), row));
    for (entity, tiles, row) in maps.chain(grids) {
        let Some(at) = to_screen(placer.place(entity, row)) else { continue };
        let areas = lights.iter().map(|&light| transformed_bounds(light, at.inverse()));
        let chunks = cache.outlines(entity, tiles, areas, &mut old);
        found.extend(Occluder::new(at, chunks.map(|it| it.iter().copied())));
    }
    let lit = Rect::enclosing(lights.iter().flat_map(|it| [it.min, it.max]));
    for (entity, (collider, row)) in world.iter::<With<(&Collider, PlacementQuery), &CastsShadow>>()
    {
        let mut placement = placer.place(entity, row);
        // Physics does not scale a collider either.
        placement.transform.scale = Vec2::ONE;
        let (Some(at), polygons) = (to_screen(placement), collider.outlines()) else { continue };
        if transformed_bounds(Rect::enclosing(polygons.iter().flatten().copied()), at).overlaps(lit)
        {
            found.extend(Occluder::new(at, polygons.iter().map(|it| sides(it))));
        }
    }
    found
}

impl Occluder {
    fn new(at: Affine2, parts: impl Iterator<Item = impl Iterator<Item = Edge>>) -> Option<Self> {
        let is_mirrored = at.matrix2.determinant() < 0.0;
        let place = |[a, b]: Edge| {
            let [start, end] =
                if is_mirrored { [b, a] } else { [a, b] }.map(|it| at.transform_point2(it));
            let direction = (end - start).try_normalize()?;
            Some(ScreenEdge { start, end, direction, length: start.distance(end) })
        };
        let parts =
            parts.map(|edges| Vec::from_iter(edges.filter_map(place))).filter(|it| !it.is_empty());
        let parts = Vec::from_iter(
            parts.map(|it| (Rect::enclosing(it.iter().flat_map(|it| [it.start, it.end])), it)),
        );
        let corners = parts.iter().flat_map(|it| [it.0.min, it.0.max]);
        (!parts.is_empty()).then_some(Rect::enclosing(corners)).map(|bounds| Self { bounds, parts })
    }
}
