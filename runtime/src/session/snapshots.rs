//! Taking and restoring snapshots between frames, for `Headless`.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;
use greenroom_protocol::{InputEvent, store::StoreOutcome};

use super::Session;
use crate::{
    coordinator::restore::{self, WholeSnapshot},
    error::{Error, ErrorKind},
    format::Step,
};

/// The game, and what was on its way into its next frame.
pub(crate) struct SessionSnapshot {
    game: WholeSnapshot,
    events: Vec<InputEvent>,
    fingers: BTreeMap<u32, Vec2>,
    store_outcomes: Vec<StoreOutcome>,
    /// The identity of the session that took it.
    owner: Arc<()>,
    /// What a replay calls it.
    number: u64,
}

impl Session {
    pub(crate) async fn snapshot(&mut self) -> Result<SessionSnapshot, Error> {
        let failed = |why| Error::new(ErrorKind::Save, format!("cannot take a snapshot: {why}"));
        self.play_on().await.map_err(failed)?;
        self.await_stalled().await.map_err(|why| failed(format!("{why}.")))?;
        self.store.finish_all().await;
        let game = restore::snapshot(&mut self.game).await.map_err(failed)?;
        let number = self.snapshots_taken;
        self.snapshots_taken += 1;
        self.recording.keep_whole_run();
        self.recording.write(|| Step::Snapshot(number)).await;
        Ok(SessionSnapshot {
            game,
            events: self.events.clone(),
            fingers: self.fingers.clone(),
            store_outcomes: self.store.finished.clone(),
            owner: self.identity.clone(),
            number,
        })
    }

    pub(crate) async fn restore(&mut self, snapshot: &SessionSnapshot) -> Result<(), Error> {
        if !Arc::ptr_eq(&snapshot.owner, &self.identity) {
            return Err(Error::invalid("cannot restore a snapshot of another game. Use a save."));
        }
        self.show_present().await;
        self.await_stalled().await.ok();
        restore::restore(&mut self.game, &snapshot.game).await.map_err(|why| {
            Error::new(ErrorKind::Save, format!("cannot restore the snapshot: {why}"))
        })?;
        (self.events, self.fingers) = (snapshot.events.clone(), snapshot.fingers.clone());
        self.store.finish_all().await;
        self.store.finished.clone_from(&snapshot.store_outcomes);
        self.leave_replay();
        self.recording.write(|| Step::Restore(snapshot.number)).await;
        if self.inspector.panel.is_some() {
            // The snapshot may be from before the inspector began its history.
            self.keep_history().await;
        }
        self.dispatch_jobs().await;
        Ok(())
    }
}
