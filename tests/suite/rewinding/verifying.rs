//! `verify_rewinds` tells a game's author what a rewind would lose.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::world::{Yard, hashes, yard_game};
use crate::support::{Blank, InScene, Outcome, assert_fails, game};

#[derive(Default, Serialize, Deserialize)]
struct Careless {
    #[serde(skip)]
    bonus: u32,
    score: u32,
    counts_outside: bool,
}

impl Scene for Careless {
    const NAME: &str = "careless";

    fn update(&mut self, cx: &mut Cx) {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        self.score += self.bonus;
        if self.counts_outside {
            cx.world.spawn((Name::new(COUNT.fetch_add(1, Relaxed).to_string()),));
        }
    }
}

async fn verify(change: fn(&mut Careless)) -> Outcome {
    let mut game = game().verify_rewinds().headless(Careless::default()).await?;
    game.step(3).await?;
    game.with(move |scene: &mut Careless, _| change(scene)).await?;
    game.step(3).await
}

#[tokio::test]
async fn it_catches_a_skipped_field_that_matters() {
    let result = verify(|scene| scene.bonus = 5).await;
    assert_eq!(result.as_ref().err().map(Error::kind), Some(ErrorKind::Diverged));
    assert_fails(
        result,
        &["frame 4", "scene \"careless\"", "`state.score` is 5", "0 in the rewound"],
    );
}

#[tokio::test]
async fn it_catches_state_outside_the_game_and_names_the_component() {
    let path = "`world.entities.0.components.greenroom::Name` is \"0\"";
    assert_fails(verify(|scene| scene.counts_outside = true).await, &["frame 4", path, "a static"]);
}

#[tokio::test]
async fn it_names_a_closure_that_no_rewind_can_get_past() -> Outcome {
    let mut game = game().verify_rewinds().headless(Blank).await?;
    let place = format!("{}:{}", file!(), line!() + 1);
    game.cx(|cx| cx.timers.call_after(0.1, |_| {})).await?;
    assert_fails(game.step(20).await, &["frame 6", &place]);
    Ok(())
}

#[tokio::test]
async fn a_sound_game_passes_through_a_transition_and_is_not_changed() -> Outcome {
    let run = async |game: Game| {
        let mut game = game.headless(Yard::default()).await?;
        let before = hashes(&mut game, 50).await?;
        game.press(Key::Enter);
        Ok::<_, Error>([before, hashes(&mut game, 30).await?])
    };
    assert_eq!(run(yard_game().verify_rewinds()).await?, run(yard_game()).await?);
    Ok(())
}
