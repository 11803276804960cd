//! The hecs world, kept in step with what greenroom knows of each entity.

use std::{any::TypeId, cell::RefCell, collections::BTreeMap};

use greenroom_protocol::Data;
use hecs::Entity;

use super::{
    Bundle, ColumnCache, ComponentTypes, DeltaTimes, RowHint, bundle::sealed::Components,
    entity_states::EntityStates,
};

#[derive(Default)]
pub(super) struct Store {
    pub(super) ecs: hecs::World,
    pub(super) states: EntityStates,
    pub(super) types: ComponentTypes,
    pub(super) time_scales: BTreeMap<Entity, f32>,
    pub(super) delta_times: DeltaTimes,
    /// What was added, and the scene instance has not taken yet.
    pub(super) additions: Vec<Addition>,
    /// The teleported entities that physics has not taken yet.
    pub(super) teleported: Vec<Entity>,
    /// The teleported entities that the particle emitters have not taken yet. It is a separate list
    /// because they read it at a different point of the frame than physics does.
    pub(super) trail_breaks: Vec<Entity>,
    pub(super) deferred_spawns: DeferredSpawns,
    /// Where the entity is whose behaviour ran last. It speeds up `get_mut` in that behaviour's
    /// hook.
    pub(super) last_hint: Option<RowHint>,
    /// The column that `get_mut` last reached through `last_hint`.
    pub(super) last_column: ColumnCache,
    /// True if no entity can have changed since physics last asked.
    pub(super) is_physics_synced: bool,
}

/// The spawns that `Row`s have asked for. They wait until hecs is no longer borrowed.
pub(super) type DeferredSpawns = RefCell<Vec<Box<dyn FnOnce(&mut Store) + Send>>>;

/// A new entity, or a new component of an older entity, that the scene instance has yet to
/// announce.
#[derive(Clone, Copy)]
pub(crate) enum Addition {
    Entity(Entity),
    Component(Entity, TypeId),
}

impl Store {
    pub(super) fn spawn<B: Bundle>(&mut self, components: B) -> Entity {
        let entity = self.change_and_record_types::<B, _>(|ecs| ecs.spawn(components));
        self.states.add(entity);
        self.delta_times.reset(entity);
        self.additions.push(Addition::Entity(entity));
        entity
    }

    pub(super) fn insert<T: Data>(&mut self, entity: Entity, component: T) {
        if self.states.is_announced(entity) && !self.ecs.satisfies::<&T>(entity) {
            self.additions.push(Addition::Component(entity, TypeId::of::<T>()));
        }
        self.change_and_record_types::<(T,), _>(|ecs| ecs.insert_one(entity, component).ok());
    }

    pub(super) fn insert_all<B: Bundle>(&mut self, entity: Entity, components: B) {
        if let Some(own) = self.ecs.entity(entity).ok().filter(|_| self.states.is_announced(entity))
        {
            let new = B::type_ids()
                .into_iter()
                .filter(|&kind| own.component_types().all(|it| it != kind));
            self.additions.extend(new.map(|kind| Addition::Component(entity, kind)));
        }
        self.change_and_record_types::<B, _>(|ecs| ecs.insert(entity, components).ok());
    }

    /// Runs `change`, and records the component types of `B` if that made a new table. A type that
    /// is new to the world always makes one, so other changes pay nothing.
    #[inline]
    fn change_and_record_types<B: Components, R>(
        &mut self,
        change: impl FnOnce(&mut hecs::World) -> R,
    ) -> R {
        let before = self.ecs.archetypes_generation();
        let result = change(&mut self.ecs);
        if self.ecs.archetypes_generation() != before {
            B::record_types(&mut self.types);
        }
        result
    }

    pub(super) fn apply_deferred_spawns(&mut self) {
        if !self.deferred_spawns.get_mut().is_empty() {
            self.deferred_spawns.take().into_iter().for_each(|spawn| spawn(self));
        }
    }

    pub(super) fn take_additions(&mut self) -> Vec<Addition> {
        for addition in &self.additions {
            if let Addition::Entity(entity) = *addition {
                self.states.announce(entity);
            }
        }
        std::mem::take(&mut self.additions)
    }

    pub(super) fn despawn(&mut self, entity: Entity) {
        if self.states.exists(entity) {
            self.states.free(entity);
            self.time_scales.remove(&entity);
            // This comes last, since it drops the game's components, which may panic.
            self.ecs.despawn(entity).ok();
        }
    }
}
