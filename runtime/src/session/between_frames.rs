//! Saving, loading and setting data between frames, for `Headless` and the flags, and reloading assets.
//!
//! Unlike a scene's own calls, these use up no frame and no id.

use std::sync::Arc;

use greenroom_protocol::{
    asset::{Asset, AssetKey},
    store::{StoreResult, Stored},
    value::Json,
};

use super::Session;
use crate::{
    assets::LoadTime,
    coordinator::reload,
    error::{Error, ErrorKind},
    format::Step,
    store::{StoreJob, StoreWork},
};

impl Session {
    pub(crate) async fn save(&mut self, slot: &str, label: String) -> Result<(), Error> {
        self.await_stalled()
            .await
            .map_err(|why| failed(format!("cannot save \"{slot}\": {why}.")))?;
        let work = self.game.save_work(slot, label).await.map_err(failed)?;
        self.use_store(slot, work).await.map(drop)
    }

    pub(crate) async fn load(&mut self, slot: &str) -> Result<(), Error> {
        let StoreResult::Read { save, .. } = self.use_store(slot, StoreWork::Read).await? else {
            unreachable!("a read gives a save")
        };
        let assets =
            self.jobs.loader().load_for(&save, LoadTime::BetweenFrames).await.map_err(failed)?;
        self.show_present().await;
        self.await_stalled().await.ok();
        self.begin_step();
        self.game.load_between_frames(slot, &save, assets).await.map_err(failed)?;
        self.playback = None;
        self.recording.write(|| Step::Load(save)).await;
        self.end_step().await;
        Ok(())
    }

    /// Waits until every stalled scene has replied or been removed. Fails if a removed scene is one
    /// that saves include.
    pub(crate) async fn await_stalled(&mut self) -> Result<(), String> {
        let has_stalled = self.game.executor().tracker().has_stalled();
        if has_stalled { self.record_await_stalled().await } else { Ok(()) }
    }

    /// Does what `await_stalled` does and records it as a step of the replay, even if no scene is
    /// stalled.
    pub(super) async fn record_await_stalled(&mut self) -> Result<(), String> {
        let closing = self.game.is_closing();
        self.recording.write(|| Step::AwaitStalled { closing }).await;
        self.begin_step();
        let returned = self.game.await_stalled().await;
        self.end_step().await;
        returned
    }

    pub(crate) async fn set_data(
        &mut self,
        key: &str,
        value: Option<Arc<Json>>,
    ) -> Result<(), Error> {
        self.play_on().await.map_err(failed)?;
        self.use_store(key, StoreWork::SetData(value.clone())).await?;
        self.game.local_mut().set_data(key, value);
        self.record_stored().await;
        Ok(())
    }

    /// Runs one job on the store, and waits for its result.
    pub(crate) async fn use_store(
        &mut self,
        name: &str,
        work: StoreWork,
    ) -> Result<StoreResult, Error> {
        self.store.begin(StoreJob { id: None, name: name.into(), work });
        self.store.finish_all().await;
        let outcome =
            self.store.finished.pop().ok_or_else(|| failed("the store has stopped".into()))?;
        // During a replay, scenes see the recorded list of slots and not the real one.
        if let Some(slots) = self.store.slots.take().filter(|_| self.playback.is_none()) {
            self.game.local_mut().set_slots(slots);
            self.record_stored().await;
        }
        match outcome.result {
            Ok(_) => self.game.outputs_mut().warn_of_store_outcome(&outcome),
            Err(_) => outcome.warnings.iter().for_each(|warning| self.game.warn(warning)),
        }
        outcome.result.map_err(failed)
    }

    /// Switches the game to the new version of each asset that has changed, unless that has to wait.
    pub(super) async fn reload_assets(&mut self) {
        let Some(live) = &mut self.live_assets else { return };
        live.collect().await.iter().for_each(|warning| self.game.warn(warning));
        for (key, asset) in self.due_assets() {
            if reload::is_possible(&self.game) {
                self.recording.write(|| Step::Reload(key.clone())).await;
                self.begin_step();
                reload::reload(&mut self.game, &key, asset).await;
                self.end_step().await;
            }
        }
    }

    /// The changed assets that the game does not have yet. A replay has none, since it records its
    /// own reloads.
    pub(super) fn due_assets(&self) -> Vec<(AssetKey, Asset)> {
        let live = self.live_assets.as_ref().filter(|_| self.playback.is_none());
        live.map(|it| it.due(self.game.timeline().state().assets())).unwrap_or_default()
    }

    /// Records the store's changed contents in the replay, and redraws the scenes that show them.
    async fn record_stored(&mut self) {
        let stored = self.game.local().facts().stored.clone();
        self.recording.write(|| Step::Stored(Stored::clone(&stored))).await;
        self.game.redraw().await;
    }
}

fn failed(message: String) -> Error {
    Error::new(ErrorKind::Save, message)
}
