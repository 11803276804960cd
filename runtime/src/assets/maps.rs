//! Choosing the importer of a map by its file's name.

use greenroom_protocol::map::MapData;

use super::{
    files::{Files, has_extension},
    images::Images,
};

#[cfg_attr(
    not(any(feature = "tiled", feature = "ldtk")),
    expect(unused_variables, reason = "there is no importer")
)]
pub(super) async fn load(files: &Files, images: &Images, path: &str) -> Result<MapData, String> {
    let editor =
        match path {
            _ if has_extension(path, &["ldtk"]) => "ldtk",
            _ if has_extension(path, &["tmx", "tmj", "json", "xml", "world"]) => "tiled",
            _ => return Err(
                "it is not a map. Give a .tmx, .tmj or .world file from Tiled, or an .ldtk project"
                    .into(),
            ),
        };
    match editor {
        #[cfg(feature = "ldtk")]
        "ldtk" => super::ldtk::load(super::import::Import::new(files, images, path)).await,
        #[cfg(feature = "tiled")]
        "tiled" => super::tiled::load(super::import::Import::new(files, images, path)).await,
        _ => Err(format!("it needs greenroom's `{editor}` feature. Add that in Cargo.toml")),
    }
}
