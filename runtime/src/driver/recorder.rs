//! Writing a replay as the game runs.

use std::{fs::File, io, path::PathBuf};

use greenroom_protocol::{FrameInput, SharedValues, store::Stored, value::Tape};

use crate::{
    Error,
    coordinator::{Coordinator, Opening},
    format::{ReplayHeader, Step, write_line},
};

/// A small game is checked on every frame, and a larger one as often as this average allows.
const BYTES_HASHED_PER_FRAME: usize = 32 << 10;
/// A background scene is checked only in a frame that it rests in, which costs it that frame.
const FRAMES_PER_REST: u64 = 60;

pub(super) struct Recorder {
    path: PathBuf,
    /// Or why it could not be written. The game goes on, and the failure is reported at its end.
    file: io::Result<File>,
    has_warned: bool,
    has_missed_a_check: bool,
    next_check: u64,
    next_rest: u64,
}

/// The first line of a replay of this game, or why there can be none.
pub(super) fn header_of(
    Opening { config, first, .. }: &Opening,
    stored: &Stored,
    preloaded: &SharedValues,
) -> Result<ReplayHeader, String> {
    let first = (first.of.name.into(), first.recipe()?.value);
    let mut header = ReplayHeader::new(&config.format, config.settings.seed, first, stored.clone());
    for value in preloaded.values() {
        let mut tape = Tape::default();
        value.write(&mut tape).map_err(|cause| cause.to_string())?;
        header.preloaded.insert(value.name(), tape.to_json());
    }
    Ok(header)
}

impl Recorder {
    pub(super) fn create(
        path: PathBuf,
        header: Result<ReplayHeader, String>,
    ) -> Result<Self, Error> {
        let failed = |cause: &dyn std::fmt::Display| Error::io("write the replay", &path, cause);
        let header = header.map_err(|cause| failed(&cause))?;
        let mut file = File::create(&path).map_err(|cause| failed(&cause))?;
        write_line(&mut file, &header).map_err(|cause| failed(&cause))?;
        let (has_warned, has_missed_a_check) = (false, false);
        Ok(Self {
            path,
            file: Ok(file),
            has_warned,
            has_missed_a_check,
            next_check: 0,
            next_rest: 0,
        })
    }

    pub(super) fn write(&mut self, step: &Step) {
        if let Some(Err(cause)) = self.file.as_mut().ok().map(|file| write_line(file, step)) {
            self.file = Err(cause);
        }
    }

    /// Whether background scenes should rest in the frame that follows `frame`.
    pub(super) fn wants_rest(&mut self, frame: u64, input: &FrameInput) -> bool {
        let is_due = !input.back.is_empty() && frame + 1 >= self.next_rest.max(self.next_check);
        if is_due {
            self.next_rest = frame + FRAMES_PER_REST;
        }
        is_due
    }

    pub(super) async fn check_if_due(&mut self, game: &mut Coordinator) {
        match &self.file {
            Ok(_) if game.frames >= self.next_check => self.check(game).await,
            Err(cause) if !std::mem::replace(&mut self.has_warned, true) => {
                game.warn(&format!("the recording has stopped: {cause}."));
            }
            _ => {}
        }
    }

    /// The last frame is always checked.
    pub(super) async fn finish(mut self, game: &mut Coordinator) -> Result<(), Error> {
        self.check(game).await;
        self.file.map(drop).map_err(|cause| Error::io("write the replay", &self.path, cause))
    }

    /// A scene that cannot be written does not end the game that is being recorded.
    async fn check(&mut self, game: &mut Coordinator) {
        match game.state().await {
            Ok(state) => {
                self.next_check =
                    game.frames + state.size().div_ceil(BYTES_HASHED_PER_FRAME) as u64;
                self.write(&Step::Check(state.hashes()));
            }
            Err(error) if !std::mem::replace(&mut self.has_missed_a_check, true) => {
                game.warn(&format!("the recording goes on without its check: {error}"));
            }
            Err(_) => {}
        }
    }
}
