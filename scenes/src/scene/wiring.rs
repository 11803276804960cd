//! The listeners, frame hooks and behaviours that a scene and its plugins declared, type-erased.

use std::{
    any::{Any, TypeId},
    slice,
};

use greenroom_protocol::{Button, CallSite, Data};
use hecs::Entity;
use rustc_hash::FxHashMap;

use crate::{
    cx::{Cx, timers::ScriptType},
    kit::ComponentReader,
    world::{ClonedTypes, RegisteredTypes, RowHint, World},
};

/// A point in each frame in which the scene updates.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     // The camera has moved by then, so the sky does not lag a frame behind it.
///     wire.at(Phase::BeforeDraw, |_, cx| {
///         if let Some(sky) = cx.world.find("sky") {
///             cx.world.teleport(sky, cx.camera.position() * 0.9);
///         }
///     });
/// }
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Before mail and input.
    FrameStart,
    /// After `update`, behaviours and timers, and before the camera moves.
    AfterUpdate,
    /// After the camera has moved, and before `view`.
    BeforeDraw,
    /// After `view`. What it changes is drawn in the next frame.
    FrameEnd,
}

#[derive(Default)]
pub(crate) struct Wiring {
    listeners: FxHashMap<TypeId, Vec<Listener>>,
    /// The keys of `listeners`, in a stable order.
    pub(crate) kinds: Vec<TypeId>,
    pub(crate) press_listeners: Vec<PressListener>,
    pub(crate) phases: Vec<(Phase, Owner, OwnerCallback)>,
    pub(crate) behaviours: Vec<BehaviourType>,
    /// The components that a map's objects become, each with its class.
    pub(crate) objects: Vec<(String, ComponentReader)>,
    /// Every component and event type that the wiring names, and that a load can therefore read.
    pub(crate) registered_types: RegisteredTypes,
    pub(crate) scripts: Vec<ScriptType>,
    /// The game's component types that a snapshot clones, and does not serialise.
    pub(crate) cloned_types: ClonedTypes,
    /// The event type and call site of each `Wire::on`, until the scene instance has checked that
    /// the event is not one for entities.
    pub(crate) unchecked_scene_events: Vec<(TypeId, CallSite)>,
}

/// The scene or plugin that wired a handler, and whose value the handler is given.
#[derive(Clone, Copy, Default)]
pub(crate) enum Owner {
    #[default]
    Scene,
    Plugin(usize),
}

/// A frame hook or a press listener. Its first argument is its owner's value.
pub(crate) type OwnerCallback = Box<dyn Fn(&mut dyn Any, &mut Cx) + Send>;
/// An event handler. It takes its owner's value, the entity (`Entity::DANGLING` for `Scope::Scene`)
/// and the event.
type Handler = Box<dyn Fn(&mut dyn Any, &mut Cx, Entity, &dyn Any) + Send>;

pub(crate) struct Listener {
    pub(crate) owner: Owner,
    pub(crate) scope: Scope,
    pub(crate) handler: Handler,
}

/// Which events of its type a listener gets.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    /// The listener gets the events on the scene.
    Scene,
    /// The listener gets the events on each entity for which the function returns true.
    Entity(fn(&World, Entity) -> bool),
    /// The listener gets each event on the scene once for every entity that the function returns.
    SceneForEach(fn(&World) -> Vec<Entity>),
}

pub(crate) struct PressListener {
    pub(crate) button: Button,
    pub(crate) while_paused: bool,
    pub(crate) owner: Owner,
    pub(crate) callback: OwnerCallback,
    pub(crate) site: CallSite,
}

/// Runs one hook of a behaviour. It does nothing for an entity that lacks the behaviour.
pub(crate) type BehaviourHook = fn(&mut Cx, Entity);

/// Runs an update hook for the remaining active entities, and returns early after a call that
/// leaves something to deliver.
pub(crate) type BehaviourLoop = fn(&mut Cx, &mut slice::Iter<'_, RowHint>);

/// The type-erased hooks of one behaviour.
pub(crate) struct BehaviourType {
    pub(crate) kind: TypeId,
    /// Lists the entities whose update hooks run.
    pub(crate) rows: fn(&World) -> Vec<RowHint>,
    /// Lists all the entities with this behaviour, including paused and newly spawned ones.
    pub(crate) entities: fn(&World) -> Vec<Entity>,
    pub(crate) added: BehaviourHook,
    pub(crate) restored: BehaviourHook,
    pub(crate) fixed_update: BehaviourLoop,
    pub(crate) update: BehaviourLoop,
    pub(crate) destroyed: BehaviourHook,
}

/// Erases the type of the owner's value that `f` takes.
pub(crate) fn owner_callback<S: 'static, R>(
    f: impl Fn(&mut S, &mut Cx) -> R + Send + 'static,
) -> OwnerCallback {
    Box::new(move |owner, cx| {
        if let Some(owner) = owner.downcast_mut() {
            f(owner, cx);
        }
    })
}

impl Wiring {
    pub(crate) fn listen<E: Data>(
        &mut self,
        owner: Owner,
        scope: Scope,
        f: impl Fn(&mut dyn Any, &mut Cx, Entity, &E) + Send + 'static,
    ) {
        let handler: Handler = Box::new(move |owner, cx, entity, event| {
            if let Some(event) = event.downcast_ref() {
                f(owner, cx, entity, event);
            }
        });
        self.registered_types.add::<E>();
        self.add_listener(TypeId::of::<E>(), Listener { owner, scope, handler });
    }

    fn add_listener(&mut self, kind: TypeId, listener: Listener) {
        let listeners = self.listeners.entry(kind).or_default();
        if listeners.is_empty() {
            self.kinds.push(kind);
        }
        listeners.push(listener);
    }

    pub(crate) fn listeners(&self, kind: TypeId) -> &[Listener] {
        self.listeners.get(&kind).map_or(&[], Vec::as_slice)
    }
}
