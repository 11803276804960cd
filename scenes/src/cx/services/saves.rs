use std::{panic::Location, sync::Arc};

use greenroom_protocol::{
    CallSite, Data, JobId, Request, SceneId, ids,
    store::{self, SlotInfo, StoreAction, StoreRequest, Stored},
    value,
};

use crate::outbox::RuntimeAccess;

/// Saves of the whole game, and keyed data that a load does not rewind.
///
/// Files are read and written away from the frame. Each call ends in one event that carries its id,
/// and that every scene can listen for: the one named below, or `SaveFailed`.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// let mut game = Game::new("quest").scene::<Level>().headless(Level).await?;
/// game.with(|_: &mut Level, cx| {
///     cx.saves.save("quick");
///     cx.saves.set_data("best", &120);
/// })
/// .await?;
/// game.step(1).await?;
/// assert!(game.has_save("quick"));
/// assert_eq!(game.data("best")?, Some(120));
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct Saves {
    scene_id: SceneId,
    /// How many store jobs this scene has requested. Their ids are derived from this count.
    pub(crate) jobs_requested: u64,
    /// Where `checkpoint` was called, until the checkpoint is taken.
    pub(crate) checkpoint_request: Option<CallSite>,
    pub(crate) runtime: RuntimeAccess,
}

impl Saves {
    /// Saves the game as this frame leaves it, but for this scene's later changes of the stack.
    /// It ends in `Saved`.
    #[track_caller]
    pub fn save(&mut self, slot: &str) -> JobId {
        self.with_label("").save(slot)
    }

    /// The save that follows has this label in the list of saves.
    pub fn with_label(&mut self, label: impl Into<String>) -> NewSave<'_> {
        NewSave { saves: self, label: label.into() }
    }

    /// Replaces the whole game with a save, at the start of a later frame. It ends in `Loaded`.
    #[track_caller]
    pub fn load(&mut self, slot: &str) -> JobId {
        self.send_request(slot, StoreAction::Load)
    }

    /// Remembers this scene as this frame leaves it, unless it panics first. With
    /// `OnPanic::CHECKPOINT` it goes back here after a panic, as it would come back from a save.
    ///
    /// No file is written and no event comes. Saves hold the checkpoint too.
    #[track_caller]
    pub fn checkpoint(&mut self) {
        self.checkpoint_request = Some(Location::caller());
    }

    /// Whether the store has this slot.
    #[track_caller]
    pub fn has(&self, slot: &str) -> bool {
        self.list().iter().any(|info| info.slot == slot)
    }

    /// Every slot, sorted by name.
    #[track_caller]
    pub fn list(&self) -> &[SlotInfo] {
        &self.stored().slots
    }

    /// Deletes a slot and its backup. It ends in `SaveDeleted`.
    #[track_caller]
    pub fn delete(&mut self, slot: &str) -> JobId {
        self.send_request(slot, StoreAction::Delete)
    }

    /// Reads a slot as text, to upload or to share. It ends in `SaveExported`.
    #[track_caller]
    pub fn export(&mut self, slot: &str) -> JobId {
        self.send_request(slot, StoreAction::Export)
    }

    /// Writes exported text to a slot, if it is a good save of this game. It ends in `SaveImported`.
    #[track_caller]
    pub fn import(&mut self, slot: &str, json: impl Into<String>) -> JobId {
        self.send_request(slot, StoreAction::Import(json.into()))
    }

    /// The data under this key. Data that is not a `T` is a fault.
    #[track_caller]
    pub fn data<T: Data>(&self, key: &str) -> Option<T> {
        match value::from_json(self.stored().data.get(key)?) {
            Ok(value) => Some(value),
            Err(error) => {
                self.runtime.outbox.misuse(format!(
                    "the data \"{key}\" is not a `{}`: {error}. Read it as the type that was set, \
                     and give new fields `#[serde(default)]`.",
                    value::without_modules(std::any::type_name::<T>())
                ));
                None
            }
        }
    }

    /// Whether there is data under this key.
    #[track_caller]
    pub fn has_data(&self, key: &str) -> bool {
        self.stored().data.contains_key(key)
    }

    /// Sets a value such as a best score. It can be read in the next frame, and ends in
    /// `DataWritten`.
    #[track_caller]
    pub fn set_data<T: Data>(&mut self, key: &str, value: &T) -> JobId {
        match value::to_readable_json(value) {
            Ok(json) => self.send_request(key, StoreAction::SetData(Some(Arc::new(json)))),
            Err(why) => {
                let (id, message) =
                    (self.next_id(), format!("cannot set the data \"{key}\": {why}"));
                self.runtime.outbox.misuse(message.clone());
                self.runtime.outbox.refuse_store_call(store::save_failed(id, key.into(), message));
                id
            }
        }
    }

    /// Deletes the data under this key. It ends in `DataWritten`.
    #[track_caller]
    pub fn delete_data(&mut self, key: &str) -> JobId {
        self.send_request(key, StoreAction::SetData(None))
    }

    #[track_caller]
    fn send_request(&mut self, name: &str, action: StoreAction) -> JobId {
        let id = self.next_id();
        if action.is_data() || self.runtime.outbox.may_use_machine("use saves") {
            let request = Box::new(StoreRequest { id, name: name.into(), action });
            self.runtime.outbox.request(Request::Store(request, Location::caller()));
        }
        id
    }

    /// A match's own store is always empty.
    #[track_caller]
    fn stored(&self) -> &Stored {
        self.runtime.outbox.may_use_machine("read the store");
        &self.runtime.facts().stored
    }

    fn next_id(&mut self) -> JobId {
        self.jobs_requested = self.jobs_requested.wrapping_add(1);
        ids::job(self.scene_id, self.jobs_requested)
    }

    pub(crate) fn new(scene_id: SceneId, runtime: RuntimeAccess) -> Self {
        Self { scene_id, jobs_requested: 0, checkpoint_request: None, runtime }
    }
}

/// A save with options, from [`Saves::with_label`].
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on_press(Key::F5, |level, cx| {
///         cx.saves.with_label(format!("{} points", level.score)).save("quick")
///     });
/// }
/// # }
/// # block_on(game.tap(Key::F5)).unwrap();
/// # level(&mut game);
/// # assert_eq!(game.saves()[0].label, "0 points");
/// ```
#[must_use = "end it with `save`"]
pub struct NewSave<'a> {
    saves: &'a mut Saves,
    label: String,
}

impl NewSave<'_> {
    /// As [`Saves::save`].
    #[track_caller]
    pub fn save(self, slot: &str) -> JobId {
        self.saves.send_request(slot, StoreAction::Save(self.label))
    }
}
