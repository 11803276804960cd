//! `verify_saves` tells a game's author what a save would lose.
#![expect(clippy::disallowed_types, reason = "a hash set is one of the mistakes to catch")]

use std::collections::{HashMap, HashSet};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    helpers::{InLevel, Level, Points, level_game, yard_after, yard_game},
    process::{GameProgram, YARD},
};
use crate::support::{Outcome, assert_fails, game};

#[derive(Default, Serialize, Deserialize)]
struct Careless {
    #[serde(skip)]
    bonus: u32,
    score: u32,
    waiting: HashSet<u32>,
    served: Vec<u32>,
    prices: HashMap<(u32, u32), u32>,
}

impl Scene for Careless {
    const NAME: &str = "careless";

    fn update(&mut self, _: &mut Cx) {
        self.score += self.bonus;
        self.served.extend(self.waiting.drain());
    }
}

/// Plays three frames that lose nothing, makes the change, and plays on.
async fn verify(change: fn(&mut Careless)) -> Outcome {
    let mut game = game().scene::<Careless>().verify_saves().headless(Careless::default()).await?;
    game.step(3).await?;
    game.with(move |scene: &mut Careless, _| change(scene)).await?;
    game.step(3).await
}

#[tokio::test]
async fn it_catches_a_skipped_field_that_matters() {
    let result = verify(|scene| scene.bonus = 5).await;
    assert_eq!(result.as_ref().err().map(Error::kind), Some(ErrorKind::Diverged));
    assert_fails(result, &["frame 4", "scene \"careless\"", "`state.score` is 5", "serde(skip)"]);
}

#[tokio::test]
async fn it_catches_an_iterated_hash_set() {
    let result = verify(|scene| scene.waiting = (0..64).collect()).await;
    assert_fails(result, &["frame 4", "scene \"careless\"", "`state.served.", "HashSet"]);
}

#[tokio::test]
async fn a_hash_map_that_is_only_looked_up_passes() -> Outcome {
    verify(|scene| scene.prices = (0..64).map(|it| ((it, it), it)).collect()).await
}

#[tokio::test]
async fn it_catches_a_closure_timer_and_names_its_line() -> Outcome {
    let mut game = level_game().verify_saves().headless(Level::default()).await?;
    let place = format!("{}:{}", file!(), line!() + 1);
    game.cx(|cx| cx.timers.call_after(0.1, |cx| cx.events.emit(Points(1)))).await?;
    assert_fails(game.step(20).await, &["frame 6", "scene \"level\"", "`state.score`", &place]);
    Ok(())
}

#[tokio::test]
async fn it_catches_a_type_that_a_load_would_not_know() -> Outcome {
    let mut game = level_game().verify_saves().headless(Level::default()).await?;
    game.cx(|cx| cx.world.spawn((Level::default(),))).await?;
    assert_fails(game.step(1).await, &["wire.saves::<(Level,)>()"]);
    Ok(())
}

#[tokio::test]
async fn a_sound_game_passes_through_menus_saves_and_loads_and_is_not_changed() -> Outcome {
    let mut hashes = Vec::new();
    for game in [yard_game().verify_saves(), yard_game()] {
        let mut game = yard_after(game, 5).await?;
        for key in [Key::F5, Key::Escape, Key::F9, Key::B, Key::Right] {
            game.tap(key).await?;
            game.step(4).await?;
        }
        assert_eq!(game.saves().len(), 1);
        hashes.push(game.state_hash().await?);
    }
    assert_eq!(hashes[0], hashes[1]);
    Ok(())
}

#[test]
fn a_replay_can_be_verified() {
    let program = GameProgram::new(YARD);
    program.script(&[(3, "tap F5"), (8, "tap F9")], 0);
    let recorded = program.run("--script keys.txt --frames 15 --record replay --save-dir saves");
    assert_eq!(program.run("--replay replay --verify-saves"), recorded);
}
