//! Noticing that assets have changed while the game runs, and loading them again.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
    time::Duration,
};

use greenroom_protocol::asset::{Asset, AssetCatalog, AssetKey};

use super::{
    files::Source,
    loader::{Loader, Reload},
};
use crate::platform::{self, FolderWatcher, Instant, Spawner, Task};

/// An editor saves in several steps, such as writing a copy and renaming it. They get this long.
const TIME_TO_SAVE: Duration = Duration::from_millis(30);
/// How often a source is asked for changes, if it has no events to tell of them.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct LiveAssets {
    loader: Arc<Loader>,
    /// None unless the game runs in real time.
    background: Option<Background>,
    /// The newest version of each asset that has changed.
    newest: BTreeMap<AssetKey, Asset>,
}

/// Looks for changes without holding up a frame.
struct Background {
    io: Spawner,
    /// It is set up away from the frame, since that takes a walk through the whole folder.
    watcher: Arc<OnceLock<FolderWatcher>>,
    /// When to look, whatever the watcher says.
    next_poll: Option<Instant>,
    job: Option<Task<Vec<Reload>>>,
}

impl LiveAssets {
    /// Returns None if assets are not live. Unless the game runs in `real_time`, each frame looks at
    /// the files itself, so that a test sees a change in the very next one.
    pub(crate) fn start(loader: &Arc<Loader>, io: &Spawner, real_time: bool) -> Option<Self> {
        loader.sources.is_live.then(|| Self {
            loader: loader.clone(),
            background: real_time.then(|| Background::start(loader, io)),
            newest: BTreeMap::new(),
        })
    }

    /// Takes in the assets that have been loaded again. Returns a warning for each that has failed.
    pub(crate) async fn collect(&mut self) -> Vec<String> {
        let reloads = match &mut self.background {
            Some(background) => background.poll(&self.loader).await,
            None => self.loader.reload_changed().await,
        };
        let keep = |reload: Reload| reload.map(|(key, it)| self.newest.insert(key, it)).err();
        reloads.into_iter().filter_map(keep).collect()
    }

    /// The newest version of each asset of which the game has an older one. A rewind brings old
    /// versions back, so the same one may be due again.
    pub(crate) fn due(&self, catalog: &AssetCatalog) -> Vec<(AssetKey, Asset)> {
        let is_due = |(key, new): &(&AssetKey, &Asset)| match catalog.get(key) {
            Some(Some(old)) => !old.as_ref().is_ok_and(|old| old.is_same_version(new)),
            _ => false,
        };
        self.newest.iter().filter(is_due).map(|(key, it)| (key.clone(), it.clone())).collect()
    }
}

impl Background {
    fn start(loader: &Arc<Loader>, io: &Spawner) -> Self {
        let (sources, watcher) = (loader.sources.clone(), Arc::new(OnceLock::new()));
        let slot = watcher.clone();
        io.spawn_io(async move {
            if let Source::Folder(folder) = &sources.source {
                folder.watch().map(|watcher| slot.set(watcher));
            }
        });
        Self { io: io.clone(), watcher, next_poll: Some(platform::now()), job: None }
    }

    async fn poll(&mut self, loader: &Arc<Loader>) -> Vec<Reload> {
        if let Some(job) = self.job.take_if(|job| job.is_finished()) {
            return job.await.unwrap_or_default();
        }
        if self.job.is_none() && self.is_due() {
            let loader = loader.clone();
            self.job = Some(self.io.spawn_io(async move { loader.reload_changed().await }));
        }
        Vec::new()
    }

    fn is_due(&mut self) -> bool {
        let (watcher, now) = (self.watcher.get(), platform::now());
        if self.next_poll.is_some_and(|due| now >= due) {
            // The last poll comes after the watcher has started, so that no change falls between them.
            self.next_poll = watcher.is_none().then(|| now + POLL_INTERVAL);
            return true;
        }
        watcher.is_some_and(|it| it.take_change_older_than(TIME_TO_SAVE))
    }
}
