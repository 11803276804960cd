//! Imports Tiled's maps and worlds, in XML and in JSON.
//!
//! The `tiled` crate is not used: it reads no JSON, blocks on each file that a map names, and takes
//! as much memory as a file claims to need.

mod cells;
mod element;
mod level;
mod model;
mod objects;
mod old_json;
mod properties;
mod references;
mod tilesets;
mod xml;

use std::collections::BTreeSet;

use glam::{Vec2, vec2};
use greenroom_protocol::map::{Level, MapData};

use self::{
    model::{Map, World},
    properties::Origin,
    references::SharedTiles,
};
use super::{
    files::{guarded, has_extension, resolve},
    import::{Import, MOST_LEVELS, find_neighbours, from_json, number_repeated_names},
};

pub(super) async fn load(mut import: Import<'_>) -> Result<MapData, String> {
    let (path, shared) = (import.path, &mut SharedTiles::new());
    if !has_extension(path, &["world"]) {
        let level = load_map(path, stem(path), Vec2::ZERO, shared, &mut import).await?;
        return import.finish(vec![level]);
    }
    let world: World = import.parse(path, |text| from_json(text, "a Tiled world")).await?;
    if !world.patterns.is_empty() || world.maps.is_empty() {
        return Err("it lists no maps, or finds them by a pattern, which is not supported. Add each map to the world".into());
    }
    if world.maps.len() > MOST_LEVELS {
        return Err(format!(
            "it has more than the limit of {MOST_LEVELS} maps. Split it into smaller worlds"
        ));
    }
    let mut levels = Vec::new();
    for (map, name) in world.maps.iter().zip(level_names(&world)) {
        let file = resolve(path, &map.file_name)?;
        levels.push(load_map(&file, &name, vec2(map.x, map.y), shared, &mut import).await?);
    }
    find_neighbours(&mut levels);
    import.finish(levels)
}

/// Each map is named by its file's stem, or by its path if another file has that stem. A file that
/// is listed again gets a number.
fn level_names(world: &World) -> Vec<String> {
    let files = BTreeSet::from_iter(world.maps.iter().map(|it| &*it.file_name));
    let names = world.maps.iter().map(|map| {
        let own = stem(&map.file_name);
        let is_unique = files.iter().filter(|it| stem(it) == own).count() == 1;
        if is_unique { own } else { &map.file_name }
    });
    number_repeated_names(&Vec::from_iter(names))
}

async fn load_map(
    file: &str,
    level: &str,
    position: Vec2,
    shared: &mut SharedTiles,
    import: &mut Import<'_>,
) -> Result<Level, String> {
    let mut map: Map = import.parse(file, |text| references::parse(text, "map", xml::map)).await?;
    // A map that cannot be used is refused before anything that it names is read.
    level::grid(&map).map_err(|why| import.in_file(file, why))?;
    let origin = Origin { file, level };
    let references = references::load(&mut map, origin, shared, import).await?;
    guarded(|| level::build((map, references), origin, position, import))
        .map_err(|why| import.in_file(file, why))
}

/// A file's name without its folder and its ending.
fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |it| it.0)
}
