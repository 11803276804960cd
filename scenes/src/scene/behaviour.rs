use std::{any::TypeId, marker::PhantomData, slice};

use greenroom_protocol::Data;
use hecs::Entity;

use super::wiring::{BehaviourType, Owner, Scope, Wiring};
use crate::{
    cx::Cx,
    time::Clock,
    util::Ignored,
    world::{ColumnCache, RowHint, World},
};

/// A component with code. It runs once its scene has called [`Wire::behaviour`](crate::api::Wire::behaviour).
///
/// Parents run before their children, and inside a hook `cx.time.dt()` is that entity's. Hooks run
/// on a copy that is written back, so they can have the whole [`Cx`]: change `self`, not the
/// component in the world.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Fuse(f32);
///
/// impl Behaviour for Fuse {
///     fn update(&mut self, cx: &mut Cx, me: Entity) {
///         self.0 -= cx.time.dt();
///         if self.0 <= 0.0 {
///             cx.world.destroy(me);
///         }
///     }
/// }
///
/// #[derive(Serialize, Deserialize)]
/// struct Level;
///
/// impl Scene for Level {
///     const NAME: &str = "level";
///
///     fn wire(wire: &mut Wire<Self>) {
///         wire.behaviour::<Fuse>();
///     }
/// }
///
/// let mut game = Game::new("bombs").headless(Level).await?;
/// let bomb = game.with(|_: &mut Level, cx| cx.world.spawn((Fuse(0.5),))).await?;
/// game.step(40).await?;
/// assert!(!game.with(move |_: &mut Level, cx| cx.world.is_alive(bomb)).await?);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[expect(unused_variables, reason = "the names document the hooks")]
pub trait Behaviour: Data + Clone {
    /// Declares the behaviour's listeners.
    fn wire(wire: &mut BehaviourWire<Self>) {}

    /// Runs when an entity is spawned with it, or is given it later.
    fn added(&mut self, cx: &mut Cx, me: Entity) {}

    /// Runs in place of `added` after a load, after the scene's `restored`.
    fn restored(&mut self, cx: &mut Cx, me: Entity) {}

    /// Runs once for each fixed step, after the scene's `fixed_update`.
    fn fixed_update(&mut self, cx: &mut Cx, me: Entity) {
        cx.empty_hooks.insert(TypeId::of::<Self>(), Clock::Fixed);
    }

    /// Runs once a frame, after the scene's `update`.
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        cx.empty_hooks.insert(TypeId::of::<Self>(), Clock::Frame);
    }

    /// Runs when its entity is destroyed or its scene stops, children first.
    fn destroyed(&mut self, cx: &mut Cx, me: Entity) {}
}

/// Where a [`Behaviour`] declares its listeners.
///
/// ```
#[doc = in_a_scene!()]
/// # fn wire(wire: &mut Wire<Self>) { wire.behaviour::<Fragile>() }
/// # fn enter(&mut self, cx: &mut Cx) {
/// #     let pot = cx.world.spawn((Fragile, Health::new(9.0), Shape::circle(8.0)));
/// #     cx.timers.call_after(0.1, move |cx| cx.hurt(pot, 1.0));
/// # }
/// # }
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Fragile;
///
/// impl Behaviour for Fragile {
///     fn wire(wire: &mut BehaviourWire<Self>) {
///         wire.on(|_, cx, me, _: &Hurt| cx.world.destroy(me));
///     }
/// }
/// # assert!(game.drawn().is_empty());
/// ```
pub struct BehaviourWire<B> {
    wiring: Wiring,
    behaviour: PhantomData<fn(B)>,
}

impl<B: Behaviour> BehaviourWire<B> {
    /// Listens for an event on this entity.
    pub fn on<E: Data, R: Ignored>(
        &mut self,
        f: impl Fn(&mut B, &mut Cx, Entity, &E) -> R + Send + 'static,
    ) {
        self.listen(Scope::Entity(World::has::<B>), f);
    }

    /// Listens for an event on its scene, which includes mail from other scenes.
    pub fn on_scene<E: Data, R: Ignored>(
        &mut self,
        f: impl Fn(&mut B, &mut Cx, Entity, &E) -> R + Send + 'static,
    ) {
        self.listen(Scope::SceneForEach(entities_with::<B>), f);
    }

    fn listen<E: Data, R>(
        &mut self,
        scope: Scope,
        f: impl Fn(&mut B, &mut Cx, Entity, &E) -> R + Send + 'static,
    ) {
        self.wiring.listen(Owner::Scene, scope, move |_, cx, me, event| {
            run_on_copy(cx, me, |behaviour, cx, me| drop(f(behaviour, cx, me, event)));
        });
    }
}

/// Adds the hooks and listeners of `B` to the wiring, unless they are there already.
pub(crate) fn add<B: Behaviour>(wiring: &mut Wiring) {
    if wiring.behaviours.iter().any(|known| known.kind == TypeId::of::<B>()) {
        return;
    }
    wiring.registered_types.add::<B>();
    wiring.cloned_types.add::<B>();
    wiring.behaviours.push(BehaviourType {
        kind: TypeId::of::<B>(),
        rows: World::row_hints::<B>,
        entities: entities_with::<B>,
        added: |cx, me| run_on_copy(cx, me, B::added),
        restored: |cx, me| run_on_copy(cx, me, B::restored),
        fixed_update: |cx, remaining| run_until_pending_work(cx, remaining, B::fixed_update),
        update: |cx, remaining| run_until_pending_work(cx, remaining, B::update),
        destroyed: |cx, me| run_on_copy(cx, me, B::destroyed),
    });
    let mut wire = BehaviourWire { wiring: std::mem::take(wiring), behaviour: PhantomData };
    B::wire(&mut wire);
    *wiring = wire.wiring;
}

fn entities_with<B: Behaviour>(world: &World) -> Vec<Entity> {
    world.iter::<&B>().map(|(entity, _)| entity).collect()
}

/// Runs `hook` for the remaining active entities. It returns early when a hook leaves something to
/// deliver, so that the caller can deliver it before the next entity runs.
fn run_until_pending_work<B: Behaviour>(
    cx: &mut Cx,
    remaining: &mut slice::Iter<'_, RowHint>,
    hook: impl Fn(&mut B, &mut Cx, Entity),
) {
    let mut column = ColumnCache::default();
    for &row in remaining {
        if cx.world.is_active(row.entity)
            && let Some(copy) = cx.world.get_hinted_mut::<B>(row, &mut column).cloned()
        {
            let copy = run_with_entity_dt(cx, row.entity, copy, &hook);
            if let Some(stored) = cx.world.get_hinted_mut(row, &mut column) {
                *stored = copy;
            }
            if cx.has_pending_work() {
                return;
            }
        }
    }
}

/// Runs `hook` on a copy of the entity's behaviour, and writes the copy back.
fn run_on_copy<B: Behaviour>(cx: &mut Cx, me: Entity, hook: impl FnOnce(&mut B, &mut Cx, Entity)) {
    let Some(copy) = cx.world.get::<B>(me).cloned() else { return };
    let copy = run_with_entity_dt(cx, me, copy, hook);
    // The copy is written back even if the hook destroyed the entity, so that `destroyed` sees the
    // changes.
    if let Some(stored) = cx.world.get_mut_even_if_dying::<B>(me) {
        *stored = copy;
    }
}

#[inline(always)]
fn run_with_entity_dt<B>(
    cx: &mut Cx,
    me: Entity,
    mut copy: B,
    hook: impl FnOnce(&mut B, &mut Cx, Entity),
) -> B {
    cx.time.set_dt(cx.world.delta_times().of(me));
    hook(&mut copy, cx, me);
    cx.time.set_dt(cx.world.delta_times().scene);
    copy
}
