//! Saves, keyed data and replays.

#[expect(
    unreachable_pub,
    clippy::allow_attributes_without_reason,
    reason = "it is as a game's author writes it"
)]
mod first_test;
