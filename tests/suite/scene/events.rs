//! Events inside a scene, and who hears them.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::harness::*;
use crate::support::{Outcome, assert_fails, game};

#[derive(Serialize, Deserialize)]
struct Ping;

#[derive(Serialize, Deserialize)]
struct Pong;

fn log_on_ping(cx: &mut Cx, line: &'static str) -> ListenerId {
    cx.events.listen(move |cx, Ping| cx.events.emit(note(line)))
}

async fn ping(game: &mut Harness) -> Result<Vec<String>, Error> {
    game.cx(|cx| cx.events.emit(Ping)).await?;
    Ok(game.take_log())
}

#[tokio::test]
async fn events_are_delivered_in_order_as_soon_as_their_callback_returns() -> Outcome {
    let mut game = Harness::new().await?;
    game.spawn("next", (game.tracer(),)).await?;
    let log = game.log();
    game.in_update(move |cx| {
        cx.events.emit(note("first"));
        cx.events.emit(note("second"));
        log.add("returning");
    })
    .await?;
    assert_eq!(game.take_log(), ["returning", "first", "second", "update next"]);
    Ok(())
}

#[tokio::test]
async fn a_listener_can_be_paused_alone_and_cancelled() -> Outcome {
    let mut game = Harness::new().await?;
    let [one, _] = game.cx(|cx| [log_on_ping(cx, "one"), log_on_ping(cx, "two")]).await?;
    for (paused, heard) in [(true, &["two"][..]), (false, &["one", "two"])] {
        game.cx(move |cx| cx.events.set_paused(one, paused)).await?;
        assert_eq!(game.cx(move |cx| cx.events.is_running(one)).await?, !paused);
        assert_eq!(ping(&mut game).await?, heard);
    }
    game.cx(move |cx| cx.events.cancel(one)).await?;
    assert_eq!(ping(&mut game).await?, ["two"]);
    Ok(())
}

#[tokio::test]
async fn a_listener_cancelled_during_a_delivery_does_not_run() -> Outcome {
    #[derive(Serialize, Deserialize)]
    struct Victim(ListenerId);
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        let holder = cx.world.spawn(());
        cx.events
            .listen(move |cx, Ping| cx.events.cancel(cx.world.get::<Victim>(holder).unwrap().0));
        let victim = Victim(log_on_ping(cx, "victim"));
        cx.world.insert(holder, victim);
        log_on_ping(cx, "bystander");
    })
    .await?;
    assert_eq!(ping(&mut game).await?, ["bystander"]);
    Ok(())
}

#[tokio::test]
async fn a_listener_added_during_a_delivery_waits_for_the_next() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| cx.events.listen(|cx, Ping| log_on_ping(cx, "late"))).await?;
    assert_eq!(ping(&mut game).await?, NOTHING);
    assert_eq!(ping(&mut game).await?, ["late"]);
    Ok(())
}

#[tokio::test]
async fn a_listener_added_in_play_hears_mail() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| log_on_ping(cx, "heard")).await?;
    game.cx(|cx| cx.stack.push(Menu)).await?;
    game.with(|_: &mut Menu, cx| cx.stack.broadcast(Ping)).await?;
    assert_eq!(game.run_frame(0.1).await?, ["heard"]);
    Ok(())
}

#[tokio::test]
async fn a_listener_on_an_entity_hears_only_it_and_ends_with_it() -> Outcome {
    let mut game = Harness::new().await?;
    let (bell, other) = (game.spawn("bell", ()).await?, game.spawn("other", ()).await?);
    let listen = move |cx: &mut Cx| {
        log_on_ping(cx, "scene");
        cx.events.listen_on(bell, |cx, _: &Destroyed| cx.events.emit(note("cracked")));
        cx.events.listen_on(bell, |cx, Ping| cx.events.emit(note("ding")))
    };
    let listener = game.cx(listen).await?;
    game.cx(move |cx| [other, bell].map(|entity| cx.events.emit_on(entity, Ping))).await?;
    assert_eq!(game.take_log(), ["ding"]);
    assert_eq!(ping(&mut game).await?, ["scene"]);

    game.cx(move |cx| cx.world.destroy(bell)).await?;
    assert_eq!(game.take_log(), ["cracked"]);
    game.cx(move |cx| assert!(!cx.events.is_running(listener))).await
}

#[tokio::test]
async fn a_destroyed_entity_hears_nothing_but_destroyed() -> Outcome {
    let mut game = Harness::new().await?;
    let bullet = game.spawn("bullet", (Watched,)).await?;
    game.cx(move |cx| {
        cx.events.listen_on(bullet, move |cx, _: &Note| cx.world.destroy(bullet));
        cx.events.listen_on(bullet, |cx, _: &Note| cx.events.emit(note("later listener")));
        cx.events.emit_on(bullet, note("first hit"));
        cx.events.emit_on(bullet, note("second hit"));
    })
    .await?;
    assert_eq!(game.take_log(), ["bullet: first hit", "bullet destroyed"]);
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Enemy(u8);

#[derive(Default, Serialize, Deserialize)]
struct Arena {
    heard: Vec<String>,
}

impl Arena {
    fn hear(&mut self, cx: &Cx, enemy: Entity, what: &str) {
        self.heard.push(format!("{what} {}", cx.world.get::<Enemy>(enemy).unwrap().0));
    }
}

impl Scene for Arena {
    const NAME: &str = "arena";

    fn wire(wire: &mut Wire<Self>) {
        wire.tagged::<Enemy>().on(|arena, cx, enemy, _: &Added| arena.hear(cx, enemy, "added"));
        wire.tagged::<Enemy>().on(|arena, cx, enemy, _: &Destroyed| arena.hear(cx, enemy, "gone"));
        wire.tagged::<Enemy>().on(|arena, cx, enemy, Ping| arena.hear(cx, enemy, "ping"));
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Enemy(1),));
    }
}

async fn in_arena(
    game: &mut Headless,
    f: impl FnOnce(&mut Cx) + Send + 'static,
) -> Result<Vec<String>, Error> {
    game.with(|_: &mut Arena, cx| f(cx)).await?;
    game.with(|arena: &mut Arena, _| std::mem::take(&mut arena.heard)).await
}

#[tokio::test]
async fn a_tag_listener_hears_present_and_future_enemies_and_nobody_else() -> Outcome {
    let mut game = game().headless(Arena::default()).await?;
    let heard = in_arena(&mut game, |cx| {
        let first = cx.world.single::<Enemy>().unwrap();
        for entity in [first, cx.world.spawn((Enemy(2),)), cx.world.spawn(())] {
            cx.events.emit_on(entity, Ping);
        }
        cx.events.emit(Ping);
    });
    assert_eq!(heard.await?, ["added 1", "added 2", "ping 1", "ping 2"]);

    let clear = |cx: &mut Cx| cx.world.each::<()>().for_each(|(row, ())| row.destroy());
    assert_eq!(in_arena(&mut game, clear).await?, ["gone 1", "gone 2"]);
    Ok(())
}

#[tokio::test]
async fn an_entity_destroyed_as_it_is_spawned_is_never_added() -> Outcome {
    let mut game = game().headless(Arena::default()).await?;
    let heard = in_arena(&mut game, |cx| {
        let brief = cx.world.spawn((Enemy(2),));
        cx.world.destroy(brief);
    });
    assert_eq!(heard.await?, ["added 1", "gone 2"]);
    Ok(())
}

#[tokio::test]
async fn no_listener_hears_the_entities_of_a_stopping_scene_go() -> Outcome {
    let mut game = Harness::new().await?;
    game.spawn("prop", (Watched,)).await?;
    game.cx(|cx| cx.stack.go(Menu)).await?;
    assert_eq!(game.run_frame(0.1).await?, NOTHING);
    Ok(())
}

#[tokio::test]
async fn tags_are_checked_when_the_event_fires() -> Outcome {
    let mut game = game().headless(Arena::default()).await?;
    in_arena(&mut game, |cx| {
        let (tamed, traitor) = (cx.world.single::<Enemy>().unwrap(), cx.world.spawn(()));
        cx.timers.timer().on(tamed).after(0.1, Ping);
        cx.timers.timer().on(traitor).after(0.1, Ping);
        cx.timers.call_after(0.05, move |cx| {
            cx.world.remove::<Enemy>(tamed);
            cx.world.insert(traitor, Enemy(2));
        });
    })
    .await?;
    game.step_by(0.1).await?;
    assert_eq!(in_arena(&mut game, |_| ()).await?, ["ping 2"]);
    Ok(())
}

#[tokio::test]
async fn handlers_that_set_each_other_off_for_ever_are_a_fault() -> Outcome {
    fn split(cx: &mut Cx) {
        let cell = cx.world.spawn(());
        cx.events.listen_on(cell, |cx, _: &Added| split(cx));
    }
    fn recurse(cx: &mut Cx) {
        cx.timers.timer().starting_now().times(1).call_every(1.0, recurse);
    }
    let loops: [fn(&mut Cx); 4] = [
        |cx| {
            cx.events.listen(|cx, Ping| cx.events.emit(Pong));
            cx.events.listen(|cx, Pong| cx.events.emit(Ping));
            cx.events.emit(Ping);
        },
        |cx| {
            cx.events.listen(|cx, Pong| (0..50).for_each(|_| cx.events.emit(Pong)));
            cx.events.emit(Pong);
        },
        split,
        recurse,
    ];
    let limits = ["1000 handlers", "1000000 events", "1000 handlers", "1000 handlers"];
    for (endless, limit) in loops.into_iter().zip(limits) {
        let mut game = Harness::new().await?;
        assert_fails(game.cx(endless).await, &[limit]);
        game.cx(|cx| cx.events.emit(note("still here"))).await?;
        assert_eq!(game.run_frame(0.1).await?, ["still here"]);
    }
    Ok(())
}

#[tokio::test]
async fn a_long_chain_of_events_that_ends_is_no_fault() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        cx.events.listen(|cx, &left: &u32| match left {
            0 => cx.events.emit(note("done")),
            _ => cx.events.emit(left - 1),
        });
        cx.events.emit(990_u32);
    })
    .await?;
    assert_eq!(game.take_log(), ["done"]);
    Ok(())
}
