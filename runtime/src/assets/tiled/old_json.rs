//! Before 1.2, Tiled's JSON had objects where it now has lists of properties and of tiles.

use greenroom_protocol::value::Json;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::assets::import::from_json;

/// Reads JSON of any version. Only a file that does not fit today's types is converted first.
pub(super) fn read<T: DeserializeOwned>(text: &str, what: &str) -> Result<T, String> {
    let read = from_json(text, what);
    if read.is_ok() && !text.contains("\"tileproperties\"") {
        return read;
    }
    let mut json = from_json(text, what)?;
    upgrade(&mut json);
    serde_json::from_value(json).or(read)
}

fn upgrade(json: &mut Json) {
    if json["tiles"].is_object() || json["tileproperties"].is_object() {
        let (mut tiles, types) =
            (take_entries(json, "tiles"), take_entries(json, "tilepropertytypes"));
        for (id, properties) in take_entries(json, "tileproperties") {
            let tile = json!({ "properties": properties, "propertytypes": types.get(&id) });
            super::properties::merge(tiles.entry(id).or_insert(Json::Null), &tile);
        }
        let with_id = |(id, mut tile): (String, Json)| {
            super::properties::merge(&mut tile, &json!({ "id": id.parse::<u32>().ok() }));
            tile
        };
        json["tiles"] = tiles.into_iter().map(with_id).collect();
    }
    if json["properties"].is_object() {
        let types = take_entries(json, "propertytypes");
        let listed = take_entries(json, "properties").into_iter().map(|(name, value)| {
            json!({ "type": types.get(&name).unwrap_or(&json!("string")), "name": name, "value": value })
        });
        json["properties"] = listed.collect();
    }
    match json {
        Json::Array(items) => items.iter_mut().for_each(upgrade),
        Json::Object(fields) => fields.values_mut().for_each(upgrade),
        _ => {}
    }
}

fn take_entries(json: &mut Json, key: &str) -> serde_json::Map<String, Json> {
    json.get_mut(key).and_then(Json::as_object_mut).map(std::mem::take).unwrap_or_default()
}
