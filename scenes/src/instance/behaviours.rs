//! The order in which behaviours run.

use hecs::Entity;

use super::dispatcher::{Dispatcher, phase_span};
use crate::{scene::BehaviourType, time::Clock, world::RowHint};

impl Dispatcher<'_> {
    /// Runs the behaviours' update hooks for a clock. Entities with no parent or children go first,
    /// one behaviour type at a time. Then each hierarchy runs, parents before children.
    pub(super) fn run_behaviours(&mut self, clock: Clock) {
        let has_hook = |it: &&BehaviourType| !self.cx.empty_hooks.contains(it.kind, clock);
        let types: Vec<_> = self.wiring.behaviours.iter().filter(has_hook).collect();
        if types.is_empty() {
            return;
        }
        phase_span!(self, "behaviours");
        // Both lists are made first, so an entity that changes its parent still runs exactly once.
        let in_hierarchy = self.cx.world.hierarchy_order();
        let mut standalone: Vec<_> =
            types.iter().map(|behaviour| (behaviour.rows)(&self.cx.world)).collect();
        if !in_hierarchy.is_empty() {
            let is_standalone = |row: &RowHint| !self.cx.world.is_in_hierarchy(row.entity);
            standalone.iter_mut().for_each(|rows| rows.retain(is_standalone));
        }
        for (behaviour, rows) in types.iter().zip(standalone) {
            self.run_behaviour(behaviour, clock, &rows);
        }
        for row in in_hierarchy.into_iter().map(RowHint::unknown) {
            types.iter().for_each(|behaviour| self.run_behaviour(behaviour, clock, &[row]));
        }
    }

    #[inline]
    fn run_behaviour(&mut self, behaviour: &BehaviourType, clock: Clock, rows: &[RowHint]) {
        let run = match clock {
            Clock::Fixed => behaviour.fixed_update,
            Clock::Frame => behaviour.update,
        };
        let mut remaining = rows.iter();
        while !self.panicked && remaining.len() > 0 {
            self.call("a behaviour", |_, cx| run(cx, &mut remaining));
            self.deliver_pending();
        }
    }

    /// Runs each `destroyed` hook of a dying entity. A hook that panics does not stop the rest.
    pub(super) fn run_destroyed_hooks(&mut self, entity: Entity) {
        for behaviour in &self.wiring.behaviours {
            self.call("a behaviour's `destroyed`", |_, cx| (behaviour.destroyed)(cx, entity));
        }
    }
}
