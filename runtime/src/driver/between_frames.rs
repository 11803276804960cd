//! What the driver does to the game itself. It takes no frame and no id, and sends no event.

use std::sync::Arc;

use greenroom_protocol::{
    store::{StoreResult, Stored},
    value::Json,
};

use super::Session;
use crate::{
    Error, ErrorKind,
    coordinator::{StoreJob, StoreWork},
    format::Step,
    outside::Moment,
};

impl Session {
    pub(crate) async fn save(&mut self, slot: &str, label: String) -> Result<(), Error> {
        self.await_scenes()
            .await
            .map_err(|why| failed(format!("cannot save \"{slot}\": {why}.")))?;
        let work = self.game.save_work(slot, label).await.map_err(failed)?;
        self.use_store(slot, work).await.map(drop)
    }

    pub(crate) async fn load(&mut self, slot: &str) -> Result<(), Error> {
        let StoreResult::Read { save, .. } = self.use_store(slot, StoreWork::Read).await? else {
            unreachable!("a read gives a save")
        };
        let assets = self.errands.loader.load_for(&save, Moment::BetweenFrames).map_err(failed)?;
        self.await_scenes().await.ok();
        self.game.attendance.begin_step(None);
        self.game.load_between_frames(slot, &save, assets).await.map_err(failed)?;
        self.playback = None;
        self.record(|| Step::Load(save)).await;
        self.end_step().await;
        self.hand_out_jobs().await;
        Ok(())
    }

    /// Until every scene is back or removed. An error names a removed one that saves hold.
    pub(crate) async fn await_scenes(&mut self) -> Result<(), String> {
        if self.game.attendance.is_complete() { Ok(()) } else { self.gather().await }
    }

    pub(super) async fn gather(&mut self) -> Result<(), String> {
        let closing = self.game.is_closing;
        self.record(|| Step::Gather { closing }).await;
        self.game.attendance.begin_step(None);
        let gathered = self.game.gather().await;
        self.end_step().await;
        self.hand_out_jobs().await;
        gathered
    }

    pub(super) async fn set_data(
        &mut self,
        key: &str,
        value: Option<Arc<Json>>,
    ) -> Result<(), Error> {
        self.use_store(key, StoreWork::SetData(value.clone())).await?;
        self.game.set_data(key, value);
        self.note_store().await;
        Ok(())
    }

    pub(super) async fn use_store(
        &mut self,
        name: &str,
        work: StoreWork,
    ) -> Result<StoreResult, Error> {
        self.store.begin(StoreJob { id: None, name: name.into(), work });
        self.store.settle().await;
        let outcome =
            self.store.finished.pop().ok_or_else(|| failed("the store has stopped".into()))?;
        // A replay's scenes see the store that was recorded.
        if let Some(slots) = self.store.slots.take().filter(|_| self.playback.is_none()) {
            self.game.set_slots(slots);
            self.note_store().await;
        }
        match outcome.result {
            Ok(_) => self.game.warn_of(&outcome),
            Err(_) => outcome.warnings.iter().for_each(|warning| self.game.warn(warning)),
        }
        outcome.result.map_err(failed)
    }

    async fn note_store(&mut self) {
        let stored = self.game.facts().stored.clone();
        self.record(|| Step::Stored(Stored::clone(&stored))).await;
        self.game.redraw().await;
    }
}

fn failed(message: String) -> Error {
    Error::new(ErrorKind::Save, message)
}
