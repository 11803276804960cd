//! The inside of one scene: time, timers, entities and events.

mod appearance;
mod behaviours;
mod camera;
mod clocks;
mod effects;
mod effects_model;
mod events;
mod harness;
mod health;
mod misuse;
mod offscreen;
mod plugins;
mod pointer;
mod rng;
mod scripts;
mod timers;
mod timers_model;
mod tree;
mod tree_model;
mod tweens;
mod world;
