//! Loads the tilesets, templates and images that a map names.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use greenroom_protocol::{
    map::{ID_BITS, Tiles},
    value::Json,
};
use serde::de::DeserializeOwned;

use super::{
    element::Element,
    model::{Layer, Map, Object, Template, Tileset},
    old_json,
    properties::{self, Origin},
    tilesets::{Bitmaps, LoadedTileset},
    xml,
};
use crate::assets::{files::resolve, import::Import};

/// A tileset that only a template names gets ids from here up.
const FIRST_TEMPLATE_ID: u32 = 1 << 27;
const IDS_PER_TEMPLATE_TILESET: u32 = 1 << 15;

/// The tiles that maps of a world share, by the file and the first id of each of their tilesets.
pub(super) type SharedTiles = BTreeMap<Vec<(String, u32)>, Arc<Tiles>>;

pub(super) struct References {
    pub(super) tiles: Arc<Tiles>,
    pub(super) bitmaps: Bitmaps,
    /// By the path that the map gives.
    pub(super) templates: BTreeMap<String, LoadedTemplate>,
}

pub(super) struct LoadedTemplate {
    /// Its tile has the map's id.
    pub(super) object: Object,
    pub(super) properties: Json,
    /// The length of its file, which each object that is made from it counts against the limit.
    pub(super) bytes: usize,
}

/// Reads a file in either of Tiled's two formats.
pub(super) fn parse<T: DeserializeOwned>(
    text: &str,
    root: &str,
    from_xml: fn(&Element<'_>) -> Result<T, String>,
) -> Result<T, String> {
    match text.trim_start().starts_with('<') {
        true => from_xml(&Element::parse(text, root)?),
        false => old_json::read(text, &format!("a Tiled {root}")),
    }
}

pub(super) async fn load(
    map: &mut Map,
    origin: Origin<'_>,
    shared: &mut SharedTiles,
    import: &mut Import<'_>,
) -> Result<References, String> {
    let mut tilesets = Vec::new();
    for tileset in std::mem::take(&mut map.tilesets) {
        tilesets.push(load_tileset(tileset, origin.file, import).await?);
    }
    tilesets.sort_by_key(|it| it.first_id);
    let (layers, mut templates) = (all_layers(&map.layers), BTreeMap::new());
    let named: BTreeSet<_> =
        layers.iter().flat_map(|it| &it.objects).filter_map(|it| it.template.clone()).collect();
    for relative in named {
        let file =
            resolve(origin.file, &relative).map_err(|why| import.in_file(origin.file, why))?;
        templates.insert(
            relative,
            load_template(Origin { file: &file, ..origin }, &mut tilesets, import).await?,
        );
    }

    let mut paths = BTreeSet::new();
    for layer in layers.iter().filter(|it| !it.image.is_empty()) {
        paths.insert(
            resolve(origin.file, &layer.image).map_err(|why| import.in_file(origin.file, why))?,
        );
    }
    for tileset in &tilesets {
        let own: Result<Vec<_>, _> = tileset.image_paths().collect();
        paths.extend(own.map_err(|why| import.in_file(&tileset.file, why))?);
    }
    let (bitmaps, mut tiles) = (import.images(paths).await?, Tiles::default());
    let key = Vec::from_iter(tilesets.iter().map(|it| (it.file.clone(), it.first_id)));
    for tileset in tilesets.iter().filter(|_| !shared.contains_key(&key)) {
        tileset
            .add_to(&mut tiles, origin.level, &bitmaps, import)
            .map_err(|why| import.in_file(&tileset.file, why))?;
    }
    let tiles = shared.entry(key).or_insert(Arc::new(tiles)).clone();
    Ok(References { tiles, bitmaps, templates })
}

fn all_layers(layers: &[Layer]) -> Vec<&Layer> {
    layers.iter().flat_map(|layer| [layer].into_iter().chain(all_layers(&layer.layers))).collect()
}

async fn load_tileset(
    named: Tileset,
    from: &str,
    import: &mut Import<'_>,
) -> Result<LoadedTileset, String> {
    let first_id = named.firstgid;
    let Some(source) = &named.source else {
        return Ok(LoadedTileset { file: from.into(), first_id, tileset: named });
    };
    let file = resolve(from, source).map_err(|why| import.in_file(from, why))?;
    let tileset: Tileset = import.parse(&file, |text| parse(text, "tileset", xml::tileset)).await?;
    if let Some(other) = &tileset.source {
        return Err(import.in_file(
            &file,
            format!("it only names another tileset, \"{other}\". Name that one in the map"),
        ));
    }
    Ok(LoadedTileset { file, first_id, tileset })
}

async fn load_template(
    origin: Origin<'_>,
    tilesets: &mut Vec<LoadedTileset>,
    import: &mut Import<'_>,
) -> Result<LoadedTemplate, String> {
    let read = |text: &str| Ok((parse(text, "template", xml::template)?, text.len()));
    let (Template { tileset, mut object }, bytes) = import.parse(origin.file, read).await?;
    if let Some(other) = &object.template {
        let why = format!(
            "it is made from the template \"{other}\", and a chain or a cycle of templates cannot be read. Detach its object in Tiled"
        );
        return Err(import.in_file(origin.file, why));
    }
    if let Some((named, gid)) = tileset.zip(object.gid) {
        let file = named.source.as_ref().and_then(|it| resolve(origin.file, it).ok());
        let local = (gid & ID_BITS).saturating_sub(named.firstgid);
        let first_id = match tilesets.iter().find(|it| Some(&it.file) == file.as_ref()) {
            Some(known) => known.first_id,
            None => {
                let first_id = tilesets
                    .last()
                    .map_or(0, |it| it.first_id.saturating_add(IDS_PER_TEMPLATE_TILESET))
                    .max(FIRST_TEMPLATE_ID);
                tilesets.push(LoadedTileset {
                    first_id,
                    ..load_tileset(named, origin.file, import).await?
                });
                first_id
            }
        };
        object.gid = Some(gid & !ID_BITS | first_id.saturating_add(local).min(ID_BITS));
    }
    let properties = properties::to_json(&std::mem::take(&mut object.properties), origin);
    Ok(LoadedTemplate { object, properties, bytes })
}
