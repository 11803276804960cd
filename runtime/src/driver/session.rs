//! One game in play: its coordinator, its store, and what records or checks it.

use std::{path::PathBuf, sync::Arc, time::Duration};

use greenroom_protocol::{FrameInput, InputEvent, Ticks};

use super::{
    crash_reports::CrashReports,
    playback::{Playback, ReplayProgress},
    preload::Preloads,
    recorder::{Recorder, header_of},
    verifier::Verifier,
};
use crate::{
    Error, MemoryStorage, Storage,
    coordinator::{Attendance, Coordinator, Job, Opening},
    ending::Ending,
    format::{Author, Step},
    outside::{Errands, Loader, StoreThread},
    sound::Speaker,
};

const PATIENCE: Duration = Duration::from_secs(2);
const CRASH_HISTORY: Ticks = Ticks(Ticks::SECOND.0 * 300);

/// All that a session starts from.
pub(crate) struct Setup {
    pub(crate) opening: Opening,
    pub(crate) options: Options,
}

#[derive(Default)]
pub(crate) struct Options {
    /// None is a private store in memory.
    pub(crate) storage: Option<Arc<dyn Storage>>,
    /// Whether a script plays on the saves of a real player, which it must not destroy.
    pub(crate) borrows_saves: bool,
    pub(crate) record: Option<PathBuf>,
    pub(crate) replay: Option<PathBuf>,
    pub(crate) crash_dir: Option<PathBuf>,
    pub(crate) crash_history: Option<Ticks>,
    pub(crate) verifies_saves: bool,
    /// Whether frames go on while outside work, background scenes and late scenes run. If not, they
    /// wait, so that runs repeat exactly.
    pub(crate) real_time: bool,
    pub(crate) patience: Option<Duration>,
    pub(crate) loader: Loader,
    pub(crate) preloads: Preloads,
    pub(crate) speaker: Speaker,
    pub(crate) ending: Ending,
}

pub(crate) struct Session {
    pub(crate) game: Coordinator,
    /// What waits for the next frame.
    pub(crate) events: Vec<InputEvent>,
    pub(super) store: StoreThread,
    pub(super) errands: Errands,
    pub(super) speaker: Speaker,
    pub(super) recorder: Option<Recorder>,
    pub(super) crash_reports: Option<CrashReports>,
    /// None again once it has played to its end.
    pub(super) playback: Option<Playback>,
    /// False if it has only been replayed, or failed to load. Then what its scenes save as they exit
    /// must not take the place of the player's own saves.
    pub(crate) is_the_players: bool,
    ending: Ending,
    /// None unless it began as a replay.
    pub(crate) replay_progress: Option<ReplayProgress>,
    /// How many frames were compared with a saved and loaded copy. None unless saves are verified.
    pub(crate) verified_frames: Option<u64>,
    pub(super) real_time: bool,
}

impl Session {
    pub(crate) async fn open(Setup { mut opening, options }: Setup) -> Result<Self, Error> {
        if options.record.is_some() && options.replay.is_some() {
            return Err(Error::invalid("cannot record and replay at once. Choose one."));
        }
        let Options {
            storage,
            borrows_saves,
            record,
            replay,
            crash_dir,
            crash_history,
            ending,
            verifies_saves,
            real_time,
            loader,
            mut preloads,
            patience,
            speaker,
        } = options;
        let (storage, loader) =
            (storage.unwrap_or_else(|| Arc::new(MemoryStorage::new())), Arc::new(loader));
        let (store, mut stored, mut warnings) = StoreThread::start(
            storage,
            opening.config.format.clone(),
            if borrows_saves { Author::Script } else { Author::Player },
            loader.clone(),
            ending.clone(),
            real_time,
        )
        .await?;
        let mut playback = None;
        if let Some(path) = replay {
            let (opened, header) = Playback::open(path, &mut opening, loader.clone())?;
            warnings = Vec::from_iter(header.other_build(&opening.config.format));
            preloads.replay(&header.preloaded);
            (playback, stored) = (Some(opened), header.stored);
        }
        let mut preloaded = preloads.settle(&loader).await;
        let recorder = record
            .map(|path| Recorder::create(path, header_of(&opening, &stored, &preloaded.shared)))
            .transpose()?;
        let crash_reports = crash_dir.filter(|_| playback.is_none()).map(|folder| {
            let (header, format) =
                (header_of(&opening, &stored, &preloaded.shared), &opening.config.format);
            CrashReports::start(
                folder,
                crash_history.unwrap_or(CRASH_HISTORY),
                header,
                format.clone(),
            )
        });
        let crash_reports = crash_reports.transpose()?;

        opening.config.shared.append(&mut preloaded.shared);
        // The copy that verifies saves can be compared only if every scene is there.
        let mut attendance = Attendance::new(&opening.config, real_time && !verifies_saves);
        attendance.begin_step(playback.as_mut().map(Playback::stalls));
        let mut game = Coordinator::open(opening, attendance, stored, preloaded.catalog).await?;
        warnings.iter().chain(&preloaded.failures).for_each(|warning| game.warn(warning));
        let errands = Errands::new(loader, (!real_time).then(|| patience.unwrap_or(PATIENCE)));
        let events = Vec::new();
        let mut session = Self {
            is_the_players: playback.is_none(),
            game,
            events,
            store,
            errands,
            speaker,
            recorder,
            crash_reports,
            playback,
            ending,
            replay_progress: None,
            verified_frames: verifies_saves.then_some(0),
            real_time,
        };
        session.end_step().await;
        if let Err(error) = session.after_frame(Ticks::ZERO, 0).await {
            session.close().await?;
            return Err(error);
        }
        Ok(session)
    }

    /// Plays one frame of this much real time, or the replay's next frame.
    pub(crate) async fn frame(&mut self, dt: Ticks) -> Result<(), Error> {
        let input = self.next_input(dt).await?;
        // Before the frame runs, so that the file holds a frame that ends the process.
        self.record(|| Step::Frame(input.clone())).await;
        let verifier = match self.verified_frames {
            Some(_) => Verifier::fork(&mut self.game).await?,
            None => None,
        };
        let earlier_faults = self.game.faults_so_far;
        self.game.attendance.begin_step(self.playback.as_mut().map(Playback::stalls));
        self.game.frame(&input).await;
        let has_stalls = self.end_step().await;
        self.after_frame(input.dt, earlier_faults).await?;
        if let Some(verifier) = verifier.filter(|_| !has_stalls) {
            verifier.compare(&mut self.game, &input).await?;
            self.verified_frames = self.verified_frames.map(|count| count + 1);
        }
        Ok(())
    }

    /// The game is about to end: a scene that is away has only a little longer to come back.
    pub(crate) async fn wind_down(&mut self) {
        self.ending.begin();
        self.game.is_closing = true;
        self.await_scenes().await.ok();
    }

    /// The scenes exit, and what they saved is written.
    pub(crate) async fn close(&mut self) -> Result<(), Error> {
        let earlier_faults = self.game.faults_so_far;
        self.wind_down().await;
        let recorded = match self.recorder.take() {
            Some(recorder) => recorder.finish(&mut self.game).await,
            None => Ok(()),
        };
        self.game.close().await;
        if !self.is_the_players {
            self.game.jobs.retain(|job| !matches!(job, Job::Store(_)));
        }
        self.hand_out_jobs().await;
        self.store.settle().await;
        self.keep_journal(earlier_faults).await;
        std::mem::take(&mut self.store.finished).iter().for_each(|it| self.game.warn_of(it));
        recorded
    }

    async fn next_input(&mut self, dt: Ticks) -> Result<FrameInput, Error> {
        let mut events = std::mem::take(&mut self.events);
        events.extend(self.ending.is_demanded().then_some(InputEvent::Close));
        if let Some(playback) = &mut self.playback {
            self.game.wants_to_quit |= events.contains(&InputEvent::Close);
            return playback.next_frame();
        }
        self.is_the_players = true;
        events.retain(InputEvent::is_finite);
        self.store.collect();
        let (stored, slots) = (std::mem::take(&mut self.store.finished), self.store.slots.take());
        let mut input = FrameInput { dt, events, stored, slots, ..FrameInput::default() };
        if self.errands.collect(self.game.frames, &mut input).await > 0 {
            self.game.warn("an asset or a task outlasted `Game::patience`, so this run may not repeat exactly.");
        }
        self.game.attendance.collect(&mut input);
        input.rests = self.wants_rest(&input);
        Ok(input)
    }

    async fn after_frame(&mut self, dt: Ticks, earlier_faults: u64) -> Result<(), Error> {
        self.hand_out_jobs().await;
        if let Err(warning) = self.speaker.advance(self.game.facts(), dt) {
            self.game.warn(&warning);
        }
        self.keep_journal(earlier_faults).await;
        let Some(playback) = &mut self.playback else { return Ok(()) };
        let followed = playback.catch_up(&mut self.game).await;
        self.replay_progress = Some(playback.progress());
        if !matches!(followed, Ok(Some(_))) {
            self.playback = None;
            self.game.ask_again_for_assets();
        }
        followed.map(drop)
    }

    /// A replay brings its own outcomes, and writes nothing. It is heard all the same.
    pub(super) async fn hand_out_jobs(&mut self) {
        let is_live = self.playback.is_none();
        for job in std::mem::take(&mut self.game.jobs) {
            match job {
                Job::Sound(cue) => self.speaker.cue(cue),
                _ if !is_live => {}
                Job::Store(job) => self.store.begin(job),
                Job::Asset(key) => self.errands.load(key),
                Job::Task(scene, id, work) => self.errands.spawn(scene, id, work),
                Job::AbortTasks(scene, only) => {
                    self.errands
                        .abort_tasks(|of, id| of == scene && only.is_none_or(|it| it == id))
                        .await;
                }
                Job::Abandon => self.store.abandon(),
            }
        }
        if !self.real_time {
            self.store.settle().await;
        }
    }

    /// How long the replay's next frame is, while there is one.
    pub(crate) fn replayed_dt(&self) -> Option<Ticks> {
        self.playback.as_ref()?.next_dt()
    }
}
