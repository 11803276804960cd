//! Loading images of any format. Maps and textures that name the same file share its pixels.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

use greenroom_protocol::draw::Bitmap;

#[cfg(feature = "aseprite")]
use super::aseprite;
use super::{
    files::{Files, guarded, has_extension},
    texture,
};

const ASEPRITE: [&str; 2] = ["aseprite", "ase"];

#[derive(Default)]
pub(super) struct Images(Mutex<BTreeMap<String, Arc<Bitmap>>>);

impl Images {
    pub(super) async fn load(&self, files: &Files, path: &str) -> Result<Arc<Bitmap>, String> {
        if let Some(bitmap) = self.cache().get(path) {
            return Ok(bitmap.clone());
        }
        let (file, layer) = split_layer(path);
        let bytes = files.read_nonempty(file).await?;
        let bitmap = match (has_extension(file, &ASEPRITE), has_extension(file, &["json"])) {
            (false, false) => guarded(|| texture::decode(file, &bytes))?,
            #[cfg(feature = "aseprite")]
            (true, _) => guarded(|| aseprite::decode(&bytes, layer))?,
            #[cfg(feature = "aseprite")]
            _ => aseprite::load_exported(files, file, &bytes).await?,
            #[cfg(not(feature = "aseprite"))]
            _ => {
                let what = layer.map_or("files", |_| "layers");
                return Err(format!(
                    "Aseprite's {what} need greenroom's `aseprite` feature. Add it in Cargo.toml"
                ));
            }
        };
        Ok(self.cache().entry(path.into()).or_insert(Arc::new(bitmap)).clone())
    }

    pub(super) fn changed_at(files: &Files, path: &str) -> Option<SystemTime> {
        files.changed_at(split_layer(path).0)
    }

    pub(super) fn forget(&self, path: &str) {
        self.cache().remove(path);
    }

    fn cache(&self) -> MutexGuard<'_, BTreeMap<String, Arc<Bitmap>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Splits `hero.aseprite#Hat` into the file and its layer. Any other `#` is part of a file's name.
fn split_layer(path: &str) -> (&str, Option<&str>) {
    let mut splits = path.match_indices('#').map(|(at, _)| (&path[..at], Some(&path[at + 1..])));
    splits.find(|(file, _)| has_extension(file, &ASEPRITE)).unwrap_or((path, None))
}
