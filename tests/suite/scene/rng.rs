//! A scene's random numbers.

use std::collections::BTreeSet;

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Outcome, assert_near, game};

fn rolls(cx: &mut Cx) -> [u64; 4] {
    [(); 4].map(|()| cx.rng.range(..))
}

#[tokio::test]
async fn a_seed_repeats_its_numbers_and_another_does_not() -> Outcome {
    let mut seen = Vec::new();
    for seed in [7, 7, 8] {
        seen.push(Harness::start(game().seed(seed)).await?.cx(rolls).await?);
    }
    assert_eq!(seen[0], seen[1]);
    assert_ne!(seen[0], seen[2]);
    Ok(())
}

#[tokio::test]
async fn each_scene_has_numbers_of_its_own_that_no_other_uses_up() -> Outcome {
    let mut seen = Vec::new();
    for lab_rolls in [1, 5] {
        let mut game = Harness::new().await?;
        let first =
            game.cx(move |cx| (0..lab_rolls).map(|_| rolls(cx)).collect::<Vec<_>>()).await?;
        game.cx(|cx| cx.stack.push(Lab::default())).await?;
        seen.push(game.cx(rolls).await?);
        assert!(!first.contains(&seen[0]));
    }
    assert_eq!(seen[0], seen[1]);
    Ok(())
}

#[tokio::test]
async fn a_range_gives_all_of_its_numbers_and_no_others() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        let open: BTreeSet<i32> = (0..200).map(|_| cx.rng.range(-2..2)).collect();
        let closed: BTreeSet<u8> = (0..200).map(|_| cx.rng.range(253..=255)).collect();
        assert_eq!((open, closed), ([-2, -1, 0, 1].into(), [253, 254, 255].into()));
        assert_eq!(cx.rng.range(1.5..=1.5), 1.5);
        assert!(cx.rng.range(f32::MIN..f32::MAX).is_finite());

        let floats: Vec<f32> = (0..4000).map(|_| cx.rng.range(-4.0..4.0)).collect();
        assert!(floats.iter().all(|float| (-4.0..4.0).contains(float)));
        assert_near(floats.iter().filter(|&&float| float > 2.0).count() as f64, 1000, 100.0);
    })
    .await
}

#[tokio::test]
async fn chances_choices_shuffles_and_directions_cover_their_cases() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        let mut hits = |odds| (0..1000).filter(|_| cx.rng.chance(odds)).count();
        assert_eq!((hits(0.0), hits(1.0)), (0, 1000));
        assert_near(hits(0.2) as f64, 200, 50.0);

        let chosen: BTreeSet<_> = (0..100).map(|_| cx.rng.choose(&[1, 2, 3]).copied()).collect();
        assert_eq!(chosen, [Some(1), Some(2), Some(3)].into());
        assert_eq!(cx.rng.choose::<u8>(&[]), None);

        let mut orders = [[1, 2, 3]; 100];
        orders.iter_mut().for_each(|order| cx.rng.shuffle(order));
        assert_eq!(BTreeSet::from(orders).len(), 6);

        let directions = [(); 1000].map(|()| cx.rng.direction());
        assert!(directions.iter().all(|direction| direction.is_normalized()));
        assert!(directions.iter().sum::<Vec2>().length() < 100.0);
    })
    .await
}
