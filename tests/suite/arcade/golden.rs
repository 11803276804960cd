//! The state hashes of fixed runs, which every platform and both executors must give.
//!
//! A change of one is a change of what a game does or of how it is hashed. If that is meant, raise
//! the engine's version too, so that older replays play unchecked.

use greenroom::prelude::*;
use greenroom_examples::arcade;
use serde::{Deserialize, Serialize};

use super::{GAMES, hold};
use crate::support::{Outcome, game};

const ARCADE: [(&str, u64); 5] =
    [("rally", 0), ("pop", 0), ("rocks", 0), ("invaders", 0), ("platformer", 0)];
const FAULTY: u64 = 0;

/// Plays 300 frames in which each key goes down and up to a rhythm of its own.
async fn hash_after_play(game: Game, workers: usize, first: AnyScene) -> Result<u64, Error> {
    let mut game = game.seed(7).workers(workers).headless(first).await?;
    for turn in 0..60 {
        for (key, period) in [(Key::Right, 13), (Key::Left, 3), (Key::Up, 7), (Key::Space, 2)] {
            hold(&mut game, key, turn / period % 2 == u32::from(key == Key::Left));
        }
        game.step(5).await?;
    }
    game.state_hash().await
}

#[tokio::test]
async fn each_arcade_game_has_its_golden_hash() -> Outcome {
    assert_eq!(ARCADE.map(|(name, _)| name), GAMES);
    for workers in [0, 3] {
        let mut found = ARCADE;
        for (name, hash) in &mut found {
            *hash = hash_after_play(arcade(), workers, AnyScene::named(name, ())).await?;
        }
        assert_eq!(found, ARCADE, "on {workers} workers: {found:#018x?}");
    }
    Ok(())
}

/// Has a fault of each kind that needs no clock, restarts, and keeps all that it hears.
#[derive(Default, Serialize, Deserialize)]
struct Faulty {
    frames: u32,
    heard: Vec<Fault>,
    not_a_number: f32,
}

impl Scene for Faulty {
    const NAME: &str = "faulty";
    const ON_PANIC: OnPanic = OnPanic::RESTART;

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|faulty, _, fault: &Fault| faulty.heard.push(fault.clone()));
    }

    fn update(&mut self, cx: &mut Cx) {
        self.frames += 1;
        self.not_a_number = (-cx.time.dt()).sqrt();
        match self.frames {
            10 => cx.time.set_scale(-1.0),
            20 => drop(cx.assets.texture("missing.png")),
            30 => (0..20).for_each(|_| cx.stack.broadcast(())),
            200 => panic!("it broke"),
            _ => {}
        }
    }
}

#[tokio::test]
async fn a_game_with_faults_has_its_golden_hash() -> Outcome {
    for workers in [0, 3] {
        let game = game().collect_faults().limit(Limit::Mail, 10);
        let hash = hash_after_play(game, workers, Faulty::default().into()).await?;
        assert_eq!(hash, FAULTY, "on {workers} workers: {hash:#018x}");
    }
    Ok(())
}
