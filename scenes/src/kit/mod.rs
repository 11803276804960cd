//! Ready-made features that each need several parts of a `Cx`, such as the world, time and events.

mod animation;
mod entity_time;
mod health;
mod load_groups;
mod maps;
mod particles;
mod watch_screen;

pub(crate) use animation::{
    advance_animations, read_sheets, read_sheets_again, refresh_saved_sheets,
};
pub use health::{Died, Healed, Health, Hurt};
pub(crate) use load_groups::finish_load_groups;
pub(crate) use maps::{ComponentReader, link_maps, read_component, relink_maps, spawn_objects};
pub(crate) use particles::{advance_emitters, place_particles, start_trails};
pub(crate) use watch_screen::watch_screen;
pub use watch_screen::{EnteredScreen, LeftScreen, WatchScreen};
