//! The title, pause, options and game-over screens.

mod game_over;
mod options;
mod pause;
mod title;

use greenroom::prelude::*;

pub use self::{game_over::GameOver, title::Title};
pub(crate) use self::{options::Options, pause::Pause};

const BUTTON_WIDTH: f32 = 220.0;

/// Replaces the whole stack with a new game of this name.
fn start_game(cx: &mut Cx, game: &str) {
    cx.stack.go(AnyScene::named(game, ()));
}
