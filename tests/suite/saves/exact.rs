//! A loaded game goes on as if it had never been saved.

use greenroom::{Json, MemoryStorage, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    helpers::{yard_after, yard_game},
    json_editing::scene_in,
    process::{GameProgram, YARD},
    yard::Yard,
};
use crate::support::{Blank, InScene, Outcome, game};

const FRAMES: u32 = 40;
const TAPS_OF_ESCAPE: [u32; 2] = [18, 22];

async fn play_frame(game: &mut Headless, frame: u32) -> Result<u64, Error> {
    if TAPS_OF_ESCAPE.contains(&frame) {
        game.tap(Key::Escape).await?;
    } else {
        game.step_by([0.011, 0.04, 0.017][frame as usize % 3]).await?;
    }
    game.state_hash().await
}

#[tokio::test]
async fn a_save_of_any_frame_goes_on_with_the_same_hashes() -> Outcome {
    let storage = MemoryStorage::new();
    let mut saver = yard_after(yard_game().seed(3).storage(storage.clone()), 0).await?;
    let mut never_saved = yard_after(yard_game().seed(3), 0).await?;
    let mut hashes = vec![never_saved.state_hash().await?];
    for frame in 1..=FRAMES {
        saver.save(&(frame - 1).to_string()).await?;
        hashes.push(play_frame(&mut never_saved, frame).await?);
        assert_eq!(Some(&play_frame(&mut saver, frame).await?), hashes.last());
    }
    for saved in 0..FRAMES {
        let mut game = yard_after(yard_game().seed(4).storage(storage.clone()), 0).await?;
        game.load(&saved.to_string()).await?;
        assert_eq!(game.state_hash().await?, hashes[saved as usize], "loading frame {saved}");
        for frame in saved + 1..=FRAMES.min(saved + 8) {
            let hash = play_frame(&mut game, frame).await?;
            assert_eq!(hash, hashes[frame as usize], "frame {frame}, from a save of {saved}");
        }
        assert_eq!(game.take_warnings(), [""; 0]);
    }
    Ok(())
}

/// The hash lines of the last `frames` frames of the recording, newest first. A small game's
/// recording has one for every frame.
fn last_checks(program: &GameProgram, frames: u32) -> Vec<String> {
    let replay = program.read("replay");
    let lines: Vec<_> = replay.lines().collect();
    let checks = lines.windows(2).filter(|pair| pair[0].starts_with("{\"frame\""));
    let checks = checks.rev().take(frames as usize).map(|pair| pair[1].to_owned());
    checks.inspect(|line| assert!(line.starts_with("{\"check\""), "{line}")).collect()
}

#[tokio::test]
async fn a_new_process_goes_on_with_the_same_hash_on_every_frame() -> Outcome {
    let mut dry_run = yard_after(yard_game().seed(3), 0).await?;
    while !dry_run.with(|_: &mut Yard, cx| cx.time.is_frozen()).await? {
        assert!(dry_run.frames() < 30, "no crate lands");
        dry_run.step(1).await?;
    }
    let landing = u32::try_from(dry_run.frames()).unwrap();
    let (program, keys) = (GameProgram::new(YARD), [(35, "tap Escape"), (42, "tap Escape")]);
    program.script(&keys, 0);
    program.run("--seed 3 --script keys.txt --frames 90 --record replay");
    let uninterrupted = last_checks(&program, 90);

    let moments = [
        ("mid-tween", 3, "yard", "/timers/entries/0/tween"),
        ("mid-collision", landing, "yard", "/physics/touching/0"),
        ("with mail in flight", landing, "ledger", "/inbox/0"),
        ("mid-hitstop, with mail on its way back", landing + 1, "yard", "/inbox/0"),
        ("under a menu", 38, "rest", ""),
    ];
    for (moment, cut, scene, evidence) in moments {
        program.script(&keys, 0);
        program.run(&format!("--seed 3 --script keys.txt --frames {cut} --save-dir . --save cut"));
        let mut file: Json = serde_json::from_str(&program.read("cut.json")).unwrap();
        assert!(scene_in(&mut file, scene).pointer(evidence).is_some(), "it is not {moment}");

        program.script(&keys, cut);
        let rest = 90 - cut;
        let load = "--seed 8 --workers 3 --save-dir . --load cut --record replay";
        program.run(&format!("{load} --script keys.txt --frames {rest}"));
        assert_eq!(last_checks(&program, rest), uninterrupted[..rest as usize], "{moment}");
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Pointer(Entity);

/// Spawns 50 entities, and returns their ids followed by the order of three queries.
fn spawn_fifty(cx: &mut Cx) -> [Vec<Entity>; 4] {
    let spawn = |nth: u8| match nth % 3 {
        0 => cx.world.spawn((Transform::default(), Hidden)),
        1 => cx.world.spawn((Transform::default(), Name::new("new"), Hidden)),
        _ => cx.world.spawn((Transform::default(),)),
    };
    let ids = (0..50).map(spawn).collect();
    let world = &cx.world;
    [
        ids,
        world.iter::<&Transform>().map(|(id, _)| id).collect(),
        world.iter::<&Hidden>().map(|(id, _)| id).collect(),
        world.iter::<&Name>().map(|(id, _)| id).collect(),
    ]
}

#[derive(Clone, Serialize, Deserialize)]
struct KnowsPointers;

impl Plugin for KnowsPointers {
    fn wire(wire: &mut Wire<Self>) {
        wire.saves::<(Pointer,)>();
    }
}

#[tokio::test]
async fn ids_and_query_order_go_on_the_same_and_the_dead_stay_dead() -> Outcome {
    let mut game = game().scene::<Blank>().plugin(KnowsPointers).headless(Blank).await?;
    let churn = |cx: &mut Cx| {
        let mut all: Vec<_> = (0..100).map(|_| cx.world.spawn((Transform::default(),))).collect();
        cx.rng.shuffle(&mut all);
        let (dead, living) = all.split_at(40);
        // This leaves an empty archetype in front of one that is in use.
        cx.world.insert(living[0], Hidden);
        cx.world.remove::<Hidden>(living[0]);
        living[10..30].iter().for_each(|&it| cx.world.insert(it, Name::new("old")));
        living[20..30].iter().for_each(|&it| cx.world.insert(it, Hidden));
        for (&gone, &holder) in dead.iter().zip(&living[20..]) {
            cx.world.destroy(gone);
            cx.world.insert(holder, Pointer(gone));
        }
    };
    game.cx(churn).await?;
    game.step(1).await?;
    game.save("slot").await?;
    let never_loaded = game.cx(spawn_fifty).await?;

    game.load("slot").await?;
    assert_eq!(game.cx(spawn_fifty).await?, never_loaded);
    let alive = |cx: &mut Cx| {
        Vec::from_iter(cx.world.iter::<&Pointer>().map(|(_, to)| cx.world.is_alive(to.0)))
    };
    assert_eq!(game.cx(alive).await?, [false; 40]);
    Ok(())
}

#[tokio::test]
async fn the_games_clock_scale_and_pause_come_back() -> Outcome {
    let mut game = game().scene::<Blank>().headless(Blank).await?;
    let read = |cx: &mut Cx| {
        let game = (cx.game.time_scale(), cx.game.is_paused(), cx.time.game_elapsed());
        (game, cx.time.scale(), cx.time.elapsed(), cx.camera.zoom(), cx.rng.range(0..1_000_000))
    };
    game.cx(|cx| (cx.game.set_time_scale(0.5), cx.time.set_scale(3.0), cx.camera.set_zoom(2.0)))
        .await?;
    game.step(7).await?;
    game.cx(|cx| cx.game.set_paused(true)).await?;
    game.save("slot").await?;
    let saved = game.cx(read).await?;

    game.cx(|cx| (cx.game.set_paused(false), cx.game.set_time_scale(2.0))).await?;
    game.step(5).await?;
    game.load("slot").await?;
    assert_eq!(game.cx(read).await?, saved);
    Ok(())
}

#[tokio::test]
async fn a_save_made_while_blurred_does_not_stay_paused() -> Outcome {
    let mut game = game().scene::<Blank>().pause_on_blur(true).headless(Blank).await?;
    game.set_focus(false);
    game.step(1).await?;
    assert!(game.scenes()[0].paused);
    game.save("slot").await?;
    game.set_focus(true);
    game.step(1).await?;
    game.load("slot").await?;
    assert!(!game.scenes()[0].paused);
    Ok(())
}

/// Records the state of the Right key in each frame: down, just pressed, just released.
#[derive(Default, Serialize, Deserialize)]
struct Walker(Vec<[bool; 3]>);

impl Scene for Walker {
    const NAME: &str = "walker";

    fn update(&mut self, cx: &mut Cx) {
        let (input, key) = (&cx.input, Key::Right);
        self.0.push([input.is_down(key), input.just_pressed(key), input.just_released(key)]);
    }
}

/// What the walker records in the first two frames after a load. The arguments say whether Right is
/// held at the save and at the load. It also checks that the result is the same whether the test or
/// the scene asks for the load.
async fn after_a_load(at_save: bool, at_load: bool) -> Result<Vec<[bool; 3]>, Error> {
    let mut game = game().scene::<Walker>().headless(Walker::default()).await?;
    let hold = async |game: &mut Headless, is_down| {
        if is_down {
            game.press(Key::Right)
        } else {
            game.release(Key::Right)
        }
        game.step(2).await?;
        game.with(|walker: &mut Walker, _| walker.0.clear()).await
    };
    let seen = |walker: &mut Walker, _: &mut Cx| walker.0.clone();
    hold(&mut game, at_save).await?;
    game.save("slot").await?;
    hold(&mut game, at_load).await?;
    game.load("slot").await?;
    game.step(2).await?;
    let by_the_test = game.with(seen).await?;
    game.with(|_: &mut Walker, cx| cx.saves.load("slot")).await?;
    game.step(2).await?;
    assert_eq!(game.with(seen).await?, by_the_test);
    Ok(by_the_test)
}

#[tokio::test]
async fn a_key_that_was_let_go_since_the_save_is_released_in_the_first_frame() -> Outcome {
    assert_eq!(after_a_load(true, false).await?, [[false, false, true], [false; 3]]);
    Ok(())
}

#[tokio::test]
async fn a_key_that_is_still_held_has_no_edge() -> Outcome {
    assert_eq!(after_a_load(true, true).await?, [[true, false, false]; 2]);
    Ok(())
}
