//! Ready-made pieces that span several parts of a `Cx`.

mod entity_time;
mod health;
mod particles;
mod playback;
mod screen;

pub use health::{Died, Healed, Health, Hurt};
pub(crate) use particles::{advance_emitters, place_particles, start_trails};
pub(crate) use playback::advance_animations;
pub(crate) use screen::watch_screen;
pub use screen::{EnteredScreen, LeftScreen, WatchScreen};
