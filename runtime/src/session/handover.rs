//! Handing the game over to its next build, and taking it over from the last.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Session;
use crate::{
    assets::LoadTime, error::Error, format::Skip, platform, timeline::check_readable, watch::Watch,
};

const HANDOVER: &str = "state.json";

#[derive(Serialize, Deserialize)]
struct Handover {
    /// The game, or why it could not be saved.
    state: Result<Skip, String>,
    is_paused_in_inspector: bool,
}

impl Session {
    /// The frame that the inspector shows is the one that is handed over.
    pub(crate) async fn hand_over(&mut self, watch: &Watch) {
        self.play_on().await.unwrap_or_else(|why| {
            self.game.warn(&format!("cannot carry on from that frame: {why}"))
        });
        self.await_stalled().await.ok();
        self.writes_exit_saves = false;
        let capture = self.game.capture_to_save("the game").await;
        if let Some(left_out) =
            capture.as_ref().ok().map(|it| it.left_out()).filter(|it| !it.is_empty())
        {
            self.game.warn(&format!(
                "the new build carries on without {}. Use events, or make them again in `restored`.",
                left_out.join(", and ")
            ));
        }
        let state = capture.map(|it| Skip {
            machine: self.game.machine_state(),
            save: Arc::new(self.game.config().format.document(&it)),
        });
        let handover = Handover { state, is_paused_in_inspector: self.inspector.is_paused };
        if let Err(cause) = watch.leave(HANDOVER, &handover) {
            self.game.warn(&format!("cannot leave the game for the new build: {cause}."));
        }
    }

    /// The session has been opened on the input log, and has not played a frame.
    pub(crate) async fn take_over(&mut self, watch: &Watch) -> Result<(), Error> {
        let handover = watch.read(HANDOVER).await.flatten().unwrap_or(Handover {
            state: Err("the last build ended without leaving its state.".into()),
            is_paused_in_inspector: false,
        });
        // If this build crashes, the state will be out of date.
        watch.leave(HANDOVER, &None::<Handover>).ok();
        let restored = match handover.state {
            Ok(state) => self.restore_state(state).await,
            Err(why) => Err(why),
        };
        if let Err(why) = restored {
            self.game.warn(&format!("the input is played again from the start, since {why}"));
            let begun = self.advance_replay().await;
            if let Err(error) = begun.and(self.fast_forward_replay(None).await) {
                self.game.warn(&error.to_string());
            }
            self.game.cancel_quit();
        }
        (self.playback, self.replay_progress) = (None, None);
        self.game.request_loading_assets();
        self.recording.continue_input_log(watch.input_log());
        // Keys that were released while the old window closed would otherwise stay down.
        self.events.extend(self.game.local().releases());
        self.dispatch_jobs().await;
        platform::print(format_args!("Carrying on from frame {}.", self.game.frames()));
        if handover.is_paused_in_inspector {
            self.start_in_inspector().await.ok();
        }
        Ok(())
    }

    async fn restore_state(&mut self, Skip { machine, mut save }: Skip) -> Result<(), String> {
        let unfit = |why: String| format!("the state no longer fits: {why}");
        self.game.config().format.migrate(Arc::make_mut(&mut save)).map_err(unfit)?;
        check_readable(self.game.config(), &save).map_err(unfit)?;
        let assets =
            self.jobs.loader().load_for(&save, LoadTime::BetweenFrames).await.map_err(unfit)?;
        // The new build may have global scenes that the old one lacked.
        let globals = self.game.timeline().stack().initial_globals();
        self.game.executor_mut().tracker_mut().begin_step(None);
        let restored = self.game.skip_to(machine, globals, &save, assets).await;
        self.game.executor_mut().tracker_mut().end_step();
        // What the first scene has written on its way in and out belongs to no real frame.
        self.game.outputs_mut().drop_store_jobs();
        restored.map_err(unfit)
    }
}
