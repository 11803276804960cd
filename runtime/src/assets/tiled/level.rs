//! Turns a Tiled map, whose files have all been read, into a level.

use glam::{BVec2, IVec2, Vec2, ivec2, vec2};
use greenroom_protocol::{
    Color, Rect,
    map::{self, CellLayer, Content, Grid, Level, Projection, TileImage, TileType, Tiles},
};

use super::{
    cells,
    model::{Layer, Map, Object},
    objects,
    properties::{self, Origin},
    references::References,
    tilesets,
};
use crate::assets::import::{BYTES_PER_ITEM, Import, check_cell_size, color, count_cells};

struct Builder<'a, 'b> {
    origin: Origin<'a>,
    grid: Grid,
    is_infinite: bool,
    /// See [`CellLayer::reach`].
    reach: f32,
    references: References,
    import: &'a mut Import<'b>,
    layers: Vec<map::Layer>,
}

/// `position` is where the map is in its world.
pub(super) fn build(
    (mut map, references): (Map, References),
    origin: Origin<'_>,
    position: Vec2,
    import: &mut Import<'_>,
) -> Result<Level, String> {
    let (grid, tiles) = (grid(&map)?, references.tiles.clone());
    let reach = reach(&tiles, &grid);
    // The map is the outermost group.
    let root = map::Layer {
        name: String::new(),
        aliases: Vec::new(),
        offset: position,
        color: Color::WHITE,
        is_visible: true,
        parallax: Vec2::ONE,
        parallax_origin: position + vec2(map.parallaxoriginx, map.parallaxoriginy),
        tiles,
        content: Content::Objects(Vec::new()),
    };
    let mut builder = Builder {
        origin,
        grid,
        is_infinite: map.infinite,
        reach,
        references,
        import,
        layers: Vec::new(),
    };
    map.layers.drain(..).try_for_each(|layer| builder.add(layer, &root))?;
    let mut level = Level { layers: builder.layers, ..Level::default() };

    let (mut min, mut max) = (IVec2::ZERO, ivec2(map.width, map.height));
    if map.infinite {
        let used = level.layers.iter().filter_map(|it| it.cells()?.cells.used_bounds());
        (min, max) = used.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((min, IVec2::ONE));
    }
    count_cells(min, max - min)?;
    // Tiled's own picture of a map grows by as much as any layer is moved.
    let (mut least, mut most) = (position, position);
    for layer in &mut level.layers {
        (least, most) = (least.min(layer.offset.floor()), most.max(layer.offset.ceil()));
        if let Content::Cells(CellLayer { cells, .. }) = &mut layer.content {
            (cells.min, cells.max) = (min, max);
        }
    }
    let cells = grid.bounds(min, max);
    level.info.bounds = Rect { min: cells.min + least, max: cells.max + most };
    level.info.name = origin.level.into();
    level.info.background = color(&map.backgroundcolor);
    level.info.properties = properties::to_json(&map.properties, origin);
    Ok(level)
}

pub(super) fn grid(map: &Map) -> Result<Grid, String> {
    let size = vec2(map.tilewidth, map.tileheight);
    let staggered = |side| {
        let (axis, shifts_even) = (usize::from(map.staggeraxis != "x"), map.staggerindex == "even");
        // Tiled rounds the size of a staggered cell down to even numbers.
        ((size / 2.0).floor() * 2.0, Projection::Staggered { axis, shifts_even, side })
    };
    let reversed = BVec2::new(map.renderorder.starts_with("left"), map.renderorder.ends_with("up"));
    let (cell_size, projection) = match &*map.orientation {
        "orthogonal" => (size, Projection::Orthogonal(reversed)),
        "isometric" => (size, Projection::Isometric((map.height as f32 * size.x / 2.0).floor())),
        "staggered" => staggered(None),
        "hexagonal" => staggered(Some(map.hexsidelength.max(0.0).min(size.max_element()))),
        "" => {
            return Err("it is not a Tiled map, since it has no orientation. Check the path".into());
        }
        other => {
            return Err(format!(
                "its orientation \"{other}\" is not supported. Make it orthogonal, isometric, staggered or hexagonal"
            ));
        }
    };
    Ok(Grid { cell_size: check_cell_size(cell_size)?, projection })
}

fn reach(tiles: &Tiles, grid: &Grid) -> f32 {
    let cell = grid.cell_size.max_element();
    let of_tile = |tile: &TileType| {
        let size = tile.size().unwrap_or(grid.cell_size);
        let shapes =
            tile.shapes.iter().flatten().map(|it| (*it - size / 2.0).length()).fold(0.0, f32::max);
        let scale = if tile.fills_cell { (grid.cell_size / size).max_element() } else { 1.0 };
        let from_its_center = shapes.max(size.length() / 2.0) + tile.offset.length();
        from_its_center * scale
            + (size * scale - grid.cell_size).abs().max_element().max((size.x - size.y).abs())
    };
    tiles.values().map(of_tile).fold(cell, f32::max)
}

impl Builder<'_, '_> {
    fn add(&mut self, mut layer: Layer, group: &map::Layer) -> Result<(), String> {
        let (tint, above) = (
            color(&layer.tintcolor)
                .filter(|_| layer.tintcolor.starts_with('#'))
                .unwrap_or(Color::WHITE),
            group.color,
        );
        let alpha = tint.a * above.a * layer.opacity.unwrap_or(1.0);
        let aliases = [&layer.class, &group.name]
            .into_iter()
            .chain(&group.aliases)
            .chain(layer.properties.iter().filter(|it| it.value == true).map(|it| &it.name))
            .filter(|it| !it.is_empty());
        let aliases = Vec::from_iter(aliases.cloned());
        self.import.spend(aliases.iter().map(String::len).sum::<usize>() + BYTES_PER_ITEM, 1)?;
        if !matches!(&*layer.mode, "" | "normal") {
            let warning = format!(
                "layer \"{}\" has the blend mode \"{}\", and is drawn normally",
                layer.name, layer.mode
            );
            self.import.warnings.insert(warning);
        }
        let content = self.content(&mut layer, &group.tiles);
        let converted = map::Layer {
            content: content.map_err(|why| format!("in layer \"{}\", {why}", layer.name))?,
            name: layer.name,
            aliases,
            offset: group.offset + vec2(layer.offsetx, layer.offsety),
            color: Color::rgb(tint.r * above.r, tint.g * above.g, tint.b * above.b).alpha(alpha),
            is_visible: group.is_visible && layer.visible != Some(false),
            parallax: group.parallax
                * vec2(layer.parallaxx.unwrap_or(1.0), layer.parallaxy.unwrap_or(1.0)),
            parallax_origin: group.parallax_origin,
            tiles: group.tiles.clone(),
        };
        if layer.kind == "group" {
            return layer.layers.into_iter().try_for_each(|inner| self.add(inner, &converted));
        }
        self.layers.push(converted);
        Ok(())
    }

    fn content(&mut self, layer: &mut Layer, tiles: &Tiles) -> Result<Content, String> {
        Ok(match &*layer.kind {
            "tilelayer" => {
                let cells = cells::read(layer, self.is_infinite, self.import)?;
                Content::Cells(CellLayer {
                    grid: self.grid,
                    cells,
                    placed_tiles: None,
                    reach: self.reach,
                })
            }
            "imagelayer" if !layer.image.is_empty() => {
                let (file, bitmaps) = (self.origin.file, &self.references.bitmaps);
                let bitmap = tilesets::image(
                    file,
                    &layer.image,
                    &layer.transparentcolor,
                    bitmaps,
                    self.import,
                )?;
                let bitmap = bitmap.ok_or("its image is missing")?;
                let (source, repeats) = (bitmap.whole(), BVec2::new(layer.repeatx, layer.repeaty));
                Content::Image(TileImage { bitmap, source }, source, repeats)
            }
            "objectgroup" | "imagelayer" | "group" => {
                if layer.draworder != "index" {
                    layer.objects.sort_by(|a, b| a.y.total_cmp(&b.y));
                }
                Content::Objects(
                    layer
                        .objects
                        .drain(..)
                        .map(|it| self.object(it, tiles))
                        .collect::<Result<_, _>>()?,
                )
            }
            other => {
                return Err(format!(
                    "the kind of layer \"{other}\" is not supported. Remove the layer"
                ));
            }
        })
    }

    fn object(&mut self, mut object: Object, tiles: &Tiles) -> Result<map::Object, String> {
        let mut own = properties::to_json(&object.properties, self.origin);
        if let Some(template) =
            object.template.as_ref().and_then(|it| self.references.templates.get(it))
        {
            self.import.spend(template.bytes, 1)?;
            object = objects::apply_template(object, &template.object);
            let over = std::mem::replace(&mut own, template.properties.clone());
            properties::merge(&mut own, &over);
        }
        let converted = objects::convert(object, &own, &self.grid, tiles);
        self.import.spend(
            BYTES_PER_ITEM + 8 * converted.properties.to_string().len() + converted.class.len(),
            1,
        )?;
        Ok(converted)
    }
}
