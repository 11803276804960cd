//! When sounds are heard: across scenes, transitions, loads, slow files and replays.

use std::{
    io,
    sync::{Mutex, mpsc},
};

use greenroom::{AssetSource, AssetState, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    capture::{Samples, capture, capture_settled, capturing_game},
    test_files::{game_with, play_music, wav},
};
use crate::support::{Blank, InScene, Outcome, assert_fails, game};

/// Beeps at 700 Hz as it enters or is restored.
#[derive(Serialize, Deserialize)]
struct Noisy {
    breaks_a_load: bool,
}

const NOISY: Noisy = Noisy { breaks_a_load: false };

impl Scene for Noisy {
    const NAME: &str = "noisy";

    fn enter(&mut self, cx: &mut Cx) {
        cx.audio.beep(700.0, 1.0);
    }

    fn restored(&mut self, cx: &mut Cx) {
        assert!(!self.breaks_a_load, "it is broken");
        self.enter(cx);
    }
}

#[tokio::test]
async fn a_sound_outlives_its_scene() -> Outcome {
    let mut game = capturing_game().await?;
    game.cx(|cx| cx.stack.push(NOISY)).await?;
    game.cx(|cx| cx.stack.pop()).await?;
    assert_eq!(game.stack(), ["blank"]);
    capture_settled(&mut game).await?.assert_levels(&[(700.0, 0.25)]);
    Ok(())
}

#[tokio::test]
async fn a_held_scene_is_not_heard_until_the_swap() -> Outcome {
    let mut game = capturing_game().await?;
    game.cx(|cx| cx.stack.with(Transition::fade(1.0)).go(NOISY)).await?;
    assert!(capture(&mut game, 28).await?.is_silent());
    game.step(4).await?;
    capture(&mut game, 48).await?.assert_levels(&[(700.0, 0.25)]);
    Ok(())
}

#[tokio::test]
async fn a_load_stops_what_plays_and_starts_the_saved_loops_at_their_volumes() -> Outcome {
    let mut game = game_with([]).scene::<Blank>().capture_sound().headless(Blank).await?;
    let start = |cx: &mut Cx| {
        play_music(cx, "low.wav", 0.0);
        cx.audio.set_master_volume(0.5);
        cx.audio.beep(300.0, 9.0);
        cx.audio.volume(0.4).looping().play(&cx.assets.sound("high.wav"))
    };
    let hum = game.cx(start).await?;
    game.step(1).await?;
    game.save("then").await?;
    let change = |cx: &mut Cx| {
        cx.audio.stop_music();
        cx.audio.set_master_volume(1.0);
        cx.audio.looping().beep(800.0, 1.0);
    };
    game.cx(change).await?;
    game.step(1).await?;
    game.load("then").await?;
    capture_settled(&mut game).await?.assert_levels(&[
        (400.0, 0.25),
        (1000.0, 0.1),
        (300.0, 0.0),
        (800.0, 0.0),
    ]);
    game.cx(move |cx| cx.audio.stop(hum)).await?;
    capture_settled(&mut game).await?.assert_levels(&[(400.0, 0.25), (1000.0, 0.0)]);
    Ok(())
}

#[tokio::test]
async fn a_restored_scene_is_heard_only_if_the_whole_load_succeeds() -> Outcome {
    let setup = game_with([]).scene::<Blank>().scene::<Noisy>().capture_sound();
    let mut game = setup.headless(NOISY).await?;
    game.save("good").await?;
    game.with(|_: &mut Noisy, cx| cx.stack.push(Noisy { breaks_a_load: true })).await?;
    game.save("bad").await?;
    game.with(|_: &mut Noisy, cx| (cx.audio.stop_all(), play_music(cx, "low.wav", 0.0))).await?;
    assert_fails(game.load("bad").await, &["it is broken"]);
    capture_settled(&mut game).await?.assert_levels(&[(400.0, 0.5), (700.0, 0.0)]);
    game.load("good").await?;
    capture_settled(&mut game).await?.assert_levels(&[(400.0, 0.0), (700.0, 0.25)]);
    Ok(())
}

/// An asset source whose reads block until the test drops the sender, and then return a tone.
struct BlockingSource(Mutex<mpsc::Receiver<()>>);

impl AssetSource for BlockingSource {
    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        self.0.lock().unwrap().recv().ok();
        Ok(wav(8_000, 16, &[400.0], 1.0))
    }
}

#[tokio::test]
async fn of_two_sounds_whose_file_is_late_only_the_loop_plays() -> Outcome {
    for (frames_late, level) in [(12, 0.5), (18, 0.0)] {
        let (gate, slow) = mpsc::channel();
        let setup =
            game().asset_source(BlockingSource(slow.into())).patience(0.001).capture_sound();
        let mut game = setup.headless(Blank).await?;
        let sound = game.cx(|cx| cx.assets.sound("slow.wav")).await?;
        let it = sound.clone();
        game.cx(move |cx| (cx.audio.play(&it), cx.audio.pitch(2.0).volume(0.5).music(&it))).await?;
        assert!(capture(&mut game, frames_late).await?.is_silent());
        drop(gate);
        let state = |sound: Sound| move |cx: &mut Cx| cx.assets.state(&sound);
        while game.cx(state(sound.clone())).await? == AssetState::Loading {
            game.step_by(0.0).await?;
        }
        capture(&mut game, 6).await?.assert_levels(&[(400.0, level), (800.0, 0.25)]);
    }
    Ok(())
}

#[tokio::test]
async fn a_replay_and_a_verified_run_sound_like_the_first_run() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.replay");
    let mut runs = Vec::new();
    for setup in [game().record(&file), game().replay(&file), game().verify_saves()] {
        let mut game = setup.scene::<Keyed>().capture_sound().headless(Keyed).await?;
        game.step(2).await?;
        game.tap(Key::Space).await?;
        game.step(9).await?;
        runs.push(game.take_samples().await?);
        game.quit().await?;
    }
    assert!(runs[0] == runs[1] && runs[0] == runs[2]);
    Samples(runs[0].split_off(4_800)).assert_levels(&[(900.0, 0.25)]);
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Keyed;

impl Scene for Keyed {
    const NAME: &str = "keyed";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::Space, |_, cx| cx.audio.looping().beep(900.0, 1.0));
    }
}
