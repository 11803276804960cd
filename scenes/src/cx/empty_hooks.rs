use std::any::TypeId;

use crate::time::Clock;

/// The `update` and `fixed_update` hooks that behaviours do not override. A default hook adds
/// itself here when it first runs, and is skipped from then on. This only saves time.
#[derive(Default)]
pub(crate) struct EmptyHooks(Vec<(TypeId, Clock)>);

impl EmptyHooks {
    pub(crate) fn insert(&mut self, kind: TypeId, clock: Clock) {
        if !self.contains(kind, clock) {
            self.0.push((kind, clock));
        }
    }

    pub(crate) fn contains(&self, kind: TypeId, clock: Clock) -> bool {
        self.0.contains(&(kind, clock))
    }
}
