//! Saying why a scene does not update.

use greenroom_protocol::SceneId;

use super::Timeline;

impl Timeline {
    /// Why the scene at this index is paused, worded to follow "paused". None if it is not.
    pub(crate) fn why_paused(&self, index: usize) -> Option<String> {
        let (scene, stack) = (&self.stack[index], &self.stack);
        let by = |id: SceneId| {
            self.scene(id)
                .map_or("by a scene that has ended".into(), |it| format!("by {}", it.name()))
        };
        if scene.is_paused {
            let mut above = stack.range(index + 1..stack.stacked_len().max(index + 1));
            return Some(match (scene.paused_by, above.find(|it| it.policy.blocks_update)) {
                (Some(id), _) => by(id),
                (None, Some(cover)) => format!("under {}", cover.name()),
                (None, None) => "without the focus".into(),
            });
        }
        let freezes =
            self.transition().is_some_and(|it| it.pending_swap().is_some() && it.plan().freezes);
        match self.state.paused_by {
            _ if scene.is_global() => None,
            Some(id) if self.state.is_paused => Some(format!("with the game, {}", by(id))),
            None if self.state.is_paused => Some("with the game, by F2".into()),
            _ => freezes.then(|| "for a transition".into()),
        }
    }
}
