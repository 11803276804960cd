//! greenroom's integration tests: one binary, a file for each topic, and only the public API.

mod arcade;
mod assets;
mod inspector;
mod isolation;
mod maps;
mod online;
mod physics;
mod probes;
mod program;
mod repository;
mod rewinding;
mod runtime;
mod saves;
mod scene;
mod screen_effects;
mod shading;
mod simulation;
mod sound;
mod sprites;
mod support;
mod tasks;
mod transitions;
mod ui;
