//! Bad numbers, dead entities and stale ids: a fault or `None`, and never a panic or a hang.

use greenroom::prelude::*;

use super::rig::*;
use crate::support::{Outcome, game};

/// A call with its source text. It is given an entity and a number.
type Call = (&'static str, fn(&mut Cx, Entity, f32));

macro_rules! calls {
    (|$cx:ident, $entity:tt, $number:tt| $($call:expr;)*) => {
        &[$((stringify!($call), |$cx, $entity, $number| {
            let _ = ($entity, $number, &$cx);
            let _ = $call;
        })),*]
    };
}

/// These take a scale, a duration or an amount, which may not be negative.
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

/// These take any finite number.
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

/// These only work a value out, or pass it to the game's own code.
const PURE: &[Call] = calls! { |cx, it, x|
    cx.camera.to_world(Vec2::splat(x));
    cx.camera.to_screen(Vec2::splat(x));
    [Ease::OutBounce, Ease::OutElastic, Ease::custom(|t| t)].map(|ease| ease.at(x));
    cx.timers.tween(0.1).call(x, -x, |_, _| ());
    cx.world.insert(it, Shape::polygon([]));
};

/// These change an entity, or start something on it.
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

/// A scene with a bit of everything for a bad value to spread to, all on the entity returned.
async fn busy_scene() -> Result<(Rig, Entity), Error> {
    let mut rig = Rig::start(game().collect_faults()).await?;
    let parts = (Transform::at(9.0, 9.0), square(), Text::new("a"), Health::new(3.0));
    let busy = rig.spawn("busy", parts).await?;
    rig.cx(move |cx| {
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
    Ok((rig, busy))
}

/// Makes the call, plays on, and returns the kinds of the faults. None is a panic.
async fn faults_of(rig: &mut Rig, (text, call): Call, it: Entity, x: f32) -> Vec<FaultKind> {
    rig.cx(move |cx| call(cx, it, x)).await.ok();
    rig.click_at(CENTER).await.unwrap();
    rig.step(2).await.unwrap();
    rig.state_hash().await.unwrap();
    let faults = rig.take_faults();
    assert!(faults.iter().all(|it| it.kind != FaultKind::Panic), "{text} with {x}: {faults:?}");
    faults.iter().map(|fault| fault.kind).collect()
}

/// The calls that gave no misuse fault for one of these numbers.
async fn accepted(calls: &[&[Call]], numbers: &[f32]) -> Result<Vec<String>, Error> {
    let mut accepted = Vec::new();
    for call in calls.concat() {
        for &x in numbers {
            let (mut rig, busy) = busy_scene().await?;
            if !faults_of(&mut rig, call, busy, x).await.contains(&FaultKind::Misuse) {
                accepted.push(format!("{} with {x}", call.0));
            }
        }
    }
    Ok(accepted)
}

#[tokio::test]
async fn a_number_that_is_not_finite_is_a_fault() -> Outcome {
    let numbers = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    assert_eq!(accepted(&[AMOUNTS, NUMBERS], &numbers).await?.join("\n"), "");
    assert_eq!(accepted(&[PURE], &numbers).await?.len(), PURE.len() * numbers.len());
    Ok(())
}

#[tokio::test]
async fn a_negative_amount_is_a_fault() -> Outcome {
    assert_eq!(accepted(&[AMOUNTS], &[-1.0]).await?, NOTHING);
    Ok(())
}

#[tokio::test]
async fn an_ordinary_number_is_no_fault() -> Outcome {
    let calls = [AMOUNTS, NUMBERS, PURE];
    assert_eq!(accepted(&calls, &[0.5]).await?.len(), calls.concat().len());
    Ok(())
}

#[tokio::test]
async fn an_extreme_number_never_panics_or_hangs() -> Outcome {
    accepted(&[AMOUNTS, NUMBERS, PURE], &[f32::MAX, f32::MIN, -1.0, 0.0, 1e-40]).await.map(drop)
}

/// One whose slot is in use again, one whose slot is free, and one that never lived.
async fn dead_entities(rig: &mut Rig) -> Result<[Entity; 3], Error> {
    let (freed, reused) = (rig.spawn("freed", ()).await?, rig.spawn("reused", ()).await?);
    rig.cx(move |cx| [freed, reused].map(|entity| cx.world.destroy(entity))).await?;
    let heir = rig.spawn("heir", (Transform::default(), Health::new(1.0))).await?;
    assert_eq!(heir.id(), reused.id());
    Ok([reused, freed, Entity::DANGLING])
}

#[tokio::test]
async fn writing_to_a_dead_entity_is_one_fault() -> Outcome {
    for &call in WRITES {
        for index in 0..3 {
            let (mut rig, _) = busy_scene().await?;
            let dead = dead_entities(&mut rig).await?[index];
            assert_eq!(
                faults_of(&mut rig, call, dead, 0.5).await,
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
    let mut rig = rig().await?;
    for dead in dead_entities(&mut rig).await? {
        rig.cx(move |cx| {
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
    assert_eq!(rig.heard(), NOTHING);
    Ok(())
}

#[tokio::test]
async fn ids_of_what_has_ended_touch_nothing_that_came_later() -> Outcome {
    let mut rig = rig().await?;
    let start = |cx: &mut Cx| {
        let listener = cx.events.listen(|cx, &()| cx.events.emit(note("heard")));
        (cx.timers.after(0.1, ()), cx.time.effect().lasting(0.1).scale_by(1.0), listener)
    };
    let (timer, effect, listener) = rig.cx(start).await?;
    rig.frame(0.1).await?;
    rig.cx(move |cx| cx.events.cancel(listener)).await?;
    let (_, later_effect, _) = rig.cx(start).await?;
    rig.cx(move |cx| {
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
    assert_eq!(rig.frame(0.1).await?, ["heard"]);
    Ok(())
}
