//! Counting what each scene has put in a queue, so that one scene's flood cannot crowd out the rest.

use std::collections::BTreeMap;

use greenroom_protocol::{Limit, Limits, SceneId};

#[derive(Clone, Default)]
pub(super) struct Quotas(BTreeMap<(SceneId, Limit), usize>);

impl Quotas {
    /// Counts one more, unless that would go past the limit.
    pub(super) fn try_add(&mut self, sender: SceneId, limit: Limit, limits: &Limits) -> bool {
        let count = self.0.entry((sender, limit)).or_default();
        let has_room = *count < limits.of(limit);
        *count += usize::from(has_room);
        has_room
    }
}
