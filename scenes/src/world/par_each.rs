//! `World::par_each`: one loop over the active entities, on several threads.

use hecs::{Entity, Query};

use super::{World, delta_times::DeltaTimesView, store::Store};
use crate::util::{catch_panic, helpers::map_in_parallel, resume_panic};

/// The rows are cut into about this many batches. That does not depend on the number of threads,
/// so a panic leaves the same rows unvisited on every machine.
const BATCHES: u32 = 64;
const SHORTEST_BATCH: u32 = 8;

impl World {
    /// Visits what [`World::each`] visits, but on several cores. Returns what `visit` returns for
    /// each entity, in the order of `each`, so the game is the same on any number of workers.
    ///
    /// It pays where a loop takes a millisecond or so. To spawn, destroy or emit, return what is to
    /// be done, and do it afterwards. Share no lock or atomic between the visits, since their own
    /// order is not fixed.
    ///
    /// ```
    #[doc = in_a_hook!()]
    /// #[derive(Serialize, Deserialize)]
    /// struct Velocity(Vec2);
    ///
    /// let fallen = cx.world.par_each::<(&mut Transform, &Velocity), _>(|row, (at, velocity)| {
    ///     at.pos += velocity.0 * row.dt();
    ///     (at.pos.y > 600.0).then(|| row.id())
    /// });
    /// fallen.into_iter().flatten().for_each(|entity| cx.world.destroy(entity));
    /// # });
    /// ```
    pub fn par_each<Q: Query, R: Send>(
        &mut self,
        visit: impl Fn(ParRow<'_>, Q::Item<'_>) -> R + Sync,
    ) -> Vec<R>
    where
        for<'a> Q::Item<'a>: Send,
    {
        let Store { ecs, states, delta_times, .. } = self.store_mut();
        let (states, delta_times) = (states.view(), delta_times.view());
        let count = ecs.query_mut::<Q>().into_iter().len();
        let length = (u32::try_from(count).unwrap_or(u32::MAX) / BATCHES).max(SHORTEST_BATCH);
        let batches = ecs.query_mut::<(Entity, Q)>().into_iter_batched(length).collect();
        let outcomes = map_in_parallel(batches, |batch| {
            catch_panic("the closure of `par_each`", || {
                let mut results = Vec::with_capacity(length as usize);
                for (entity, item) in batch.filter(|(entity, _)| states.is_active(*entity)) {
                    results.push(visit(ParRow { entity, delta_times }, item));
                }
                results
            })
        });
        let mut results = Vec::with_capacity(count);
        for outcome in outcomes {
            results.append(&mut outcome.unwrap_or_else(|fault| resume_panic(fault)));
        }
        results
    }
}

/// The entity that [`World::par_each`] is visiting.
///
/// ```
#[doc = in_a_hook!()]
/// let ids = cx.world.par_each::<&mut Transform, _>(|row, at| {
///     at.rotation += 2.0 * row.dt();
///     row.id()
/// });
/// assert_eq!(ids, cx.world.ids::<Transform>());
/// # });
/// ```
pub struct ParRow<'w> {
    entity: Entity,
    delta_times: DeltaTimesView<'w>,
}

impl ParRow<'_> {
    /// The entity.
    #[inline]
    pub fn id(&self) -> Entity {
        self.entity
    }

    /// The seconds that this frame or step lasts for this entity, as [`Row::dt`](super::Row::dt).
    #[inline]
    pub fn dt(&self) -> f32 {
        self.delta_times.of(self.entity)
    }
}
