//! Cuts tilesets into tiles.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Vec2, uvec2, vec2};
use greenroom_protocol::{
    Rect,
    draw::Bitmap,
    map::{ID_BITS, TileImage, TileType, Tiles},
};

use super::{
    model::{Tile, Tileset},
    objects::tile_polygons,
    properties::{self, Origin},
};
use crate::assets::{
    files::resolve,
    import::{BYTES_PER_ITEM, Import, check_cell_size, color},
};

/// The loaded images, by their paths in the asset folder.
pub(super) type Bitmaps = BTreeMap<String, Arc<Bitmap>>;

/// A tileset, and the file that its paths start from.
pub(super) struct LoadedTileset {
    pub(super) file: String,
    pub(super) first_id: u32,
    pub(super) tileset: Tileset,
}

impl LoadedTileset {
    pub(super) fn image_paths(&self) -> impl Iterator<Item = Result<String, String>> {
        let all = self.tileset.tiles.iter().map(|it| &it.image).chain([&self.tileset.image]);
        all.filter(|it| !it.is_empty()).map(|it| resolve(&self.file, it))
    }

    /// Adds its tiles, in place of any with the same ids.
    pub(super) fn add_to(
        &self,
        tiles: &mut Tiles,
        level: &str,
        bitmaps: &Bitmaps,
        import: &mut Import<'_>,
    ) -> Result<(), String> {
        let set = &self.tileset;
        let plain = TileType {
            offset: vec2(set.tileoffset.x, set.tileoffset.y),
            fills_cell: set.tilerendersize == "grid",
            keeps_proportions: set.fillmode == "preserve-aspect-fit",
            object_anchor: anchor(&set.objectalignment),
            ..TileType::default()
        };
        let mut own = Tiles::default();
        if let Some(bitmap) = image(&self.file, &set.image, &set.transparentcolor, bitmaps, import)?
        {
            let size = check_cell_size(vec2(set.tilewidth, set.tileheight))?;
            let (margin, spacing) = (f32::from(set.margin), f32::from(set.spacing));
            let counts = ((bitmap.whole().size() - margin + spacing) / (size + spacing)).as_uvec2();
            import.spend(counts.element_product() as usize, BYTES_PER_ITEM)?;
            own.extend((0..counts.element_product()).map(|id| {
                let min = margin + uvec2(id % counts.x, id / counts.x).as_vec2() * (size + spacing);
                let image = Some(TileImage {
                    bitmap: bitmap.clone(),
                    source: Rect { min, max: min + size },
                });
                (self.id(id), TileType { image, ..plain.clone() })
            }));
        }
        for tile in &set.tiles {
            import.spend(1, BYTES_PER_ITEM)?;
            let described = own.entry(self.id(tile.id)).or_insert_with(|| plain.clone());
            if let Some(bitmap) = image(&self.file, &tile.image, "", bitmaps, import)? {
                let whole = bitmap.whole().size();
                let source = Rect::new(
                    tile.x,
                    tile.y,
                    tile.width.unwrap_or(whole.x),
                    tile.height.unwrap_or(whole.y),
                );
                described.image =
                    (source.size().min_element() > 0.0).then_some(TileImage { bitmap, source });
            }
            self.describe(tile, described, level);
        }
        tiles.extend(own);
        Ok(())
    }

    fn describe(&self, tile: &Tile, described: &mut TileType, level: &str) {
        let frames = tile.animation.iter().scan(0_u32, |end, frame| {
            *end = end.saturating_add(frame.duration);
            Some((self.id(frame.tileid), *end))
        });
        described.frames = frames.collect();
        described.shapes =
            tile.objectgroup.iter().flat_map(|it| &it.objects).flat_map(tile_polygons).collect();
        described.classes = Vec::from_iter((!tile.class.is_empty()).then(|| tile.class.clone()));
        described.properties =
            properties::to_json(&tile.properties, Origin { file: &self.file, level });
        described.sort_offset =
            serde::Deserialize::deserialize(&described.properties["y_sort"]).unwrap_or(0.0);
    }

    fn id(&self, local: u32) -> u32 {
        self.first_id.saturating_add(local).min(ID_BITS)
    }
}

/// The image that a file names, with the pixels of its transparent colour cleared.
pub(super) fn image(
    file: &str,
    relative: &str,
    transparent: &str,
    bitmaps: &Bitmaps,
    import: &mut Import<'_>,
) -> Result<Option<Arc<Bitmap>>, String> {
    let bitmap = resolve(file, relative)
        .ok()
        .filter(|_| !relative.is_empty())
        .and_then(|path| bitmaps.get(&path));
    let Some((bitmap, key)) = bitmap.zip(color(transparent)) else { return Ok(bitmap.cloned()) };
    import.spend(bitmap.rgba.len(), 1)?;
    let key = (glam::vec3(key.r, key.g, key.b) * 255.0).round().as_u8vec3().to_array();
    let mut cleared = Bitmap::new(bitmap.size, bitmap.rgba.clone());
    cleared
        .rgba
        .chunks_exact_mut(4)
        .filter(|pixel| pixel[..3] == key)
        .for_each(|pixel| pixel.fill(0));
    cleared.sheet = bitmap.sheet.clone();
    Ok(Some(Arc::new(cleared)))
}

fn anchor(alignment: &str) -> Option<Vec2> {
    let names = [
        "topleft",
        "top",
        "topright",
        "left",
        "center",
        "right",
        "bottomleft",
        "bottom",
        "bottomright",
    ];
    let (index, _) = (0_u8..).zip(names).find(|(_, name)| *name == alignment)?;
    Some(vec2(f32::from(index % 3), f32::from(index / 3)) / 2.0)
}
