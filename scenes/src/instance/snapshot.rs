//! A scene's state as a copy in memory, which only this build can use.

use std::sync::{Arc, Mutex};

use greenroom_protocol::{
    fault,
    value::{ROUND_TRIP_REMEDY, Tape, ValueError},
};

use super::state::{PartCopy, Prepared, find_copy};
use crate::{
    cx::{Listeners, timers::TimerTable},
    scene::{ReadyScene, SceneType},
    util::catch_panic,
    util::lock,
};

/// All of one scene at one moment. It can be restored any number of times.
pub struct SceneSnapshot {
    scene_type: SceneType,
    value: Tape,
    /// The lock is never contended. It lets threads share parts that are not `Sync`.
    parts: Mutex<Vec<Box<dyn PartCopy>>>,
    size: usize,
    has_closures: bool,
}

/// A scene that has been made from a snapshot, for one [`Message::Rewind`].
///
/// [`Message::Rewind`]: greenroom_protocol::Message::Rewind
pub struct PreparedScene {
    pub(super) snapshot: Arc<SceneSnapshot>,
    /// None once it has been taken to make a new instance.
    pub(super) value: Option<ReadyScene>,
    pub(super) parts: Vec<Prepared>,
}

impl SceneSnapshot {
    pub(super) fn new(scene_type: SceneType, value: Tape, parts: Vec<Box<dyn PartCopy>>) -> Self {
        let size = value.size() + parts.iter().map(|part| part.size()).sum::<usize>();
        let has_closures = closures(&parts).next().is_some();
        Self { scene_type, value: value.shrunk(), parts: Mutex::new(parts), size, has_closures }
    }

    /// Roughly how many bytes it takes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether it shares a closure or a script with the running scene.
    pub fn has_closures(&self) -> bool {
        self.has_closures
    }

    /// Fails if a closure or a script has run since, and so cannot be as it was. The error is whole
    /// sentences.
    pub fn check_closures(&self) -> Result<(), String> {
        if !self.has_closures {
            return Ok(());
        }
        let has_run = closures(&lock(&self.parts)).find(|it| it.2);
        has_run.map_or(Ok(()), |(what, site, _)| {
            Err(format!(
                "{what} at {} in scene \"{}\" has run since then, and code cannot be taken back. Use \
                 a `SavedScript`, or a timer or a listener with an event.",
                fault::format_location(site),
                self.scene_type.name
            ))
        })
    }

    /// Makes the scene again. It runs the game's `Deserialize` and `Clone`, and no hook. The error
    /// is whole sentences.
    pub fn prepare(self: &Arc<Self>) -> Result<PreparedScene, String> {
        let prepare = || {
            let value = Some((self.scene_type.read_tape)(&self.value)?);
            let parts =
                lock(&self.parts).iter().map(|it| it.prepare()).collect::<Result<_, _>>()?;
            Ok(PreparedScene { snapshot: self.clone(), value, parts })
        };
        let prepared = catch_panic("reading it", prepare);
        prepared.unwrap_or_else(|fault| Err(ValueError::new(fault.message))).map_err(|error| {
            format!("scene \"{}\" has {error}. {ROUND_TRIP_REMEDY}", self.scene_type.name)
        })
    }
}

impl PreparedScene {
    /// Takes the scene's value, to make an instance for a scene that is no longer running.
    pub fn take_value(&mut self) -> Option<ReadyScene> {
        self.value.take()
    }
}

/// What each closure and script is, where it was made, and whether it has run since the snapshot.
fn closures(
    parts: &[Box<dyn PartCopy>],
) -> impl Iterator<Item = (&'static str, greenroom_protocol::CallSite, bool)> {
    let listeners = find_copy::<Listeners>(parts).into_iter().flat_map(Listeners::closures);
    let timers = find_copy::<TimerTable>(parts).into_iter().flat_map(TimerTable::closures);
    timers.chain(listeners.map(|(site, has_run)| ("a closure listener", site, has_run)))
}
