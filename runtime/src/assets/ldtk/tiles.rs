//! LDtk's tilesets, and its layers of cells.

use std::sync::Arc;

use glam::{BVec2, IVec2, Vec2, ivec2, uvec2, vec2};
use greenroom_protocol::{
    Rect,
    draw::Bitmap,
    map::{
        CellLayer, Cells, FLIP_X, FLIP_Y, Grid, ID_BITS, PlacedTile, Projection, TileImage,
        TileType, Tiles,
    },
    value::Json,
};
use serde::Deserialize;

use super::model::{Layer, LayerDefinition, Tileset};
use crate::assets::import::{BYTES_PER_ITEM, Import, check_cell_size, count_cells};

pub(super) struct LoadedTileset {
    bitmap: Arc<Bitmap>,
    tile_size: Vec2,
    /// Each has one more than LDtk's id, since 0 is an empty cell.
    pub(super) tiles: Arc<Tiles>,
}

impl LoadedTileset {
    pub(super) fn new(
        tileset: &Tileset,
        bitmap: Arc<Bitmap>,
        import: &mut Import<'_>,
    ) -> Result<Self, String> {
        let tile_size = check_cell_size(Vec2::splat(tileset.tile_grid_size))?;
        let (padding, pitch) = (f32::from(tileset.padding), tile_size + f32::from(tileset.spacing));
        let counts = ((bitmap.whole().size() - 2.0 * padding) / pitch).ceil().as_uvec2();
        import.spend(counts.element_product() as usize, BYTES_PER_ITEM)?;
        let mut tiles = Tiles::from_iter((0..counts.element_product()).map(|id| {
            let min = padding + uvec2(id % counts.x, id / counts.x).as_vec2() * pitch;
            let image = Some(TileImage {
                bitmap: bitmap.clone(),
                source: Rect { min, max: min + tile_size },
            });
            (id + 1, TileType { image, ..TileType::default() })
        }));
        for tag in &tileset.enum_tags {
            import.spend(tag.tile_ids.len(), tag.enum_value_id.len() + size_of::<String>())?;
            for id in &tag.tile_ids {
                tiles
                    .entry(id.wrapping_add(1))
                    .and_modify(|it| it.classes.push(tag.enum_value_id.clone()));
            }
        }
        for custom in &tileset.custom_data {
            let Some(tile) = tiles.get_mut(&custom.tile_id.wrapping_add(1)) else { continue };
            let parsed = serde_json::from_str(&custom.data).ok().filter(Json::is_object);
            tile.properties = parsed.unwrap_or_else(|| serde_json::json!({ "data": custom.data }));
            tile.sort_offset = f32::deserialize(&tile.properties["y_sort"]).unwrap_or(0.0);
        }
        Ok(Self { bitmap, tile_size, tiles: Arc::new(tiles) })
    }
}

/// The values of an IntGrid, which have names and draw nothing.
pub(super) fn int_grid_values(definition: &LayerDefinition) -> Tiles {
    let values = definition.int_grid_values.iter().map(|value| {
        let group = definition.int_grid_values_groups.iter().find(|it| it.uid == value.group_uid);
        let classes = value
            .identifier
            .iter()
            .chain(group.and_then(|it| it.identifier.as_ref()))
            .cloned()
            .collect();
        (value.value, TileType { classes, ..TileType::default() })
    });
    values.collect()
}

pub(super) fn cell_layer(
    layer: &Layer,
    definition: &LayerDefinition,
    tileset: Option<&LoadedTileset>,
    import: &mut Import<'_>,
) -> Result<CellLayer, String> {
    let (cell_size, size) =
        (check_cell_size(Vec2::splat(layer.grid_size))?, ivec2(layer.columns, layer.rows));
    let (count, is_int_grid) = (count_cells(IVec2::ZERO, size)?, layer.kind == "IntGrid");
    if is_int_grid && layer.int_grid_csv.len() != count {
        let found = layer.int_grid_csv.len();
        return Err(format!(
            "it should have {} × {} cells, and has {found}. Save it again with LDtk 0.8 or later",
            size.x, size.y
        ));
    }
    let mut cells = Cells::new(IVec2::ZERO, size);
    for (row, values) in (0..size.y).zip(layer.int_grid_csv.chunks(size.x.max(1) as usize)) {
        import.spend(cells.set_row(ivec2(0, row), values), 1)?;
    }
    let grid = Grid { cell_size, projection: Projection::Orthogonal(BVec2::FALSE) };
    let mut converted =
        CellLayer { grid, cells, placed_tiles: Some(Default::default()), reach: cell_size.x };
    let Some(tileset) = tileset else { return Ok(converted) };
    // A tile of another size than its cell lies against the layer's pivot.
    let to_corner =
        vec2(definition.tile_pivot_x, definition.tile_pivot_y) * (cell_size - tileset.tile_size);
    for (order, tile) in layer.auto_layer_tiles.iter().chain(&layer.grid_tiles).enumerate() {
        let cell = grid.cell_at(tile.px + cell_size / 2.0).min(size - 1).max(IVec2::ZERO);
        let (center, id) =
            (tile.px + to_corner + tileset.tile_size / 2.0, tile.id.wrapping_add(1) & ID_BITS);
        let flipped = BVec2::new(tile.flips & 1 != 0, tile.flips & 2 != 0);
        if !is_int_grid {
            let value = id | (u32::from(flipped.x) * FLIP_X) | (u32::from(flipped.y) * FLIP_Y);
            import.spend(converted.cells.set_row(cell, &[value]), 1)?;
        }
        converted.reach = converted
            .reach
            .max((center - grid.center(cell)).abs().max_element() + tileset.tile_size.x);
        converted
            .placed_tiles
            .get_or_insert_default()
            .entry(Cells::chunk_of(cell))
            .or_default()
            .push(PlacedTile {
                order,
                cell: cell.into(),
                center,
                image: TileImage {
                    bitmap: tileset.bitmap.clone(),
                    source: Rect { min: tile.src, max: tile.src + tileset.tile_size },
                },
                flips: Vec2::select(flipped, Vec2::NEG_ONE, Vec2::ONE),
                alpha: tile.alpha.unwrap_or(1.0),
                sort_offset: tileset.tiles.get(&id).map_or(0.0, |it| it.sort_offset),
            });
    }
    Ok(converted)
}
