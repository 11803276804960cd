//! The arcade and the short examples, played to their ends.

mod crypt;
mod gamepad;
mod invaders;
mod menus;
mod platformer;
mod pop;
mod rally;
mod random_keys;
mod rocks;
mod short_examples;
mod touch;
mod tutorial;

use greenroom::prelude::*;
use greenroom_examples::{GameOver, arcade};

use crate::support::Outcome;

pub(crate) const GAMES: [&str; 5] = ["rally", "pop", "rocks", "invaders", "platformer"];

async fn start(game: &str) -> Result<Headless, Error> {
    arcade().workers(1).headless(AnyScene::named(game, ())).await
}

fn shows(game: &Headless, text: &str) -> bool {
    game.texts().iter().any(|shown| shown == text)
}

fn hold(game: &mut Headless, key: Key, is_down: bool) {
    if is_down { game.press(key) } else { game.release(key) }
}

/// The positions of the entities in scene `S` that have a `T`.
async fn positions<S: Scene, T: Data>(game: &mut Headless) -> Result<Vec<Vec2>, Error> {
    game.with(|_: &mut S, cx| cx.world.iter::<(&T, &Transform)>().map(|(_, it)| it.1.pos).collect())
        .await
}

/// Calls `player` every few frames until the game ends, and returns the verdict and the score of
/// the game-over screen.
async fn play_to_the_end(
    game: &mut Headless,
    mut player: impl AsyncFnMut(&mut Headless) -> Outcome,
) -> Result<(String, u32), Error> {
    let name = game.stack()[0];
    while game.stack() != ["game_over"] {
        assert!(game.frames() < 20_000, "{name} does not end");
        player(game).await?;
        game.step(3).await?;
    }
    let read_result =
        |over: &mut GameOver, _: &mut Cx| (over.game.clone(), over.verdict.clone(), over.score);
    let (ended, verdict, score) = game.with(read_result).await?;
    assert_eq!(ended, name);
    assert!(shows(game, &score.to_string()));
    Ok((verdict, score))
}
