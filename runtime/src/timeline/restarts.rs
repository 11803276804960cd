//! The budget that keeps a scene which always panics from restarting for ever.

use greenroom_protocol::Ticks;
use greenroom_scenes::PanicRule;

/// The game times of a scene's recent restarts.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Restarts(Vec<Ticks>);

impl Restarts {
    /// Counts one more restart. Returns false if the scene does not restart, or has used up its
    /// budget.
    pub(super) fn try_add(&mut self, rule: PanicRule, now: Ticks) -> bool {
        self.0.retain(|&then| now - then <= Ticks::from_secs(rule.seconds));
        let allowed = rule.restarts() && self.0.len() < rule.most_restarts as usize;
        self.0.extend(allowed.then_some(now));
        allowed
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
