//! The order in which behaviours run.

use hecs::Entity;

use super::turn::{Turn, phase};
use crate::{
    behaviour::{BehaviourHook, BehaviourType},
    scene::Hook,
};

impl Turn<'_> {
    /// First the entities that stand alone, type by type; then each tree, branch by branch.
    pub(super) fn run_behaviours(&mut self, hook: Hook) {
        let types = &self.wiring.behaviours;
        if types.is_empty() {
            return;
        }
        phase!(self, "behaviours");
        let hook_of = |behaviour: &BehaviourType| match hook {
            Hook::FixedUpdate => behaviour.fixed_update,
            _ => behaviour.update,
        };
        // Both lists are made first, so an entity that changes its parent still runs exactly once.
        let families = self.cx.world.families();
        let mut alone: Vec<_> =
            types.iter().map(|behaviour| (behaviour.ids)(&self.cx.world)).collect();
        if !families.is_empty() {
            alone.iter_mut().for_each(|ids| ids.retain(|&id| !self.cx.world.has_family(id)));
        }
        for (behaviour, entities) in types.iter().zip(alone) {
            entities.into_iter().for_each(|entity| self.run_behaviour(hook_of(behaviour), entity));
        }
        for entity in families {
            types.iter().for_each(|behaviour| self.run_behaviour(hook_of(behaviour), entity));
        }
    }

    #[inline]
    fn run_behaviour(&mut self, hook: BehaviourHook, entity: Entity) {
        if !self.stumbled && self.cx.world.is_active(entity) {
            self.call("a behaviour", |_, cx| hook(cx, entity));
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
