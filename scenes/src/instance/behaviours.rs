//! The order in which behaviours run.

use hecs::Entity;

use super::dispatcher::{Dispatcher, phase};
use crate::{scene::BehaviourType, time::Clock, world::RowHint};

impl Dispatcher<'_> {
    /// First the entities that stand alone, type by type; then each tree, branch by branch.
    pub(super) fn run_behaviours(&mut self, clock: Clock) {
        let does_something = |it: &&BehaviourType| !self.cx.empty_hooks.contains(it.kind, clock);
        let types: Vec<_> = self.wiring.behaviours.iter().filter(does_something).collect();
        if types.is_empty() {
            return;
        }
        phase!(self, "behaviours");
        // Both lists are made first, so an entity that changes its parent still runs exactly once.
        let families = self.cx.world.hierarchy_order();
        let mut alone: Vec<_> =
            types.iter().map(|behaviour| (behaviour.seats)(&self.cx.world)).collect();
        if !families.is_empty() {
            let is_alone = |seat: &RowHint| !self.cx.world.is_in_hierarchy(seat.entity);
            alone.iter_mut().for_each(|seats| seats.retain(is_alone));
        }
        for (behaviour, seats) in types.iter().zip(alone) {
            self.run_behaviour(behaviour, clock, &seats);
        }
        for seat in families.into_iter().map(RowHint::unknown) {
            types.iter().for_each(|behaviour| self.run_behaviour(behaviour, clock, &[seat]));
        }
    }

    #[inline]
    fn run_behaviour(&mut self, behaviour: &BehaviourType, clock: Clock, seats: &[RowHint]) {
        let run = match clock {
            Clock::Fixed => behaviour.fixed_update,
            Clock::Frame => behaviour.update,
        };
        let mut waiting = seats.iter();
        while !self.panicked && waiting.len() > 0 {
            self.call("a behaviour", |_, cx| run(cx, &mut waiting));
            self.settle();
        }
    }

    /// Each `destroyed` hook of a dying entity. One that panics does not stop the rest.
    pub(super) fn run_cleanups(&mut self, entity: Entity) {
        for behaviour in &self.wiring.behaviours {
            self.call("a behaviour's `destroyed`", |_, cx| (behaviour.destroyed)(cx, entity));
        }
    }
}
