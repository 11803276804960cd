//! Online matches between `Headless` games, over a simulated link.

mod arcade;
mod desyncs;
pub(crate) mod harness;
mod input;
mod joining;
mod leaving;
mod outside;
mod refusals;
mod views;
