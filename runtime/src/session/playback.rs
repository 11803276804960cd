//! Playing a replay back: applying its steps, and checking the game against its hashes.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use greenroom_protocol::{
    SaveDocument, Ticks,
    asset::AssetCatalog,
    store::{StoreResult, Stored},
};
use greenroom_scenes::{ReadyScene, api::Scene};

use super::{match_slot::MatchSlot, replay_reader::ReplayReader};
use crate::{
    assets::{LoadTime, Loader},
    coordinator::{
        Coordinator, GameStart, fields, reload,
        restore::{self, WholeSnapshot},
        rewind,
    },
    error::{Error, ErrorKind},
    format::{FrameInput, Hashes, ReplayHeader, SaveFormat, Skip, Stall, Step},
    online::desync::MatchViewer,
};

pub(super) struct Playback {
    reader: ReplayReader,
    format: SaveFormat,
    /// The version of the game that recorded the replay.
    recorded_version: u32,
    loader: Arc<Loader>,
    /// False for a replay from another build, whose hashes need not match.
    compares_hashes: bool,
    /// The last frame whose hash matched the recorded one.
    last_match: Option<u64>,
    next: Option<FrameInput>,
    snapshots: BTreeMap<u64, WholeSnapshot>,
}

/// How far a replay has come.
#[derive(Clone, Copy)]
pub(crate) struct ReplayProgress {
    /// The last frame whose hash was compared with the recorded one.
    pub(crate) last_match: Option<u64>,
    pub(crate) has_ended: bool,
}

impl Playback {
    /// Opens a replay, and changes the seed and the first scene in `start` to the recorded ones.
    /// A game that `is_rebuilt` since keeps its own first scene, and is not checked.
    pub(super) async fn open(
        path: PathBuf,
        start: &mut GameStart,
        loader: Arc<Loader>,
        is_rebuilt: bool,
    ) -> Result<(Self, ReplayHeader), Error> {
        let format = start.config.format.clone();
        let (reader, mut header) = ReplayReader::open(path, &format).await?;
        let playback = Self {
            reader,
            compares_hashes: !is_rebuilt && header.warning_if_other_build(&format).is_none(),
            format,
            recorded_version: header.game_version,
            loader,
            last_match: None,
            next: None,
            snapshots: BTreeMap::new(),
        };
        playback.migrate_data(&mut header.stored)?;

        // The scene that was given is kept if it matches, since it may have a field that serde skips.
        let (name, value) = &header.first;
        let given = &start.first;
        let differs = || given.serialize().is_ok_and(|recipe| recipe.value != *value);
        if name == MatchViewer::NAME {
            start.first = ReadyScene::new(MatchViewer);
        } else if !is_rebuilt && (given.scene_type.name != name || differs()) {
            let known = if given.scene_type.name == name {
                Ok(&given.scene_type)
            } else {
                start.config.scene_types.get(name)
            };
            let first = known.and_then(|scene_type| scene_type.read(value));
            start.first = first
                .map_err(|why| playback.error(&format!("its first scene does not fit: {why}")))?;
        }

        start.config.settings.seed = header.seed;
        Ok((playback, header))
    }

    pub(super) fn next_dt(&self) -> Option<Ticks> {
        self.next.as_ref().map(|input| input.dt)
    }

    pub(super) async fn next_frame(&mut self) -> Result<FrameInput, Error> {
        let mut input = self.next.take().unwrap_or_default();
        for outcome in &mut input.stored {
            if let Ok(StoreResult::Read { save, assets, .. }) = &mut outcome.result {
                *assets = self.prepare_save(save, LoadTime::FrameStart).await?;
            }
        }
        for asset in &mut input.assets {
            asset.result = Some(self.loader.load(&asset.key).await);
        }
        Ok(input)
    }

    /// Reads the stalls that were recorded for the step that has just been read.
    pub(super) fn stalls(&mut self) -> Vec<Stall> {
        self.reader.stalls()
    }

    /// Has the scenes stall in the step that has just been read as they did when it was recorded.
    fn begin_step(&mut self, game: &mut Coordinator) {
        game.executor_mut().tracker_mut().begin_step(Some(self.reader.stalls()));
    }

    /// Applies the recorded steps up to the next frame, and returns that frame's length. Returns
    /// None at the end of the replay.
    pub(super) async fn advance_to_next_frame(
        &mut self,
        game: &mut Coordinator,
        online: &mut MatchSlot,
    ) -> Result<Option<Ticks>, Error> {
        while self.next.is_none() {
            match self.reader.read_step()? {
                None if self.reader.is_cut_short() => {
                    let frame = game.frames();
                    game.warn(&format!("the replay is cut short, and ends after frame {frame}."));
                    break;
                }
                None => break,
                Some(Step::Frame(input)) => self.next = Some(input),
                Some(Step::Check(recorded)) if self.compares_hashes => {
                    self.check(&recorded, game).await?
                }
                Some(Step::Check(_) | Step::Late(_) | Step::Desync { .. }) => {}
                Some(Step::Match(step)) => {
                    self.begin_step(game);
                    let played = Box::pin(online.replay(game, *step, self.compares_hashes)).await;
                    game.executor_mut().tracker_mut().end_step();
                    played.map_err(|why| Error::new(ErrorKind::Diverged, self.error(&why)))?;
                }
                Some(Step::Load(mut save)) => {
                    let assets = self.prepare_save(&mut save, LoadTime::BetweenFrames).await?;
                    self.begin_step(game);
                    let loaded = game.load_between_frames("the recorded save", &save, assets).await;
                    game.executor_mut().tracker_mut().end_step();
                    loaded.map_err(|why| self.error(&why))?;
                }
                Some(Step::Skip(skip)) => {
                    let Skip { mut machine, mut save } = *skip;
                    self.migrate_data(&mut machine.stored)?;
                    let assets = self.prepare_save(&mut save, LoadTime::BetweenFrames).await?;
                    // The save has every global scene that there was, so none may start afresh.
                    game.skip_to(machine, Vec::new(), &save, assets)
                        .await
                        .map_err(|why| self.error(&why))?;
                }
                Some(Step::AwaitStalled { closing }) => {
                    if closing {
                        game.begin_closing();
                    }
                    self.begin_step(game);
                    game.await_stalled().await.ok();
                    game.executor_mut().tracker_mut().end_step();
                }
                Some(Step::Snapshot(number)) => {
                    let taken = restore::snapshot(game).await.map_err(|why| self.error(&why))?;
                    self.snapshots.insert(number, taken);
                }
                Some(Step::Restore(number)) => {
                    let missing = format!(
                        "line {} restores a snapshot that it lacks",
                        self.reader.line_number()
                    );
                    let snapshot =
                        self.snapshots.get(&number).ok_or_else(|| self.error(&missing))?;
                    restore::restore(game, snapshot).await.map_err(|why| self.error(&why))?;
                }
                Some(Step::KeepHistory) => game.keep_history(),
                Some(Step::Reload(key)) => {
                    let loaded = self.loader.load(&key).await;
                    self.begin_step(game);
                    if let Ok(asset) = loaded {
                        reload::reload(game, &key, asset).await;
                    }
                    game.executor_mut().tracker_mut().end_step();
                }
                Some(Step::Edit(edit)) => {
                    self.begin_step(game);
                    let result = Box::pin(fields::edit(game, &edit)).await;
                    self.end_inspector_step(game, "edit", result)?;
                }
                Some(Step::Back(frames)) => {
                    self.begin_step(game);
                    let result = Box::pin(rewind::go_back(game, frames)).await;
                    self.end_inspector_step(game, "step back", result)?;
                }
                Some(Step::Stored(mut stored)) => {
                    self.migrate_data(&mut stored)?;
                    game.local_mut().set_stored(stored);
                    game.redraw().await;
                }
            }
        }
        Ok(self.next_dt())
    }

    /// Another build may have lost the field or the frame, and goes on without that step.
    fn end_inspector_step(
        &self,
        game: &mut Coordinator,
        step: &str,
        result: Result<(), String>,
    ) -> Result<(), Error> {
        game.executor_mut().tracker_mut().end_step();
        let Err(why) = result else { return Ok(()) };
        let why = format!(
            "the inspector's {step} after frame {} cannot be made again: {why}",
            game.frames()
        );
        if self.compares_hashes {
            return Err(self.error(&why));
        }
        game.warn(&why);
        Ok(())
    }

    async fn check(&mut self, recorded: &Hashes, game: &mut Coordinator) -> Result<(), Error> {
        let (found, frame) = (game.state().await?.hashes(), game.frames());
        if found == *recorded {
            self.last_match = Some(frame);
            return Ok(());
        }
        let matched = self.last_match.map(|frame| format!(" It last matched at frame {frame}."));
        let message = format!(
            "the replay differs at frame {frame}, in {}.{} Either the game has changed since it was \
             recorded, or it reads something that is not recorded, such as the wall clock or the \
             order of a `HashMap`.",
            recorded.where_differs(&found),
            matched.unwrap_or_default()
        );
        Err(Error::new(ErrorKind::Diverged, message))
    }

    /// Migrates a recorded save, and loads its assets.
    async fn prepare_save(
        &self,
        save: &mut Arc<SaveDocument>,
        time: LoadTime,
    ) -> Result<Arc<AssetCatalog>, Error> {
        let bad = |why: String| self.error(&format!("a save in it is bad: {why}"));
        self.format.migrate(Arc::make_mut(save)).map_err(bad)?;
        self.loader.load_for(save, time).await.map_err(bad)
    }

    fn migrate_data(&self, stored: &mut Stored) -> Result<(), Error> {
        let migrated = self.format.data.migrate_all(self.recorded_version, stored);
        migrated.map_err(|why| self.error(&format!("the data in it is bad: {why}")))
    }

    pub(super) fn progress(&self) -> ReplayProgress {
        ReplayProgress { last_match: self.last_match, has_ended: self.next.is_none() }
    }

    fn error(&self, why: &str) -> Error {
        self.reader.error(why)
    }
}
