//! A scene's entities.

mod bundle;
mod capture;
mod each;
mod family;
mod known;
mod lives;
mod rates;
mod reading;
mod restore;
mod seats;
mod store;
mod transform;
mod tree;
mod types;

use std::{
    any::TypeId,
    cell::{Cell, OnceCell},
    panic::Location,
};

pub use bundle::Bundle;
pub use each::Row;
use greenroom_protocol::Data;
use hecs::{Entity, Query};
pub(crate) use known::{RegisteredTypes, TypesByName};
pub use reading::Name;
pub(crate) use seats::{ColumnCache, RowHint};
pub(crate) use store::Addition;
pub use transform::Transform;
pub(crate) use types::ComponentTypes;

use self::{rates::Rates, store::Store};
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
    /// Empty after [`World::each`], until the next use takes the store back from `lent`.
    store: OnceCell<Box<Store>>,
    /// Rows can outlive their loop, so what they spawn is added only at that next use, and moving
    /// the store between two cells lets a `&self` method do it.
    lent: Cell<Option<Box<Store>>>,
    outbox: Outbox,
}

impl World {
    /// Adds an entity: `spawn((Transform::at(0.0, 0.0), Shape::circle(8.0)))`.
    ///
    /// It is drawn in this frame, and first updated in the next.
    #[track_caller]
    pub fn spawn<B: Bundle>(&mut self, components: B) -> Entity {
        if !bundle::check::<B>(&self.outbox) {
            return Entity::DANGLING;
        }
        self.store_mut().spawn(components)
    }

    /// Destroys the entity and its descendants. One that is already dead is ignored.
    pub fn destroy(&mut self, entity: Entity) {
        self.store_mut().lives.kill(entity);
    }

    /// False from the moment that it is destroyed, and for good: ids are not used again.
    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.store().lives.is_alive(entity)
    }

    /// Adds a component, in place of any of its type.
    #[track_caller]
    pub fn insert<T: Data>(&mut self, entity: Entity, component: T) {
        if self.check_alive(entity, "add a component to") {
            self.store_mut().insert(entity, component);
        }
    }

    /// Takes a component off, if the entity is alive and has one.
    pub fn remove<T: Data>(&mut self, entity: Entity) -> Option<T> {
        let store = self.store_mut();
        store.lives.is_alive(entity).then(|| store.ecs.remove_one(entity).ok())?
    }

    /// The entity's component, if it is alive and has one.
    #[inline(always)]
    pub fn get_mut<T: Data>(&mut self, entity: Entity) -> Option<&mut T> {
        let Store { ecs, lives, last_seat, last_column, .. } = self.store_mut();
        lives.is_readable(entity).then(|| match last_seat {
            Some(seat) if seat.entity == entity => seat.component(ecs, last_column),
            _ => ecs.query_one_mut::<&mut T>(entity).ok(),
        })?
    }

    /// Several components of one entity: `one::<(&mut Transform, &Body)>(ship)`.
    #[inline]
    pub fn one<Q: Query>(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        let store = self.store_mut();
        store.lives.is_readable(entity).then(|| store.ecs.query_one_mut::<Q>(entity).ok())?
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
            self.store_mut().jumped.push(entity);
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
        self.store.get_or_init(|| {
            let mut store = self.lent.take().unwrap_or_default();
            store.add_deferred();
            store
        })
    }

    #[inline]
    fn store_mut(&mut self) -> &mut Store {
        let store = self.bookkeeping();
        store.untouched = false;
        store
    }

    /// For a change that is nothing to physics.
    #[inline]
    fn bookkeeping(&mut self) -> &mut Store {
        self.store();
        self.store.get_mut().expect("just taken back")
    }

    #[track_caller]
    pub(crate) fn check_alive(&self, entity: Entity, action: &'static str) -> bool {
        let alive = self.is_alive(entity);
        if !alive {
            self.outbox.dead_entity(EntityCheck { entity, action, site: Location::caller() });
        }
        alive
    }
}

/// What the stage needs.
impl World {
    pub(crate) fn prefetch(&self) {
        self.store.get().into_iter().for_each(|store| prefetch::<Store>(store));
    }

    /// Whether anything was spawned, given a component or destroyed since the stage last asked.
    #[inline]
    pub(crate) fn has_additions_or_deaths(&self) -> bool {
        let store = self.store();
        !store.arrivals.is_empty() || store.lives.has_dying()
    }

    pub(crate) fn take_additions(&mut self) -> Vec<Addition> {
        self.store_mut().take_additions()
    }

    /// Children before their parents.
    pub(crate) fn take_dying(&mut self) -> Vec<Entity> {
        self.store_mut().lives.take_dying()
    }

    /// None if the world cannot have changed since the last call. Otherwise, who was teleported.
    #[inline]
    pub(crate) fn take_physics_changes(&mut self) -> Option<Vec<Entity>> {
        let Store { untouched, teleported, .. } = self.bookkeeping();
        (!std::mem::replace(untouched, true)).then(|| std::mem::take(teleported))
    }

    /// Who was teleported since the last call.
    #[inline]
    pub(crate) fn take_trail_breaks(&mut self) -> Vec<Entity> {
        std::mem::take(&mut self.bookkeeping().jumped)
    }

    /// False means that no entity has one. It costs much less than a query that finds nothing.
    #[inline]
    pub(crate) fn may_contain<T: 'static>(&self) -> bool {
        self.store().types.may_have::<T>()
    }

    /// Whether `get` and its like reach entities that are destroyed but not yet buried.
    pub(crate) fn set_dying_readable(&mut self, show: bool) {
        self.bookkeeping().lives.show_dying = show;
    }

    /// Alive, or destroyed but not yet buried.
    pub(crate) fn exists(&self, entity: Entity) -> bool {
        self.store().lives.exists(entity)
    }

    pub(crate) fn despawn(&mut self, entity: Entity) {
        self.store_mut().despawn(entity);
    }

    /// Destroys every entity, in the order that they were spawned.
    pub(crate) fn destroy_all(&mut self) {
        let mut all: Vec<_> = self.iter::<()>().map(|(entity, ())| entity).collect();
        all.sort_unstable_by_key(|&entity| self.spawn_order(entity));
        all.into_iter().for_each(|entity| self.destroy(entity));
    }

    /// From now on, the entities spawned so far are updated.
    pub(crate) fn activate_spawned(&mut self) {
        if self.store().lives.has_newborn() {
            self.store_mut().lives.activate_spawned();
        }
    }

    #[inline]
    pub(crate) fn is_just_spawned(&self, entity: Entity) -> bool {
        self.store().lives.is_just_spawned(entity)
    }

    /// Whether [`World::each`] would visit it.
    #[inline]
    pub(crate) fn is_active(&self, entity: Entity) -> bool {
        let lives = &self.store().lives;
        lives.exists(entity) && lives.is_active(entity)
    }

    #[inline]
    pub(crate) fn spawn_order(&self, entity: Entity) -> u64 {
        self.store().lives.spawn_order(entity)
    }

    /// The component, even if its entity is dying.
    #[inline]
    pub(crate) fn get_mut_even_if_dying<T: Data>(&mut self, entity: Entity) -> Option<&mut T> {
        self.store_mut().ecs.query_one_mut::<&mut T>(entity).ok()
    }

    pub(crate) fn has_component_type(&self, entity: Entity, kind: TypeId) -> bool {
        let entity = self.store().ecs.entity(entity);
        entity.is_ok_and(|entity| entity.component_types().any(|has| has == kind))
    }

    pub(crate) fn time_scales(&self) -> &std::collections::BTreeMap<Entity, f32> {
        &self.store().time_scales
    }

    #[inline]
    pub(crate) fn delta_times(&self) -> &Rates {
        &self.store().rates
    }

    pub(crate) fn set_delta_times(&mut self, scene: f32, odd: impl Iterator<Item = (Entity, f32)>) {
        let Store { rates, lives, .. } = self.bookkeeping();
        // An effect may name a dead entity, whose slot is another's or does not exist.
        rates.set(scene, odd.filter(|&(entity, _)| lives.exists(entity)));
    }
}
