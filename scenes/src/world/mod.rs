//! A scene's entities: a hecs world, with a hierarchy, pausing and deferred destruction on top.
//!
//! Destroying an entity only marks it as dying. The scene instance runs its handlers, and then
//! despawns it. A "table" is a hecs archetype, and a "slot" is the index part of an entity's id.

mod bundle;
mod capture;
mod column_copy;
mod component_types;
mod delta_times;
mod dropped_by_value;
mod each;
mod entity_states;
mod hierarchy;
mod inspect;
mod name;
mod par_each;
mod registry;
mod restore;
mod row_hint;
mod shared_reads;
mod snapshot;
mod store;
mod transform;
mod tree;

use std::{
    any::TypeId,
    cell::{Cell, OnceCell},
    panic::Location,
};

pub use bundle::Bundle;
pub(crate) use column_copy::ClonedTypes;
pub(crate) use component_types::ComponentTypes;
pub use each::Row;
use greenroom_protocol::Data;
use hecs::{Entity, Query};
pub use inspect::{EntityPage, EntityQuery, EntityRow};
pub use name::Name;
pub use par_each::ParRow;
pub(crate) use registry::{RegisteredTypes, TypesByName};
pub(crate) use row_hint::{ColumnCache, RowHint};
pub(crate) use shared_reads::WorldView;
pub(crate) use snapshot::{PreparedWorld, WorldCopy};
pub(crate) use store::Addition;
pub use transform::Transform;

use self::{delta_times::DeltaTimes, store::Store};
use crate::{
    outbox::{EntityCheck, Outbox},
    util::prefetch,
};

/// A scene's entities and their components.
///
/// ```
#[doc = in_a_hook!()]
/// #[derive(Serialize, Deserialize)]
/// struct Coin(u32);
///
/// let coin = cx.world.spawn((Coin(5), Transform::at(40.0, 60.0)));
/// cx.world.get_mut::<Coin>(coin).unwrap().0 += 1;
/// assert_eq!(cx.world.iter::<&Coin>().map(|(_, coin)| coin.0).sum::<u32>(), 6);
///
/// cx.world.destroy(coin);
/// assert_eq!(cx.world.count::<Coin>(), 0);
/// # });
/// ```
pub struct World {
    /// [`World::each`] moves the store from here to `lent`, and the world's next use moves it back.
    store: OnceCell<Box<Store>>,
    /// Holds the store from a call of [`World::each`] until the world's next use. A `Row` can
    /// outlive its loop, so the entities that rows spawn are added only at that use. Moving the
    /// store between two cells lets even a `&self` method add them.
    lent: Cell<Option<Box<Store>>>,
    outbox: Outbox,
}

impl World {
    /// Adds an entity: `spawn((Transform::at(0.0, 0.0), Shape::circle(8.0)))`.
    ///
    /// It is drawn in this frame, and first updated in the next.
    #[track_caller]
    pub fn spawn<B: Bundle>(&mut self, components: B) -> Entity {
        if !bundle::check::<B>("spawn an entity", &self.outbox) {
            return Entity::DANGLING;
        }
        self.store_mut().spawn(components)
    }

    /// Destroys the entity and its descendants. One that is already dead is ignored.
    pub fn destroy(&mut self, entity: Entity) {
        self.store_mut().states.mark_dying(entity);
    }

    /// Whether the entity is alive. This is false from the moment that it is destroyed, and stays
    /// false, since ids are never used again.
    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.store().states.is_alive(entity)
    }

    /// Adds a component, in place of any of its type.
    #[track_caller]
    pub fn insert<T: Data>(&mut self, entity: Entity, component: T) {
        if self.check_alive(entity, "add a component to") {
            self.store_mut().insert(entity, component);
        }
    }

    /// Adds a tuple of components, each in place of any of its type.
    #[track_caller]
    pub fn insert_all<B: Bundle>(&mut self, entity: Entity, components: B) {
        if self.check_alive(entity, "add components to")
            && bundle::check::<B>("insert a tuple", &self.outbox)
        {
            self.store_mut().insert_all(entity, components);
        }
    }

    /// Takes a component off, if the entity is alive and has one.
    pub fn remove<T: Data>(&mut self, entity: Entity) -> Option<T> {
        let store = self.store_mut();
        store.states.is_alive(entity).then(|| store.ecs.remove_one(entity).ok())?
    }

    /// The entity's component, if it is alive and has one.
    #[inline(always)]
    pub fn get_mut<T: Data>(&mut self, entity: Entity) -> Option<&mut T> {
        let Store { ecs, states, last_hint, last_column, .. } = self.store_mut();
        states.is_readable(entity).then(|| match last_hint {
            Some(hint) if hint.entity == entity => hint.component(ecs, last_column),
            _ => ecs.query_one_mut::<&mut T>(entity).ok(),
        })?
    }

    /// Several components of one entity: `one::<(&mut Transform, &Body)>(ship)`.
    #[inline]
    pub fn one<Q: Query>(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        let store = self.store_mut();
        store.states.is_readable(entity).then(|| store.ecs.query_one_mut::<Q>(entity).ok())?
    }

    /// Moves an entity at once. A kinematic body whose `Transform` is written glides there instead,
    /// and pushes what is in its way.
    #[track_caller]
    pub fn teleport(&mut self, entity: Entity, pos: glam::Vec2) {
        if self.check_alive(entity, "teleport")
            && self.outbox.check_finite("a teleport's target", pos)
        {
            match self.get_mut::<Transform>(entity) {
                Some(transform) => transform.pos = pos,
                None => self.insert(entity, Transform::from(pos)),
            }
            self.store_mut().teleported.push(entity);
            self.store_mut().trail_breaks.push(entity);
        }
    }

    /// Multiplies the time of this entity's updates, timers and tweens. Its body is not affected.
    #[track_caller]
    pub fn set_time_scale(&mut self, entity: Entity, scale: f32) {
        if self.check_alive(entity, "set the time scale of")
            && let Some(scale) = self.outbox.check_amount("an entity's time scale", scale)
        {
            let scales = &mut self.store_mut().time_scales;
            if scale == 1.0 {
                scales.remove(&entity)
            } else {
                scales.insert(entity, scale)
            };
        }
    }

    /// The entity's own time scale, if it is alive.
    pub fn time_scale(&self, entity: Entity) -> Option<f32> {
        self.is_alive(entity).then(|| self.time_scales().get(&entity).copied().unwrap_or(1.0))
    }

    pub(crate) fn new(outbox: Outbox) -> Self {
        Self { store: OnceCell::from(Box::default()), lent: Cell::new(None), outbox }
    }

    #[inline]
    fn store(&self) -> &Store {
        if let Some(store) = self.store.get() { store } else { self.take_store_back() }
    }

    #[cold]
    #[inline(never)]
    fn take_store_back(&self) -> &Store {
        self.store.get_or_init(|| {
            let mut store = self.lent.take().unwrap_or_default();
            store.apply_deferred_spawns();
            store
        })
    }

    #[inline]
    fn store_mut(&mut self) -> &mut Store {
        let store = self.store_mut_untracked();
        store.is_physics_synced = false;
        store
    }

    /// Like `store_mut`, but does not make physics look for changes. Use it only for a change that
    /// cannot affect a body.
    #[inline]
    fn store_mut_untracked(&mut self) -> &mut Store {
        self.store();
        self.store.get_mut().expect("just taken back")
    }

    /// Whether the entity is alive. If it is not, this reports a fault that names `action`.
    #[track_caller]
    pub(crate) fn check_alive(&self, entity: Entity, action: &'static str) -> bool {
        let alive = self.is_alive(entity);
        if !alive {
            self.outbox.dead_entity(EntityCheck { entity, action, site: Location::caller() });
        }
        alive
    }
}

/// Methods for the rest of the engine.
impl World {
    pub(crate) fn prefetch(&self) {
        self.store.get().into_iter().for_each(|store| prefetch::<Store>(store));
    }

    /// Call this a while after [`World::prefetch`], since it reads what that one fetches.
    pub(crate) fn prefetch_tables(&self) {
        self.store().ecs.archetypes().skip(1).take(2).for_each(prefetch);
    }

    /// Whether [`World::take_additions`] or [`World::take_dying`] would return anything.
    #[inline]
    pub(crate) fn has_additions_or_deaths(&self) -> bool {
        let store = self.store();
        !store.additions.is_empty() || store.states.has_dying()
    }

    /// The entities and components that were added since the last call, in order.
    pub(crate) fn take_additions(&mut self) -> Vec<Addition> {
        self.store_mut().take_additions()
    }

    /// The entities that were destroyed since the last call, children before their parents.
    pub(crate) fn take_dying(&mut self) -> Vec<Entity> {
        self.store_mut().states.take_dying()
    }

    /// The entities that were teleported since the last call, or `None` if nothing in the world can
    /// have changed, in which case physics need not look at it.
    #[inline]
    pub(crate) fn take_physics_changes(&mut self) -> Option<Vec<Entity>> {
        let Store { is_physics_synced, teleported, .. } = self.store_mut_untracked();
        (!std::mem::replace(is_physics_synced, true)).then(|| std::mem::take(teleported))
    }

    /// The entities that were teleported since the last call, whose particle trails must start
    /// anew.
    #[inline]
    pub(crate) fn take_trail_breaks(&mut self) -> Vec<Entity> {
        std::mem::take(&mut self.store_mut_untracked().trail_breaks)
    }

    /// Whether some entity might have a `T`. False is certain, and costs much less than a query
    /// that finds nothing.
    #[inline]
    pub(crate) fn may_contain<T: 'static>(&self) -> bool {
        self.store().types.may_contain::<T>()
    }

    /// Sets whether `get`, `get_mut` and `one` reach entities that are destroyed but not yet
    /// despawned.
    pub(crate) fn set_dying_readable(&mut self, show: bool) {
        self.store_mut_untracked().states.is_dying_readable = show;
    }

    /// Whether the entity is alive, or is destroyed but not yet despawned.
    pub(crate) fn exists(&self, entity: Entity) -> bool {
        self.store().states.exists(entity)
    }

    /// Drops the components of a destroyed entity, and frees its slot.
    pub(crate) fn despawn(&mut self, entity: Entity) {
        self.store_mut().despawn(entity);
    }

    /// Destroys every entity, in the order that they were spawned.
    pub(crate) fn destroy_all(&mut self) {
        let mut all: Vec<_> = self.iter::<()>().map(|(entity, ())| entity).collect();
        all.sort_unstable_by_key(|&entity| self.spawn_order(entity));
        all.into_iter().for_each(|entity| self.destroy(entity));
    }

    /// Lets the entities spawned so far be updated. Until this call, they are only drawn.
    pub(crate) fn activate_spawned(&mut self) {
        if self.store().states.has_just_spawned() {
            self.store_mut().states.activate_spawned();
        }
    }

    #[inline]
    pub(crate) fn is_just_spawned(&self, entity: Entity) -> bool {
        self.store().states.is_just_spawned(entity)
    }

    /// Whether [`World::each`] would visit it.
    #[inline]
    pub(crate) fn is_active(&self, entity: Entity) -> bool {
        let states = &self.store().states;
        states.exists(entity) && states.is_active(entity)
    }

    #[inline]
    pub(crate) fn spawn_order(&self, entity: Entity) -> u64 {
        self.store().states.spawn_order(entity)
    }

    #[inline]
    pub(crate) fn get_mut_even_if_dying<T: Data>(&mut self, entity: Entity) -> Option<&mut T> {
        self.store_mut().ecs.query_one_mut::<&mut T>(entity).ok()
    }

    pub(crate) fn has_component_type(&self, entity: Entity, type_id: TypeId) -> bool {
        let entity = self.store().ecs.entity(entity);
        entity.is_ok_and(|entity| entity.component_types().any(|has| has == type_id))
    }

    pub(crate) fn time_scales(&self) -> &std::collections::BTreeMap<Entity, f32> {
        &self.store().time_scales
    }

    #[inline]
    pub(crate) fn delta_times(&self) -> &DeltaTimes {
        &self.store().delta_times
    }

    pub(crate) fn set_delta_times(
        &mut self,
        scene: f32,
        overrides: impl Iterator<Item = (Entity, f32)>,
    ) {
        let Store { delta_times, states, .. } = self.store_mut_untracked();
        // An effect may name a dead entity, whose slot is another's or does not exist.
        delta_times.set(scene, overrides.filter(|&(entity, _)| states.exists(entity)));
    }
}
