//! Where a save falls among a frame's requests, and at the end of the game.

use std::{
    sync::{Condvar, Mutex},
    time::Duration,
};

use greenroom::{MemoryStorage, prelude::*};
use serde::{Deserialize, Serialize, Serializer};

use super::{
    helpers::{InLevel, Level, Points, level, level_game, outcomes},
    yard::Purse,
};
use crate::support::{Blank, Outcome};

#[tokio::test]
async fn a_save_and_then_go_holds_the_level() -> Outcome {
    let mut game = level_game().scene::<Blank>().headless(Level::default()).await?;
    let leave = |cx: &mut Cx| {
        cx.saves.save("quick");
        cx.stack.go(Blank);
    };
    game.cx(move |cx| cx.timers.call_after(0.0, leave)).await?;
    game.step(1).await?;
    assert_eq!(game.stack(), ["blank"]);
    game.load("quick").await?;
    assert_eq!(game.stack(), ["level"]);
    Ok(())
}

#[tokio::test]
async fn a_save_and_then_a_load_gets_that_save() -> Outcome {
    let mut game = level().await?;
    game.save_score("quick", 1).await?;
    game.set_score(2).await?;
    game.cx(|cx| [cx.saves.save("quick"), cx.saves.load("quick")]).await?;
    game.set_score(3).await?;
    assert_eq!(outcomes(&mut game).await?.last().unwrap(), "loaded quick");
    assert_eq!(game.score().await?, 2);
    Ok(())
}

#[tokio::test]
async fn a_save_follows_all_of_the_frame_but_the_savers_later_stack_verbs() -> Outcome {
    let game = level_game().scene::<Blank>().shared(Purse(0));
    let mut game = game.headless(Level::default()).await?;
    let earn = |cx: &mut Cx| {
        cx.stack.send("level", Points(1));
        cx.shared.update(|purse: &mut Purse| purse.0 += 1);
    };
    let saver = move |cx: &mut Cx| {
        cx.stack.with_policy(Policy::OVERLAY).push(Blank);
        cx.saves.save("quick");
        earn(cx);
        cx.game.set_time_scale(0.5);
        cx.stack.push(Blank);
    };
    let other = move |cx: &mut Cx| {
        earn(cx);
        cx.stack.with_policy(Policy::OVERLAY).push(Blank);
    };
    game.cx(|cx| cx.stack.launch(Blank)).await?;
    game.cx(move |cx| cx.timers.call_after(0.0, saver)).await?;
    game.with(move |_: &mut Blank, cx| cx.timers.call_after(0.0, other)).await?;
    game.step(1).await?;
    assert_eq!(game.stack().len(), 5);

    game.load("quick").await?;
    assert_eq!(game.stack(), ["level", "blank", "blank", "blank"]);
    let facts = game.cx(|cx| (cx.shared.get().cloned(), cx.game.time_scale())).await?;
    assert_eq!(facts, (Some(Purse(2)), 0.5));
    game.step(1).await?;
    assert_eq!(game.score().await?, 2);
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Autosave;

impl Scene for Autosave {
    const NAME: &str = "autosave";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, cx, _: &Quitting| cx.saves.save("auto"));
    }

    fn exit(&mut self, cx: &mut Cx, _: &Exit) {
        cx.saves.set_data("farewell", &true);
    }
}

#[tokio::test]
async fn pending_saves_and_data_are_written_before_the_game_ends() -> Outcome {
    let storage = MemoryStorage::new();
    let start =
        || level_game().global(Autosave).storage(storage.clone()).headless(Level::default());
    let mut game = start().await?;
    game.set_score(7).await?;
    game.cx(|cx| (cx.game.quit(), cx.saves.save("last"), cx.saves.set_data("best", &7))).await?;
    assert!(game.has_quit());

    let mut game = start().await?;
    assert_eq!((game.data("best")?, game.data("farewell")?), (Some(7), Some(true)));
    assert_eq!([game.score_in("last").await?, game.score_in("auto").await?], [7, 7]);
    Ok(())
}

/// A component whose serialisation blocks until a second one is being serialised at the same time.
#[derive(Deserialize)]
struct Partner;

impl Serialize for Partner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        static ARRIVED: Mutex<u32> = Mutex::new(0);
        static ARRIVAL: Condvar = Condvar::new();
        let mut arrived = ARRIVED.lock().unwrap();
        *arrived += 1;
        ARRIVAL.notify_all();
        let waited = ARRIVAL.wait_timeout_while(arrived, Duration::from_secs(20), |it| *it < 2);
        assert!(!waited.unwrap().1.timed_out(), "no other scene was being captured");
        serializer.serialize_unit_struct("Partner")
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct KnowsPartners;

impl Plugin for KnowsPartners {
    fn wire(wire: &mut Wire<Self>) {
        wire.saves::<(Partner,)>();
    }
}

#[tokio::test]
async fn scenes_are_captured_in_parallel() -> Outcome {
    let game = level_game().workers(3).scene::<Blank>().plugin(KnowsPartners);
    let mut game = game.headless(Level::default()).await?;
    game.cx(|cx| (cx.world.spawn((Partner,)), cx.stack.push(Blank))).await?;
    game.with(|_: &mut Blank, cx| cx.world.spawn((Partner,))).await?;
    game.save("quick").await
}
