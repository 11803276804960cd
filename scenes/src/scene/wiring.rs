//! Everything that a scene and its plugins wired, with the types forgotten.

use std::{
    any::{Any, TypeId},
    slice,
};

use greenroom_protocol::{Button, CallSite, Data};
use hecs::Entity;
use rustc_hash::FxHashMap;

use crate::{
    cx::Cx,
    world::{RegisteredTypes, RowHint, World},
};

/// A point in each frame in which the scene updates.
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
    pub(crate) presses: Vec<Press>,
    pub(crate) phases: Vec<(Phase, Owner, Action)>,
    pub(crate) behaviours: Vec<BehaviourType>,
    /// Every type that was mentioned, which a load can therefore read.
    pub(crate) mentioned: RegisteredTypes,
    /// What `Wire::on` was asked for, until the stage has checked it.
    pub(crate) scene_events: Vec<(TypeId, CallSite)>,
}

/// Whose value a handler is given.
#[derive(Clone, Copy, Default)]
pub(crate) enum Owner {
    #[default]
    Scene,
    Plugin(usize),
}

/// Takes its owner's value.
pub(crate) type Action = Box<dyn Fn(&mut dyn Any, &mut Cx) + Send>;
/// Takes its owner's value, the entity if its scope has one, and the event.
type Handler = Box<dyn Fn(&mut dyn Any, &mut Cx, Entity, &dyn Any) + Send>;

pub(crate) struct Listener {
    pub(crate) owner: Owner,
    pub(crate) scope: Scope,
    pub(crate) handler: Handler,
}

#[derive(Clone, Copy)]
pub(crate) enum Scope {
    /// Hears the scene's events.
    Scene,
    /// Hears the events of each entity that passes.
    Entity(fn(&World, Entity) -> bool),
    /// Hears the scene's events once for each of these entities.
    SceneForEach(fn(&World) -> Vec<Entity>),
}

pub(crate) struct Press {
    pub(crate) button: Button,
    pub(crate) while_paused: bool,
    pub(crate) owner: Owner,
    pub(crate) action: Action,
    pub(crate) site: CallSite,
}

/// Does nothing for an entity that lacks the behaviour.
pub(crate) type BehaviourHook = fn(&mut Cx, Entity);

/// Runs a hook for the next active entities, and stops after one that leaves something to deliver.
pub(crate) type BehaviourLoop = fn(&mut Cx, &mut slice::Iter<'_, RowHint>);

/// A behaviour's hooks, with its type forgotten.
pub(crate) struct BehaviourType {
    pub(crate) kind: TypeId,
    /// The entities that are updated.
    pub(crate) seats: fn(&World) -> Vec<RowHint>,
    /// Paused and newborn ones too.
    pub(crate) all: fn(&World) -> Vec<Entity>,
    pub(crate) added: BehaviourHook,
    pub(crate) restored: BehaviourHook,
    pub(crate) fixed_update: BehaviourLoop,
    pub(crate) update: BehaviourLoop,
    pub(crate) destroyed: BehaviourHook,
}

/// Forgets the type of the value that `f` is given.
pub(crate) fn action<S: 'static, R>(f: impl Fn(&mut S, &mut Cx) -> R + Send + 'static) -> Action {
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
        self.mentioned.add::<E>();
        let listeners = self.listeners.entry(TypeId::of::<E>()).or_default();
        if listeners.is_empty() {
            self.kinds.push(TypeId::of::<E>());
        }
        listeners.push(Listener { owner, scope, handler });
    }

    pub(crate) fn listeners(&self, kind: TypeId) -> &[Listener] {
        self.listeners.get(&kind).map_or(&[], Vec::as_slice)
    }
}
