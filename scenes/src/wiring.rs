//! Everything that a scene and its plugins wired, with the types forgotten.

use std::any::{Any, TypeId};

use greenroom_protocol::{Button, Data, Site};
use hecs::Entity;
use rustc_hash::FxHashMap;

use crate::{behaviour::BehaviourType, cx::Cx, known::Mentioned, wire::Phase, world::World};

#[derive(Default)]
pub(crate) struct Wiring {
    listeners: FxHashMap<TypeId, Vec<Listener>>,
    /// The keys of `listeners`, in a stable order.
    pub(crate) kinds: Vec<TypeId>,
    pub(crate) presses: Vec<Press>,
    pub(crate) phases: Vec<(Phase, Owner, Action)>,
    pub(crate) behaviours: Vec<BehaviourType>,
    /// Every type that was mentioned, which a load can therefore read.
    pub(crate) mentioned: Mentioned,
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
    pub(crate) site: Site,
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
