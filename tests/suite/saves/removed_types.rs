//! Saves that hold what the game no longer has.

use greenroom::{MemoryStorage, OldSave, prelude::*};
use serde::{Deserialize, Serialize};

use super::helpers::{OutcomeLog, Points, assert_one_line, outcomes};
use crate::support::{Outcome, assert_fails, game};

#[derive(Default, Serialize, Deserialize)]
struct Level<const LISTENS: bool>(u32);

impl<const LISTENS: bool> Scene for Level<LISTENS> {
    const NAME: &str = "level";

    fn wire(wire: &mut Wire<Self>) {
        if LISTENS {
            wire.on(|_, _, _: &SceneEntered| ());
            wire.on(|level, _, points: &Points| level.0 += points.0);
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Cheats;

impl Plugin for Cheats {
    fn wire(_: &mut Wire<Self>) {}
}

#[derive(Clone, Serialize, Deserialize)]
struct Purse(u32);

/// A storage whose slot "old" was saved just after the level had entered and `act` had run.
async fn saved_after(game: Game, act: fn(&mut Cx)) -> Result<MemoryStorage, Error> {
    let storage = MemoryStorage::new();
    let mut game =
        game.scene::<Level<true>>().storage(storage.clone()).headless(Level::<true>(0)).await?;
    game.with(move |_: &mut Level<true>, cx| act(cx)).await?;
    game.save("old").await?;
    Ok(storage)
}

async fn version_2<const LISTENS: bool>(
    storage: &MemoryStorage,
    migration: fn(&mut OldSave<'_>),
) -> Result<Headless, Error> {
    let game =
        game().scene::<Level<LISTENS>>().global(OutcomeLog::default()).storage(storage.clone());
    game.version(2).migration(1, migration).headless(Level::<LISTENS>(0)).await
}

#[tokio::test]
async fn mail_for_a_listener_that_is_gone_does_not_stop_a_load() -> Outcome {
    let mut without = version_2::<false>(&saved_after(game(), |_| {}).await?, |_| {}).await?;
    without.load("old").await?;
    assert_eq!(
        without.take_warnings(),
        [""; 0],
        "the engine's own events cannot have been renamed"
    );

    let storage = saved_after(game(), |cx| cx.stack.send("level", Points(1))).await?;
    let mut without = version_2::<false>(&storage, |_| {}).await?;
    without.with(|_: &mut Level<false>, cx| cx.saves.load("old")).await?;
    assert_eq!(outcomes(&mut without).await?, ["loaded old"]);
    assert_one_line(&without.take_warnings(), &["`Points`", "dropped", "`Game::migration`"]);
    Ok(())
}

#[tokio::test]
async fn a_migration_removes_components_letters_timers_plugins_and_shared_values() -> Outcome {
    let storage = saved_after(game().plugin(Cheats).shared(Purse(1)), |cx| {
        let flag = cx.world.spawn((Name::new("flag"), Transform::default(), Points(1)));
        cx.timers.tween(0.1).then(Points(2)).position(flag, Vec2::ZERO, Vec2::X);
        cx.timers.after(0.1, Points(3));
        cx.stack.send("level", Points(4));
    })
    .await?;
    assert_fails(version_2::<false>(&storage, |_| {}).await?.load("old").await, &["unknown type"]);

    let remove = |save: &mut OldSave<'_>| {
        ["Points", "Cheats", "Purse"].into_iter().for_each(|name| save.remove_type(name));
    };
    let mut game = version_2::<false>(&storage, remove).await?;
    game.load("old").await?;
    game.step(10).await?;
    let flag = |_: &mut Level<false>, cx: &mut Cx| cx.world.world_transform(cx.world.find("flag")?);
    assert_eq!(game.with(flag).await?.unwrap().pos, Vec2::X, "the tween goes on without its event");
    assert_eq!(game.take_warnings(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_migration_removes_some_letters_and_timers_of_a_type() -> Outcome {
    let storage = saved_after(game(), |cx| {
        [1, 200].into_iter().for_each(|it| cx.stack.send("level", Points(it)));
        [2, 400].into_iter().for_each(|it| _ = cx.timers.after(0.1, Points(it)));
    })
    .await?;
    let small = |save: &mut OldSave<'_>| save.retain_events("Points", |it| it.as_u64() < Some(100));
    let mut game = version_2::<true>(&storage, small).await?;
    game.load("old").await?;
    game.step(10).await?;
    assert_eq!(game.with(|level: &mut Level<true>, _| level.0).await?, 3);
    Ok(())
}
