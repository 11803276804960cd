//! Reading and decoding assets, once each.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

use futures_util::future::join_all;
use greenroom_protocol::{
    asset::{Asset, AssetCatalog, AssetKey, AssetKind, AssetResult},
    value::{self, Json},
};
use greenroom_scenes::catch_panic;
use tracing::Instrument;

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

/// Where the files that are not embedded come from.
pub(crate) enum Source {
    Folder(AssetFolder),
    Custom(Arc<dyn AssetSource>),
}

/// Loads and caches assets. Its futures may block, so do not await them in a frame.
pub(crate) struct Loader {
    pub(crate) source: Source,
    /// The files from `Game::embed`, which take the place of files with the same paths.
    pub(crate) embedded: BTreeMap<String, &'static [u8]>,
    /// Each asset that has been read, and when its file was last changed. Loading a save does not
    /// clear it.
    cache: Mutex<BTreeMap<AssetKey, (AssetResult, Option<SystemTime>)>>,
}

impl Default for Loader {
    fn default() -> Self {
        let source = Source::Folder(AssetFolder::find("assets".as_ref()));
        Self { source, embedded: BTreeMap::new(), cache: Mutex::default() }
    }
}

impl Loader {
    pub(crate) async fn load(&self, key: &AssetKey) -> AssetResult {
        if let Some((Ok(asset), _)) = self.cache().get(key) {
            return Ok(asset.clone());
        }
        let AssetKey(kind, path) = key;
        let span = tracing::info_span!("asset", path = &**path);
        let changed = self.changed_at(path);
        let read = self.read(*kind, path).instrument(span).await;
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
    pub(crate) async fn load_for(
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
        let entry = async |(key, had_finished): (AssetKey, bool)| {
            let is_due = had_finished || time == LoadTime::FrameStart;
            let result = if is_due { Some(self.load(&key).await) } else { None };
            (key, result)
        };
        Ok(Arc::new(join_all(listed.into_iter().map(entry)).await.into_iter().collect()))
    }

    async fn read(&self, kind: AssetKind, path: &str) -> Result<Asset, String> {
        let path = checked_path(path)?;
        let bytes = match (self.embedded.get(path), &self.source) {
            (Some(bytes), _) => Ok(Cow::Borrowed(*bytes)),
            (None, Source::Folder(folder)) => folder.read(path).await.map(Cow::Owned),
            (None, Source::Custom(source)) => catch_panic("reading it", || source.read(path))
                .map_err(|fault| fault.message)?
                .map(Cow::Owned),
        };
        let bytes = bytes.map_err(|cause| cause.to_string())?;
        match bytes.len() {
            0 if kind != AssetKind::Bytes => Err("the file is empty. Export it again".into()),
            ..=LARGEST_ASSET => catch_panic("reading it", || decode(kind, path, bytes))
                .map_err(|fault| fault.message)?,
            _ => Err(asset_too_large()),
        }
    }

    fn changed_at(&self, path: &str) -> Option<SystemTime> {
        let path = checked_path(path).ok().filter(|path| !self.embedded.contains_key(*path))?;
        match &self.source {
            Source::Folder(folder) => folder.changed_at(path),
            Source::Custom(source) => {
                catch_panic("the asset source", || source.changed_at(path)).ok()?
            }
        }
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
