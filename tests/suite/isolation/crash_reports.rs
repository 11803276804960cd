//! A fault writes a replay that leads up to it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Outcome, assert_fails, game};

/// Panics when X is pressed. The message depends on all the input that the scene has seen, so a
/// replay gives the same message only if it is exact.
#[derive(Default, Serialize, Deserialize)]
struct Fuse {
    sum: f32,
    has_a_closure: bool,
}

impl Scene for Fuse {
    const NAME: &str = "fuse";

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(0.0, 0.0), Body::dynamic(), Collider::circle(5.0)));
        if self.has_a_closure {
            cx.timers.call_every(0.5, |cx| _ = cx.rng.range(0..9));
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        let pointer = cx.input.pointer().unwrap_or_default() + cx.input.left_stick();
        let best = cx.saves.data::<f32>("best").unwrap_or_default();
        let held = f32::from(cx.input.is_down(Key::A));
        self.sum += cx.rng.range(0.0..1.0) + pointer.x + best + held + cx.game.window_size().x;
        assert!(!cx.input.just_pressed(Key::X), "it blew at {}", self.sum);
    }
}

/// A global scene that panics when Y is pressed. The message depends on the value that the scene
/// started with, and on its age.
#[derive(Serialize, Deserialize)]
struct Clock<const SAVED: bool>(u32);

impl<const SAVED: bool> Scene for Clock<SAVED> {
    const NAME: &str = "clock";
    const SAVED: bool = SAVED;

    fn update(&mut self, cx: &mut Cx) {
        self.0 += 1;
        assert!(!cx.input.just_pressed(Key::Y), "it struck {}", self.0);
    }
}

/// A global scene that adds another.
#[derive(Serialize, Deserialize)]
struct Winder;

impl Scene for Winder {
    const NAME: &str = "winder";

    fn enter(&mut self, cx: &mut Cx) {
        cx.stack.add_global(Clock::<true>(0));
    }
}

fn fuse_game() -> Game {
    game().scene::<Fuse>()
}

fn with_reports(game: Game, folder: impl AsRef<Path>) -> Game {
    game.crash_reports(folder.as_ref()).crash_history(1.0)
}

/// Causes a fault by tapping this key, and checks that its crash report gives the same fault in
/// `replay_game`. Returns the report's path.
async fn fault_and_replay(
    game: &mut Headless,
    key: Key,
    folder: &Path,
    replay_game: Game,
) -> Result<PathBuf, Error> {
    assert!(reports(folder).is_empty());
    let fault = game.tap(key).await.unwrap_err().to_string();
    let [report] = &reports(folder)[..] else { panic!("not one report") };
    assert!(game.take_warnings().iter().any(|it| it.contains(report.to_str().unwrap())));

    let mut replay = replay_game.replay(report).headless(Fuse::default()).await?;
    assert_eq!(replay.finish_replay().await.unwrap_err().to_string(), fault);
    assert_eq!(replay.frames(), game.frames());
    assert_eq!(replay.state_hash().await?, game.state_hash().await?);
    Ok(report.clone())
}

fn reports(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Plays this many frames, makes the fuse panic, and checks the crash report. Returns the report's
/// size in bytes.
async fn report_size(fuse: Fuse, frames: u32) -> Result<u64, Error> {
    let folder = tempfile::tempdir().unwrap();
    let mut game = with_reports(fuse_game(), &folder).headless(fuse).await?;
    game.resize(480, 270, 1.0);
    game.point_at(vec2(30.0, 40.0));
    game.move_axis(PadAxis::LeftX, 0.4);
    game.press(Key::A);
    game.set_data("best", &7.0).await?;
    game.step(frames).await?;
    let report = fault_and_replay(&mut game, Key::X, folder.path(), fuse_game()).await?;
    Ok(fs::metadata(report).unwrap().len())
}

#[tokio::test]
async fn a_report_gives_the_same_fault_on_the_same_frame_and_does_not_grow() -> Outcome {
    report_size(Fuse::default(), 10).await?;
    let (soon, later) =
        (report_size(Fuse::default(), 150).await?, report_size(Fuse::default(), 6_030).await?);
    assert!(later < soon + soon / 10, "{soon} bytes, and then {later}");
    Ok(())
}

#[tokio::test]
async fn a_game_that_no_save_holds_whole_is_reported_from_its_start() -> Outcome {
    let with_closure = || Fuse { has_a_closure: true, ..Fuse::default() };
    assert!(report_size(with_closure(), 600).await? > 2 * report_size(with_closure(), 150).await?);
    Ok(())
}

#[tokio::test]
async fn a_game_with_a_global_scene_that_is_not_saved_is_reported_from_its_start() -> Outcome {
    let (folder, with_clock) =
        (tempfile::tempdir().unwrap(), || fuse_game().global(Clock::<false>(0)));
    let mut game = with_reports(with_clock(), &folder).headless(Fuse::default()).await?;
    game.step(200).await?;
    fault_and_replay(&mut game, Key::Y, folder.path(), with_clock()).await.map(drop)
}

#[tokio::test]
async fn a_report_knows_what_a_load_starts_a_global_scene_afresh_from() -> Outcome {
    let (folder, knowing_clock) =
        (tempfile::tempdir().unwrap(), || fuse_game().scene::<Clock<true>>());
    let mut game = with_reports(knowing_clock(), &folder).headless(Fuse::default()).await?;
    game.save("before").await?;
    game.with(|_: &mut Fuse, cx| cx.stack.add_global(Clock::<true>(1_000))).await?;
    game.step(200).await?;
    game.load("before").await?;
    fault_and_replay(&mut game, Key::Y, folder.path(), knowing_clock()).await.map(drop)
}

#[tokio::test]
async fn a_report_does_not_bring_back_a_global_scene_that_was_stopped() -> Outcome {
    let with_winder = || fuse_game().scene::<Clock<true>>().global(Winder);
    let folder = tempfile::tempdir().unwrap();
    let mut game = with_reports(with_winder(), &folder).headless(Fuse::default()).await?;
    game.with(|_: &mut Fuse, cx| cx.stack.stop("clock")).await?;
    game.step(200).await?;
    fault_and_replay(&mut game, Key::X, folder.path(), with_winder()).await.map(drop)
}

#[tokio::test]
async fn a_stall_is_reported_and_replays_too() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let mut game =
        fuse_game().crash_reports(&folder).collect_faults().headless(Fuse::default()).await?;
    game.step(5).await?;
    game.stall("fuse", 60.0);
    game.step(700).await?;
    let removal = reports(folder.path())
        .into_iter()
        .find(|it| it.to_str().unwrap().ends_with("-frame-606.replay"));

    let mut replay =
        fuse_game().replay(removal.unwrap()).collect_faults().headless(Fuse::default()).await?;
    replay.finish_replay().await?;
    let texts =
        |game: &mut Headless| Vec::from_iter(game.take_faults().iter().map(Fault::to_string));
    assert_eq!((replay.frames(), texts(&mut replay)), (606, texts(&mut game)));
    Ok(())
}

#[tokio::test]
async fn a_run_writes_at_most_ten_reports() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let mut game =
        fuse_game().crash_reports(&folder).collect_faults().headless(Fuse::default()).await?;
    for _ in 0..12 {
        game.tap(Key::X).await?;
        game.with(|_: &mut Fuse, cx| cx.stack.change(Fuse::default())).await?;
    }
    assert_eq!((game.take_faults().len(), reports(folder.path()).len()), (12, 10));
    Ok(())
}

#[tokio::test]
async fn a_folder_that_cannot_be_used_is_named_at_the_start() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let started = fuse_game().crash_reports(file.path()).headless(Fuse::default()).await;
    assert_fails(started, &["crash reports", file.path().to_str().unwrap()]);
}
