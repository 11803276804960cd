//! One running game: its coordinator, the I/O that the coordinator asks for, and the recording and
//! checking of replays and saves.
//!
//! The window, `Headless` and the command line all drive a game through a [`Session`].

mod appearance;
mod async_jobs;
mod between_frames;
mod clipboard;
mod crash_reports;
mod handover;
mod host;
mod inspecting;
mod match_slot;
mod online;
mod playback;
mod pointer;
mod recording;
mod replay_reader;
mod replay_writer;
mod replaying;
mod rewind_check;
mod rolling_replay;
mod save_check;
mod setup;
pub(crate) mod snapshots;
mod time_travel;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use glam::Vec2;
use greenroom_protocol::{InputEvent, LONGEST_TYPED_TEXT, Ticks, players::Rumble};

#[cfg(feature = "window")]
pub(crate) use self::appearance::CursorImage;
use self::{
    appearance::Appearance,
    async_jobs::AsyncJobs,
    match_slot::MatchSlot,
    playback::{Playback, ReplayProgress},
    recording::Recording,
    save_check::LoadedCopy,
};
pub(crate) use self::{
    clipboard::Clipboard,
    host::Host,
    setup::{Options, Setup},
};
use crate::{
    assets::{LiveAssets, Loader},
    coordinator::{Coordinator, Job, rewind},
    error::Error,
    executor::Executor,
    format::{Author, FrameInput, Step},
    inspector::Inspector,
    online::MatchAssets,
    platform::{Instant, MemoryStorage, SaveLocation, Spawner},
    shutdown::Shutdown,
    sound::Speaker,
    store::StoreThread,
};

/// The default for `Game::patience`.
const DEFAULT_PATIENCE: Duration = Duration::from_secs(2);

/// The history of a game that has none of its own and verifies rewinds.
const SECONDS_KEPT_TO_VERIFY: u32 = 30;

/// The most rumbles that are kept, since a run with no window never takes them.
const MOST_RUMBLES: usize = 256;

pub(crate) struct Session {
    pub(crate) game: Coordinator,
    /// The input that waits for the next frame.
    pub(crate) events: Vec<InputEvent>,
    /// The physical position of each finger that a test or a script has put down.
    fingers: BTreeMap<u32, Vec2>,
    pub(crate) speaker: Speaker,
    /// The rumbles that the window or a test has not taken yet.
    pub(crate) rumbles: Vec<Rumble>,
    pub(crate) clipboard: Box<dyn Clipboard>,
    pub(crate) appearance: Appearance,
    /// Whether what scenes save as they exit is written. False if the game has only been replayed,
    /// or has failed to load, since such saves must not replace the player's own.
    pub(crate) writes_exit_saves: bool,
    /// None unless the session began as a replay.
    pub(crate) replay_progress: Option<ReplayProgress>,
    /// How many frames were compared with a saved and loaded copy. None unless saves are verified.
    pub(crate) verified_saves: Option<u64>,
    /// How many frames were compared with a rewound game. None unless rewinds are verified.
    pub(crate) verified_rewinds: Option<u64>,
    /// See [`Options::real_time`].
    pub(crate) real_time: bool,
    pub(crate) inspector: Inspector,
    pub(crate) online: MatchSlot,
    /// None unless assets are live.
    live_assets: Option<LiveAssets>,
    store: StoreThread,
    jobs: AsyncJobs,
    recording: Recording,
    /// Its snapshots share it, which tells them from those of another session.
    identity: Arc<()>,
    snapshots_taken: u64,
    /// The replay that is being played. None once it has played to its end.
    playback: Option<Playback>,
    shutdown: Shutdown,
}

impl Session {
    /// `pool` runs asset loads and, unless the game has no workers, the scenes.
    async fn open(Setup { mut start, mut options }: Setup, pool: Spawner) -> Result<Self, Error> {
        if options.record.is_some() && options.replay.is_some() {
            return Err(Error::invalid("cannot record and replay at once. Choose one."));
        }
        if options.real_time {
            options.sources.let_saved_files_replace_embedded();
        }
        let (loader, real_time) = (Arc::new(Loader::new(options.sources)), options.real_time);
        let (store, mut stored, mut warnings) = StoreThread::start(
            options
                .saves
                .or_else(|| SaveLocation::chosen(MemoryStorage::new()))
                .expect("memory works anywhere"),
            start.config.format.clone(),
            if options.protects_players_saves { Author::Script } else { Author::Player },
            loader.clone(),
            options.shutdown.clone(),
            real_time,
        )
        .await?;
        let mut playback = None;
        if let Some(path) = options.replay {
            let (opened, header) =
                Playback::open(path, &mut start, loader.clone(), options.is_rebuilt).await?;
            warnings = Vec::from_iter(header.warning_if_other_build(&start.config.format));
            if !options.is_rebuilt {
                options.preloads.replay(&header.preloaded);
            }
            (playback, stored) = (Some(opened), header.stored);
        }
        let appearance = Appearance::load(&start.config.window, &loader, &mut warnings).await;
        let mut preloaded = options.preloads.run(&loader, &pool).await;
        options.online.desync_folder = options.crash_dir.clone().unwrap_or_default();
        let preloaded_keys = preloaded.catalog.keys().cloned().collect();
        let for_matches = MatchAssets::new(loader.clone(), pool.clone(), preloaded_keys);
        let crash_reports = options.crash_dir.filter(|_| playback.is_none());
        let crash_reports = crash_reports.map(|folder| (folder, options.crash_history));
        if options.verifies_rewinds {
            start.config.history.length.get_or_insert(Ticks::SECOND * SECONDS_KEPT_TO_VERIFY);
        }
        let recording = Recording::start(
            options.record,
            options.input_log,
            crash_reports,
            &start,
            &stored,
            &preloaded.shared,
        )?;

        start.config.shared.append(&mut preloaded.shared);
        let workers = (start.config.workers != Some(0)).then(|| pool.clone());
        // A game can be compared with another only if no scene is ever skipped.
        let verifies = options.verifies_saves || options.verifies_rewinds;
        let mut executor = Executor::new(&start.config, workers, real_time && !verifies);
        executor.tracker_mut().begin_step(playback.as_mut().map(Playback::stalls));
        let mut game = Coordinator::open(start, executor, stored, preloaded.catalog).await?;
        warnings.iter().chain(&preloaded.failures).for_each(|warning| game.warn(warning));
        let patience = (!real_time).then(|| options.patience.unwrap_or(DEFAULT_PATIENCE));
        let mut session = Self {
            game,
            events: Vec::new(),
            fingers: BTreeMap::new(),
            speaker: options.speaker,
            rumbles: Vec::new(),
            clipboard: Box::new(String::new()),
            appearance,
            writes_exit_saves: playback.is_none(),
            replay_progress: None,
            verified_saves: options.verifies_saves.then_some(0),
            verified_rewinds: options.verifies_rewinds.then_some(0),
            real_time,
            inspector: Inspector::default(),
            online: MatchSlot::new(options.online, for_matches),
            live_assets: LiveAssets::start(&loader, &pool, real_time),
            store,
            jobs: AsyncJobs::new(loader, pool, patience),
            recording,
            identity: Arc::default(),
            snapshots_taken: 0,
            playback,
            shutdown: options.shutdown,
        };
        session.recording.end_step(&mut session.game).await;
        session.after_frame(Ticks::ZERO, 0).await;
        // A rebuilt game needs its input log only if its state no longer fits.
        if !options.is_rebuilt
            && let Err(error) = session.advance_replay().await
        {
            session.close().await?;
            return Err(error);
        }
        Ok(session)
    }

    /// Plays one frame that covers `dt` of real time. During a replay, plays the next recorded
    /// frame instead.
    async fn play_frame(&mut self, dt: Ticks) -> Result<(), Error> {
        if self.live_assets.is_some() {
            Box::pin(self.reload_assets()).await;
        }
        let input = self.next_input(dt).await?;
        // The input is recorded before the frame runs, so that the file holds even a frame that
        // crashes the process.
        self.recording.write(|| Step::Frame(input.clone())).await;
        let loaded_copy = match self.verified_saves {
            Some(_) => LoadedCopy::fork(&mut self.game).await?,
            None => None,
        };
        let (has_history, had_match) = (self.game.past().has_history(), self.online.is_in_use());
        if had_match {
            self.online.begin_frame(&self.game);
        }
        if has_history {
            Box::pin(rewind::begin_frame(&mut self.game, &input)).await;
        }
        let earlier_faults = self.game.outputs().fault_count();
        let replayed_stalls = self.playback.as_mut().map(Playback::stalls);
        self.game.executor_mut().tracker_mut().begin_step(replayed_stalls);
        self.game.frame(&input).await;
        let has_stalls = self.recording.end_step(&mut self.game).await;
        let has_rewound = has_history && Box::pin(self.keep_or_rewind(&input, has_stalls)).await?;
        if self.playback.is_none() && self.online.is_in_use() {
            self.dispatch_jobs().await;
            Box::pin(self.play_match(input.dt)).await;
        }
        self.after_frame(input.dt, earlier_faults).await;
        if self.playback.is_some() {
            self.advance_replay().await?;
        }
        // The copy has no match, and so gets none of its mail.
        let is_comparable = !(has_stalls || has_rewound || had_match || self.online.is_in_use());
        if let Some(loaded_copy) = loaded_copy.filter(|_| is_comparable) {
            loaded_copy.compare(&mut self.game, &input).await?;
            self.verified_saves = self.verified_saves.map(|count| count + 1);
        }
        Ok(())
    }

    /// Adds the frame that has just run to the history, or makes the rewind that it asked for.
    /// Returns whether it has rewound.
    async fn keep_or_rewind(
        &mut self,
        input: &FrameInput,
        has_stalls: bool,
    ) -> Result<bool, Error> {
        let has_rewound = rewind::end_frame(&mut self.game, input, has_stalls).await;
        if let Some(count) = &mut self.verified_rewinds
            && !(has_rewound || self.game.wants_to_quit())
        {
            *count += u64::from(rewind_check::check(&mut self.game).await?);
        }
        Ok(has_rewound)
    }

    /// Prepares for the end of the game: waits for stalled scenes, which now get less time to
    /// reply.
    pub(crate) async fn begin_closing(&mut self) {
        self.shutdown.begin();
        self.show_present().await;
        self.game.begin_closing();
        self.await_stalled().await.ok();
    }

    /// Ends the game: the scenes exit, and what they saved is written.
    pub(crate) async fn close(&mut self) -> Result<(), Error> {
        let earlier_faults = self.game.outputs().fault_count();
        self.begin_closing().await;
        self.online.leave();
        let recorded = self.recording.finish(&mut self.game).await;
        self.game.close().await;
        if !self.writes_exit_saves {
            self.game.outputs_mut().drop_store_jobs();
        }
        self.dispatch_jobs().await;
        self.store.finish_all().await;
        self.recording.check_and_report(&mut self.game, earlier_faults).await;
        self.store
            .finished
            .drain(..)
            .for_each(|outcome| self.game.outputs_mut().warn_of_store_outcome(&outcome));
        recorded
    }

    /// Begins a step between frames in which scenes run, and so may stall.
    fn begin_step(&mut self) {
        self.game.executor_mut().tracker_mut().begin_step(None);
    }

    /// Records the stalls of that step, and starts the jobs that it has asked for.
    async fn end_step(&mut self) {
        self.recording.end_step(&mut self.game).await;
        self.dispatch_jobs().await;
    }

    /// The length of the replay's next frame, or None if no replay is playing.
    pub(crate) fn replayed_dt(&self) -> Option<Ticks> {
        self.playback.as_ref()?.next_dt()
    }

    pub(crate) async fn sleep_until(&mut self, time: Instant) {
        self.jobs.io().sleep_until(time).await;
    }

    async fn next_input(&mut self, dt: Ticks) -> Result<FrameInput, Error> {
        let mut events = std::mem::take(&mut self.events);
        events.extend(self.shutdown.is_requested().then_some(InputEvent::Close));
        if let Some(playback) = &mut self.playback {
            if events.contains(&InputEvent::Close) {
                self.game.request_quit();
            }
            let mut input = playback.next_frame().await?;
            self.jobs.drop_held(&input.tasks);
            // The history is the inspector's, so the recording has not kept it within its cap.
            if self.inspector.panel.is_some() && self.game.config().history.length.is_none() {
                input.history_start = self.game.past().start_that_fits(self.game.config());
            }
            return Ok(input);
        }
        self.writes_exit_saves = true;
        events.retain(InputEvent::is_finite);
        for event in &mut events {
            // It is cut before it is recorded, so that a huge paste does not fill a replay.
            if let InputEvent::Typed(text) | InputEvent::Composing(text) = event {
                text.truncate(text.floor_char_boundary(LONGEST_TYPED_TEXT));
            }
        }
        self.store.collect();
        let (stored, slots) = (std::mem::take(&mut self.store.finished), self.store.slots.take());
        let mut input = FrameInput { dt, events, stored, slots, ..FrameInput::default() };
        if self.jobs.collect(&mut input).await > 0 {
            self.game.warn("an asset or a task outlasted `Game::patience`, so this run may not repeat exactly.");
        }
        self.game.executor_mut().describe_stalled(&mut input);
        input.skips_slow_scenes = self.recording.needs_all_scenes(self.game.frames(), &input)
            || self.game.past().needs_all_scenes()
            || !self.due_assets().is_empty();
        input.history_start = self.game.past().start_that_fits(self.game.config());
        Ok(input)
    }

    async fn after_frame(&mut self, dt: Ticks, earlier_faults: u64) {
        self.dispatch_jobs().await;
        self.online.take_sounds().into_iter().for_each(|request| self.speaker.queue(request));
        if let Err(warning) = self.speaker.advance(self.game.facts(), self.online.facts(), dt) {
            self.game.warn(&warning);
        }
        if let Err(warning) = self.appearance.update(self.game.facts()) {
            self.game.warn(&warning);
        }
        self.jobs.loader().shader_warnings.take().iter().for_each(|it| self.game.warn(it));
        if let count @ 1.. = self.game.outputs().fault_count() - earlier_faults {
            self.inspector.note_faults(self.game.frames(), self.game.outputs().last_faults(count));
        }
        self.recording.check_and_report(&mut self.game, earlier_faults).await;
        if self.recording.needs_new_segment() && self.game.is_quiescent() {
            // No scene is stalled, but one that skipped a frame may still need to be redrawn.
            self.record_await_stalled().await.ok();
            self.recording.begin_crash_segment(&mut self.game).await;
        }
    }

    /// Starts the jobs that the coordinator has asked for. During a replay only sounds are started,
    /// since the replay holds the outcomes of all other jobs.
    pub(crate) async fn dispatch_jobs(&mut self) {
        for job in self.game.outputs_mut().take_jobs() {
            match job {
                Job::Sound(request) => self.speaker.queue(request),
                Job::SpawnTask(scene, id, work) if self.playback.is_some() => {
                    self.jobs.hold(scene, id, work)
                }
                Job::AbortTasks(scene, only) => self.jobs.abort_tasks(scene, only).await,
                _ if self.playback.is_some() => {}
                Job::Rumble(rumble) => {
                    self.rumbles.extend((self.rumbles.len() < MOST_RUMBLES).then_some(rumble));
                }
                Job::Copy(text) => {
                    self.clipboard
                        .set(text)
                        .unwrap_or_else(|why| self.game.warn(&format!("cannot copy: {why}")));
                }
                Job::Paste => match self.clipboard.get() {
                    Ok(text) => {
                        self.events.extend((!text.is_empty()).then_some(InputEvent::Typed(text)))
                    }
                    Err(why) => self.game.warn(&format!("cannot paste: {why}")),
                },
                Job::Store(job) => self.store.begin(job),
                Job::LoadAsset(key) => self.jobs.load(key),
                Job::SpawnTask(scene, id, work) => self.jobs.spawn(scene, id, work),
                Job::AbandonStoreJobs => self.store.abandon(),
                Job::Online(sender, request) => self.apply_online_request(sender, *request),
                Job::Outside(_) => unreachable!("only a match's own coordinator has these"),
            }
        }
        if !self.real_time {
            self.store.finish_all().await;
        }
    }
}
