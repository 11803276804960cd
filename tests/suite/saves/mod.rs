//! Saves, keyed data and replays.

mod arcade;
mod backups;
mod bad_files;
mod contents;
mod data_migrations;
mod exact;
#[expect(
    unreachable_pub,
    clippy::allow_attributes_without_reason,
    reason = "it is as a game's author writes it"
)]
mod first_test;
mod fixtures;
mod globals;
mod helpers;
mod interruptions;
mod json_editing;
mod kept_copies;
mod migrations;
mod mine;
mod mine_fixtures;
mod mutations;
mod order;
mod process;
mod refusals;
mod removed_types;
mod replays;
mod restoring;
mod slots;
mod values;
mod verifying;
#[path = "../../src/bin/yard/scenes.rs"]
mod yard;
