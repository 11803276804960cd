//! Hearing from the system when the game's source changes.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::cargo::{Build, LocalCrate};

/// An editor saves in several steps, and may save several files. They get this long.
const TIME_TO_SAVE: Duration = Duration::from_millis(20);

pub(crate) struct Sources {
    watcher: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    changes: Receiver<()>,
}

impl Sources {
    pub(crate) fn new() -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let handle = move |event: notify::Result<Event>| {
            if event.is_ok_and(|it| it.need_rescan() || it.paths.iter().any(|path| is_source(path)))
            {
                sender.send(()).ok();
            }
        };
        // The default would also tell of each file that the compiler opens.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(handle, config).context("cannot watch files")?;
        Ok(Self { watcher, folders: BTreeSet::new(), changes })
    }

    /// Watches each crate's manifest, and the folder that its code is in.
    pub(crate) fn add(&mut self, build: &Build) -> Result<()> {
        for LocalCrate { manifest, root_file } in &build.crates {
            let package = manifest.with_file_name("");
            for folder in [package.clone(), root_file.with_file_name("")] {
                // A package's own folder also holds `target` and the assets.
                let depth = if folder == package {
                    RecursiveMode::NonRecursive
                } else {
                    RecursiveMode::Recursive
                };
                if self.folders.insert(folder.clone()) {
                    let watched = self.watcher.watch(&folder, depth);
                    watched.with_context(|| format!("cannot watch {}", folder.display()))?;
                }
            }
        }
        Ok(())
    }

    /// Returns whether anything has changed within this time, or since the last call.
    pub(crate) fn wait_for_change(&self, longest: Duration) -> bool {
        let has_changed = self.changes.recv_timeout(longest).is_ok();
        if has_changed {
            thread::sleep(TIME_TO_SAVE);
            self.changes.try_iter().for_each(drop);
        }
        has_changed
    }
}

/// Any file under `src` may be included by the code, but for an editor's own.
fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_under_src = || {
        path.ancestors()
            .skip(1)
            .any(|it| it.ends_with("src") && it.with_file_name("Cargo.toml").exists())
    };
    !(name.starts_with(['.', '#']) || name.ends_with('~'))
        && (name.ends_with(".rs") || name == "Cargo.toml" || is_under_src())
}
