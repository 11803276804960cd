//! Online matches. A match is a second game inside the first, whose only input is its players'.
//!
//! The `network` says what that input is, as far as it knows, and how much of it is confirmed. The
//! `simulation` plays it, and goes back when it changes. The session joins the two, and records the
//! confirmed input, so that a replay needs only the simulation.
#![cfg_attr(not(feature = "online"), allow(dead_code, reason = "only the network uses some of it"))]

mod assets;
pub(crate) mod desync;
mod input_log;
mod local_players;
#[cfg_attr(not(feature = "online"), path = "no_network.rs")]
mod network;
mod news;
mod progress;
mod running;
mod simulation;
mod sounds;

#[cfg(feature = "online")]
pub use self::network::Link;
pub use self::progress::MatchProgress;
pub(crate) use self::{
    assets::MatchAssets,
    network::{Connection, NetworkOptions},
    news::Ending,
    running::RunningMatch,
};
