//! greenroom's integration tests: one binary, a file for each topic, and only the public API.

mod arcade;
mod isolation;
mod outside;
mod physics;
mod program;
mod saves;
mod scene;
mod simulation;
mod sound;
mod spine;
mod sprites;
mod support;
mod ui;
