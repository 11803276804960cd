//! Turns an LDtk level, whose files have all been read, into greenroom's.

use std::{collections::BTreeMap, sync::Arc};

use glam::{BVec2, UVec2, Vec2, vec2};
use greenroom_protocol::{
    Color, Rect,
    draw::Bitmap,
    map::{self, Content, Object, ObjectShape, TileImage, Tiles},
};

use super::{
    fields::FieldReader,
    model::{Entity, Layer, LayerDefinition, Level},
    tiles::{LoadedTileset, cell_layer},
};
use crate::assets::{
    files::resolve,
    import::{BYTES_PER_ITEM, Import, color},
};

/// What the levels of a project share.
pub(super) struct LoadedProject {
    /// By uid, each with its IntGrid values.
    pub(super) layers: BTreeMap<i64, (LayerDefinition, Arc<Tiles>)>,
    pub(super) tilesets: BTreeMap<i64, LoadedTileset>,
    pub(super) bitmaps: BTreeMap<String, Arc<Bitmap>>,
    /// By iid.
    pub(super) level_names: BTreeMap<String, String>,
    /// One white pixel, which background colours are drawn with.
    pub(super) white: Arc<Bitmap>,
}

pub(super) fn white_pixel() -> Arc<Bitmap> {
    Arc::new(Bitmap::new(UVec2::ONE, vec![u8::MAX; 4]))
}

impl LoadedProject {
    pub(super) fn level(
        &self,
        level: &Level,
        world: &str,
        import: &mut Import<'_>,
    ) -> Result<map::Level, String> {
        let bounds = Rect::new(level.world_x, level.world_y, level.px_wid, level.px_hei);
        let background = color(&level.background_color);
        let (white, whole) = (
            TileImage { bitmap: self.white.clone(), source: self.white.whole() },
            Rect { min: Vec2::ZERO, max: bounds.size() },
        );
        let fill = background.map(|color| map::Layer {
            color,
            ..plain_layer("Background colour", bounds, Content::Image(white, whole, BVec2::FALSE))
        });
        let mut converted = map::Level { layers: Vec::from_iter(fill), ..map::Level::default() };
        for (image, rect) in self.background_pieces(level, import)? {
            converted.layers.push(plain_layer(
                "Background image",
                bounds,
                Content::Image(image, rect, BVec2::FALSE),
            ));
        }
        for layer in level.layer_instances.iter().flatten().rev() {
            let layer = self
                .layer(layer, bounds, import)
                .map_err(|why| format!("in layer \"{}\", {why}", layer.name));
            converted.layers.push(layer?);
        }
        let fields = FieldReader {
            project: import.path,
            level_names: &self.level_names,
            offset: bounds.min,
            grid_size: 1.0,
        };
        let info = &mut converted.info;
        (info.name, info.world, info.depth) =
            (level.identifier.clone(), world.into(), level.world_depth);
        (info.bounds, info.background, info.properties) =
            (bounds, background, fields.to_json(&level.field_instances));
        Ok(converted)
    }

    /// The background image or, if it repeats, each copy of it cut to the level.
    fn background_pieces(
        &self,
        level: &Level,
        import: &mut Import<'_>,
    ) -> Result<Vec<(TileImage, Rect)>, String> {
        let bitmap = level
            .bg_rel_path
            .as_ref()
            .and_then(|it| self.bitmaps.get(&resolve(import.path, it).ok()?));
        let Some((bitmap, place)) = bitmap.zip(level.background_place.as_ref()) else {
            return Ok(Vec::new());
        };
        let image = |source| TileImage { bitmap: bitmap.clone(), source };
        if level.background_mode.as_deref() != Some("Repeat") {
            let ([x, y, width, height], min) = (place.crop_rect, place.top_left_px);
            return Ok(vec![(
                image(Rect::new(x, y, width, height)),
                Rect { min, max: min + vec2(width, height) * place.scale },
            )]);
        }
        let (area, size) = (Rect::new(0.0, 0.0, level.px_wid, level.px_hei), bitmap.whole().size());
        let first = -((size - area.max) * vec2(level.bg_pivot_x, level.bg_pivot_y))
            .round()
            .rem_euclid(size);
        let counts = ((area.max - first) / size).ceil().as_uvec2();
        import.spend(counts.x as usize, (counts.y as usize).saturating_mul(BYTES_PER_ITEM * 16))?;
        let corners = (0..counts.y)
            .flat_map(|y| (0..counts.x).map(move |x| first + UVec2::new(x, y).as_vec2() * size));
        let pieces = corners.filter_map(|corner| {
            let shown = area.intersection(Rect { min: corner, max: corner + size })?;
            Some((image(Rect { min: shown.min - corner, max: shown.max - corner }), shown))
        });
        Ok(pieces.collect())
    }

    fn layer(
        &self,
        layer: &Layer,
        bounds: Rect,
        import: &mut Import<'_>,
    ) -> Result<map::Layer, String> {
        let (definition, values) = self
            .layers
            .get(&layer.layer_def_uid)
            .ok_or("its definition is missing. Save the project again")?;
        let (offset, tileset) = (
            bounds.min + vec2(layer.offset_x, layer.offset_y),
            layer.tileset.and_then(|it| self.tilesets.get(&it)),
        );
        let content = match &*layer.kind {
            "Entities" => {
                let fields = FieldReader {
                    project: import.path,
                    level_names: &self.level_names,
                    offset,
                    grid_size: layer.grid_size,
                };
                Content::Objects(
                    layer.entity_instances.iter().map(|it| object(it, &fields)).collect(),
                )
            }
            "IntGrid" | "Tiles" | "AutoLayer" => {
                Content::Cells(cell_layer(layer, definition, tileset, import)?)
            }
            other => {
                return Err(format!(
                    "the kind of layer \"{other}\" is not supported. Remove the layer"
                ));
            }
        };
        Ok(map::Layer {
            offset,
            color: Color::WHITE.alpha(layer.opacity.unwrap_or(1.0)),
            is_visible: layer.visible != Some(false),
            parallax: 1.0 - vec2(definition.parallax_factor_x, definition.parallax_factor_y),
            tiles: tileset
                .filter(|_| layer.kind != "IntGrid")
                .map_or(values, |it| &it.tiles)
                .clone(),
            ..plain_layer(&layer.name, bounds, content)
        })
    }
}

fn plain_layer(name: &str, level: Rect, content: Content) -> map::Layer {
    map::Layer {
        name: name.into(),
        aliases: Vec::new(),
        offset: level.min,
        color: Color::WHITE,
        is_visible: true,
        parallax: Vec2::ONE,
        parallax_origin: level.center(),
        tiles: Arc::default(),
        content,
    }
}

fn object(entity: &Entity, fields: &FieldReader<'_>) -> Object {
    let size = vec2(entity.width, entity.height);
    // Before 1.0, LDtk gave entities no ids.
    let by_place = || format!("{} at {}", entity.class, entity.px);
    Object {
        id: if entity.iid.is_empty() { by_place() } else { entity.iid.clone() },
        tags: entity.tags.clone(),
        class: entity.class.clone(),
        position: entity.px + (0.5 - entity.pivot) * size,
        size,
        shape: ObjectShape::Rect,
        opacity: 1.0,
        properties: fields.to_json(&entity.field_instances),
        ..Object::default()
    }
}
