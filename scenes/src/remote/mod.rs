//! What lies beyond the scene. Reads see the start of the frame, and writes apply at its end.

mod audio;
mod game;
mod request;
mod saves;
mod shared;
mod stack;
mod tasks;

pub use audio::{Audio, NewSound};
pub use game::GameControl;
pub use request::Request;
pub use saves::{NewSave, Saves};
pub use shared::Shared;
pub use stack::Stack;
pub use tasks::Tasks;
