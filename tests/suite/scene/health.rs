//! Hurting, healing and dying.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Outcome, assert_fails};

#[tokio::test]
async fn hurt_comes_before_death_and_only_the_healed_die_again() -> Outcome {
    let mut game = Harness::new().await?;
    let orc = game.spawn("orc", (Watched, Health::new(2.0))).await?;
    game.cx(move |cx| [5.0, 1.0].map(|amount| cx.hurt(orc, amount))).await?;
    assert_eq!(game.take_log(), ["orc hurt 5", "orc died", "orc hurt 1"]);
    assert_eq!(game.get::<Health>(orc).await?.current, 0.0);

    game.cx(move |cx| cx.heal(orc, 1.0)).await?;
    game.cx(move |cx| cx.hurt(orc, 1.0)).await?;
    assert_eq!(game.take_log(), ["orc healed 1", "orc hurt 1", "orc died"]);
    Ok(())
}

#[tokio::test]
async fn healing_stops_at_the_maximum() -> Outcome {
    let mut game = Harness::new().await?;
    let orc = game.spawn("orc", (Watched, Health::new(2.0))).await?;
    game.cx(move |cx| cx.hurt(orc, 1.5)).await?;
    assert_eq!(game.get::<Health>(orc).await?.current, 0.5);
    game.cx(move |cx| cx.heal(orc, 9.0)).await?;
    assert_eq!(game.get::<Health>(orc).await?, Health::new(2.0));
    assert_eq!(game.take_log(), ["orc hurt 1.5", "orc healed 9"]);
    Ok(())
}

#[tokio::test]
async fn hurting_what_has_no_health_is_a_fault() -> Outcome {
    let mut game = Harness::new().await?;
    let wall = game.spawn("wall", (Watched,)).await?;
    assert_fails(game.cx(move |cx| cx.hurt(wall, 1.0)).await, &["`Health`", file!()]);
    assert_eq!(game.take_log(), NOTHING);
    Ok(())
}
