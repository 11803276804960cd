//! What a game implements (`Scene`, `Behaviour` and `Plugin`), and the type-erased forms in which
//! the engine stores and calls it.

mod behaviour;
mod hooks;
mod on_panic;
mod plugin;
mod registry;
mod wire;
mod wiring;

pub use behaviour::{Behaviour, BehaviourWire};
pub use hooks::Scene;
pub(crate) use hooks::{DynScene, Hook};
pub use on_panic::{OnPanic, PanicAction, PanicRule};
pub(crate) use plugin::DynPlugin;
pub use plugin::{Plugin, Plugins};
pub use registry::{ReadyScene, SceneType, SceneTypes, SerializedScene, scene_factory};
pub use wire::{Tagged, WhilePaused, Wire};
pub use wiring::Phase;
pub(crate) use wiring::{BehaviourType, Listener, Owner, OwnerCallback, Scope, Wiring};
