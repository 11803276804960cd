//! Turns Tiled's typed properties into the JSON that a game's types are read from.

use greenroom_protocol::value::Json;
use serde::Deserialize;

use super::model::Property;
use crate::assets::{
    files::resolve,
    import::{color, reference},
};

/// The file that properties are in, and the level that their objects are in.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub(super) file: &'a str,
    pub(super) level: &'a str,
}

/// A JSON object. It leaves out a colour, a file or a reference that is not set.
pub(super) fn to_json(properties: &[Property], origin: Origin<'_>) -> Json {
    let all = properties.iter().map(|it| (it.name.clone(), value(it, origin)));
    all.filter(|(_, value)| !value.is_null()).collect()
}

/// Sets the fields of `over` in `under`, and those of a class within that class.
pub(super) fn merge(under: &mut Json, over: &Json) {
    match (under, over) {
        (Json::Object(under), Json::Object(over)) => {
            over.iter()
                .for_each(|(name, value)| merge(under.entry(name).or_insert(Json::Null), value));
        }
        (_, Json::Null) => {}
        (under, over) => *under = over.clone(),
    }
}

fn value(Property { kind, value, .. }: &Property, origin: Origin<'_>) -> Json {
    let parts = || Vec::<Property>::deserialize(value).unwrap_or_default();
    match (&**kind, value) {
        ("color", Json::String(text)) => serde_json::json!(color(text)),
        ("file", Json::String(path)) if path.is_empty() => Json::Null,
        ("file", Json::String(path)) => {
            resolve(origin.file, path).unwrap_or_else(|_| path.clone()).into()
        }
        ("object", Json::Number(id)) if id.as_u64() == Some(0) => Json::Null,
        ("object", Json::Number(id)) => reference(&id.to_string(), origin.level),
        ("class", Json::Array(_)) => to_json(&parts(), origin),
        ("list", _) => parts().iter().map(|it| self::value(it, origin)).collect(),
        _ => value.clone(),
    }
}
