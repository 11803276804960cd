//! A save either loads, or ends in `SaveFailed` with the slot as it was.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::helpers::{InLevel, Level, OutcomeLog, assert_one_line, level_game, outcomes};
use crate::support::{Blank, InScene, Outcome, assert_fails, game};

/// A value that serde cannot read back when it is empty, because the skipped field has no default.
#[derive(Clone, Serialize, Deserialize)]
struct Bag {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    items: Vec<u32>,
}

impl Plugin for Bag {
    fn wire(_: &mut Wire<Self>) {}
}

const EMPTY: Bag = Bag { items: Vec::new() };

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Reward {
    Gold { amount: u128 },
}

#[derive(Default, Serialize, Deserialize)]
struct Shop {
    bag: Option<Bag>,
    reward: Option<Reward>,
}

impl Scene for Shop {
    const NAME: &str = "shop";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, _, _: &Bag| ());
    }
}

#[tokio::test]
async fn a_value_that_could_not_be_read_back_fails_the_save_wherever_it_is() -> Outcome {
    type Spoil = fn(&mut Shop, &mut Cx);
    let cases: [(Spoil, [_; 2]); 6] = [
        (|shop, _| shop.bag = Some(EMPTY), ["`items`", "`bag`"]),
        (|shop, _| shop.reward = Some(Reward::Gold { amount: 5 }), ["128", "`reward.amount`"]),
        (|_, cx| _ = cx.world.spawn((EMPTY,)), ["`items`", "components.Bag"]),
        (|_, cx| _ = cx.timers.after(1.0, EMPTY), ["`items`", "timers."]),
        (|_, cx| cx.stack.send("shop", EMPTY), ["`items`", "inbox."]),
        (|_, cx| cx.shared.update(|bag: &mut Bag| *bag = EMPTY), ["`items`", "shared.Bag"]),
    ];
    for (spoil, [cause, place]) in cases {
        let game = game().scene::<Shop>().shared(Bag { items: vec![1] });
        let mut game = game.headless(Shop::default()).await?;
        game.save("auto").await?;
        let good = game.export_save("auto").await?;
        game.with(spoil).await?;
        assert_fails(game.save("auto").await, &[cause, place, "needs `default`", "as it was"]);
        assert_eq!(game.export_save("auto").await?, good);
    }

    let mut game = level_game().plugin(EMPTY).headless(Level::default()).await?;
    InLevel::cx(&mut game, |cx| cx.saves.save("auto")).await?;
    assert_one_line(&outcomes(&mut game).await?, &["failed auto", "plugins.Bag"]);
    assert!(!game.has_save("auto"));
    Ok(())
}

#[tokio::test]
async fn data_that_could_not_be_read_back_leaves_the_old_value() -> Outcome {
    let mut game = level_game().collect_faults().headless(Level::default()).await?;
    game.set_data("bag", &Bag { items: vec![1] }).await?;
    assert_fails(game.set_data("bag", &EMPTY).await, &["`items`", "needs `default`"]);
    InLevel::cx(&mut game, |cx| cx.saves.set_data("bag", &EMPTY)).await?;
    assert_one_line(&outcomes(&mut game).await?, &["failed bag", "`items`"]);
    assert_one_line(&game.take_faults(), &["`items`"]);
    assert_eq!(game.data::<Bag>("bag")?.unwrap().items, [1]);
    Ok(())
}

/// Saves as it enters. It also either panics or pushes another `Eager`, without end.
#[derive(Serialize, Deserialize)]
struct Eager {
    panics: bool,
}

impl Scene for Eager {
    const NAME: &str = "eager";

    fn enter(&mut self, cx: &mut Cx) {
        if !self.panics {
            cx.stack.push(Self { panics: false });
        }
        cx.saves.save("auto");
        assert!(!self.panics, "it broke");
    }
}

/// Counts the outcomes that have arrived: the saves that succeeded, and the failures with this
/// cause.
async fn count_outcomes(game: &mut Headless, cause: &str) -> Result<(usize, usize), Error> {
    let all = outcomes(game).await?;
    let failed = all.iter().filter(|it| it.starts_with("failed") && it.contains(cause)).count();
    Ok((all.iter().filter(|it| it.starts_with("saved")).count(), failed))
}

#[tokio::test]
async fn a_save_that_a_limit_drops_while_it_waits_fails() -> Outcome {
    let waits: [fn(&mut Headless, &mut Option<Transition>); 2] = [
        |_, fade| *fade = Some(Transition::fade(0.2)),
        |game, _| game.stall(OutcomeLog::NAME, 0.2),
    ];
    for wait in waits {
        let game = level_game().collect_faults().limit(Limit::Requests, 2);
        let (mut game, mut fade) = (game.headless(Level::default()).await?, None);
        wait(&mut game, &mut fade);
        if let Some(fade) = fade {
            InLevel::cx(&mut game, move |cx| cx.stack.with(fade).push(Level::default())).await?;
        }
        for _ in 0..5 {
            game.step(1).await?;
            InLevel::cx(&mut game, |cx| cx.saves.save("auto")).await?;
        }
        game.step(30).await?;
        let (saved, failed) = count_outcomes(&mut game, "`Limit::Requests`").await?;
        assert!(saved + failed == 5 && failed >= 2, "{saved} saved and {failed} failed");
    }
    Ok(())
}

#[tokio::test]
async fn a_save_that_is_dropped_as_it_is_asked_for_fails() -> Outcome {
    let game = level_game().scene::<Eager>().collect_faults();
    let game = game.limit(Limit::Requests, 3).limit(Limit::StackChain, 3);
    let mut game = game.headless(Level::default()).await?;
    InLevel::cx(&mut game, |cx| (0..8).for_each(|_| _ = cx.saves.save("auto"))).await?;
    assert_eq!(count_outcomes(&mut game, "`Limit::Requests`").await?, (3, 5));

    InLevel::cx(&mut game, |cx| cx.stack.push(Eager { panics: true })).await?;
    assert_eq!(count_outcomes(&mut game, "failed to start").await?, (0, 1));

    InLevel::cx(&mut game, |cx| cx.stack.push(Eager { panics: false })).await?;
    let entered = game.stack().len() - 1;
    assert_eq!(count_outcomes(&mut game, "`Limit::StackChain`").await?, (0, entered));
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Coin;

#[tokio::test]
async fn a_component_that_would_fail_a_save_is_a_warning_when_it_is_first_spawned() -> Outcome {
    let mut registered = game().scene::<Blank>().headless(Blank).await?;
    for expected in [1, 0] {
        InScene::cx(&mut registered, |cx| cx.world.spawn((Coin, Transform::default()))).await?;
        let warnings = registered.take_warnings();
        assert_eq!(warnings.len(), expected);
        for remedy in ["`wire.saves::<(Coin,)>()`", "`Blank::wire`", "`wire.behaviour::<Coin>()`"] {
            assert!(warnings.iter().all(|it| it.contains(remedy)), "{warnings:?}");
        }
        InScene::cx(&mut registered, |cx| cx.stack.change(Blank)).await?;
    }

    let mut never_saved = game().headless(Blank).await?;
    InScene::cx(&mut never_saved, |cx| cx.world.spawn((Coin,))).await?;
    assert_eq!(never_saved.take_warnings(), [""; 0]);
    Ok(())
}
