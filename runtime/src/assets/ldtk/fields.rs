//! Turns LDtk's fields into the JSON that a game's types are read from.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use greenroom_protocol::value::Json;
use serde::Deserialize;
use serde_json::json;

use super::model::Field;
use crate::assets::{
    files::resolve,
    import::{color, reference},
};

pub(super) struct FieldReader<'a> {
    pub(super) project: &'a str,
    /// The name of each level, by its iid.
    pub(super) level_names: &'a BTreeMap<String, String>,
    /// Where the layer is in the map, and the size of its cells. A point is given as a cell.
    pub(super) offset: Vec2,
    pub(super) grid_size: f32,
}

impl FieldReader<'_> {
    /// A JSON object. It leaves out the fields that are not set.
    pub(super) fn to_json(&self, fields: &[Field]) -> Json {
        let set = fields.iter().filter(|it| !it.value.is_null());
        set.map(|it| (it.name.clone(), self.value(&it.kind, &it.value))).collect()
    }

    fn value(&self, kind: &str, value: &Json) -> Json {
        let text = |name: &str| value[name].as_str().unwrap_or_default();
        let number = |name: &str| f32::deserialize(&value[name]).unwrap_or_default();
        match (kind.trim_start_matches("Array<").trim_end_matches('>'), value) {
            (kind, Json::Array(items)) => items.iter().map(|it| self.value(kind, it)).collect(),
            ("Color", Json::String(text)) => json!(color(text)),
            ("FilePath", Json::String(path)) => {
                resolve(self.project, path).unwrap_or_else(|_| path.clone()).into()
            }
            ("Point", Json::Object(_)) => {
                json!(self.offset + (vec2(number("cx"), number("cy")) + 0.5) * self.grid_size)
            }
            ("EntityRef", Json::Object(_)) => reference(
                text("entityIid"),
                self.level_names.get(text("levelIid")).map_or("", |it| it),
            ),
            _ => value.clone(),
        }
    }
}
