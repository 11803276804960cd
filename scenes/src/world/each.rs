//! Looping over the active entities: `World::each` for games, and row hints for behaviours.

use greenroom_protocol::Data;
use hecs::{Entity, Query};

use super::{
    Bundle, ColumnCache, RowHint, World, bundle,
    delta_times::DeltaTimesView,
    dropped_by_value::DroppedByValue,
    entity_states::EntityStates,
    store::{DeferredSpawns, Store},
};
use crate::outbox::Outbox;

impl World {
    /// Visits each entity that matches the query, but skips those that are destroyed, paused or
    /// just spawned.
    ///
    /// `for (row, (transform, ball)) in cx.world.each::<(&mut Transform, &Ball)>() { .. }`
    // If this were not inlined, the iterator would be returned in memory, and stay there.
    #[inline(always)]
    pub fn each<Q: Query>(&mut self) -> impl Iterator<Item = (Row<'_>, Q::Item<'_>)> {
        let (Store { ecs, states, delta_times, deferred_spawns, .. }, outbox) = self.lend_store();
        let (states, delta_times, deferred_spawns) =
            (&*states, delta_times.view(), &*deferred_spawns);
        let view = states.view();
        let mut rows = DroppedByValue::new(ecs.query_mut::<(Entity, Q)>().into_iter());
        // With `filter` and `map`, the compiler lays the loop out with three jumps for each row.
        std::iter::from_fn(move || {
            loop {
                let (entity, item) = rows.next()?;
                if branches::likely(view.is_active(entity)) {
                    return Some((
                        Row { entity, states, delta_times, deferred_spawns, outbox },
                        item,
                    ));
                }
            }
        })
    }

    #[inline(never)]
    fn lend_store(&mut self) -> (&mut Store, &Outbox) {
        self.store_mut();
        (self.lent.get_mut().insert(self.store.take().unwrap_or_default()), &self.outbox)
    }

    /// The entities with this component that [`World::each`] would visit, as a list of their own,
    /// so that a loop's body can use the whole `Cx`.
    pub fn ids<T: Data>(&self) -> Vec<Entity> {
        let hints = if self.may_contain::<T>() { self.row_hints::<T>() } else { Vec::new() };
        hints.into_iter().map(|hint| hint.entity).collect()
    }

    /// The same entities as [`World::ids`], each with its present table and row.
    pub(crate) fn row_hints<T: Data>(&self) -> Vec<RowHint> {
        let Store { ecs, states, .. } = self.store();
        let (mut hints, view) = (Vec::new(), states.view());
        for (table, rows) in (0..).zip(ecs.archetypes()).filter(|(_, rows)| rows.has::<T>()) {
            let hint = |(row, &slot)| RowHint::new(states.entity_in_slot(slot), table, row);
            hints.reserve(rows.ids().len());
            hints
                .extend((0..).zip(rows.ids()).map(hint).filter(|hint| view.is_active(hint.entity)));
        }
        hints
    }

    /// The hinted entity's component, even if the entity is dying. A behaviour's hook nearly always
    /// asks for another component of the same entity, so the hint is kept for [`World::get_mut`].
    #[inline(always)]
    pub(crate) fn get_hinted_mut<T: Data>(
        &mut self,
        hint: RowHint,
        cache: &mut ColumnCache,
    ) -> Option<&mut T> {
        let store = self.store_mut();
        store.last_hint = Some(hint);
        hint.component(&mut store.ecs, cache)
    }
}

/// The entity that [`World::each`] is visiting.
///
/// ```
#[doc = in_a_scene!()]
/// fn update(&mut self, cx: &mut Cx) {
///     for (row, (at, opacity)) in cx.world.each::<(&Transform, &mut Opacity)>() {
///         opacity.0 -= row.dt();
///         if opacity.0 <= 0.0 {
///             row.spawn((*at, Text::new("Gone")));
///             row.destroy();
///         }
///     }
/// }
/// # fn enter(&mut self, cx: &mut Cx) { cx.world.spawn((Transform::at(80.0, 40.0), Opacity(1.0))); }
/// # }
/// # assert_eq!(game.texts(), ["Gone"]);
/// ```
pub struct Row<'w> {
    entity: Entity,
    states: &'w EntityStates,
    delta_times: DeltaTimesView<'w>,
    deferred_spawns: &'w DeferredSpawns,
    outbox: &'w Outbox,
}

impl Row<'_> {
    /// The entity.
    #[inline]
    pub fn id(&self) -> Entity {
        self.entity
    }

    /// The seconds that this frame or step lasts for this entity, with its own time scale and the
    /// time effects that apply to it.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.delta_times.of(self.entity)
    }

    /// Destroys the entity and its descendants.
    pub fn destroy(&self) {
        self.states.mark_dying(self.entity);
    }

    /// Spawns an entity. Its id is valid at once, and its components are added when the loop ends.
    #[track_caller]
    pub fn spawn<B: Bundle>(&self, components: B) -> Entity {
        if !bundle::check::<B>("spawn an entity", self.outbox) {
            return Entity::DANGLING;
        }
        let mut deferred_spawns = self.deferred_spawns.borrow_mut();
        let entity = self.states.predict_id(deferred_spawns.len());
        deferred_spawns.push(Box::new(|store| {
            store.spawn(components);
        }));
        entity
    }
}
