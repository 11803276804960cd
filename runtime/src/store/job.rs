//! What the store is asked to do.

use std::sync::Arc;

use greenroom_protocol::{JobId, SaveDocument, value::Json};

use crate::format::GameCapture;

pub(crate) struct StoreJob {
    /// The id that scenes are told the outcome under. None if `Headless` or a flag asked for the
    /// job, and no scene is told.
    pub(crate) id: Option<JobId>,
    /// The slot, or the key of the data.
    pub(crate) name: String,
    pub(crate) work: StoreWork,
}

pub(crate) enum StoreWork {
    Save {
        label: String,
        capture: GameCapture,
        check_loadable: LoadCheck,
    },
    Read,
    Delete,
    Export,
    Import(String),
    /// Sets a key's data, or with None, deletes it.
    SetData(Option<Arc<Json>>),
}

/// Checks that a load could read this save. An error is whole sentences.
type LoadCheck = Box<dyn FnOnce(Arc<SaveDocument>) -> Result<(), String> + Send>;

impl StoreWork {
    /// The verb of a message that begins "cannot".
    pub(super) fn verb(&self) -> &'static str {
        match self {
            Self::Save { .. } => "save",
            Self::Read => "load",
            Self::Delete => "delete",
            Self::Export => "export",
            Self::Import(_) => "import",
            Self::SetData(_) => "write the data",
        }
    }
}
