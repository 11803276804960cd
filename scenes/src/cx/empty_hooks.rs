use std::any::TypeId;

use crate::time::Clock;

/// The `update` and `fixed_update` hooks that behaviours do not override. A default hook adds
/// itself here when it first runs, and is skipped from then on. This only saves time.
#[derive(Default)]
pub(crate) struct EmptyHooks {
    updates: Vec<(TypeId, Clock)>,
    /// Whether the scene's own `restored` has turned out to be the default one.
    pub(crate) is_restored_empty: bool,
}

impl EmptyHooks {
    pub(crate) fn insert(&mut self, kind: TypeId, clock: Clock) {
        if !self.contains(kind, clock) {
            self.updates.push((kind, clock));
        }
    }

    pub(crate) fn contains(&self, kind: TypeId, clock: Clock) -> bool {
        self.updates.contains(&(kind, clock))
    }
}
