use std::any::TypeId;

use crate::time::Clock;

/// The update hooks that behaviours have left as they were. Each tells of itself when it first runs,
/// and is then skipped, which changes nothing but the time.
#[derive(Default)]
pub(crate) struct EmptyHooks(Vec<(TypeId, Clock)>);

impl EmptyHooks {
    pub(crate) fn note(&mut self, kind: TypeId, clock: Clock) {
        if !self.contains(kind, clock) {
            self.0.push((kind, clock));
        }
    }

    pub(crate) fn contains(&self, kind: TypeId, clock: Clock) -> bool {
        self.0.contains(&(kind, clock))
    }
}
