//! The work that the coordinator hands out, done away from the frame.

mod assets;
mod backups;
mod disk;
mod errands;
mod folder;
mod keys;
mod spool;
mod storage;
mod store;
mod store_thread;

pub use assets::AssetSource;
pub(crate) use assets::{AssetFolder, Loader, Moment};
pub(crate) use errands::Errands;
pub use folder::FolderStorage;
pub(crate) use spool::Spool;
pub use storage::{MemoryStorage, Storage};
pub(crate) use store_thread::StoreThread;
