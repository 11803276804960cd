//! The plain data that crosses greenroom's channels.
//!
//! | Folder | Holds | Uses |
//! |---|---|---|
//! | `value` | One lossless form for any serde value, and its hash | |
//! | `types` | Small values, such as colours, ids, times and buttons | `value` |
//! | `draw` | What a scene draws, and what the renderer is given | `types` |
//! | `messages` | What the coordinator, the scenes and the store send each other | All of these |
//!
//! This crate is an internal part of `greenroom` and may change in any release. Depend on
//! `greenroom` instead.
//!
//! `greenroom` exports some of these types with all their methods. So what only the engine needs of
//! such a type is a free function.

pub mod draw;
mod messages;
mod types;
pub mod value;

pub use messages::*;
pub use types::*;
