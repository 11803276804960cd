//! Reading and decoding assets: once each, and again when their files change.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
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
    files::{FileVersions, Files, Sources, guarded},
    images::Images,
    maps,
};
use crate::sync::lock;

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
pub(crate) struct Loader {
    pub(crate) sources: Arc<Sources>,
    pub(crate) shader_warnings: ShaderWarnings,
    images: Images,
    /// Each asset that has been read. Loading a save does not clear it.
    cache: Mutex<Cache>,
}

type Cache = BTreeMap<AssetKey, (AssetResult, FileVersions)>;

/// The new version of an asset whose files have changed, or a warning that says why there is none.
pub(crate) type Reload = Result<(AssetKey, Asset), String>;

impl Loader {
    pub(crate) fn new(sources: Sources) -> Self {
        Self {
            sources: Arc::new(sources),
            shader_warnings: ShaderWarnings::default(),
            images: Images::default(),
            cache: Mutex::default(),
        }
    }

    pub(crate) async fn load(&self, key: &AssetKey) -> AssetResult {
        if let Some((Ok(asset), _)) = self.cache().get(key) {
            return Ok(asset.clone());
        }
        let (read, versions) = self.read(key, None).await;
        let result =
            read.map_err(|cause| Arc::from(format!("cannot load \"{}\": {cause}.", key.1)));
        self.cache().insert(key.clone(), (result.clone(), versions));
        result
    }

    /// Reads each asset again whose files have changed. One that fails stays as it was.
    pub(crate) async fn reload_changed(&self) -> Vec<Reload> {
        let (mut changed, mut reloads) = (Vec::new(), Vec::new());
        for (key, (old, versions)) in self.cache().iter() {
            changed.extend(self.sources.has_changed(versions).then(|| (key.clone(), old.clone())));
        }
        if !changed.is_empty() {
            self.images.forget_changed(&self.sources);
        }
        for (key, old) in changed {
            let (read, versions) = self.read(&key, old.as_ref().ok()).await;
            let kept = if old.is_ok() { " The last good one stays." } else { "" };
            self.cache().insert(key.clone(), (read.clone().or(old), versions));
            let read = read.map_err(|cause| format!("cannot reload \"{}\": {cause}.{kept}", key.1));
            reloads.push(read.map(|asset| (key, asset)));
        }
        reloads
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

    /// `old` is the version that the game has, if it has one.
    async fn read(
        &self,
        AssetKey(kind, path): &AssetKey,
        old: Option<&Asset>,
    ) -> (Result<Asset, String>, FileVersions) {
        let (files, images) = (Files::new(self.sources.clone()), &self.images);
        let bytes = async || files.read_nonempty(path).await;
        let read = async {
            match kind {
                AssetKind::Texture => images.load(&files, path).await.map(Asset::Texture),
                AssetKind::Map => Ok(Asset::Map(Arc::new(maps::load(&files, images, path).await?))),
                AssetKind::Bytes => Ok(Asset::Bytes(files.read(path).await?.into())),
                AssetKind::Font => bytes().await.and_then(|it| guarded(|| decode::font(it))),
                AssetKind::Json => bytes().await.and_then(|it| guarded(|| decode::json(&it, old))),
                AssetKind::Shader => {
                    decode::shader(path, &files.read(path).await?, old, &self.shader_warnings)
                }
                AssetKind::Sound => bytes()
                    .await
                    .and_then(|it| guarded(|| crate::sound::decode(path, it)))
                    .map(Asset::Sound),
            }
        };
        let read = read.instrument(tracing::info_span!("asset", path = &**path)).await;
        (read, files.versions().clone())
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        lock(&self.cache)
    }
}
