use std::collections::BTreeMap;

use greenroom_protocol::{Limit, Limits, SceneId};

/// How much each scene has put in one queue, so that a flood costs nobody else their place.
#[derive(Default)]
pub(crate) struct Tally(BTreeMap<(SceneId, Limit), usize>);

impl Tally {
    /// Counts one more, unless that would go past the limit.
    pub(crate) fn admits(&mut self, sender: SceneId, limit: Limit, limits: &Limits) -> bool {
        let count = self.0.entry((sender, limit)).or_default();
        let admits = *count < limits.of(limit);
        *count += usize::from(admits);
        admits
    }
}
