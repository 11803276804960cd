//! One game in play: its coordinator, its store, and what records or checks it.

use std::{path::PathBuf, sync::Arc};

use greenroom_protocol::{FrameInput, InputEvent, Ticks};

use super::{playback::Playback, recorder::Recorder, verifier::Verifier};
use crate::{
    Error, MemoryStorage, Storage,
    coordinator::{Coordinator, Job, Opening},
    format::Step,
    outside::Outside,
};

/// All that a session starts from.
pub(crate) struct Setup {
    pub(crate) opening: Opening,
    pub(crate) options: Options,
}

#[derive(Default)]
pub(crate) struct Options {
    /// None is a private store in memory.
    pub(crate) storage: Option<Arc<dyn Storage>>,
    pub(crate) record: Option<PathBuf>,
    pub(crate) replay: Option<PathBuf>,
    pub(crate) verifies_saves: bool,
    /// Whether frames go on while outside work runs. If not, it has ended by the next frame, so
    /// that runs repeat exactly.
    pub(crate) real_time: bool,
}

pub(crate) struct Session {
    pub(crate) game: Coordinator,
    /// What waits for the next frame.
    pub(crate) events: Vec<InputEvent>,
    pub(super) outside: Outside,
    pub(super) recorder: Option<Recorder>,
    /// None again once it has played to its end.
    pub(super) playback: Option<Playback>,
    verifies_saves: bool,
    real_time: bool,
}

impl Session {
    pub(crate) async fn open(Setup { mut opening, options }: Setup) -> Result<Self, Error> {
        if options.record.is_some() && options.replay.is_some() {
            return Err(Error::invalid("cannot record and replay at once. Choose one."));
        }
        let storage = options.storage.unwrap_or_else(|| Arc::new(MemoryStorage::new()));
        let (outside, mut stored, mut warnings) =
            Outside::start(storage, opening.config.format.clone()).await?;
        let playback = options
            .replay
            .map(|path| Playback::open(path, &mut opening, &mut stored, &mut warnings));
        let playback = playback.transpose()?;
        let recorder =
            options.record.map(|path| Recorder::create(path, &opening, &stored)).transpose()?;

        let mut game = Coordinator::open(opening, stored).await?;
        warnings.iter().for_each(|warning| game.warn(warning));
        let Options { verifies_saves, real_time, .. } = options;
        let mut session = Self {
            game,
            events: Vec::new(),
            outside,
            recorder,
            playback,
            verifies_saves,
            real_time,
        };
        if let Err(error) = session.after_frame().await {
            session.close().await?;
            return Err(error);
        }
        Ok(session)
    }

    /// Plays one frame of this much real time, or the replay's next frame.
    pub(crate) async fn frame(&mut self, dt: Ticks) -> Result<(), Error> {
        let input = self.next_input(dt)?;
        if let Some(recorder) = &mut self.recorder {
            // Before the frame runs, so that the file holds a frame that ends the process.
            recorder.write(&Step::Frame(input.clone()));
        }
        let verifier =
            if self.verifies_saves { Verifier::fork(&mut self.game).await? } else { None };
        self.game.frame(&input).await;
        self.after_frame().await?;
        match verifier {
            Some(verifier) => verifier.compare(&mut self.game, &input).await,
            None => Ok(()),
        }
    }

    /// The scenes exit, and what they saved is written.
    pub(crate) async fn close(&mut self) -> Result<(), Error> {
        let recorded = match self.recorder.take() {
            Some(recorder) => recorder.finish(&mut self.game).await,
            None => Ok(()),
        };
        self.game.close().await;
        self.hand_out_jobs().await;
        self.outside.settle().await;
        std::mem::take(&mut self.outside.finished).iter().for_each(|it| self.game.warn_of(it));
        recorded
    }

    fn next_input(&mut self, dt: Ticks) -> Result<FrameInput, Error> {
        let mut events = std::mem::take(&mut self.events);
        if let Some(playback) = &mut self.playback {
            self.game.wants_to_quit |= events.contains(&InputEvent::Close);
            return playback.next_frame();
        }
        events.retain(InputEvent::is_finite);
        self.outside.collect();
        let (stored, slots) =
            (std::mem::take(&mut self.outside.finished), self.outside.slots.take());
        Ok(FrameInput { dt, events, stored, slots })
    }

    async fn after_frame(&mut self) -> Result<(), Error> {
        self.hand_out_jobs().await;
        if let Some(recorder) = &mut self.recorder {
            recorder.check_if_due(&mut self.game).await?;
        }
        let Some(playback) = &mut self.playback else { return Ok(()) };
        let followed = playback.catch_up(&mut self.game).await;
        if !matches!(followed, Ok(Some(_))) {
            self.playback = None;
        }
        followed.map(drop)
    }

    /// A replay brings its own outcomes, and writes nothing.
    pub(super) async fn hand_out_jobs(&mut self) {
        let is_live = self.playback.is_none();
        for job in self.game.jobs.drain(..).filter(|_| is_live) {
            match job {
                Job::Store(job) => self.outside.begin(job),
                Job::Abandon => self.outside.abandon(),
            }
        }
        if !self.real_time {
            self.outside.settle().await;
        }
    }

    /// How long the replay's next frame is, while there is one.
    pub(crate) fn replayed_dt(&self) -> Option<Ticks> {
        self.playback.as_ref()?.next_dt()
    }
}
