use std::{
    any::{Any, TypeId},
    collections::{BTreeMap, BTreeSet},
    panic::Location,
};

use glam::Vec2;
use greenroom_protocol::{AnyEvent, CallSite, Data, Limit};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::{
    cx::Cx,
    outbox::Outbox,
    util::{Ignored, SharedCode},
};

/// Emitted on an entity when the callback that spawned it returns.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Coin>().on(|_, cx, coin, _: &Added| {
///         cx.world.insert(coin, Shape::circle(6.0).color(Color::GOLD));
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((Coin, Transform::at(80.0, 40.0)));
/// }
/// # }
/// # assert_eq!(game.drawn().len(), 1);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Added;

/// Emitted on a destroyed entity, children first. Its components can still be read with `get`.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Coin>().on(|level, cx, coin, _: &Destroyed| {
///         let at = *cx.world.get::<Transform>(coin).unwrap();
///         cx.world.spawn((at, Emitter::one_off(20).color(Color::GOLD)));
///         level.score += 1;
///     });
/// }
/// # fn enter(&mut self, cx: &mut Cx) {
/// #     let coin = cx.world.spawn((Coin, Transform::default()));
/// #     cx.timers.call_after(0.1, move |cx| cx.world.destroy(coin));
/// # }
/// # }
/// # assert_eq!(level(&mut game).score, 1);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Destroyed;

/// Emitted on the topmost entity under the pointer that has a listener for it.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Coin>().on(|level, cx, coin, _: &Clicked| {
///         level.score += 1;
///         cx.world.destroy(coin);
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((Coin, Transform::at(80.0, 40.0), Shape::circle(12.0)));
/// }
/// # }
/// # block_on(game.click_at(vec2(80.0, 40.0))).unwrap();
/// # assert_eq!(level(&mut game).score, 1);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clicked {
    /// Where in the world the main mouse button went down.
    pub point: Vec2,
}

/// Emitted on an entity when it becomes the topmost under the pointer, of those that have a
/// listener for this, [`HoverEnded`] or [`Clicked`].
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Coin>().on(|level, _, _, _: &HoverStarted| level.message = "A coin".into());
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((Coin, Transform::at(80.0, 40.0), Shape::circle(12.0)));
/// }
/// # }
/// # game.point_at(vec2(80.0, 40.0));
/// # assert_eq!(level(&mut game).message, "A coin");
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HoverStarted;

/// Emitted on an entity when its hover ends.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Coin>().on(|level, _, _, _: &HoverStarted| level.message = "A coin".into());
///     wire.tagged::<Coin>().on(|level, _, _, _: &HoverEnded| level.message.clear());
/// }
/// # fn enter(&mut self, cx: &mut Cx) {
/// #     cx.world.spawn((Coin, Transform::at(80.0, 40.0), Shape::circle(12.0)));
/// # }
/// # }
/// # game.point_at(vec2(80.0, 40.0));
/// # level(&mut game);
/// # game.point_at(Vec2::ZERO);
/// # assert_eq!(level(&mut game).message, "");
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HoverEnded;

/// The id of a listener that was added with [`Events::listen`] or [`Events::listen_on`].
///
/// ```
#[doc = in_a_hook!()]
/// #[derive(Serialize, Deserialize)]
/// struct Jumped;
///
/// let praise: ListenerId = cx.events.listen(|cx, _: &Jumped| cx.audio.beep(880.0, 0.05));
///
/// // When the tutorial is over:
/// cx.events.cancel(praise);
/// assert!(!cx.events.is_running(praise));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ListenerId(u64);

crate::util::impl_ignored!(ListenerId);

/// Events inside one scene. They are delivered, in order, when the callback that emits them returns.
///
/// ```
#[doc = in_a_hook!()]
/// #[derive(Serialize, Deserialize)]
/// struct Opened;
///
/// let chest = cx.world.spawn((Transform::default(),));
/// cx.events.listen_on(chest, move |cx, _: &Opened| cx.world.destroy(chest));
/// cx.events.emit_on(chest, Opened);
/// assert!(cx.world.is_alive(chest), "events are delivered when this hook returns");
/// # });
/// ```
pub struct Events {
    /// The events that are waiting for delivery, each with its entity, or None for the scene.
    pub(crate) queue: Vec<(Option<Entity>, AnyEvent)>,
    pub(crate) listeners: Listeners,
    /// Whether the set of event types with listeners has changed since the runtime was told of it.
    pub(crate) have_kinds_changed: bool,
    pub(crate) next_id: u64,
    outbox: Outbox,
}

#[derive(Clone, Default)]
pub(crate) struct Listeners {
    by_id: BTreeMap<ListenerId, Listener>,
    /// An index by entity (None for the scene) and event type.
    by_target: BTreeSet<(Option<Entity>, TypeId, ListenerId)>,
    /// How many listeners there are for each event type.
    counts_by_kind: BTreeMap<TypeId, usize>,
}

impl Listeners {
    /// Where each listener was added, and whether it has run since this copy of it was made.
    pub(crate) fn closures(&self) -> impl Iterator<Item = (CallSite, bool)> {
        let has_run = |it: &Listener| it.closure.as_ref().is_none_or(SharedCode::is_out_of_date);
        self.by_id.values().map(move |listener| (listener.site, has_run(listener)))
    }
}

pub(crate) type ListenerClosure = SharedCode<dyn FnMut(&mut Cx, &dyn Any) + Send>;

#[derive(Clone)]
struct Listener {
    entity: Option<Entity>,
    kind: TypeId,
    paused: bool,
    /// None while the closure is running.
    closure: Option<ListenerClosure>,
    site: CallSite,
}

impl Events {
    /// Emits an event on the scene.
    pub fn emit<E: Data>(&mut self, event: E) {
        self.enqueue(None, event);
    }

    /// Emits an event on an entity. If the entity is dead by then, nobody hears it.
    pub fn emit_on<E: Data>(&mut self, entity: Entity, event: E) {
        self.enqueue(Some(entity), event);
    }

    /// Listens for an event on the scene, until cancelled. It is a closure, so it is not saved.
    #[track_caller]
    pub fn listen<E: Data, R: Ignored>(
        &mut self,
        f: impl FnMut(&mut Cx, &E) -> R + Send + 'static,
    ) -> ListenerId {
        self.add(None, f)
    }

    /// Listens for an event on one entity, and ends with it.
    #[track_caller]
    pub fn listen_on<E: Data, R: Ignored>(
        &mut self,
        entity: Entity,
        f: impl FnMut(&mut Cx, &E) -> R + Send + 'static,
    ) -> ListenerId {
        self.outbox.require_alive(entity, "listen on");
        self.add(Some(entity), f)
    }

    /// Pauses or resumes a listener. A paused listener misses the events that are delivered
    /// meanwhile.
    pub fn set_paused(&mut self, listener: ListenerId, paused: bool) {
        if let Some(listener) = self.listeners.by_id.get_mut(&listener) {
            listener.paused = paused;
        }
    }

    /// Whether the listener has not ended and is not paused.
    pub fn is_running(&self, listener: ListenerId) -> bool {
        self.listeners.by_id.get(&listener).is_some_and(|listener| !listener.paused)
    }

    /// Ends a listener, even in the middle of a delivery. One that has ended is ignored.
    pub fn cancel(&mut self, listener: ListenerId) {
        let Some(Listener { entity, kind, .. }) = self.listeners.by_id.remove(&listener) else {
            return;
        };
        self.listeners.by_target.remove(&(entity, kind, listener));
        let count = self.listeners.counts_by_kind.entry(kind).or_insert(1);
        *count -= 1;
        if *count == 0 {
            self.listeners.counts_by_kind.remove(&kind);
            self.have_kinds_changed = true;
        }
    }

    fn enqueue(&mut self, entity: Option<Entity>, event: impl Data) {
        if self.outbox.has_room(Limit::Events, self.queue.len()) {
            self.queue.push((entity, AnyEvent::new(event)));
        }
    }

    #[track_caller]
    fn add<E: Data, R>(
        &mut self,
        entity: Option<Entity>,
        mut f: impl FnMut(&mut Cx, &E) -> R + Send + 'static,
    ) -> ListenerId {
        let (id, kind) = (ListenerId(self.next_id), TypeId::of::<E>());
        self.next_id = self.next_id.wrapping_add(1);
        if !self.outbox.may_keep_closure() {
            return id;
        }
        let closure = ListenerClosure::new(Box::new(move |cx, event| {
            if let Some(event) = event.downcast_ref() {
                f(cx, event);
            }
        }));
        let (closure, site) = (Some(closure), Location::caller());
        self.listeners.by_id.insert(id, Listener { entity, kind, paused: false, closure, site });
        self.listeners.by_target.insert((entity, kind, id));
        let count = self.listeners.counts_by_kind.entry(kind).or_default();
        self.have_kinds_changed |= *count == 0;
        *count += 1;
        id
    }

    pub(crate) fn new(outbox: Outbox) -> Self {
        Self {
            queue: Vec::new(),
            listeners: Listeners::default(),
            have_kinds_changed: true,
            next_id: 0,
            outbox,
        }
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = TypeId> {
        self.listeners.counts_by_kind.keys().copied()
    }

    pub(crate) fn has_listener(&self, kind: TypeId) -> bool {
        self.listeners.counts_by_kind.contains_key(&kind)
    }

    /// The listeners for one event type on an entity, or on the scene, oldest first.
    pub(crate) fn listeners_on(&self, entity: Option<Entity>, kind: TypeId) -> Vec<ListenerId> {
        let ids = (entity, kind, ListenerId(0))..=(entity, kind, ListenerId(u64::MAX));
        self.listeners.by_target.range(ids).map(|&(.., id)| id).collect()
    }

    /// Takes a listener's closure out, so that it can run with the whole `Cx`. Returns None if the
    /// listener is paused or cancelled.
    pub(crate) fn take_closure(&mut self, listener: ListenerId) -> Option<ListenerClosure> {
        self.listeners.by_id.get_mut(&listener).filter(|listener| !listener.paused)?.closure.take()
    }

    pub(crate) fn put_back_closure(&mut self, listener: ListenerId, closure: ListenerClosure) {
        if let Some(listener) = self.listeners.by_id.get_mut(&listener) {
            listener.closure = Some(closure);
        }
    }

    pub(crate) fn remove_entity(&mut self, entity: Entity) {
        let kinds = self.listeners.counts_by_kind.keys();
        let ended: Vec<_> = kinds.flat_map(|&kind| self.listeners_on(Some(entity), kind)).collect();
        ended.into_iter().for_each(|listener| self.cancel(listener));
    }
}
