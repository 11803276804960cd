//! The parts of a `Cx` that reach outside the scene, by way of the runtime. Their reads see the
//! start of the frame, and their changes apply at its end.

mod audio;
mod bindings;
mod game;
mod online;
mod players;
mod saves;
mod shared;
mod stack;
mod stack_request;
mod tasks;
mod tied_sounds;

pub use audio::{Audio, NewSound};
pub use bindings::Bindings;
pub use game::GameControl;
pub use online::{NewMatch, Online};
pub use players::Players;
pub use saves::{NewSave, Saves};
pub use shared::Shared;
pub use stack::Stack;
pub use stack_request::Request;
pub use tasks::Tasks;
