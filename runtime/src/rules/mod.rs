//! The game's rules, as pure and synchronous code.

mod axes;
mod clock;
mod devices;
mod passage;
mod roles;
mod surroundings;
mod tally;
mod ui_router;

pub(crate) use clock::{Beat, FrameClock, Owed, Pace};
pub(crate) use devices::Devices;
pub(crate) use passage::Progress;
pub(crate) use roles::{Allowed, policy_in};
pub(crate) use surroundings::Surroundings;
pub(crate) use tally::Tally;
pub(crate) use ui_router::{UiGrip, UiRouter, UiTarget};
