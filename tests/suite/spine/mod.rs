//! The runtime around the scenes: the stack, input, mail, faults, drawing and profiling.

mod clock;
mod dependencies;
mod draw_lists;
mod engine_events;
mod faults;
mod first_mistakes;
mod globals;
mod input;
mod lifetime;
mod mail;
mod manual;
mod model;
mod modules;
mod named;
mod overlay;
mod pause;
mod pixels;
mod policies;
pub(crate) mod probes;
mod random_play;
mod settings;
mod shared;
mod spans;
mod state_hash;
mod ui;
mod verbs;
mod workers;
