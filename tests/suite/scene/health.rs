//! Hurting, healing and dying.

use greenroom::prelude::*;

use super::rig::*;
use crate::support::{Outcome, assert_fails};

#[tokio::test]
async fn hurt_comes_before_death_and_only_the_healed_die_again() -> Outcome {
    let mut rig = rig().await?;
    let orc = rig.spawn("orc", (Watched, Health::new(2.0))).await?;
    rig.cx(move |cx| [5.0, 1.0].map(|amount| cx.hurt(orc, amount))).await?;
    assert_eq!(rig.heard(), ["orc hurt 5", "orc died", "orc hurt 1"]);
    assert_eq!(rig.get::<Health>(orc).await?.current, 0.0);

    rig.cx(move |cx| cx.heal(orc, 1.0)).await?;
    rig.cx(move |cx| cx.hurt(orc, 1.0)).await?;
    assert_eq!(rig.heard(), ["orc healed 1", "orc hurt 1", "orc died"]);
    Ok(())
}

#[tokio::test]
async fn healing_stops_at_the_maximum() -> Outcome {
    let mut rig = rig().await?;
    let orc = rig.spawn("orc", (Watched, Health::new(2.0))).await?;
    rig.cx(move |cx| cx.hurt(orc, 1.5)).await?;
    assert_eq!(rig.get::<Health>(orc).await?.current, 0.5);
    rig.cx(move |cx| cx.heal(orc, 9.0)).await?;
    assert_eq!(rig.get::<Health>(orc).await?, Health::new(2.0));
    assert_eq!(rig.heard(), ["orc hurt 1.5", "orc healed 9"]);
    Ok(())
}

#[tokio::test]
async fn hurting_what_has_no_health_is_a_fault() -> Outcome {
    let mut rig = rig().await?;
    let wall = rig.spawn("wall", (Watched,)).await?;
    assert_fails(rig.cx(move |cx| cx.hurt(wall, 1.0)).await, &["`Health`", file!()]);
    assert_eq!(rig.heard(), NOTHING);
    Ok(())
}
