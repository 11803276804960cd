//! A seeded simulation: generated games in which everything goes wrong, and what must hold even so.

/// An enum whose variants can be listed and named, so that each can be counted.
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

mod cast;
mod critter;
mod deeds;
mod dice;
mod hook;
mod journal;
mod lives;
mod mind;
mod outside;
mod plan;
mod play;
mod post;
mod run;
mod seeds;
mod trial;
