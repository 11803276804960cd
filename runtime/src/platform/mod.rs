//! Everything that the runtime needs from an operating system: files, time, threads, tasks, the
//! terminal and signals. No other module calls the system, except for the window and the sound
//! device.
//!
//! The exports below are the whole interface, so a port to a new platform supplies just these.

mod asset_folder;
mod asset_source;
pub(crate) mod atomic_write;
mod console;
mod files;
mod folder_storage;
mod interrupt;
mod storage;
mod threads;
mod time;

#[cfg(feature = "sound")]
pub(crate) use self::threads::park_forever;
#[cfg(any(feature = "window", feature = "sound"))]
pub(crate) use self::time::sleep;
pub(crate) use self::{
    asset_folder::AssetFolder,
    asset_source::{LARGEST_ASSET, asset_too_large},
    console::{print, print_error},
    files::{
        File, create_file, create_file_atomically, create_temporary_file, open_file, read_file,
        why_unwritable, write_file,
    },
    interrupt::on_interrupt,
    storage::LARGEST_FILE,
    threads::{Spawner, Task, Thread, ThreadPool, cores, spawn_thread},
    time::{Instant, now, unix_time},
};
pub use self::{
    asset_source::AssetSource,
    folder_storage::FolderStorage,
    storage::{MemoryStorage, Storage},
};
