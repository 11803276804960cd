//! The files that players keep: saves, keyed data and replays. Nothing here touches a disk.
//!
//! Every later release must open what this one writes. A change of layout raises [`VERSION`], and
//! comes with a step that upgrades the old layout and with a fixture of it.

mod capture;
mod checksum;
mod container;
mod data;
mod difference;
mod entity_lists;
mod frame_input;
mod machine_state;
mod match_step;
mod migration;
mod preferences;
mod pretty_json;
mod replay;
mod save;

pub(crate) use capture::{GameCapture, Hashes, SceneCapture};
pub(crate) use container::{Author, Origin, Unreadable};
pub(crate) use data::DataFormat;
pub(crate) use difference::{difference_of_states, first_difference};
pub(crate) use frame_input::{FrameInput, Stall};
pub(crate) use machine_state::MachineState;
pub(crate) use match_step::{Check, InputChanges, MatchSetup, MatchStep};
pub use migration::OldSave;
pub(crate) use preferences::{PREFERENCES_KEY, change_preferences, read_preferences};
pub(crate) use replay::{Field, FieldEdit, ReplayHeader, Skip, Step, write_line};
pub(crate) use save::SaveFormat;

const VERSION: u64 = 1;
const ENGINE: &str = env!("CARGO_PKG_VERSION");
