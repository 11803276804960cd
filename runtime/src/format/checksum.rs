//! A checksum of a JSON file's values. It does not depend on spacing or on the order of keys.

use greenroom_protocol::value::Json;
use serde_json::Map;
use xxhash_rust::xxh3::Xxh3;

/// The checksum of everything in the file except its `checksum` field.
pub(super) fn checksum(file: &Map<String, Json>) -> String {
    let mut hasher = Xxh3::new();
    object(file.iter().filter(|(key, _)| *key != "checksum").collect(), &mut hasher);
    format!("{:016x}", hasher.digest())
}

fn value(json: &Json, hasher: &mut Xxh3) {
    match json {
        Json::Null => hasher.update(b"n"),
        Json::Bool(true) => hasher.update(b"t"),
        Json::Bool(false) => hasher.update(b"f"),
        // A number is hashed as a float, since some tools write 1.0 as 1. An integer that a float
        // would round is hashed exactly as well.
        Json::Number(number) => {
            tagged(b'd', number.as_f64().unwrap_or_default().to_bits(), hasher);
            let whole = number.as_i128().filter(|whole| whole.unsigned_abs() > 1 << 53);
            whole.into_iter().for_each(|whole| hasher.update(&whole.to_le_bytes()));
        }
        Json::String(text) => string(text, hasher),
        Json::Array(items) => {
            tagged(b'a', items.len() as u64, hasher);
            items.iter().for_each(|item| value(item, hasher));
        }
        Json::Object(members) => object(members.iter().collect(), hasher),
    }
}

fn object(mut members: Vec<(&String, &Json)>, hasher: &mut Xxh3) {
    members.sort_unstable_by_key(|(key, _)| *key);
    tagged(b'o', members.len() as u64, hasher);
    for (key, member) in members {
        string(key, hasher);
        value(member, hasher);
    }
}

fn string(text: &str, hasher: &mut Xxh3) {
    tagged(b's', text.len() as u64, hasher);
    hasher.update(text.as_bytes());
}

fn tagged(tag: u8, number: u64, hasher: &mut Xxh3) {
    hasher.update(&[tag]);
    hasher.update(&number.to_le_bytes());
}
