//! Saves and keyed data: what scenes ask, what the store answers, and the events that follow.

use std::sync::Arc;

use rpds::RedBlackTreeMapSync;
use serde::{Deserialize, Serialize};

use crate::{
    JobId, SaveDocument,
    asset::AssetCatalog,
    value::{Json, unhashed},
};

/// What the game's store holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    /// The saves, sorted by name.
    pub slots: Arc<Vec<SlotInfo>>,
    /// The keyed data, which a load does not rewind. Scenes still hold the old map when a key is
    /// set, so this is a persistent map, whose copies share their other keys.
    pub data: RedBlackTreeMapSync<String, Arc<Json>>,
}

/// One save, as a list of saves shows it. For a file that cannot be read, only `slot` is filled in.
///
/// ```
#[doc = in_a_scene!()]
/// fn view(&self, cx: &Cx, view: &mut View<Self>) {
///     for SlotInfo { slot, label, .. } in cx.saves.list().iter().cloned() {
///         view.button(label, move |_, cx| cx.saves.load(&slot));
///     }
/// }
/// # }
/// # block_on(game.save_with_label("1", "The cave")).unwrap();
/// # level(&mut game);
/// # assert_eq!(game.texts(), ["The cave"]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SlotInfo {
    /// Its name.
    pub slot: String,
    /// When it was written, in seconds since 1970.
    pub timestamp: u64,
    /// The version of the game that wrote it.
    pub game_version: u32,
    /// The label that it was saved with, which may be empty.
    pub label: String,
}

/// Makes a [`SlotInfo`].
pub fn slot_info(slot: &str, timestamp: u64, game_version: u32, label: String) -> SlotInfo {
    SlotInfo { slot: slot.into(), timestamp, game_version, label }
}

/// What a scene asks of the store.
#[derive(Clone, Debug)]
pub struct StoreRequest {
    /// The id that the request's outcome will carry.
    pub id: JobId,
    /// The slot, or the key of the data.
    pub name: String,
    /// What to do with it.
    pub action: StoreAction,
}

/// What can be done with a slot or a key.
#[derive(Clone, Debug)]
pub enum StoreAction {
    /// Save the game, with this label.
    Save(String),
    /// Load the game.
    Load,
    /// Delete the slot.
    Delete,
    /// Read the slot as text.
    Export,
    /// Write this text to the slot, if it is a good save.
    Import(String),
    /// Set or delete the data.
    SetData(Option<Arc<Json>>),
}

impl StoreAction {
    /// Whether the action is for keyed data. A load does not rewind that data, so such a request
    /// never waits.
    pub fn is_data(&self) -> bool {
        matches!(self, Self::SetData(_))
    }
}

impl StoreRequest {
    /// Whether it saves the game.
    pub fn is_save(&self) -> bool {
        matches!(self.action, StoreAction::Save(_))
    }

    /// The failure event for a request that is refused before it reaches the store. `why` must be
    /// whole sentences.
    pub fn refused(&self, why: &str) -> SaveFailed {
        let verb = match self.action {
            StoreAction::Save(_) => "save",
            StoreAction::Load => "load",
            StoreAction::Delete => "delete",
            StoreAction::Export => "export",
            StoreAction::Import(_) => "import",
            StoreAction::SetData(_) => "write the data",
        };
        save_failed(self.id, self.name.clone(), format!("cannot {verb} \"{}\": {why}", self.name))
    }
}

/// A job of the store that has ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoreOutcome {
    /// The request's id, or `None` if no scene is to be told: either the driver asked, or a load
    /// has replaced the scene that did.
    pub id: Option<JobId>,
    /// The slot, or the key of the data.
    pub name: String,
    /// What came of it, or a message that says why not.
    pub result: Result<StoreResult, String>,
    /// What else the game's author should know, such as that a file was copied aside.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// What a job of the store did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum StoreResult {
    /// It wrote a save.
    Saved {
        /// The closures and scripts that the save could not hold, as in [`Saved`].
        left_out: Vec<String>,
    },
    /// It read a save, which is now to be loaded.
    Read {
        /// The whole file, migrated.
        save: Arc<SaveDocument>,
        /// The assets that it names. For a replay, its driver reads them again.
        #[serde(skip)]
        assets: Arc<AssetCatalog>,
        /// Set if the backup was read in place of the slot's own file. It says what is wrong with
        /// that file.
        fallback: Option<String>,
    },
    /// It deleted a slot.
    Deleted,
    /// It read a slot as text.
    Exported {
        /// The text.
        json: String,
        /// Set if the backup was read in place of the slot's own file. It says what is wrong with
        /// that file.
        fallback: Option<String>,
    },
    /// It wrote text to a slot.
    Imported,
    /// It wrote or deleted data.
    DataWritten,
}

macro_rules! events {
    ($(
        $(#[$doc:meta])*
        $event:ident $make:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct $event {
            /// The id that the call of `cx.saves` returned.
            pub id: JobId,
            $($(#[$field_doc])* pub $field: $kind,)*
        }

        #[doc = concat!("Makes a [`", stringify!($event), "`].")]
        pub fn $make(id: JobId, $($field: $kind),*) -> $event {
            $event { id, $($field),* }
        }
    )*};
}

events! {
    /// A save is safely in the store.
    ///
    /// ```
    #[doc = in_a_scene!()]
    /// fn wire(wire: &mut Wire<Self>) {
    ///     wire.on_press(Key::F5, |_, cx| cx.saves.save("quick"));
    ///     wire.on(|level, _, saved: &Saved| level.message = format!("Saved to {}", saved.slot));
    /// }
    /// # }
    /// # block_on(game.tap(Key::F5)).unwrap();
    /// # assert_eq!(level(&mut game).message, "Saved to quick");
    /// ```
    Saved saved {
        /// Its slot.
        slot: String,
        /// Each closure and script that it could not hold, with its scene and source line.
        #[serde(serialize_with = "unhashed")]
        left_out: Vec<String>,
    }

    /// A save has been loaded. The scenes that hear this are the restored ones.
    ///
    /// ```
    #[doc = in_a_scene!()]
    /// fn wire(wire: &mut Wire<Self>) {
    ///     wire.on_press(Key::F9, |_, cx| cx.saves.load("quick"));
    ///     wire.on(|level, _, loaded: &Loaded| {
    ///         let news = if loaded.from_backup { "Loaded the backup" } else { "Welcome back" };
    ///         level.message = news.into();
    ///     });
    /// }
    /// # }
    /// # block_on(game.save("quick")).unwrap();
    /// # block_on(game.tap(Key::F9)).unwrap();
    /// # assert_eq!(level(&mut game).message, "Welcome back");
    /// ```
    Loaded loaded {
        /// Its slot.
        slot: String,
        /// Whether the slot's own file was bad, and the save before it was loaded.
        from_backup: bool,
        /// False if some scene's physics was rebuilt from its components, and so does not go on
        /// bit for bit.
        exact: bool,
    }

    /// A slot has been deleted, with its backup.
    ///
    /// ```
    #[doc = in_a_scene!()]
    /// fn wire(wire: &mut Wire<Self>) {
    ///     wire.on_press(Key::Delete, |_, cx| cx.saves.delete("quick"));
    ///     wire.on(|menu, _, done: &SaveDeleted| menu.message = format!("Deleted {}", done.slot));
    /// }
    /// # }
    /// # block_on(game.save("quick")).unwrap();
    /// # block_on(game.tap(Key::Delete)).unwrap();
    /// # assert_eq!(level(&mut game).message, "Deleted quick");
    /// ```
    SaveDeleted save_deleted {
        /// The slot.
        slot: String,
    }

    /// A slot has been read as text.
    ///
    /// ```
    #[doc = in_a_scene!()]
    /// fn wire(wire: &mut Wire<Self>) {
    ///     // Copies one slot to another.
    ///     wire.on_press(Key::C, |_, cx| cx.saves.export("quick"));
    ///     wire.on(|_, cx, exported: &SaveExported| cx.saves.import("copy", &exported.json));
    /// }
    /// # }
    /// # block_on(game.save("quick")).unwrap();
    /// # block_on(game.tap(Key::C)).unwrap();
    /// # level(&mut game);
    /// # level(&mut game);
    /// # assert!(game.has_save("copy"));
    /// ```
    SaveExported save_exported {
        /// The slot.
        slot: String,
        /// The save, for `import` here or elsewhere.
        json: String,
    }

    /// Text has been written to a slot.
    ///
    /// ```
    #[doc = in_a_scene!()]
    /// fn wire(wire: &mut Wire<Self>) {
    ///     // After `cx.saves.import(slot, json)`, play on from that save.
    ///     wire.on(|_, cx, imported: &SaveImported| cx.saves.load(&imported.slot));
    /// }
    /// # }
    /// ```
    SaveImported save_imported {
        /// The slot.
        slot: String,
    }

    /// Keyed data has been written or deleted.
    ///
    /// ```
    #[doc = in_a_scene!()]
    /// fn wire(wire: &mut Wire<Self>) {
    ///     wire.on(|level, _, it: &DataWritten| level.message = format!("Kept your {}", it.key));
    /// }
    ///
    /// fn enter(&mut self, cx: &mut Cx) {
    ///     cx.saves.set_data("best", &120);
    /// }
    /// # }
    /// # assert_eq!(level(&mut game).message, "Kept your best");
    /// ```
    DataWritten data_written {
        /// Its key.
        key: String,
    }

    /// A call of `cx.saves` has failed. The game is as it was, and the slot holds a whole save.
    ///
    /// ```
    #[doc = in_a_scene!()]
    /// fn wire(wire: &mut Wire<Self>) {
    ///     wire.on_press(Key::F9, |_, cx| cx.saves.load("quick"));
    ///     wire.on(|level, _, failure: &SaveFailed| level.message = failure.message.clone());
    /// }
    /// # }
    /// # block_on(game.tap(Key::F9)).unwrap();
    /// # assert!(level(&mut game).message.contains("quick"));
    /// ```
    SaveFailed save_failed {
        /// The slot, or the key of the data.
        slot: String,
        /// What was tried, the cause and the remedy.
        #[serde(serialize_with = "unhashed")]
        message: String,
    }
}
