//! greenroom's integration tests: one binary, a file for each topic, and only the public API.

mod arcade;
mod physics;
mod program;
mod saves;
mod scene;
mod spine;
mod support;
