//! Loading images of any format. Maps and textures that name the same file share its pixels.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
};

use greenroom_protocol::draw::Bitmap;

#[cfg(feature = "aseprite")]
use super::aseprite;
use super::{
    files::{FileVersions, Files, Sources, guarded, has_extension},
    texture,
};
use crate::sync::lock;

const ASEPRITE: [&str; 2] = ["aseprite", "ase"];

#[derive(Default)]
pub(super) struct Images(Mutex<Cache>);

type Cache = BTreeMap<String, (Arc<Bitmap>, FileVersions)>;

impl Images {
    pub(super) async fn load(&self, files: &Files, path: &str) -> Result<Arc<Bitmap>, String> {
        if let Some((bitmap, versions)) = self.cache().get(path) {
            files.add_versions(versions);
            return Ok(bitmap.clone());
        }
        let own = files.for_part();
        let (bitmap, versions) = (read(&own, path).await, own.versions().clone());
        files.add_versions(&versions);
        Ok(self.cache().entry(path.into()).or_insert((Arc::new(bitmap?), versions)).0.clone())
    }

    pub(super) fn forget_changed(&self, sources: &Sources) {
        self.cache().retain(|_, (_, versions)| !sources.has_changed(versions));
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        lock(&self.0)
    }
}

async fn read(files: &Files, path: &str) -> Result<Bitmap, String> {
    let (file, layer) = split_layer(path);
    let bytes = files.read_nonempty(file).await?;
    match (has_extension(file, &ASEPRITE), has_extension(file, &["json"])) {
        (false, false) => guarded(|| texture::decode(file, &bytes)),
        #[cfg(feature = "aseprite")]
        (true, _) => guarded(|| aseprite::decode(&bytes, layer)),
        #[cfg(feature = "aseprite")]
        _ => aseprite::load_exported(files, file, &bytes).await,
        #[cfg(not(feature = "aseprite"))]
        _ => {
            let what = layer.map_or("files", |_| "layers");
            Err(format!(
                "Aseprite's {what} need greenroom's `aseprite` feature. Add it in Cargo.toml"
            ))
        }
    }
}

/// Splits `hero.aseprite#Hat` into the file and its layer. Any other `#` is part of a file's name.
fn split_layer(path: &str) -> (&str, Option<&str>) {
    let mut splits = path.match_indices('#').map(|(at, _)| (&path[..at], Some(&path[at + 1..])));
    splits.find(|(file, _)| has_extension(file, &ASEPRITE)).unwrap_or((path, None))
}
