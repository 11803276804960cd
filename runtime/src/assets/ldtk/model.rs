//! The parts of LDtk's JSON that a game needs. Fields that older versions lack have defaults.

use glam::Vec2;
use greenroom_protocol::value::Json;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Project {
    pub(super) defs: Definitions,
    #[serde(default)]
    pub(super) world_layout: Option<String>,
    pub(super) levels: Vec<Level>,
    #[serde(default)]
    pub(super) worlds: Vec<World>,
}

/// It is read apart from the rest, which a newer version may have changed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Version {
    pub(super) json_version: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World {
    pub(super) identifier: String,
    pub(super) world_layout: Option<String>,
    pub(super) levels: Vec<Level>,
}

#[derive(Deserialize)]
pub(super) struct Definitions {
    pub(super) layers: Vec<LayerDefinition>,
    pub(super) tilesets: Vec<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub(super) uid: i64,
    pub(super) parallax_factor_x: f32,
    pub(super) parallax_factor_y: f32,
    pub(super) tile_pivot_x: f32,
    pub(super) tile_pivot_y: f32,
    pub(super) int_grid_values: Vec<IntGridValue>,
    pub(super) int_grid_values_groups: Vec<IntGridGroup>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct IntGridValue {
    pub(super) value: u32,
    pub(super) identifier: Option<String>,
    pub(super) group_uid: i64,
}

#[derive(Deserialize)]
pub(super) struct IntGridGroup {
    pub(super) uid: i64,
    pub(super) identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Tileset {
    pub(super) uid: i64,
    /// None for the icons that are built into the editor.
    pub(super) rel_path: Option<String>,
    pub(super) tile_grid_size: f32,
    pub(super) spacing: u16,
    pub(super) padding: u16,
    pub(super) enum_tags: Vec<EnumTag>,
    pub(super) custom_data: Vec<CustomData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub(super) enum_value_id: String,
    pub(super) tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CustomData {
    pub(super) tile_id: u32,
    pub(super) data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level {
    pub(super) identifier: String,
    #[serde(default)]
    pub(super) iid: String,
    #[serde(default)]
    pub(super) world_x: f32,
    #[serde(default)]
    pub(super) world_y: f32,
    #[serde(default)]
    pub(super) world_depth: i32,
    pub(super) px_wid: f32,
    pub(super) px_hei: f32,
    #[serde(default, rename = "__bgColor")]
    pub(super) background_color: String,
    pub(super) bg_rel_path: Option<String>,
    #[serde(rename = "bgPos")]
    pub(super) background_mode: Option<String>,
    #[serde(default)]
    pub(super) bg_pivot_x: f32,
    #[serde(default)]
    pub(super) bg_pivot_y: f32,
    #[serde(rename = "__bgPos")]
    pub(super) background_place: Option<BackgroundPlace>,
    pub(super) external_rel_path: Option<String>,
    #[serde(default)]
    pub(super) field_instances: Vec<Field>,
    /// From front to back. None if they are in a file of their own.
    pub(super) layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BackgroundPlace {
    pub(super) top_left_px: Vec2,
    pub(super) scale: Vec2,
    pub(super) crop_rect: [f32; 4],
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "__type")]
    pub(super) kind: String,
    #[serde(rename = "__cWid")]
    pub(super) columns: i32,
    #[serde(rename = "__cHei")]
    pub(super) rows: i32,
    #[serde(rename = "__gridSize")]
    pub(super) grid_size: f32,
    #[serde(rename = "__opacity")]
    pub(super) opacity: Option<f32>,
    #[serde(rename = "__pxTotalOffsetX")]
    pub(super) offset_x: f32,
    #[serde(rename = "__pxTotalOffsetY")]
    pub(super) offset_y: f32,
    #[serde(rename = "__tilesetDefUid")]
    pub(super) tileset: Option<i64>,
    pub(super) layer_def_uid: i64,
    pub(super) visible: Option<bool>,
    pub(super) int_grid_csv: Vec<u32>,
    pub(super) auto_layer_tiles: Vec<Tile>,
    pub(super) grid_tiles: Vec<Tile>,
    pub(super) entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    pub(super) px: Vec2,
    pub(super) src: Vec2,
    #[serde(default, rename = "f")]
    pub(super) flips: u8,
    #[serde(default, rename = "t")]
    pub(super) id: u32,
    #[serde(rename = "a")]
    pub(super) alpha: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub(super) class: String,
    #[serde(default)]
    pub(super) iid: String,
    #[serde(default, rename = "__tags")]
    pub(super) tags: Vec<String>,
    #[serde(default, rename = "__pivot")]
    pub(super) pivot: Vec2,
    pub(super) px: Vec2,
    #[serde(default)]
    pub(super) width: f32,
    #[serde(default)]
    pub(super) height: f32,
    #[serde(default)]
    pub(super) field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "__type")]
    pub(super) kind: String,
    #[serde(rename = "__value")]
    pub(super) value: Json,
}
