//! The title, pause, options, controls, lobby and game-over screens.

mod controls;
mod game_over;
mod lobby;
mod options;
mod pause;
mod title;

use greenroom::prelude::*;

pub(crate) use self::{controls::Controls, lobby::MatchMenu, options::Options, pause::Pause};
pub use self::{game_over::GameOver, lobby::Lobby, title::Title};

const BUTTON_WIDTH: f32 = 220.0;

/// Replaces the whole stack with a new game of this name.
fn start_game(cx: &mut Cx, game: &str) {
    // Whoever worked the menu has joined already. Now the first gamepad to be pressed goes to the
    // first player whose keys nobody has touched.
    if !cx.online.is_in_match() {
        (0..cx.players.count()).for_each(|player| cx.players.leave(player));
    }
    cx.stack.go(AnyScene::named(game, ()));
}
