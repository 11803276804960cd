//! Edits a save as another program would, using only what the manual's page on formats says.

use greenroom::{Json, prelude::*};
use xxhash_rust::xxh3::xxh3_64;

/// The file's text, with its checksum computed again.
pub(super) fn with_checksum(mut file: Json) -> String {
    if let Some(members) = file.as_object_mut() {
        members.remove("checksum");
        let mut bytes = Vec::new();
        append_checksum_input(&file, &mut bytes);
        file["checksum"] = format!("{:016x}", xxh3_64(&bytes)).into();
    }
    file.to_string()
}

fn append_checksum_input(json: &Json, bytes: &mut Vec<u8>) {
    let (letter, number) = match json {
        Json::Null => (b'n', None),
        Json::Bool(yes) => (if *yes { b't' } else { b'f' }, None),
        Json::Number(number) => (b'd', number.as_f64().map(f64::to_bits)),
        Json::String(text) => (b's', Some(text.len() as u64)),
        Json::Array(items) => (b'a', Some(items.len() as u64)),
        Json::Object(members) => (b'o', Some(members.len() as u64)),
    };
    bytes.push(letter);
    bytes.extend(number.into_iter().flat_map(u64::to_le_bytes));
    match json {
        Json::Number(number) => {
            let large = number.as_i128().filter(|whole| whole.abs() > 2_i128.pow(53));
            bytes.extend(large.into_iter().flat_map(i128::to_le_bytes));
        }
        Json::String(text) => bytes.extend(text.bytes()),
        Json::Array(items) => items.iter().for_each(|item| append_checksum_input(item, bytes)),
        Json::Object(members) => {
            let mut keys: Vec<_> = members.keys().collect();
            keys.sort();
            for key in keys {
                append_checksum_input(&key.as_str().into(), bytes);
                append_checksum_input(&members[key], bytes);
            }
        }
        Json::Null | Json::Bool(_) => {}
    }
}

/// Saves the game in the slot "scratch", and returns the parsed file.
pub(super) async fn save_as_json(game: &mut Headless) -> Result<Json, Error> {
    game.save("scratch").await?;
    Ok(serde_json::from_str(&game.export_save("scratch").await?).unwrap())
}

/// Writes the slot "edited": a save of the game as it is, changed by `edit`.
pub(super) async fn save_edited(
    game: &mut Headless,
    edit: impl FnOnce(&mut Json),
) -> Result<(), Error> {
    let mut file = save_as_json(game).await?;
    edit(&mut file);
    game.import_save("edited", with_checksum(file)).await
}

pub(super) fn scene_in<'a>(file: &'a mut Json, name: &str) -> &'a mut Json {
    let mut scenes = file["state"]["scenes"].as_array_mut().unwrap().iter_mut();
    scenes.find(|scene| scene["name"] == name).unwrap()
}
