//! The hecs world, kept in step with what greenroom knows of each entity.

use std::{any::TypeId, cell::RefCell, collections::BTreeMap};

use greenroom_protocol::Data;
use hecs::Entity;

use super::{
    Bundle, ColumnCache, ComponentTypes, Rates, RowHint, bundle::sealed::Components, lives::Lives,
};

#[derive(Default)]
pub(super) struct Store {
    pub(super) ecs: hecs::World,
    pub(super) lives: Lives,
    pub(super) types: ComponentTypes,
    pub(super) time_scales: BTreeMap<Entity, f32>,
    pub(super) rates: Rates,
    pub(super) arrivals: Vec<Addition>,
    pub(super) teleported: Vec<Entity>,
    /// The same entities for particles, which look at another time than physics does.
    pub(super) jumped: Vec<Entity>,
    pub(super) deferred: Deferred,
    /// Of the entity whose behaviour ran last, and what its hook last reached for.
    pub(super) last_seat: Option<RowHint>,
    pub(super) last_column: ColumnCache,
    /// Whether nothing has had the chance to change an entity since physics last looked.
    pub(super) untouched: bool,
}

/// The spawns that rows asked for.
pub(super) type Deferred = RefCell<Vec<Box<dyn FnOnce(&mut Store) + Send>>>;

/// Something new in the world, which the stage has yet to announce.
#[derive(Clone, Copy)]
pub(crate) enum Addition {
    Entity(Entity),
    Component(Entity, TypeId),
}

impl Store {
    pub(super) fn spawn<B: Bundle>(&mut self, components: B) -> Entity {
        let entity = self.describing::<B, _>(|ecs| ecs.spawn(components));
        self.lives.add(entity);
        self.rates.reset(entity);
        self.arrivals.push(Addition::Entity(entity));
        entity
    }

    pub(super) fn insert<T: Data>(&mut self, entity: Entity, component: T) {
        if self.lives.is_announced(entity) && !self.ecs.satisfies::<&T>(entity) {
            self.arrivals.push(Addition::Component(entity, TypeId::of::<T>()));
        }
        self.describing::<(T,), _>(|ecs| ecs.insert_one(entity, component).ok());
    }

    /// A type that is new to the world always makes a new archetype, so other changes pay nothing.
    #[inline]
    fn describing<B: Components, R>(&mut self, change: impl FnOnce(&mut hecs::World) -> R) -> R {
        let before = self.ecs.archetypes_generation();
        let result = change(&mut self.ecs);
        if self.ecs.archetypes_generation() != before {
            B::describe(&mut self.types);
        }
        result
    }

    pub(super) fn add_deferred(&mut self) {
        if !self.deferred.get_mut().is_empty() {
            self.deferred.take().into_iter().for_each(|spawn| spawn(self));
        }
    }

    pub(super) fn take_additions(&mut self) -> Vec<Addition> {
        for arrival in &self.arrivals {
            if let Addition::Entity(entity) = *arrival {
                self.lives.announce(entity);
            }
        }
        std::mem::take(&mut self.arrivals)
    }

    pub(super) fn despawn(&mut self, entity: Entity) {
        if self.lives.exists(entity) {
            self.lives.free(entity);
            self.time_scales.remove(&entity);
            // Last, since it drops the game's components, which may panic.
            self.ecs.despawn(entity).ok();
        }
    }
}
