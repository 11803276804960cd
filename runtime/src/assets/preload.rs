//! The assets and futures that must finish loading before a game's first scene starts.

use std::{
    any::TypeId,
    collections::BTreeMap,
    fmt::Display,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use greenroom_protocol::{
    Data, SharedValue,
    asset::{AssetCatalog, AssetKey},
    value::{self, Json},
};

use super::loader::Loader;
use crate::platform::Spawner;

/// A future that gives the shared value of one type.
pub(crate) struct Preload {
    kind: TypeId,
    name: String,
    read: fn(&Json) -> PreloadResult,
    work: Pin<Box<dyn Future<Output = PreloadResult> + Send>>,
}

type PreloadResult = Result<Arc<dyn SharedValue>, String>;

impl Preload {
    pub(crate) fn new<T: Data + Clone, E: Display>(
        work: impl Future<Output = Result<T, E>> + Send + 'static,
    ) -> Self {
        fn erased(result: Result<impl SharedValue, impl Display>) -> PreloadResult {
            Ok(Arc::new(result.map_err(|cause| cause.to_string())?))
        }
        let (read, work) = (
            |json: &Json| erased(value::from_json::<T>(json)),
            Box::pin(async { erased(work.await) }),
        );
        Self { kind: TypeId::of::<T>(), name: value::name_of::<T>(), read, work }
    }
}

#[derive(Default)]
pub(crate) struct Preloads {
    pub(crate) assets: Vec<AssetKey>,
    pub(crate) futures: Vec<Preload>,
    /// How many have loaded or failed, for the progress bar.
    pub(crate) finished: Arc<AtomicUsize>,
}

#[derive(Default)]
pub(crate) struct Preloaded {
    pub(crate) catalog: AssetCatalog,
    pub(crate) shared: BTreeMap<TypeId, Arc<dyn SharedValue>>,
    pub(crate) failures: Vec<String>,
}

impl Preloads {
    #[cfg(feature = "window")]
    pub(crate) fn total(&self) -> usize {
        self.assets.len() + self.futures.len()
    }

    /// Replaces each future with the value that a replay recorded for it.
    pub(crate) fn replay(&mut self, recorded: &BTreeMap<String, Json>) {
        for Preload { name, read, work, .. } in &mut self.futures {
            let result =
                recorded.get(name).map_or(Err("it failed when it was recorded".into()), *read);
            *work = Box::pin(std::future::ready(result));
        }
    }

    /// Runs all the loads concurrently, until each has succeeded or failed.
    pub(crate) async fn run(self, loader: &Arc<Loader>, pool: &Spawner) -> Preloaded {
        let load = |key: AssetKey| {
            let (loader, count) = (loader.clone(), ProgressGuard(self.finished.clone()));
            pool.spawn_io(async move { (loader.load(&key).await, key, drop(count)) })
        };
        let run = |Preload { kind, work, .. }| {
            let count = ProgressGuard(self.finished.clone());
            pool.spawn(async move { (work.await.map(|value| (kind, value)), drop(count)).0 })
        };
        let assets: Vec<_> = self.assets.into_iter().map(load).collect();
        let futures: Vec<_> = self.futures.into_iter().map(run).collect();

        let mut all = Preloaded::default();
        for asset in assets {
            let Ok((result, key, ())) = asset.await else { continue };
            all.failures.extend(result.as_ref().err().map(ToString::to_string));
            all.catalog.insert(key, Some(result));
        }
        for future in futures {
            match future.await.unwrap_or_else(|panic| Err(panic.to_string())) {
                Ok(shared) => all.shared.extend([shared]),
                Err(cause) => {
                    all.failures.push(format!("a load before the first scene failed: {cause}"))
                }
            }
        }
        all
    }
}

/// Counts one load as finished when it is dropped, so that a load that panics is counted too.
struct ProgressGuard(Arc<AtomicUsize>);

impl Drop for ProgressGuard {
    fn drop(&mut self) {
        self.0.fetch_add(1, Relaxed);
    }
}
