//! Slow motion and hitstop.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Blank, InScene, Outcome, assert_fails, game};

async fn scale(game: &mut Harness) -> Result<f32, Error> {
    game.cx(|cx| cx.time.effective_scale()).await
}

fn start_keyed_effect(cx: &mut Cx, key: &str, factor: f32) -> EffectId {
    cx.time.effect().key(key).scale_by(factor)
}

#[tokio::test]
async fn effects_on_different_keys_multiply_and_leave_the_scenes_own_scale() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| [start_keyed_effect(cx, "a", 0.5), start_keyed_effect(cx, "b", 0.5)]).await?;
    game.cx(|cx| assert_eq!((cx.time.effective_scale(), cx.time.scale()), (0.25, 1.0))).await
}

#[tokio::test]
async fn effects_without_a_key_multiply() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| [cx.time.scale_by(0.5), cx.time.scale_by(0.5)]).await?;
    assert_eq!(scale(&mut game).await?, 0.25);
    Ok(())
}

#[tokio::test]
async fn the_latest_effect_on_a_key_wins_until_it_is_released() -> Outcome {
    let mut game = Harness::new().await?;
    let [older, newer] =
        game.cx(|cx| [start_keyed_effect(cx, "a", 0.25), start_keyed_effect(cx, "a", 0.4)]).await?;
    assert_eq!(scale(&mut game).await?, 0.4);
    game.cx(move |cx| {
        assert!(cx.time.is_running(older));
        cx.time.release(newer);
        assert!(!cx.time.is_running(newer));
    })
    .await?;
    assert_eq!(scale(&mut game).await?, 0.25);
    Ok(())
}

#[tokio::test]
async fn a_freeze_yields_on_its_own_key_and_beats_every_other() -> Outcome {
    for (key, factor, expected) in [("hit", 0.4, 0.4), ("haste", 2.0, 0.0)] {
        let mut game = Harness::new().await?;
        game.cx(|cx| cx.time.effect().key("hit").freeze_for(1.0)).await?;
        game.cx(move |cx| start_keyed_effect(cx, key, factor)).await?;
        assert_eq!(scale(&mut game).await?, expected);
        assert_eq!(game.cx(|cx| cx.time.is_frozen()).await?, expected == 0.0);
    }
    Ok(())
}

#[tokio::test]
async fn a_masked_effect_keeps_ageing() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| cx.time.effect().key("a").lasting(1.0).scale_by(0.25)).await?;
    game.step(15).await?;
    game.cx(|cx| cx.time.effect().key("a").lasting(0.5).scale_by(0.4)).await?;
    for (frames, expected) in [(29, 0.4), (1, 0.25), (14, 0.25), (1, 1.0)] {
        game.step(frames).await?;
        assert_eq!(scale(&mut game).await?, expected, "after frame {}", game.frames());
    }
    Ok(())
}

#[tokio::test]
async fn a_freeze_counts_real_time_and_any_pause_holds_it() -> Outcome {
    let pauses: [[fn(&mut Cx); 2]; 4] = [
        [|_| (), |_| ()],
        [|cx| _ = cx.stack.push(Menu), |cx| cx.stack.pop()],
        [|cx| cx.stack.pause("lab"), |cx| cx.stack.resume("lab")],
        [|cx| cx.game.set_paused(true), |cx| cx.game.set_paused(false)],
    ];
    for (index, [pause, resume]) in pauses.into_iter().enumerate() {
        let mut game = Harness::new().await?;
        let runner = game.spawn("runner", (Stopwatch { frame: -1.0, step: -1.0 },)).await?;
        game.cx(|cx| cx.time.freeze_for(0.15)).await?;
        for expected in [0.0, 0.1] {
            game.cx(pause).await?;
            // Mail wakes a paused scene, which must not age its effects either.
            game.cx(|cx| cx.stack.send("lab", note("wake"))).await?;
            game.step(if index == 0 { 0 } else { 30 }).await?;
            game.cx(resume).await?;
            game.run_frame(0.1).await?;
            assert_eq!(game.get::<Stopwatch>(runner).await?.frame, expected, "pause {index}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn losing_focus_holds_a_freeze() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| cx.game.set_pause_on_blur(true)).await?;
    game.cx(|cx| cx.time.freeze_for(0.15)).await?;
    game.set_focus(false);
    game.step(60).await?;
    assert_eq!(scale(&mut game).await?, 0.0);
    Ok(())
}

#[tokio::test]
async fn only_a_winning_effects_exceptions_count() -> Outcome {
    let mut game = Harness::new().await?;
    let hero = game.spawn("hero", ()).await?;
    game.cx(move |cx| {
        cx.time.effect().key("a").except(hero).scale_by(0.25);
        start_keyed_effect(cx, "b", 0.5);
        assert_eq!((cx.time.effective_scale(), cx.effective_scale(hero)), (0.125, Some(0.5)));

        let masking = start_keyed_effect(cx, "a", 0.5);
        assert_eq!(cx.effective_scale(hero), Some(0.25));
        cx.time.release(masking);
        assert_eq!(cx.effective_scale(hero), Some(0.5));
    })
    .await
}

#[tokio::test]
async fn a_spared_entitys_rows_timers_and_tweens_run_at_its_own_scale() -> Outcome {
    let mut game = Harness::new().await?;
    let hero = game.spawn("hero", (Transform::default(), Stopwatch::default())).await?;
    let extra = game.spawn("extra", (Transform::default(), Stopwatch::default())).await?;
    let start = move |cx: &mut Cx| {
        cx.time.effect().except(hero).scale_by(0.5);
        cx.world.set_time_scale(hero, 2.0);
        [hero, extra].map(|entity| {
            cx.timers.tween(1.0).position(entity, Vec2::ZERO, Vec2::X);
            cx.timers.timer().on(entity).after(1.0, ())
        })
    };
    let timers = game.cx(start).await?;
    game.run_frame(0.1).await?;
    game.cx(move |cx| {
        for ((entity, dt), timer) in [(hero, 0.2), (extra, 0.05)].into_iter().zip(timers) {
            assert_close(cx.world.get::<Stopwatch>(entity).unwrap().frame, dt);
            assert_close(cx.world.get::<Transform>(entity).unwrap().pos.x, dt);
            assert_close(cx.timers.time_left(timer).unwrap(), 1.0 - dt);
            let (row, ()) = cx.world.each::<()>().find(|(row, ())| row.id() == entity).unwrap();
            assert_close(row.dt(), dt);
        }
    })
    .await
}

#[tokio::test]
async fn a_spared_entitys_timer_fires_in_a_hitstop() -> Outcome {
    let mut game = Harness::new().await?;
    let flash = game.spawn("flash", ()).await?;
    game.cx(move |cx| {
        cx.time.effect().except(flash).freeze_for(1.0);
        cx.timers.timer().on(flash).every(0.2, note("blink"));
        cx.timers.after(0.1, note("frozen"));
    })
    .await?;
    assert_eq!(game.run_tenths(4).await?, ["", "flash: blink", "", "flash: blink"]);
    Ok(())
}

#[tokio::test]
async fn an_effect_on_one_entity_has_its_own_keys_and_leaves_the_scene_alone() -> Outcome {
    let mut game = Harness::new().await?;
    let enemy = game.spawn("enemy", (Stopwatch::default(),)).await?;
    game.cx(move |cx| {
        start_keyed_effect(cx, "stagger", 0.5);
        cx.time.effect().only(enemy).key("stagger").lasting(0.25).scale_by(0.25);
        cx.time.effect().only(enemy).key("stagger").freeze_for(0.15);
    })
    .await?;
    for expected in [0.0, 0.0125, 0.05] {
        game.run_frame(0.1).await?;
        assert_close(game.get::<Stopwatch>(enemy).await?.frame, expected);
        assert_eq!(scale(&mut game).await?, 0.5);
    }
    Ok(())
}

#[tokio::test]
async fn the_next_life_of_a_slot_starts_clean() -> Outcome {
    let mut game = Harness::new().await?;
    let old = game.spawn("old", ()).await?;
    let stagger = game
        .cx(move |cx| {
            cx.time.effect().except(old).scale_by(0.5);
            cx.world.set_time_scale(old, 3.0);
            cx.world.set_paused(old, true);
            cx.time.effect().only(old).scale_by(0.1)
        })
        .await?;
    game.cx(move |cx| cx.world.destroy(old)).await?;
    let new = game.spawn("new", (Stopwatch::default(),)).await?;
    assert_eq!(new.id(), old.id(), "the slot is used again");

    game.run_frame(0.1).await?;
    assert_close(game.get::<Stopwatch>(new).await?.frame, 0.05);
    game.cx(move |cx| {
        assert!(!cx.time.is_running(stagger) && !cx.world.is_alive(old));
        assert_eq!((cx.effective_scale(old), cx.effective_scale(new)), (None, Some(0.5)));
    })
    .await
}

#[tokio::test]
async fn a_bad_scale_or_duration_is_a_fault_and_no_effect() -> Outcome {
    let calls: [fn(&mut Cx, f32); 6] = [
        |cx, bad| cx.time.set_scale(bad),
        |cx, bad| cx.game.set_time_scale(bad),
        |cx, bad| cx.stack.set_time_scale("lab", bad),
        |cx, bad| _ = cx.time.scale_by(bad),
        |cx, bad| _ = cx.time.freeze_for(bad),
        |cx, bad| _ = cx.time.effect().lasting(bad).scale_by(0.5),
    ];
    let mut game = Harness::new().await?;
    for call in calls {
        for bad in [-1.0, f32::NAN, f32::INFINITY] {
            let result = game.cx(move |cx| call(cx, bad)).await;
            assert_fails(result, &["lab", &bad.to_string(), "0 or more", file!()]);
            assert_eq!(scale(&mut game).await?, 1.0);
        }
    }
    Ok(())
}

#[tokio::test]
async fn releasing_an_effect_twice_leaves_later_ones_alone() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        let slow = cx.time.scale_by(0.5);
        cx.time.release(slow);
        cx.time.scale_by(0.25);
        cx.time.release(slow);
        assert_eq!(cx.time.effective_scale(), 0.25);
    })
    .await
}

#[tokio::test]
async fn hundreds_of_effects_multiply_alike_before_and_after_a_load() -> Outcome {
    let mut game = game().scene::<Blank>().headless(Blank).await?;
    let factor = |index: u8| 0.9 + f32::from(index) / 1000.0;
    let (spared, freeze) = game
        .cx(move |cx| {
            let spared: Vec<_> = (0..200).map(|_| cx.world.spawn(())).collect();
            for (index, &entity) in (0..).zip(&spared) {
                let key = index.to_string();
                cx.time.effect().key(&key).except(spared[0]).scale_by(7.0);
                cx.time.effect().key(&key).except(entity).scale_by(factor(index));
                let passing = start_keyed_effect(cx, &key, 0.3);
                cx.time.release(passing);
            }
            let freeze = cx.time.effect().except(spared[5]).scale_by(0.0);
            (spared, freeze)
        })
        .await?;
    let scales = move |cx: &mut Cx| {
        Vec::from_iter(spared.iter().filter_map(|&entity| cx.effective_scale(entity)))
    };
    let running = game.cx(scales.clone()).await?.into_iter().map(|scale| scale > 0.0);
    assert!(running.eq((0..200).map(|index| index == 5)));

    game.cx(move |cx| cx.time.release(freeze)).await?;
    let before = game.cx(scales.clone()).await?;
    let all: f64 = (0..200).map(|index| f64::from(factor(index))).product();
    assert_close(game.cx(|cx| cx.time.effective_scale()).await?, all);
    (0..).zip(&before).for_each(|(index, &it)| assert_close(it, all / f64::from(factor(index))));
    game.save("slot").await?;
    game.load("slot").await?;
    assert_eq!(game.cx(scales).await?, before);
    Ok(())
}
