//! The arcade's games, played at random beside a copy that is inspected at random.

use greenroom::prelude::*;
use greenroom_examples::{Crypt, Invaders, Platformer, Rally, arcade};

use super::{SIDE, on_timeline};
use crate::{simulation::rng::Rng, support::Outcome};

const KEYS: [Key; 6] = [Key::Left, Key::Right, Key::Up, Key::Space, Key::R, Key::Escape];
const BUTTONS: [&str; 9] =
    ["Step back", "Stack", "Entities", "Mail", "Scene", "Timers", "Shared", "Last change", "Fault"];

/// Looks around the paused game, and comes back to its present.
async fn look_around(game: &mut Headless, rng: &mut Rng) -> Outcome {
    game.click("Pause").await?;
    for _ in 0..6 {
        let share = rng.below(100) as f32 / 100.0;
        match rng.below(4) {
            0 => game.click_at(on_timeline(share)).await?,
            1 => game.click_at(vec2(SIDE * share, rng.below(470) as f32)).await?,
            2 => game.click_at(vec2(SIDE + 70.0, 270.0 + 190.0 * share)).await?,
            _ => game.click(rng.pick(&BUTTONS)).await?,
        }
    }
    game.click("Now").await
}

async fn looking_changes_no_hash(first: fn() -> AnyScene, seed: u64) -> Outcome {
    let mut rng = Rng(seed);
    let [plain, inspected] = [(); 2].map(|()| arcade().workers(0).headless(first()));
    let (mut plain, mut inspected) = (plain.await?, inspected.await?);
    inspected.press(Key::F4);
    for round in 0..5 {
        for _ in 0..4 {
            let (key, frames) = (rng.pick(&KEYS), rng.pick(&[1, 2, 7, 14]));
            for game in [&mut plain, &mut inspected] {
                game.press(key);
                game.step(frames).await?;
                game.release(key);
                game.step(1).await?;
            }
        }
        look_around(&mut inspected, &mut rng).await?;
        inspected.click("Play").await?;
        plain.step(1).await?;
        assert_eq!(
            plain.state_hash().await?,
            inspected.state_hash().await?,
            "seed {seed}, round {round}"
        );
    }
    assert_eq!(
        Vec::from_iter(
            inspected.take_warnings().iter().filter(|it| !it.contains("it is disabled"))
        ),
        [""; 0]
    );
    Ok(())
}

#[tokio::test]
async fn looking_changes_no_hash_in_the_arcade() -> Outcome {
    let games: [fn() -> AnyScene; 4] = [
        || Rally::default().into(),
        || Invaders::default().into(),
        || Platformer::default().into(),
        || Crypt::default().into(),
    ];
    for (seed, first) in (0..).zip(games) {
        looking_changes_no_hash(first, seed).await?;
    }
    Ok(())
}
