//! How the parts of a scene talk to the runtime: requests and faults go out through the `Outbox`,
//! and facts about the game come in through a `RuntimeAccess`.

mod any_scene;
pub(crate) mod mail_trace;
mod queue;
mod runtime_access;

pub use any_scene::{AnyScene, name_of_scene, scene_named};
pub(crate) use any_scene::{Source, UnstartedValue};
pub(crate) use queue::{EntityCheck, Outbox};
pub(crate) use runtime_access::{NO_FACTS, RuntimeAccess};
