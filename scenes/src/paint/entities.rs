//! Walks over everything that a scene draws, and has a [`Painter`] turn it into items.

use glam::Vec2;
use greenroom_protocol::{Rect, draw::TextureRegion};

use super::{
    context::DrawContext,
    painter::{ItemSink, Painter},
    passes::{Shapes, Wanted},
    placement::{Placement, PlacementQuery},
    sorting::SortY,
    texture_regions::RegionTable,
};
use crate::{
    looks::{Emitter, ImmediateShape, Pivot, Shape, Sprite, Text, TileGrid},
    map::{MapObject, TileMap},
};

/// Sends `sink` the items of the entities that pass `wanted`, and of the immediate shapes. They are
/// not in draw order.
pub(super) fn for_each_item<'a>(
    cx: &'a DrawContext<'a>,
    immediate_shapes: &[ImmediateShape],
    wanted: impl Wanted,
    cull_rect: Option<Rect>,
    regions: &'a mut Vec<TextureRegion>,
    sink: impl ItemSink<'a>,
) {
    let world = cx.world;
    let (has_shapes, has_texts) = (world.may_contain::<Shape>(), world.may_contain::<Text>());
    let has_textured = world.may_contain::<TileGrid>()
        || world.may_contain::<Sprite>()
        || world.may_contain::<Emitter>();
    let has_maps = world.may_contain::<TileMap>() || world.may_contain::<MapObject>();
    if !(has_shapes || has_maps || has_textured || has_texts) && immediate_shapes.is_empty() {
        return;
    }
    let mut placer = cx.placer();
    let camera = cx.world_to_screen();
    let mut painter = Painter { cx, world: world.view(), camera, cull_rect, sink };
    if has_shapes {
        let regions = &mut RegionTable::new(cx, cx.filter, regions);
        painter.paint_all::<Shapes, _>(&mut placer, regions, &wanted);
    }
    if has_maps {
        painter.maps(&mut placer, regions, |entity| wanted.contains(entity));
    }
    let mut regions = RegionTable::new(cx, cx.filter, regions);
    if has_textured {
        painter.textured(&mut placer, &mut regions, &wanted);
    }
    if has_texts {
        for (entity, (text, pivot, row)) in
            cx.world.iter::<(&Text, Option<&Pivot>, PlacementQuery)>()
        {
            if wanted.contains(entity) {
                let pivot = pivot.unwrap_or(&Pivot::CENTER);
                painter.text(entity, placer.place(entity, row), (text, pivot), regions.list());
            }
        }
    }
    for &ImmediateShape { transform, ref shape, on_screen } in immediate_shapes {
        let placement = Placement {
            transform,
            opacity: 1.0,
            hidden: false,
            on_screen,
            sort_y: SortY::default(),
        };
        painter.shape(None, placement, Vec2::ZERO, shape);
    }
}
