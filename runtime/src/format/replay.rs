//! The lines of a replay file: a header, and then one step each.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    sync::Arc,
};

use greenroom_protocol::{
    SaveDocument, SceneId, SharedValues,
    asset::AssetKey,
    store::Stored,
    value::{Json, Tape},
};
use greenroom_scenes::Subject;
use serde::{Deserialize, Serialize};

use super::{
    ENGINE, FrameInput, Hashes, MachineState, MatchStep, SaveFormat, Stall, VERSION, container,
};

const REPLAY: &str = "replay";

/// All that a game needs, beside its code, to start as the recorded one did.
#[derive(Serialize, Deserialize)]
pub(crate) struct ReplayHeader {
    format: String,
    format_version: u64,
    engine: String,
    game: String,
    pub(crate) game_version: u32,
    pub(crate) seed: u64,
    /// The first scene's name and value.
    pub(crate) first: (String, Arc<Json>),
    pub(crate) stored: Stored,
    /// The values that the futures of `Game::preload_with` gave, by type name.
    #[serde(default)]
    pub(crate) preloaded: BTreeMap<String, Json>,
}

/// One line of a replay after its header.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Step {
    Frame(FrameInput),
    /// The scenes that stalled in the previous step.
    Late(Vec<Stall>),
    /// The hashes of the state after the steps so far.
    Check(Hashes),
    /// `Headless` or a flag loaded this save between two frames.
    Load(Arc<SaveDocument>),
    /// `Headless` or a flag changed the store between two frames.
    Stored(Stored),
    /// The session waited between two frames until no scene was stalled.
    #[serde(rename = "gather")]
    AwaitStalled {
        /// Whether the game had begun to end, so that a scene's failure refuses all later saves.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        closing: bool,
    },
    /// `Headless` took the snapshot with this number.
    Snapshot(u64),
    /// `Headless` went back to the snapshot with this number.
    Restore(u64),
    /// The file of this asset had changed, and the game began to use the new version.
    Reload(AssetKey),
    /// The inspector changed one value.
    Edit(Box<FieldEdit>),
    /// The inspector had the game keep a history from here on.
    #[serde(rename = "history")]
    KeepHistory,
    /// The inspector took the game back this many frames of its history, to play on from there.
    Back(usize),
    /// An online match went on.
    Match(Box<MatchStep>),
    /// The state that a match had on this machine, after the frame in which it differed on another.
    Desync {
        frame: u32,
        state: Json,
    },
    /// The replay leaves out the frames up to here.
    Skip(Box<Skip>),
}

/// A field of one of a scene's values, or of a shared value.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    pub(crate) scene: SceneId,
    /// None stands for the shared values.
    pub(crate) subject: Option<Subject>,
    /// The keys and indices that lead to it.
    pub(crate) path: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FieldEdit {
    #[serde(flatten)]
    pub(crate) field: Field,
    pub(crate) value: Json,
}

/// All of a game at the end of one frame.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Skip {
    #[serde(rename = "surroundings")]
    pub(crate) machine: MachineState,
    pub(crate) save: Arc<SaveDocument>,
}

impl ReplayHeader {
    pub(crate) fn new(
        game: &SaveFormat,
        seed: u64,
        first: (String, Arc<Json>),
        stored: Stored,
    ) -> Self {
        Self {
            format: format!("greenroom-{REPLAY}"),
            format_version: VERSION,
            engine: ENGINE.into(),
            game: game.game.clone(),
            game_version: game.version,
            seed,
            first,
            stored,
            preloaded: BTreeMap::new(),
        }
    }

    /// Fails if a value cannot be serialised.
    pub(crate) fn with_preloaded(mut self, values: &SharedValues) -> Result<Self, String> {
        for value in values.values() {
            let mut tape = Tape::default();
            value.write(&mut tape).map_err(|cause| cause.to_string())?;
            self.preloaded.insert(value.name(), tape.to_json());
        }
        Ok(self)
    }

    /// Parses a replay's first line. An error is a clause about the file, such as "it is empty".
    pub(crate) fn read(line: &[u8], game: &SaveFormat) -> Result<Self, String> {
        // This is the first line of a save, or of any other indented JSON.
        if matches!(line.trim_ascii(), b"{" | b"[") {
            return Err(format!("it is not a greenroom {REPLAY} file"));
        }
        let json = container::parse(line)?;
        container::check_format(REPLAY, &json)?;
        let header = Self::deserialize(json).map_err(|cause| format!("it is damaged: {cause}"))?;
        if header.game != game.game {
            return Err(format!("it is a replay of another game, \"{}\"", header.game));
        }
        Ok(header)
    }

    /// If another build recorded it, a warning that says so: its hashes need not match this one's.
    pub(crate) fn warning_if_other_build(&self, game: &SaveFormat) -> Option<String> {
        (self.engine != ENGINE || self.game_version != game.version).then(|| {
            format!(
                "the replay is from greenroom {} and version {} of the game, and this is {ENGINE} \
                 and version {}. It plays unchecked, and may go another way.",
                self.engine, self.game_version, game.version
            )
        })
    }
}

/// Writes one line in a single call, so that with an unbuffered file a crash loses at most this
/// line.
pub(crate) fn write_line(file: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(line)?;
    bytes.push(b'\n');
    file.write_all(&bytes)
}
