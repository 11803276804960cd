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

/// Best scores are keyed data, so they outlast the program and no load rewinds them.
pub(crate) fn best_score(cx: &Cx, game: &str) -> Option<u32> {
    cx.saves.data(&format!("best {game}"))
}

fn best_score_label(cx: &Cx, game: &str) -> String {
    best_score(cx, game).map(|best| format!("Best {best}")).unwrap_or_default()
}

/// It always writes, so that the scene's state does not depend on what the player scored before.
fn record_score(cx: &mut Cx, game: &str, score: u32) {
    let best = best_score(cx, game).unwrap_or(0).max(score);
    cx.saves.set_data(&format!("best {game}"), &best);
}
