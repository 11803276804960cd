//! The runtime around the scenes: the stack, input, mail, faults, drawing and profiling.

mod clock;
mod common_mistakes;
mod draw_lists;
mod engine_events;
mod faults;
mod globals;
mod inline_executor;
mod input;
mod lifetime;
mod mail;
mod overlay;
mod pause;
mod pixels;
mod policies;
mod portable_hash;
mod random_play;
mod settings;
mod shared_state;
mod spans;
mod stack_model;
mod stack_requests;
mod start_by_name;
mod state_hash;
mod ui;
mod workers;
