//! The plain data that crosses greenroom's channels.
//!
//! | Folder | Holds | Uses |
//! |---|---|---|
//! | `value` | One lossless form for any serde value, and its hash | |
//! | `types` | Small values, such as colours, ids, times and buttons | `value` |
//! | `draw` | What a scene draws, and what the renderer is given | `types` |
//! | `map` | A loaded tile map, whichever editor made it | `draw` |
//! | `messages` | What the coordinator, the scenes and the store send each other | All of these |
//!
//! This crate is an internal part of `greenroom` and may change in any release. Depend on
//! `greenroom` instead.
//!
//! `greenroom` exports some of these types to games, with all their methods. So anything that only
//! the engine may do with such a type is a free function, which games cannot reach.

#[macro_use]
mod doc_example;

pub mod draw;
pub mod map;
mod messages;
mod types;
pub mod value;

pub use messages::*;
pub use types::*;
