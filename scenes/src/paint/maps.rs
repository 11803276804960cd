//! Paints the layers of maps, and the tiles that their objects show.

use glam::{Affine2, BVec2, Vec2, vec2};
use greenroom_protocol::{
    Color, Rect,
    draw::{Figure, Paint, TextureRegion},
    map::{
        CHUNK_SIDE, CellLayer, Cells, Content, Grid, ID_BITS, Layer, Projection, TileImage,
        TileType, Tiles,
    },
};
use hecs::{Entity, Without};
use rustc_hash::FxHashMap;

use super::{
    painter::{ItemSink, Painter, transformed_bounds},
    placement::{Placement, PlacementQuery, Placer},
    sorting::SortY,
};
use crate::{
    looks::Sprite,
    map::{LayerView, MapObject, TileMap},
};

/// A repeating image is drawn at most this many times along each axis.
const MOST_REPEATS: usize = 1024;

const RECENT_TILES: usize = 64;

/// How one value of a layer's cells is drawn.
#[derive(Clone, Copy)]
struct TileLook {
    region: usize,
    size: Vec2,
    /// For a cell whose centre is the origin.
    at: Affine2,
    sort_offset: f32,
}

/// Paints images for one entity after another.
struct MapPainter<'a, 'b, S> {
    painter: &'a mut Painter<'b, S>,
    regions: &'a mut Vec<TextureRegion>,
    /// Indices into `regions`, by the bitmap's serial number and the bits of the source.
    indices: FxHashMap<(u64, [u32; 4]), usize>,
    milliseconds: u64,
}

/// Where and how one layer is drawn.
#[derive(Clone, Copy)]
struct Surface {
    entity: Entity,
    placement: Placement,
    to_screen: Affine2,
    color: Color,
}

impl<'a, S: ItemSink<'a>> Painter<'a, S> {
    #[inline(never)]
    pub(super) fn maps(
        &mut self,
        placer: &mut Placer<'_>,
        regions: &mut Vec<TextureRegion>,
        wanted: impl Fn(Entity) -> bool,
    ) {
        let world = self.cx.world;
        #[expect(clippy::cast_possible_truncation, reason = "tiles change on whole milliseconds")]
        let milliseconds = (self.cx.elapsed.secs() * 1000.0) as u64;
        let mut painter =
            MapPainter { painter: self, regions, indices: FxHashMap::default(), milliseconds };
        for (entity, (map, row)) in world.iter::<(&TileMap, PlacementQuery)>() {
            if wanted(entity) {
                painter.map(entity, placer.place(entity, row), map);
            }
        }
        for (entity, (object, row)) in
            world.iter::<Without<(&MapObject, PlacementQuery), &Sprite>>()
        {
            if object.look().is_some() && wanted(entity) {
                let map = world.parent(entity).map(|parent| placer.placed(parent));
                painter.object(entity, placer.place(entity, row), object, map);
            }
        }
    }
}

impl<'a, S: ItemSink<'a>> MapPainter<'_, 'a, S> {
    fn map(&mut self, entity: Entity, placement: Placement, map: &'a TileMap) -> Option<()> {
        let at = self.painter.to_screen(Some(entity), placement, Vec2::ZERO)?;
        let Some(cull_rect) = self.painter.cull_rect else {
            let bounds = map.bounds()?;
            let whole = Figure::Rect { size: bounds.size(), radius: 0.0, paint: Paint::FILL };
            let at = at * Affine2::from_translation(bounds.center());
            self.painter.add(Some(entity), placement, at, Color::WHITE, whole);
            return None;
        };
        at.inverse().is_finite().then_some(())?;
        for view in map.layer_views().filter(|it| it.layer.is_visible && it.layer.color.a > 0.0) {
            let shift = if map.has_parallax() { self.parallax(view.layer, at) } else { Vec2::ZERO };
            let to_screen = at * Affine2::from_translation(view.layer.offset + shift);
            let mut surface = Surface { entity, placement, to_screen, color: view.layer.color };
            surface.placement.transform.z += view.z;
            let visible = transformed_bounds(cull_rect, to_screen.inverse());
            self.painter.sink.set_layer(map.material_of(view.layer).map(|it| (entity, it)));
            match &view.layer.content {
                Content::Cells(cells) => self.cells(surface, &view, cells, visible),
                Content::Image(image, rect, repeats) => {
                    self.backdrop(surface, image, (*rect, *repeats), visible)
                }
                Content::Objects(_) => {}
            }
        }
        self.painter.sink.set_layer(None);
        None
    }

    /// How far a layer is moved within its map, which `at` puts on the screen.
    fn parallax(&self, layer: &Layer, at: Affine2) -> Vec2 {
        let center = at.inverse().transform_point2(self.painter.cx.camera.viewport().center());
        (center - layer.parallax_origin) * (1.0 - layer.parallax)
    }

    fn cells(&mut self, surface: Surface, view: &LayerView<'_>, layer: &CellLayer, visible: Rect) {
        let (grid, tiles) = (&layer.grid, &*view.layer.tiles);
        let near = Rect { min: visible.min - layer.reach, max: visible.max + layer.reach };
        // A square tile stands on its bottom edge, and a diamond or a hexagon on its middle.
        let is_square = matches!(grid.projection, Projection::Orthogonal(_));
        let foot =
            view.layer.offset + vec2(0.0, if is_square { grid.cell_size.y / 2.0 } else { 0.0 });
        let to_world = surface.placement.transform.affine();
        let standing = |center: Vec2, below: f32| {
            let mut surface = surface;
            if view.is_y_sorted {
                let y = to_world.transform_point2(foot + center + vec2(0.0, below)).y;
                surface.placement.sort_y = SortY::at(y);
            }
            surface
        };
        if let Some(placed) = &layer.placed_tiles {
            let first = Cells::chunk_of(grid.cell_at(near.min).max(layer.cells.min));
            let last = Cells::chunk_of(grid.cell_at(near.max).min(layer.cells.max + CHUNK_SIDE));
            let chunks = (first.1..=last.1).flat_map(|y| (first.0..=last.0).map(move |x| (x, y)));
            let all = chunks.filter_map(|chunk| placed.get(&chunk)).flatten();
            let mut shown = Vec::from_iter(
                all.filter(|it| near.contains(it.center) && view.change(it.cell).is_none()),
            );
            shown.sort_unstable_by_key(|it| it.order);
            for tile in shown {
                let mut surface = standing(grid.center(tile.cell.into()), tile.sort_offset);
                surface.color.a *= tile.alpha;
                self.image(
                    surface,
                    &tile.image,
                    Affine2::from_scale_angle_translation(tile.flips, 0.0, tile.center),
                );
            }
            if !view.has_changes() {
                return;
            }
        }
        // A layer has few kinds of tile, and what each shows is worked out once.
        let mut recent = [(0, None); RECENT_TILES];
        grid.for_each_cell(near, (layer.cells.min, layer.cells.max), |cell| {
            let unchanged = || if layer.placed_tiles.is_some() { 0 } else { layer.cells.get(cell) };
            let value = view.change(cell.into()).unwrap_or_else(unchanged);
            if value == 0 {
                return;
            }
            let (known, look) = &mut recent[value as usize % RECENT_TILES];
            if std::mem::replace(known, value) != value {
                *look = self.tile_look(value, tiles, grid);
            }
            if let Some(TileLook { region, size, mut at, sort_offset }) = *look {
                let center = grid.center(cell);
                at.translation += center;
                self.add(standing(center, sort_offset), at, Figure::Sprite { region, size });
            }
        });
    }

    fn tile_look(&mut self, value: u32, tiles: &Tiles, grid: &Grid) -> Option<TileLook> {
        let tile = tiles.get(&(value & ID_BITS))?;
        let frame = tile.frame_at(self.milliseconds, tiles);
        let (image, at) = (frame.image.as_ref()?, frame.in_cell(value, grid, Vec2::ZERO));
        Some(TileLook {
            region: self.region(image),
            size: image.source.size(),
            at,
            sort_offset: tile.sort_offset,
        })
    }

    fn backdrop(
        &mut self,
        surface: Surface,
        image: &TileImage,
        (rect, repeats): (Rect, BVec2),
        visible: Rect,
    ) {
        let (size, scale) = (rect.size(), rect.size() / image.source.size());
        let first = Vec2::select(repeats, ((visible.min - rect.min) / size).floor(), Vec2::ZERO);
        let last = Vec2::select(repeats, ((visible.max - rect.min) / size).floor(), Vec2::ZERO);
        let along = |axis: usize| {
            (0..MOST_REPEATS)
                .map(move |nth| first[axis] + nth as f32)
                .take_while(move |&it| it <= last[axis])
        };
        for copy in along(1).flat_map(|y| along(0).map(move |x| vec2(x, y))) {
            self.image(
                surface,
                image,
                Affine2::from_scale_angle_translation(scale, 0.0, rect.center() + copy * size),
            );
        }
    }

    fn object(
        &mut self,
        entity: Entity,
        placement: Placement,
        object: &MapObject,
        map: Option<Placement>,
    ) -> Option<()> {
        let (layer, look) = object.look()?;
        let tile: &TileType =
            layer.tiles.get(&(look.value & ID_BITS))?.frame_at(self.milliseconds, &layer.tiles);
        let mut to_screen = self.painter.to_screen(Some(entity), placement, Vec2::ZERO)?;
        if let Some(map) = map.filter(|_| look.has_parallax && layer.parallax != Vec2::ONE) {
            let at = self.painter.to_screen(None, map, Vec2::ZERO)?;
            to_screen.translation += at.transform_vector2(self.parallax(layer, at));
        }
        let color = layer.color.alpha(layer.color.a * look.opacity);
        let at = tile.in_box(look.value, object.size, false);
        self.image(Surface { entity, placement, to_screen, color }, tile.image.as_ref()?, at);
        None
    }

    /// `at` goes from the image's pixels, counted from its centre, to the surface.
    fn image(&mut self, surface: Surface, image: &TileImage, at: Affine2) {
        let figure = Figure::Sprite { region: self.region(image), size: image.source.size() };
        self.add(surface, at, figure);
    }

    fn region(&mut self, TileImage { bitmap, source }: &TileImage) -> usize {
        let bits = [source.min.x, source.min.y, source.max.x, source.max.y].map(f32::to_bits);
        *self.indices.entry((bitmap.serial, bits)).or_insert_with(|| {
            let filter = self.painter.cx.filter;
            self.regions.push(TextureRegion { bitmap: bitmap.clone(), source: *source, filter });
            self.regions.len() - 1
        })
    }

    #[inline(always)]
    fn add(
        &mut self,
        Surface { entity, placement, to_screen, color }: Surface,
        at: Affine2,
        figure: Figure,
    ) {
        self.painter.add(Some(entity), placement, to_screen * at, color, figure);
    }
}
