//! A match's assets. Each arrives in the frame after the one that asked for it, on every machine,
//! so that frame waits until the file has loaded.

use std::sync::Arc;

use futures_util::future::join_all;
use greenroom_protocol::asset::{AssetCatalog, AssetKey, LoadedAsset};

use crate::{assets::Loader, platform::Spawner};

#[derive(Clone)]
pub(crate) struct MatchAssets {
    loader: Arc<Loader>,
    pool: Spawner,
    /// What the game preloads. A match starts with these too.
    preloaded: Arc<[AssetKey]>,
    /// What the match has been given. A frame that is played again gets the same, even if a file has
    /// changed since.
    given: AssetCatalog,
}

impl MatchAssets {
    pub(crate) fn new(loader: Arc<Loader>, pool: Spawner, preloaded: Arc<[AssetKey]>) -> Self {
        Self { loader, pool, preloaded, given: AssetCatalog::new() }
    }

    /// The preloaded assets as their files are now, which is what the machines compare.
    pub(super) async fn load_first(&mut self) -> AssetCatalog {
        let preloaded = self.preloaded.iter().map(|key| (key.clone(), None)).collect();
        self.load(&preloaded).await;
        self.given.clone()
    }

    /// Loads each asset that the catalog lists as loading.
    pub(super) async fn load(&mut self, catalog: &AssetCatalog) -> Vec<LoadedAsset> {
        let wanted =
            Vec::from_iter(catalog.iter().filter(|it| it.1.is_none()).map(|it| it.0.clone()));
        let missing =
            wanted.iter().filter(|key| !self.given.contains_key(key)).cloned().map(|key| {
                let loader = self.loader.clone();
                self.pool.spawn_io(async move { (Some(loader.load(&key).await), key) })
            });
        let loaded = join_all(Vec::from_iter(missing)).await.into_iter().flatten();
        self.given.extend(loaded.map(|(result, key)| (key, result)));
        let arrival = |key| LoadedAsset { result: self.given.get(&key).cloned().flatten(), key };
        wanted.into_iter().map(arrival).collect()
    }
}
