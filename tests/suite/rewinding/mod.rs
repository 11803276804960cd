//! Snapshots, the history, and scripts that survive both.

mod history;
mod saved_scripts;
mod snapshots;
mod verifying;
mod world;
