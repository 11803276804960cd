//! Everything that the runtime needs from an operating system or a browser: files, time, threads,
//! tasks, UDP, the terminal and signals. No other module calls either, except for the window and the
//! sound device.
//!
//! The exports below are the whole interface. `native` and `web` each supply all of it.

mod asset_source;
pub(crate) mod atomic_write;
mod folder_storage;
#[cfg(not(target_family = "wasm"))]
mod native;
mod storage;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
use self::native as system;
#[cfg(all(not(target_family = "wasm"), feature = "sound"))]
pub(crate) use self::native::threads::park_forever;
#[cfg(all(not(target_family = "wasm"), any(feature = "window", feature = "sound")))]
pub(crate) use self::native::time::block_for;
#[cfg(feature = "online")]
pub(crate) use self::system::udp::UdpSocket;
#[cfg(target_family = "wasm")]
use self::web as system;
#[cfg(all(target_family = "wasm", any(feature = "window", feature = "sound")))]
pub(crate) use self::web::page;
pub use self::{
    asset_source::AssetSource,
    folder_storage::FolderStorage,
    storage::{MemoryStorage, Storage},
};
pub(crate) use self::{
    asset_source::{FileVersion, LARGEST_ASSET, asset_too_large},
    storage::LARGEST_FILE,
    system::{
        asset_folder::{AssetFolder, FolderWatcher},
        console::{print, print_error, print_failure},
        files::{
            File, append_to_file, create_file, create_file_atomically, create_temporary_file,
            open_file, read_file, why_unwritable, write_file,
        },
        process::{
            on_end_of_input, on_fatal_panic, on_interrupt, query_string, run_main, watch_folder,
        },
        save_location::SaveLocation,
        threads::{
            Spawner, Task, Thread, ThreadPool, cores, spawn_on_own_pool, spawn_thread, spawn_worker,
        },
        time::{Instant, now, sleep, unix_time},
    },
};

pub(crate) use std::thread::panicking as is_panicking;

/// A browser gives a game one thread, which must never block.
pub(crate) const IS_BROWSER: bool = cfg!(target_family = "wasm");
