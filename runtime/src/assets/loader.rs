//! Reading and decoding assets, once each.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

use greenroom_protocol::{
    asset::{Asset, AssetCatalog, AssetKey, AssetKind, AssetResult},
    value::{self, Json},
};
use greenroom_scenes::catch_panic;

use super::decode::decode;
use crate::platform::{AssetFolder, AssetSource, LARGEST_ASSET, asset_too_large};

/// The most assets that a save may name, since each one costs a read from the disk.
const MOST_ASSETS_IN_A_SAVE: usize = 65_536;

/// When a save is loaded, which decides what becomes of the assets that were loading in it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LoadTime {
    /// The assets are still loading after the load, and arrive with the next frame.
    BetweenFrames,
    /// The frame in which the assets were due has begun, so they count as loaded.
    FrameStart,
}

/// Loads and caches assets. Its methods block, so do not call them from a frame.
pub(crate) struct Loader {
    pub(crate) source: Arc<dyn AssetSource>,
    /// The files from `Game::embed`, which take the place of files with the same paths.
    pub(crate) embedded: BTreeMap<String, &'static [u8]>,
    /// Each asset that has been read, and when its file was last changed. Loading a save does not
    /// clear it.
    cache: Mutex<BTreeMap<AssetKey, (AssetResult, Option<SystemTime>)>>,
}

impl Default for Loader {
    fn default() -> Self {
        let source = Arc::new(AssetFolder::find("assets".as_ref()));
        Self { source, embedded: BTreeMap::new(), cache: Mutex::default() }
    }
}

impl Loader {
    pub(crate) fn load(&self, key: &AssetKey) -> AssetResult {
        if let Some((Ok(asset), _)) = self.cache().get(key) {
            return Ok(asset.clone());
        }
        let AssetKey(kind, path) = key;
        let _span = tracing::info_span!("asset", path = &**path).entered();
        let changed = self.changed_at(path);
        let read = catch_panic("reading it", || self.read(*kind, path))
            .unwrap_or_else(|it| Err(it.message));
        let result = read.map_err(|cause| Arc::from(format!("cannot load \"{path}\": {cause}.")));
        self.cache().insert(key.clone(), (result.clone(), changed));
        result
    }

    /// Removes from the cache, and returns, the textures whose files have changed since they were
    /// read.
    pub(crate) fn take_changed(&self) -> Vec<AssetKey> {
        let mut cache = self.cache();
        let stale = cache.extract_if(.., |AssetKey(kind, path), (_, changed)| {
            *kind == AssetKind::Texture && self.changed_at(path) != *changed
        });
        stale.map(|(key, _)| key).collect()
    }

    /// Loads the assets that a save lists, so that its scenes have them as soon as they are
    /// restored.
    pub(crate) fn load_for(
        &self,
        save: &Json,
        time: LoadTime,
    ) -> Result<Arc<AssetCatalog>, String> {
        let listed = save["state"].get("assets").map(value::from_json::<Vec<(AssetKey, bool)>>);
        let listed = listed
            .transpose()
            .map_err(|it| format!("it has {it} in its assets"))?
            .unwrap_or_default();
        if listed.len() > MOST_ASSETS_IN_A_SAVE {
            return Err(format!("it names more than the limit of {MOST_ASSETS_IN_A_SAVE} assets"));
        }
        let entry = |(key, had_finished): (AssetKey, bool)| {
            (key.clone(), (had_finished || time == LoadTime::FrameStart).then(|| self.load(&key)))
        };
        Ok(Arc::new(listed.into_iter().map(entry).collect()))
    }

    fn read(&self, kind: AssetKind, path: &str) -> Result<Asset, String> {
        let path = checked_path(path)?;
        let bytes = match self.embedded.get(path) {
            Some(bytes) => bytes.to_vec(),
            None => self.source.read(path).map_err(|cause| cause.to_string())?,
        };
        match bytes.len() {
            0 if kind != AssetKind::Bytes => Err("the file is empty. Export it again".into()),
            ..=LARGEST_ASSET => decode(kind, path, bytes),
            _ => Err(asset_too_large()),
        }
    }

    fn changed_at(&self, path: &str) -> Option<SystemTime> {
        let path = checked_path(path).ok().filter(|path| !self.embedded.contains_key(*path))?;
        catch_panic("the asset source", || self.source.changed_at(path)).ok()?
    }

    fn cache(&self) -> MutexGuard<'_, BTreeMap<AssetKey, (AssetResult, Option<SystemTime>)>> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Checks that the path stays inside the asset folder on every platform, and strips a leading `./`.
fn checked_path(path: &str) -> Result<&str, String> {
    let path = path.strip_prefix("./").unwrap_or(path);
    let is_unsafe = |part: &str| {
        part.trim_end_matches([' ', '.']).is_empty() || part.contains(['\\', ':', '\0'])
    };
    if path.split('/').any(is_unsafe) {
        return Err("the path must stay inside the asset folder. Give a relative one, with `/` \
                    between its parts and no `..`"
            .into());
    }
    Ok(path)
}
