//! Scripts that are saved, hashed and rewound.

use greenroom::{SavedScript, Steps, prelude::*};
use serde::{Deserialize, Serialize};

use super::world::hashes;
use crate::support::{Blank, InScene, Outcome, assert_fails, game};

#[derive(Clone, Serialize, Deserialize)]
struct Parade {
    marchers: u32,
}

impl SavedScript for Parade {
    async fn run(self, mut s: Steps) {
        for _ in 0..self.marchers {
            let marcher = s.with(|cx| cx.world.spawn((Transform::default(),))).await;
            let walk =
                move |cx: &mut Cx| cx.timers.tween(0.05).position(marcher, Vec2::ZERO, Vec2::X);
            let walk = s.with(walk).await;
            s.finished(walk).await;
            if s.with(|cx| cx.rng.chance(0.5)).await {
                s.wait(0.03).await;
            }
            s.wait(0.0).await;
        }
        s.until(|cx| cx.time.elapsed() > 0.5).await;
        s.with(|cx| cx.events.emit(Ended)).await;
    }
}

#[derive(Serialize, Deserialize)]
struct Ended;

/// The frames in which a parade ended.
#[derive(Default, Serialize, Deserialize)]
struct Street {
    frames: u32,
    ends: Vec<u32>,
}

impl Scene for Street {
    const NAME: &str = "street";

    fn wire(wire: &mut Wire<Self>) {
        wire.saved_script::<Parade>();
        wire.on(|street, _, _: &Ended| street.ends.push(street.frames));
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.timers.saved_script(Parade { marchers: 3 });
    }

    fn update(&mut self, _: &mut Cx) {
        self.frames += 1;
    }
}

fn street_game() -> Game {
    game().scene::<Street>()
}

async fn outcome(game: &mut Headless) -> Result<(Vec<u32>, usize), Error> {
    game.with(|street: &mut Street, cx| (street.ends.clone(), cx.world.len())).await
}

#[tokio::test]
async fn it_goes_on_the_same_from_a_save_or_a_rewind_at_any_frame() -> Outcome {
    let mut plain = street_game().headless(Street::default()).await?;
    let expected = hashes(&mut plain, 40).await?;
    assert_eq!(outcome(&mut plain).await?, (vec![31], 3));

    let mut loaded = street_game().verify_rewinds().headless(Street::default()).await?;
    for hash in expected {
        loaded.save("slot").await?;
        loaded.load("slot").await?;
        assert_eq!(hashes(&mut loaded, 1).await?, [hash]);
    }
    assert_eq!(loaded.take_warnings(), [""; 0]);
    Ok(())
}

/// The fixture was saved at frame 12, so `Parade`'s steps cannot change.
#[tokio::test]
async fn a_stored_save_from_the_middle_of_one_goes_on_to_its_end() -> Outcome {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/format-1/saved-script.json");
    let mut game = street_game().headless(Street::default()).await?;
    game.import_save("slot", std::fs::read_to_string(path).unwrap()).await?;
    game.load("slot").await?;
    game.step(28).await?;
    assert_eq!(outcome(&mut game).await?, (vec![31], 3));
    Ok(())
}

#[derive(Clone, Serialize, Deserialize)]
struct Ticker(u32);

impl SavedScript for Ticker {
    async fn run(self, mut s: Steps) {
        for _ in 0..self.0 {
            s.wait(0.025).await;
        }
        s.with(|cx| cx.world.spawn(())).await;
    }
}

#[tokio::test]
async fn its_waits_add_up_exactly_and_it_ends_with_its_entity() -> Outcome {
    let mut game = game().headless(Blank).await?;
    let (owner, _) = game
        .cx(|cx| {
            let owner = cx.world.spawn(());
            cx.timers.timer().on(owner).saved_script(Ticker(20));
            (owner, cx.timers.saved_script(Ticker(40)))
        })
        .await?;
    game.step(10).await?;
    game.cx(move |cx| cx.world.destroy(owner)).await?;
    game.step(49).await?;
    assert_eq!(game.cx(|cx| cx.world.len()).await?, 0);
    game.step(1).await?;
    assert_eq!(game.cx(|cx| cx.world.len()).await?, 1);
    Ok(())
}

#[tokio::test]
async fn its_value_and_its_progress_are_hashed() -> Outcome {
    let hash = async |ticks| {
        let mut game = game().headless(Blank).await?;
        game.cx(move |cx| cx.timers.saved_script(Ticker(ticks))).await?;
        game.state_hash().await
    };
    assert_ne!(hash(2).await?, hash(3).await?);
    Ok(())
}

#[tokio::test]
async fn one_that_is_not_wired_refuses_a_save_with_the_remedy() -> Outcome {
    let mut game = game().scene::<Blank>().headless(Blank).await?;
    game.cx(|cx| cx.timers.saved_script(Ticker(1))).await?;
    assert_fails(game.save("slot").await, &["`wire.saved_script::<Ticker>()` to `Blank::wire`"]);
    Ok(())
}

#[tokio::test]
async fn a_migration_can_remove_one_and_one_that_takes_other_steps_is_a_fault() -> Outcome {
    let mut old = street_game().headless(Street::default()).await?;
    old.step(12).await?;
    old.save("slot").await?;
    let save = old.export_save("slot").await?;
    let load = async |migrate: fn(&mut greenroom::OldSave<'_>)| {
        let game = street_game().version(2).migration(1, migrate);
        let mut game = game.headless(Street::default()).await?;
        game.import_save("slot", save.clone()).await?;
        game.load("slot").await?;
        game.step(40).await?;
        outcome(&mut game).await
    };
    assert_eq!(load(|save| save.remove_type("Parade")).await?.0, [0; 0]);
    let more = load(|save| save.events("Parade").for_each(|it| it["marchers"] = 4.into())).await?;
    assert_eq!(more.1, 4);
    let none = load(|save| save.events("Parade").for_each(|it| it["marchers"] = 0.into())).await;
    assert_fails(none, &["the script `Parade` was stopped at step 1", file!()]);
    Ok(())
}

#[derive(Clone, Serialize, Deserialize)]
enum Wrong {
    NeverWaits,
    AwaitsAnother,
    WaitsForNaN,
}

impl SavedScript for Wrong {
    async fn run(self, mut s: Steps) {
        match self {
            Self::NeverWaits => loop {
                s.with(|_| ()).await;
            },
            Self::AwaitsAnother => std::future::pending().await,
            Self::WaitsForNaN => s.wait(f32::NAN).await,
        }
    }
}

#[tokio::test]
async fn one_that_cannot_go_on_is_stopped_with_the_cause() -> Outcome {
    for (script, cause) in [
        (Wrong::NeverWaits, "the limit of 10000 steps"),
        (Wrong::AwaitsAnother, "cannot wake"),
        (Wrong::WaitsForNaN, "a wait: its length"),
    ] {
        let mut game = game().headless(Blank).await?;
        assert_fails(game.cx(|cx| cx.timers.saved_script(script)).await, &["`Wrong`", cause]);
        game.step(1).await?;
    }
    Ok(())
}
