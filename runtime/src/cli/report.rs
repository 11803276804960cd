//! The file that `--report` writes.

use std::path::Path;

use greenroom_protocol::Fault;
use serde::Serialize;

use crate::{error::Error, format::Check, platform, session::Session, timeline::SceneStatus};

#[derive(Serialize)]
pub(super) struct RunReport {
    frames: u64,
    /// The state hash. It is in hex, since many JSON readers would round a 64-bit number.
    hash: String,
    faults: Vec<String>,
    stack: Vec<SceneReport>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    online: Option<MatchReport>,
}

/// The last confirmed frame of an online match that was hashed.
#[derive(Serialize)]
struct MatchReport {
    frame: u32,
    hash: String,
    rollbacks: u64,
}

#[derive(Serialize)]
struct SceneReport {
    name: &'static str,
    paused: bool,
    visible: bool,
    elapsed: f64,
    entities: usize,
}

impl RunReport {
    /// The most faults that a run keeps. It keeps the first ones, since they explain the rest.
    pub(super) const MOST_FAULTS: usize = 1_000;

    pub(super) async fn of(Session { game, online, .. }: &mut Session) -> Result<Self, Error> {
        let online =
            online.progress.as_ref().map(|(progress, Check { frame, hash })| MatchReport {
                frame: *frame,
                hash: format!("{hash:016x}"),
                rollbacks: progress.rollbacks,
            });
        let hash = format!("{:016x}", game.state().await?.hashes().whole());
        let stack = game.statuses().into_iter().filter(|scene| !scene.info.global);
        let stack = stack.map(|SceneStatus { info, elapsed, entities, .. }| SceneReport {
            name: info.name,
            paused: info.paused,
            visible: info.visible,
            elapsed: elapsed.secs(),
            entities,
        });
        Ok(Self { frames: game.frames(), hash, faults: Vec::new(), stack: stack.collect(), online })
    }

    pub(super) fn with_faults(self, faults: &[Fault]) -> Self {
        Self { faults: faults.iter().map(Fault::to_string).collect(), ..self }
    }

    /// Prints it as one line, for a program that reads a browser's console.
    pub(super) fn print(&self) {
        platform::print(format_args!("greenroom report: {}", serde_json::json!(self)));
    }

    pub(super) fn write(&self, path: &Path) -> Result<(), Error> {
        let json = serde_json::to_string_pretty(&self).map_err(std::io::Error::from);
        let written = json.and_then(|json| platform::write_file(path, (json + "\n").as_bytes()));
        written.map_err(|cause| Error::io("write the report", path, cause))
    }
}
