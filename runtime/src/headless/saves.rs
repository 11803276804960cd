//! The methods of [`Headless`] for saves, keyed data and replays.

use std::sync::Arc;

use greenroom_protocol::{
    Data,
    store::{SlotInfo, StoreResult},
    value::{self, Json},
};

use super::Headless;
use crate::{
    error::{Error, ErrorKind},
    store::StoreWork,
};

/// Saves, keyed data and replays. None of these calls uses up a frame or an id, or sends an event.
impl Headless {
    /// Saves the game, and waits until it is written. What it leaves out is a warning.
    pub async fn save(&mut self, slot: &str) -> Result<(), Error> {
        self.save_with_label(slot, "").await
    }

    /// Saves as [`Headless::save`] does, with a label for the list of saves.
    pub async fn save_with_label(&mut self, slot: &str, label: &str) -> Result<(), Error> {
        let (slot, label) = (slot.to_owned(), label.to_owned());
        self.run(|mut session| async move { session.save(&slot, label).await }).await
    }

    /// Replaces the game with a save, and puts the pointer back where it was then.
    /// After an error, the game is as it was.
    pub async fn load(&mut self, slot: &str) -> Result<(), Error> {
        let slot = slot.to_owned();
        self.run(|mut session| async move { session.load(&slot).await }).await
    }

    /// Whether the store has this slot.
    pub fn has_save(&self, slot: &str) -> bool {
        self.saves().iter().any(|info| info.slot == slot)
    }

    /// Every slot, sorted by name.
    pub fn saves(&self) -> &[SlotInfo] {
        &self.last.facts.stored.slots
    }

    /// Deletes a slot and its backup.
    pub async fn delete_save(&mut self, slot: &str) -> Result<(), Error> {
        self.use_store(slot, StoreWork::Delete).await.map(drop)
    }

    /// Returns a slot's save as JSON text.
    pub async fn export_save(&mut self, slot: &str) -> Result<String, Error> {
        match self.use_store(slot, StoreWork::Export).await? {
            StoreResult::Exported { json, .. } => Ok(json),
            _ => unreachable!("an export gives text"),
        }
    }

    /// Writes exported text to a slot, if it is a good save of this game.
    pub async fn import_save(&mut self, slot: &str, json: impl Into<String>) -> Result<(), Error> {
        self.use_store(slot, StoreWork::Import(json.into())).await.map(drop)
    }

    /// The data under this key. Data that is not a `T` is an error.
    pub fn data<T: Data>(&self, key: &str) -> Result<Option<T>, Error> {
        let read =
            self.last.facts.stored.data.get(key).map(|json| value::from_json(json)).transpose();
        read.map_err(|cause| {
            Error::new(ErrorKind::Save, format!("the data \"{key}\" has {cause}."))
        })
    }

    /// Whether there is data under this key.
    pub fn has_data(&self, key: &str) -> bool {
        self.last.facts.stored.data.contains_key(key)
    }

    /// Sets a value that a load does not rewind.
    pub async fn set_data<T: Data>(&mut self, key: &str, value: &T) -> Result<(), Error> {
        let json = value::to_readable_json(value)
            .map_err(|why| Error::invalid(format!("cannot write \"{key}\": {why}")))?;
        self.write_data(key, Some(Arc::new(json))).await
    }

    /// Deletes the data under this key.
    pub async fn delete_data(&mut self, key: &str) -> Result<(), Error> {
        self.write_data(key, None).await
    }

    /// Plays the rest of a [`Game::replay`](crate::Game::replay). Later frames take input again.
    pub async fn finish_replay(&mut self) -> Result<(), Error> {
        while self.last.is_replaying && !self.has_quit() {
            self.step(1).await?;
        }
        Ok(())
    }

    async fn write_data(&mut self, key: &str, value: Option<Arc<Json>>) -> Result<(), Error> {
        let key = key.to_owned();
        self.run(|mut session| async move { session.set_data(&key, value).await }).await
    }

    /// An `async fn` would keep `work`, which is not `Sync`, in its own future.
    fn use_store(
        &mut self,
        name: &str,
        work: StoreWork,
    ) -> impl Future<Output = Result<StoreResult, Error>> {
        let name = name.to_owned();
        self.run(|mut session| async move { session.use_store(&name, work).await })
    }
}
