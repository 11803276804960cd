//! The inside of one scene: time, timers, entities and events.

mod behaviours;
mod camera;
mod clocks;
mod effects;
mod effects_model;
mod events;
mod health;
mod looks;
mod misuse;
mod offscreen;
mod plugins;
mod pointer;
mod rig;
mod rng;
mod scripts;
mod timers;
mod timers_model;
mod tree;
mod tree_model;
mod tweens;
mod world;
