//! A seeded simulation: generated games in which everything goes wrong, and rules that must hold
//! even so.
//!
//! `seeds` has the tests. Each seed becomes a `plan`, which `compare` plays several times, through
//! `run` and `player`. The game's `scenes` perform random `actions` and panic at random. They tell
//! the `checker` all that they do, and it applies the rules in `lifecycles` and `mail`.
//! `rewinds` plays the same games backwards and forwards, with rules of its own, and `online`
//! plays them as matches.
//!
//! A seed repeats its game only while random numbers are drawn in the same order. Adding or moving
//! a draw, or reordering the variants of `Hook` or `Action`, changes what the regression seeds
//! play.

/// Declares an enum whose variants can be listed and named, so that each can be counted.
macro_rules! named {
    ($kind:ident: $all:ident [$($variant:ident)*]) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(super) enum $kind {
            $($variant),*
        }

        impl $kind {
            pub(super) const $all: [Self; [$(Self::$variant),*].len()] = [$(Self::$variant),*];

            pub(super) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant)),*
                }
            }
        }
    };
}

mod actions;
mod checker;
mod compare;
mod critter;
mod faulty_io;
mod hook;
mod lifecycles;
mod mail;
mod online;
mod plan;
mod player;
mod rewinds;
pub(crate) mod rng;
mod run;
mod scene_state;
mod scenes;
mod seeds;
