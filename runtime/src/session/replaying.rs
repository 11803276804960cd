//! Moving a session on through its replay, and leaving that for live play.

use greenroom_protocol::Ticks;

use super::Session;
use crate::{
    error::Error,
    platform::{self, Instant},
};

impl Session {
    /// Applies the recorded steps up to the next frame. At the end, or at an error, the replay is left.
    pub(super) async fn advance_replay(&mut self) -> Result<(), Error> {
        let Some(playback) = &mut self.playback else { return Ok(()) };
        let next = playback.advance_to_next_frame(&mut self.game, &mut self.online).await;
        self.replay_progress = Some(playback.progress());
        if !matches!(next, Ok(Some(_))) {
            self.leave_replay();
        }
        next.map(drop)
    }

    /// From now on the game takes the player's input, and does its own I/O.
    pub(super) fn leave_replay(&mut self) {
        if self.playback.take().is_some() {
            self.inspector.has_outlasted_replay = self.inspector.is_open;
            self.game.request_loading_assets();
        }
    }

    /// Plays the replay's frames with no pause and no sound, until its end or the deadline.
    pub(super) async fn fast_forward_replay(
        &mut self,
        deadline: Option<Instant>,
    ) -> Result<(), Error> {
        let (speaker, mut played) = (std::mem::take(&mut self.speaker), Ok(()));
        while self.playback.is_some() && played.is_ok() && !self.game.wants_to_quit() {
            played = Box::pin(self.play_frame(Ticks::ZERO)).await;
            if deadline.is_some_and(|it| platform::now() >= it) {
                break;
            }
        }
        self.speaker = speaker;
        if self.playback.is_none() {
            let loops = self.game.timeline().state().requests_to_restart_sound();
            loops.into_iter().for_each(|request| self.speaker.queue(request));
        }
        played
    }
}
