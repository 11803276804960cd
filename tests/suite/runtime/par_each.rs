//! `World::par_each` gives what `each` gives, on any number of workers.

use std::{collections::BTreeSet, sync::Arc, thread};

use greenroom::prelude::*;

use super::workers::Rendezvous;
use crate::support::{Blank, InScene, Outcome, assert_fails, game};

/// Starts a scene of a thousand entities in three tables. Some are paused, and some are slowed.
async fn start(workers: usize) -> Result<Headless, Error> {
    let mut game = game().workers(workers).headless(Blank).await?;
    game.cx(|cx| {
        for index in 0..1_000_u16 {
            let entity = cx.world.spawn((Transform::at(index.into(), 0.0),));
            match index % 7 {
                0 => cx.world.insert(entity, Hidden),
                1 => cx.world.insert(entity, Opacity(0.5)),
                2 => cx.world.set_paused(entity, true),
                3 => cx.world.set_time_scale(entity, 0.25),
                _ => {}
            }
        }
    })
    .await?;
    game.step(1).await?;
    Ok(game)
}

#[tokio::test]
async fn it_visits_what_each_visits_and_returns_the_results_in_that_order() -> Outcome {
    let mut hashes = BTreeSet::new();
    for workers in [0, 1, 2, 8] {
        let mut game = start(workers).await?;
        let visit = |cx: &mut Cx| {
            cx.world.spawn((Transform::default(),));
            cx.world.destroy(cx.world.ids::<Hidden>()[0]);
            let each =
                Vec::from_iter(cx.world.each::<&Transform>().map(|(row, _)| (row.id(), row.dt())));
            let parallel = cx.world.par_each::<&mut Transform, _>(|row, at| {
                at.pos.y += row.dt();
                (row.id(), row.dt())
            });
            (each, parallel)
        };
        let (each, parallel) = game.cx(visit).await?;
        assert_eq!((each.len(), &each), (1_000 - 143 - 1, &parallel), "on {workers} workers");
        hashes.insert(game.state_hash().await?);
    }
    assert_eq!(hashes.len(), 1);
    Ok(())
}

#[tokio::test]
async fn with_a_second_core_two_entities_are_visited_at_the_same_moment() -> Outcome {
    let threads = thread::available_parallelism().unwrap().get().min(2);
    let rendezvous = Arc::new(Rendezvous::default());
    let visit =
        move |cx: &mut Cx| cx.world.par_each::<&Transform, _>(|_, _| rendezvous.wait_for(threads));
    assert!(start(2).await?.cx(visit).await?.into_iter().all(|has_met| has_met));
    Ok(())
}

#[tokio::test]
async fn the_first_panic_is_the_fault_and_the_state_after_it_is_the_same_on_any_workers() -> Outcome
{
    let mut hashes = BTreeSet::new();
    for workers in [0, 1, 2, 8] {
        let mut game = start(workers).await?;
        let before = game.state_hash().await?;
        let visit = |cx: &mut Cx| {
            cx.world.par_each::<&mut Transform, _>(|_, at| {
                assert!(![4.0, 998.0].contains(&at.pos.x), "at {}", at.pos.x);
                at.pos.y += 1.0;
            });
        };
        assert_fails(game.cx(visit).await, &["`par_each` panicked: at 4", "runtime/par_each.rs"]);
        let after = game.state_hash().await?;
        assert_ne!(after, before);
        hashes.insert(after);
    }
    assert_eq!(hashes.len(), 1);
    Ok(())
}
