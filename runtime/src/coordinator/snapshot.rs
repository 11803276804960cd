//! The whole game at the end of one frame, as a copy in memory.

use greenroom_protocol::SceneId;
use greenroom_scenes::PreparedScene;

use super::local::LocalCopy;
use crate::timeline::{Timeline, TimelineCopy};

pub(crate) struct GameSnapshot {
    pub(super) timeline: TimelineCopy,
    pub(super) local: LocalCopy,
}

/// A game that has been made from a snapshot, so that nothing is left that could fail.
pub(super) struct PreparedGame {
    pub(super) timeline: Timeline,
    pub(super) scenes: Vec<(SceneId, PreparedScene)>,
}

impl GameSnapshot {
    /// Leaves out each scene that is in `present`, and has not run since its snapshot. The error is
    /// whole sentences.
    pub(super) fn prepare(&self, present: Option<&Timeline>) -> Result<PreparedGame, String> {
        let (timeline, mut scenes) = (self.timeline.to_timeline()?, Vec::new());
        for scene in timeline.scenes().filter(|it| self.timeline.scope.holds(it)) {
            let snapshot = scene.snapshot().expect("each scene in the scope has one");
            let running = present.and_then(|it| it.scene(scene.id())?.snapshot());
            if !running.is_some_and(|it| std::sync::Arc::ptr_eq(it, snapshot)) {
                scenes.push((scene.id(), snapshot.prepare()?));
            }
        }
        Ok(PreparedGame { timeline, scenes })
    }
}
