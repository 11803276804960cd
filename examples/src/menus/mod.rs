//! The scenes around the games.

mod game_over;
mod options;
mod pause;
mod title;

use greenroom::prelude::*;

pub use self::{game_over::GameOver, title::Title};
pub(crate) use self::{options::Options, pause::Pause};

const BUTTON_WIDTH: f32 = 220.0;

/// Swaps the whole stack for a fresh game of this name.
fn play(cx: &mut Cx, game: &str) {
    cx.stack.go(AnyScene::named(game, ()));
}
