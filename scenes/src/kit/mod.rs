//! Ready-made pieces that span several parts of a `Cx`.

mod entity_time;
mod health;
mod playback;
mod screen;

pub use health::{Died, Healed, Health, Hurt};
pub(crate) use playback::{play_animations, play_particles, release_bursts};
pub(crate) use screen::watch_screen;
pub use screen::{EnteredScreen, LeftScreen, WatchScreen};
