//! Bad numbers, dead entities and stale ids: a fault or `None`, and never a panic or a hang.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Outcome, game};

/// The source text of a call, and a function that makes the call with an entity and a number.
type Call = (&'static str, fn(&mut Cx, Entity, f32));

macro_rules! calls {
    (|$cx:ident, $entity:tt, $number:tt| $($call:expr;)*) => {
        &[$((stringify!($call), |$cx, $entity, $number| {
            let _ = ($entity, $number, &$cx);
            let _ = $call;
        })),*]
    };
}

/// Calls that take a scale, a duration or an amount, which may not be negative.
const AMOUNTS: &[Call] = calls! { |cx, it, x|
    cx.time.set_scale(x);
    cx.time.scale_by(x);
    cx.time.freeze_for(x);
    cx.time.effect().lasting(x).scale_by(0.5);
    cx.time.effect().except(it).scale_by(x);
    cx.time.effect().only(it).scale_by(x);
    cx.time.effect().only(it).freeze_for(x);
    cx.game.set_time_scale(x);
    cx.stack.set_time_scale("lab", x);
    cx.world.set_time_scale(it, x);
    [(); 3].map(|()| (cx.time.scale_by(x), cx.time.effect().only(it).scale_by(x)));
    cx.timers.after(x, ());
    cx.timers.every(x, ());
    cx.timers.call_after(x, |_| ());
    cx.timers.call_every(x, |_| ());
    cx.timers.timer().on(it).fixed_clock().starting_now().times(u32::MAX).every(x, ());
    cx.timers.script(async move |s| loop { s.wait(x).await });
    cx.timers.tween(x).opacity(it, 0.0, 1.0);
    cx.timers.tween(x).yoyo().forever().call(0.0, 1.0, |_, _| ());
    cx.timers.tween(x).yoyo().times(u32::MAX).fixed_clock().rotation(it, 0.0, 1.0);
    cx.hurt(it, x);
    cx.heal(it, x);
    (cx.world.insert(it, Health::new(x)), cx.hurt(it, 1.0));
    cx.camera.set_zoom(x);
    cx.camera.set_follow_lag(x);
    cx.camera.shake(x, 1.0);
    cx.camera.shake(1.0, x);
    cx.rng.range(0.0..x);
};

/// Calls that take any finite number.
const NUMBERS: &[Call] = calls! { |cx, it, x|
    cx.timers.tween(0.1).position(it, Vec2::ZERO, vec2(x, 0.0));
    cx.timers.tween(0.1).rotation(it, x, 0.0);
    cx.timers.tween(0.1).scale(it, Vec2::ONE, Vec2::splat(x));
    cx.timers.tween(0.1).color(it, Color::RED, Color::rgb(x, 0.0, 0.0));
    cx.timers.tween(0.1).opacity(it, 0.0, x);
    cx.timers.tween(0.1).text_size(it, 1.0, x);
    cx.timers.tween(0.1).ease(Ease::custom(|_| x)).position(it, Vec2::ZERO, Vec2::ONE);
    cx.world.teleport(it, vec2(x, 0.0));
    cx.world.insert(it, Transform::at(x, 0.0));
    cx.world.insert(it, Transform::default().rotated(x));
    cx.world.insert(it, Transform::default().scaled(x));
    cx.world.insert(it, Transform::default().z(x));
    cx.world.insert(it, Pivot(vec2(x, 0.0)));
    cx.world.insert(it, Opacity(x));
    cx.world.insert(it, Text::new("text").size(x));
    cx.world.insert(it, Shape::rect(x, 1.0));
    cx.world.insert(it, Shape::circle(x));
    cx.world.insert(it, Shape::capsule(1.0, x));
    cx.world.insert(it, Shape::line(Vec2::ZERO, vec2(x, 0.0), 1.0));
    cx.world.insert(it, Shape::line(Vec2::ZERO, Vec2::ONE, x));
    cx.world.insert(it, Shape::polygon([Vec2::ZERO, Vec2::X, vec2(0.0, x)]));
    cx.world.insert(it, square().rounded(x));
    cx.world.insert(it, square().outline(x, Color::RED));
    cx.world.insert(it, square().color(Color::RED.alpha(x)));
    cx.world.insert(it, WatchScreen::margin(x));
    cx.camera.set_position(vec2(x, 0.0));
    cx.camera.set_rotation(x);
    cx.camera.set_bounds(Rect::new(0.0, 0.0, x, 1.0));
    cx.rng.chance(x);
};

/// Calls that only calculate a value, or pass it to the game's own code, and so accept any number.
const PURE: &[Call] = calls! { |cx, it, x|
    cx.camera.to_world(Vec2::splat(x));
    cx.camera.to_screen(Vec2::splat(x));
    [Ease::OutBounce, Ease::OutElastic, Ease::custom(|t| t)].map(|ease| ease.at(x));
    cx.timers.tween(0.1).call(x, -x, |_, _| ());
    cx.world.insert(it, Shape::polygon([]));
};

/// Calls that change an entity, or start something on it.
const WRITES: &[Call] = calls! { |cx, it, x|
    cx.world.insert(it, Hidden);
    cx.world.teleport(it, Vec2::ONE);
    cx.world.set_time_scale(it, x);
    cx.world.set_paused(it, true);
    cx.world.set_parent(it, cx.world.find("busy").unwrap());
    cx.world.set_parent(cx.world.find("busy").unwrap(), it);
    cx.world.clear_parent(it);
    cx.time.effect().except(it).scale_by(x);
    cx.time.effect().only(it).scale_by(x);
    cx.timers.timer().on(it).starting_now().call_every(x, |_| -> () { panic!("it fired") });
    cx.timers.timer().on(it).script(async |_| panic!("it ran"));
    cx.timers.tween(x).position(it, Vec2::ZERO, Vec2::ONE);
    cx.timers.tween(x).opacity(it, 0.0, 1.0);
    cx.timers.tween(x).on(it).call(0.0, 1.0, |_, _| -> () { panic!("it moved") });
    cx.events.listen_on(it, |_, _: &Note| ());
    cx.camera.follow(it);
    cx.hurt(it, x);
    cx.heal(it, x);
};

/// Returns a game, and an entity in it that uses many features, so that a bad value has much to
/// spread to.
async fn busy_scene() -> Result<(Harness, Entity), Error> {
    let mut game = Harness::start(game().collect_faults()).await?;
    let parts = (Transform::at(9.0, 9.0), square(), Text::new("a"), Health::new(3.0));
    let busy = game.spawn("busy", parts).await?;
    game.cx(move |cx| {
        cx.world.insert(busy, Watched);
        cx.world.insert(busy, WatchScreen::default());
        cx.world.insert(busy, Stopwatch::default());
        let child = cx.world.spawn((square(),));
        cx.world.set_parent(child, busy);
        cx.camera.follow(busy);
        cx.timers.timer().on(busy).every(0.5, ());
        let pulse = cx.timers.tween(0.5).forever().on(busy).call(0.0, 1.0, |_, _| ());
        cx.timers.script(async move |s| s.finished(pulse).await);
    })
    .await?;
    Ok((game, busy))
}

/// Makes the call, runs a few more frames, and returns the kinds of the faults. Asserts that none
/// of them is a panic.
async fn faults_of(game: &mut Harness, (text, call): Call, it: Entity, x: f32) -> Vec<FaultKind> {
    game.cx(move |cx| call(cx, it, x)).await.ok();
    game.click_at(CENTER).await.unwrap();
    game.step(2).await.unwrap();
    game.state_hash().await.unwrap();
    let faults = game.take_faults();
    assert!(faults.iter().all(|it| it.kind != FaultKind::Panic), "{text} with {x}: {faults:?}");
    faults.iter().map(|fault| fault.kind).collect()
}

/// Tries each call with each number, and describes the pairs that caused no misuse fault.
async fn accepted_calls(calls: &[&[Call]], numbers: &[f32]) -> Result<Vec<String>, Error> {
    let mut accepted_calls = Vec::new();
    for call in calls.concat() {
        for &x in numbers {
            let (mut game, busy) = busy_scene().await?;
            if !faults_of(&mut game, call, busy, x).await.contains(&FaultKind::Misuse) {
                accepted_calls.push(format!("{} with {x}", call.0));
            }
        }
    }
    Ok(accepted_calls)
}

#[tokio::test]
async fn a_number_that_is_not_finite_is_a_fault() -> Outcome {
    let numbers = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    assert_eq!(accepted_calls(&[AMOUNTS, NUMBERS], &numbers).await?.join("\n"), "");
    assert_eq!(accepted_calls(&[PURE], &numbers).await?.len(), PURE.len() * numbers.len());
    Ok(())
}

#[tokio::test]
async fn a_negative_amount_is_a_fault() -> Outcome {
    assert_eq!(accepted_calls(&[AMOUNTS], &[-1.0]).await?, NOTHING);
    Ok(())
}

#[tokio::test]
async fn an_ordinary_number_is_no_fault() -> Outcome {
    let calls = [AMOUNTS, NUMBERS, PURE];
    assert_eq!(accepted_calls(&calls, &[0.5]).await?.len(), calls.concat().len());
    Ok(())
}

#[tokio::test]
async fn an_extreme_number_never_panics_or_hangs() -> Outcome {
    accepted_calls(&[AMOUNTS, NUMBERS, PURE], &[f32::MAX, f32::MIN, -1.0, 0.0, 1e-40])
        .await
        .map(drop)
}

/// Returns three dead entities: one whose slot is in use again, one whose slot is free, and one
/// that never lived.
async fn dead_entities(game: &mut Harness) -> Result<[Entity; 3], Error> {
    let (freed, reused) = (game.spawn("freed", ()).await?, game.spawn("reused", ()).await?);
    game.cx(move |cx| [freed, reused].map(|entity| cx.world.destroy(entity))).await?;
    let heir = game.spawn("heir", (Transform::default(), Health::new(1.0))).await?;
    assert_eq!(heir.id(), reused.id());
    Ok([reused, freed, Entity::DANGLING])
}

#[tokio::test]
async fn writing_to_a_dead_entity_is_one_fault() -> Outcome {
    for &call in WRITES {
        for index in 0..3 {
            let (mut game, _) = busy_scene().await?;
            let dead = dead_entities(&mut game).await?[index];
            assert_eq!(
                faults_of(&mut game, call, dead, 0.5).await,
                [FaultKind::Misuse],
                "{}",
                call.0
            );
        }
    }
    Ok(())
}

#[tokio::test]
async fn reading_a_dead_entity_finds_nothing() -> Outcome {
    let mut game = Harness::new().await?;
    for dead in dead_entities(&mut game).await? {
        game.cx(move |cx| {
            cx.events.emit_on(dead, note("unheard"));
            assert_eq!(cx.effective_scale(dead), None);
            let world = &mut cx.world;
            world.destroy(dead);
            assert!(!world.is_alive(dead) && !world.is_paused(dead) && !world.has::<Name>(dead));
            assert!(world.get::<Name>(dead).is_none() && world.get_mut::<Name>(dead).is_none());
            assert!(world.one::<()>(dead).is_none() && world.remove::<Name>(dead).is_none());
            assert!(world.parent(dead).is_none() && world.children(dead).is_empty());
            assert!(world.time_scale(dead).is_none() && world.world_transform(dead).is_none());
            assert!(world.find("heir").is_some());
        })
        .await?;
    }
    assert_eq!(game.take_log(), NOTHING);
    Ok(())
}

#[tokio::test]
async fn ids_of_what_has_ended_touch_nothing_that_came_later() -> Outcome {
    let mut game = Harness::new().await?;
    let start = |cx: &mut Cx| {
        let listener = cx.events.listen(|cx, &()| cx.events.emit(note("heard")));
        (cx.timers.after(0.1, ()), cx.time.effect().lasting(0.1).scale_by(1.0), listener)
    };
    let (timer, effect, listener) = game.cx(start).await?;
    game.run_frame(0.1).await?;
    game.cx(move |cx| cx.events.cancel(listener)).await?;
    let (_, later_effect, _) = game.cx(start).await?;
    game.cx(move |cx| {
        for timer in [timer, TimerId::default()] {
            cx.timers.set_paused(timer, true);
            assert!(!cx.timers.is_running(timer) && !cx.timers.is_paused(timer));
            assert_eq!(cx.timers.time_left(timer), None);
            cx.timers.cancel(timer);
        }
        cx.events.set_paused(listener, true);
        cx.events.cancel(listener);
        cx.time.release(effect);
        assert!(!cx.events.is_running(listener) && !cx.time.is_running(effect));
        assert!(cx.time.is_running(later_effect));
    })
    .await?;
    assert_eq!(game.run_frame(0.1).await?, ["heard"]);
    Ok(())
}
