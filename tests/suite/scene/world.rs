//! Spawning, destroying, components and queries.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::harness::*;
use crate::support::{Outcome, assert_fails};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Coin(u32);

fn coins(cx: &Cx) -> Vec<u32> {
    let mut values: Vec<_> = cx.world.iter::<&Coin>().map(|(_, coin)| coin.0).collect();
    values.sort_unstable();
    values
}

async fn with_coins<const N: usize>() -> Result<(Harness, [Entity; N]), Error> {
    let mut game = Harness::new().await?;
    let mut values = 1..;
    let spawn =
        move |cx: &mut Cx| [(); N].map(|()| cx.world.spawn((Coin(values.next().unwrap()),)));
    let ids = game.cx(spawn).await?;
    Ok((game, ids))
}

#[tokio::test]
async fn components_can_be_added_read_changed_and_taken_off() -> Outcome {
    let (mut game, [coin]) = with_coins().await?;
    game.cx(move |cx| {
        let world = &mut cx.world;
        assert!(world.one::<(&Coin, &Transform)>(coin).is_none());
        world.insert(coin, Transform::at(1.0, 2.0));
        world.insert(coin, Coin(5));
        world.get_mut::<Coin>(coin).unwrap().0 += 1;
        let (value, transform) = world.one::<(&Coin, &mut Transform)>(coin).unwrap();
        transform.pos.x = value.0 as f32;
        assert_eq!(world.get(coin), Some(&Transform::at(6.0, 2.0)));
        assert_eq!([world.remove(coin), world.remove(coin)], [Some(Coin(6)), None]);
        assert!(!world.has::<Coin>(coin) && world.has::<Transform>(coin));
    })
    .await
}

#[tokio::test]
async fn teleporting_gives_an_entity_a_place() -> Outcome {
    let (mut game, [coin]) = with_coins().await?;
    for x in [1.0, 2.0] {
        game.cx(move |cx| cx.world.teleport(coin, vec2(x, 3.0))).await?;
        assert_eq!(game.get::<Transform>(coin).await?, Transform::at(x, 3.0));
    }
    Ok(())
}

#[tokio::test]
async fn game_logic_skips_the_paused_and_newborn_while_reads_see_them() -> Outcome {
    let (mut game, [active, paused, destroyed]) = with_coins().await?;
    game.in_update(move |cx| {
        cx.world.set_paused(paused, true);
        cx.world.destroy(destroyed);
        cx.world.spawn((Coin(4),));
        let visited: Vec<_> = cx.world.each::<&Coin>().map(|(row, _)| row.id()).collect();
        assert_eq!((visited, cx.world.ids::<Coin>()), (vec![active], vec![active]));
        assert_eq!(coins(cx), [1, 2, 4]);
        assert_eq!((cx.world.count::<Coin>(), cx.world.len()), (3, 3));
    })
    .await
}

#[tokio::test]
async fn queries_can_ask_for_and_rule_out_tags() -> Outcome {
    let (mut game, [_, hidden]) = with_coins().await?;
    game.cx(move |cx| {
        cx.world.insert(hidden, Hidden);
        cx.world.each::<With<&mut Coin, &Hidden>>().for_each(|(_, coin)| coin.0 += 10);
        cx.world.each::<Without<&mut Coin, &Hidden>>().for_each(|(_, coin)| coin.0 += 100);
        assert_eq!(coins(cx), [12, 101]);
    })
    .await
}

#[tokio::test]
async fn single_needs_exactly_one() -> Outcome {
    let (mut game, [first, second]) = with_coins().await?;
    game.cx(move |cx| {
        assert_eq!(cx.world.single::<Coin>(), None);
        cx.world.destroy(first);
        assert_eq!((cx.world.single::<Coin>(), cx.world.is_empty()), (Some(second), false));
        cx.world.destroy(second);
        assert_eq!((cx.world.single::<Coin>(), cx.world.is_empty()), (None, true));
    })
    .await
}

#[tokio::test]
async fn a_name_finds_the_oldest_live_entity_that_has_it() -> Outcome {
    let mut game = Harness::new().await?;
    let (older, newer) = (game.spawn("door", (Hidden,)).await?, game.spawn("door", ()).await?);
    game.cx(move |cx| {
        assert_eq!((cx.world.find("door"), cx.world.find("key")), (Some(older), None));
        cx.world.destroy(older);
        assert_eq!(cx.world.find("door"), Some(newer));
    })
    .await
}

#[tokio::test]
async fn what_rows_spawn_and_destroy_shows_right_after_the_loop() -> Outcome {
    let (mut game, [first, second, spare]) = with_coins().await?;
    // Free one slot, so that the spawns below need both a reused slot and new ones.
    game.cx(move |cx| cx.world.destroy(spare)).await?;
    game.in_update(move |cx| {
        let mut pieces = Vec::new();
        for (row, &Coin(value)) in cx.world.each::<&Coin>() {
            row.destroy();
            for piece in [value * 10, value * 10 + 1] {
                pieces.push((row.spawn((Coin(piece),)), Coin(piece)));
            }
        }
        for (id, piece) in pieces {
            assert_eq!(cx.world.get(id), Some(&piece));
        }
        assert_eq!(coins(cx), [10, 11, 20, 21]);
        assert!([first, second, spare].iter().all(|&id| !cx.world.is_alive(id)));
        assert_eq!(cx.world.each::<&Coin>().count(), 0, "the pieces are newborn");
    })
    .await?;
    game.in_update(|cx| assert_eq!(cx.world.each::<&Coin>().count(), 4)).await
}

#[tokio::test]
async fn a_rows_spawn_can_be_given_a_timer_inside_the_loop() -> Outcome {
    let (mut game, [_]) = with_coins().await?;
    game.in_update(|cx| {
        for (row, _) in cx.world.each::<&Coin>() {
            let spark = row.spawn((Name::new("spark"),));
            cx.timers.timer().on(spark).after(0.1, note("out"));
        }
    })
    .await?;
    assert_eq!(game.run_frame(0.1).await?, ["spark: out"]);
    Ok(())
}

#[tokio::test]
async fn a_row_is_skipped_once_an_earlier_row_has_destroyed_its_parent() -> Outcome {
    let (mut game, [parent, child]) = with_coins().await?;
    game.cx(move |cx| {
        cx.world.set_parent(child, parent);
        assert_eq!(cx.world.each::<&Coin>().map(|(row, _)| row.destroy()).count(), 1);
        assert!(cx.world.is_empty());
    })
    .await
}

#[tokio::test]
async fn a_panic_in_a_loop_keeps_the_world_and_the_rows_spawns() -> Outcome {
    let (mut game, [_]) = with_coins().await?;
    let broken = game.in_update(|cx| {
        let (row, _) = cx.world.each::<&Coin>().next().unwrap();
        row.spawn((Coin(2),));
        panic!("mid-loop");
    });
    assert_fails(broken.await, &["mid-loop"]);
    game.cx(|cx| assert_eq!(coins(cx), [1, 2])).await
}

#[tokio::test]
async fn two_components_of_one_type_are_a_fault_that_leaves_the_world_whole() -> Outcome {
    let spawns: [fn(&mut Cx); 2] = [
        |cx| cx.world.each::<&Coin>().for_each(|(row, _)| _ = row.spawn((Coin(7), Coin(8)))),
        |cx| _ = cx.world.spawn((Coin(7), Hidden, Coin(8))),
    ];
    for spawn in spawns {
        let (mut game, [_, _]) = with_coins().await?;
        let result = game.in_update(spawn).await;
        assert_eq!(game.cx(|cx| coins(cx)).await?, [1, 2]);
        assert_fails(result, &["Coin", "twice", file!()]);
    }
    Ok(())
}

#[tokio::test]
async fn a_newborn_is_drawn_at_once_and_updated_in_the_next_frame() -> Outcome {
    let mut game = Harness::new().await?;
    let tracer = game.tracer();
    game.in_update(|cx| _ = cx.world.spawn((Name::new("bullet"), square(), tracer))).await?;
    assert_eq!((game.drawn().len(), game.take_log().len()), (1, 0));
    assert_eq!(game.run_frame(0.1).await?, ["update bullet"]);
    Ok(())
}

#[tokio::test]
async fn one_born_in_a_fixed_step_sits_out_the_rest_of_that_frame() -> Outcome {
    let mut game = Harness::new().await?;
    let spawn = |cx: &mut Cx| cx.world.spawn((Name::new("early"), Stopwatch::default()));
    game.cx(move |cx| cx.timers.timer().fixed_clock().call_after(0.0, spawn)).await?;
    game.run_frame(0.1).await?;
    let early = game.cx(|cx| cx.world.find("early").unwrap()).await?;
    let Stopwatch { frame, step } = game.get(early).await?;
    assert_eq!((frame, step), (0.0, 0.0));
    Ok(())
}

#[tokio::test]
async fn a_destroyed_entity_and_its_children_are_neither_updated_nor_drawn() -> Outcome {
    let mut game = Harness::new().await?;
    let ship = game.spawn("ship", (square(), game.tracer())).await?;
    let gun = game.spawn("gun", (square(), game.tracer())).await?;
    game.cx(move |cx| cx.world.set_parent(gun, ship)).await?;
    assert_eq!(game.drawn().len(), 2);
    game.in_update(move |cx| {
        cx.world.destroy(ship);
        cx.world.destroy(ship);
        assert!(!cx.world.is_alive(gun) && cx.world.get::<Shape>(ship).is_none());
    })
    .await?;
    assert_eq!(game.take_log(), ["cleanup gun", "cleanup ship"]);
    assert_eq!(game.drawn(), []);
    Ok(())
}
