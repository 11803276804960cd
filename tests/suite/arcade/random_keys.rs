//! Each game survives random key presses. `Headless` returns any fault as an error, so these tests
//! only have to finish.

use greenroom::prelude::*;
use proptest::{prelude::*, sample::select, strategy::ValueTree};

use super::{hold, start};
use crate::support::{Outcome, seeded};

async fn mash_keys(name: &str) -> Outcome {
    let steering = select(vec![Key::Left, Key::Right, Key::Up, Key::Down, Key::Space]);
    let moves = (prop_oneof![40 => steering, 1 => Just(Key::Escape)], any::<bool>(), 1..8_u32);
    let (mut runner, mut game) = (seeded(1), start(name).await?);
    while game.frames() < 3_000 {
        let (key, is_down, frames) = moves.new_tree(&mut runner).unwrap().current();
        hold(&mut game, key, is_down);
        game.step(frames).await?;
        if game.stack() == ["title"] {
            game.click(name).await?;
        }
    }
    game.state_hash().await.map(drop)
}

#[tokio::test]
async fn rally_has_no_fault_under_random_keys() -> Outcome {
    mash_keys("rally").await
}

#[tokio::test]
async fn pop_has_no_fault_under_random_keys() -> Outcome {
    mash_keys("pop").await
}

#[tokio::test]
async fn rocks_has_no_fault_under_random_keys() -> Outcome {
    mash_keys("rocks").await
}

#[tokio::test]
async fn invaders_has_no_fault_under_random_keys() -> Outcome {
    mash_keys("invaders").await
}

#[tokio::test]
async fn platformer_has_no_fault_under_random_keys() -> Outcome {
    mash_keys("platformer").await
}

#[tokio::test]
async fn crypt_has_no_fault_under_random_keys() -> Outcome {
    mash_keys("crypt").await
}

#[tokio::test]
async fn every_game_is_played_again_exactly_after_a_rewind() -> Outcome {
    for name in super::GAMES.into_iter().chain(["crypt"]) {
        let game = greenroom_examples::arcade().workers(0).verify_rewinds();
        let mut game = game.headless(AnyScene::named(name, ())).await?;
        for key in [Key::Right, Key::Space, Key::Escape, Key::Escape] {
            game.press(key);
            game.step(12).await?;
            game.release(key);
        }
    }
    Ok(())
}
