//! Imports LDtk's projects.

mod fields;
mod level;
mod model;
mod tiles;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use greenroom_protocol::map::MapData;

use self::{
    level::{LoadedProject, white_pixel},
    model::{Definitions, Level, Project, Version, World},
    tiles::{LoadedTileset, int_grid_values},
};
use super::{
    files::{guarded, resolve},
    import::{Import, MOST_LEVELS, find_neighbours, from_json},
};

pub(super) async fn load(mut import: Import<'_>) -> Result<MapData, String> {
    let Project { defs, world_layout, levels, mut worlds } =
        import.parse(import.path, parse_project).await?;
    worlds.insert(0, World { identifier: String::new(), world_layout, levels });
    if worlds.iter().map(|it| it.levels.len()).sum::<usize>() > MOST_LEVELS {
        return Err(format!(
            "it has more than the limit of {MOST_LEVELS} levels. Split it into smaller projects"
        ));
    }
    for world in &mut worlds {
        place_levels(world);
        for level in &mut world.levels {
            let Some(relative) =
                level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none())
            else {
                continue;
            };
            let file = resolve(import.path, relative)?;
            level.layer_instances = import
                .parse(&file, |text| from_json::<Level>(text, "an LDtk level"))
                .await?
                .layer_instances;
        }
    }
    let project = load_project(defs, &worlds, &mut import).await?;
    let mut levels = Vec::new();
    for (world, level) in
        worlds.iter().flat_map(|world| world.levels.iter().map(move |it| (world, it)))
    {
        let converted = guarded(|| project.level(level, &world.identifier, &mut import));
        levels.push(converted.map_err(|why| format!("in level \"{}\", {why}", level.identifier))?);
    }
    find_neighbours(&mut levels);
    import.finish(levels)
}

fn parse_project(text: &str) -> Result<Project, String> {
    let version = from_json::<Version>(text, "an LDtk project")?.json_version;
    if !(version.starts_with("0.") || version.starts_with("1.")) {
        return Err(format!(
            "it is from LDtk {version}, and only versions before 2 are supported. Save it with one"
        ));
    }
    from_json(text, "an LDtk project")
}

/// The levels of a linear world have no positions, and are put side by side. Deeper ones go first.
fn place_levels(World { world_layout, levels, .. }: &mut World) {
    let mut along = 0.0;
    for level in levels.iter_mut() {
        (level.world_x, level.world_y, along) = match world_layout.as_deref() {
            Some("LinearHorizontal") => (along, 0.0, along + level.px_wid),
            Some("LinearVertical") => (0.0, along, along + level.px_hei),
            _ => continue,
        };
    }
    levels.sort_by_key(|level| level.world_depth);
}

/// Only the tilesets that some layer has are read, since others may be for the editor's icons.
async fn load_project(
    definitions: Definitions,
    worlds: &[World],
    import: &mut Import<'_>,
) -> Result<LoadedProject, String> {
    let levels = Vec::from_iter(worlds.iter().flat_map(|it| &it.levels));
    let used: BTreeSet<_> = levels
        .iter()
        .flat_map(|it| it.layer_instances.iter().flatten())
        .filter_map(|it| it.tileset)
        .collect();
    let mut named = Vec::new();
    for tileset in definitions.tilesets.iter().filter(|it| used.contains(&it.uid)) {
        named.extend(
            tileset
                .rel_path
                .as_ref()
                .map(|it| resolve(import.path, it))
                .transpose()?
                .map(|path| (tileset, path)),
        );
    }
    let mut paths = BTreeSet::from_iter(named.iter().map(|(_, path)| path.clone()));
    for relative in levels.iter().filter_map(|it| it.bg_rel_path.as_ref()) {
        paths.insert(resolve(import.path, relative)?);
    }
    let (bitmaps, mut tilesets) = (import.images(paths).await?, BTreeMap::new());
    for (tileset, path) in named {
        tilesets.insert(tileset.uid, LoadedTileset::new(tileset, bitmaps[&path].clone(), import)?);
    }
    let layers =
        definitions.layers.into_iter().map(|it| (it.uid, Arc::new(int_grid_values(&it)), it));
    Ok(LoadedProject {
        layers: layers.map(|(uid, values, definition)| (uid, (definition, values))).collect(),
        tilesets,
        bitmaps,
        level_names: levels.iter().map(|it| (it.iid.clone(), it.identifier.clone())).collect(),
        white: white_pixel(),
    })
}
