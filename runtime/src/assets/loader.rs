//! Reading and decoding assets, once each.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

use futures_util::future::join_all;
use greenroom_protocol::{
    SaveDocument,
    asset::{Asset, AssetCatalog, AssetKey, AssetKind, AssetResult},
    draw::ShaderWarnings,
    value,
};
use tracing::Instrument;

use super::{
    decode,
    files::{Files, guarded},
    images::Images,
    maps,
};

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

/// Loads and caches assets. Its futures may block, so do not await them in a frame.
#[derive(Default)]
pub(crate) struct Loader {
    pub(crate) files: Files,
    pub(crate) shader_warnings: ShaderWarnings,
    images: Images,
    /// Each asset that has been read, and when its file was last changed. Loading a save does not
    /// clear it.
    cache: Mutex<BTreeMap<AssetKey, (AssetResult, Option<SystemTime>)>>,
}

impl Loader {
    pub(crate) async fn load(&self, key: &AssetKey) -> AssetResult {
        if let Some((Ok(asset), _)) = self.cache().get(key) {
            return Ok(asset.clone());
        }
        let AssetKey(kind, path) = key;
        let span = tracing::info_span!("asset", path = &**path);
        let changed = Images::changed_at(&self.files, path);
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
            *kind == AssetKind::Texture && Images::changed_at(&self.files, path) != *changed
        });
        stale.map(|(key, _)| key).inspect(|key| self.images.forget(&key.1)).collect()
    }

    /// Loads the assets that a save lists, so that its scenes have them as soon as they are
    /// restored.
    pub(crate) async fn load_for(
        &self,
        save: &SaveDocument,
        time: LoadTime,
    ) -> Result<Arc<AssetCatalog>, String> {
        let listed =
            save.outline()["state"].get("assets").map(value::from_json::<Vec<(AssetKey, bool)>>);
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
        let bytes = async || self.files.read_nonempty(path).await;
        match kind {
            AssetKind::Texture => self.images.load(&self.files, path).await.map(Asset::Texture),
            AssetKind::Map => {
                maps::load(&self.files, &self.images, path).await.map(|it| Asset::Map(Arc::new(it)))
            }
            AssetKind::Bytes => self.files.read(path).await.map(|bytes| Asset::Bytes(bytes.into())),
            AssetKind::Font => bytes().await.and_then(|it| guarded(|| decode::font(it))),
            AssetKind::Json => bytes().await.and_then(|it| guarded(|| decode::json(&it))),
            AssetKind::Shader => {
                decode::shader(path, &self.files.read(path).await?, &self.shader_warnings)
            }
            AssetKind::Sound => bytes()
                .await
                .and_then(|it| guarded(|| crate::sound::decode(path, it)))
                .map(Asset::Sound),
        }
    }

    fn cache(&self) -> MutexGuard<'_, BTreeMap<AssetKey, (AssetResult, Option<SystemTime>)>> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
