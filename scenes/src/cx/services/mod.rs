//! What lies beyond the scene. Reads see the start of the frame, and writes apply at its end.

mod audio;
mod game;
mod saves;
mod shared;
mod stack;
mod stack_request;
mod tasks;

pub use audio::{Audio, NewSound};
pub use game::GameControl;
pub use saves::{NewSave, Saves};
pub use shared::Shared;
pub use stack::Stack;
pub use stack_request::Request;
pub use tasks::Tasks;
