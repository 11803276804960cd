//! Recording a game, and playing it again.

use std::{fs, path::PathBuf};

use greenroom::{MemoryStorage, Storage, prelude::*};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{
    helpers::{assert_one_line, yard_after, yard_game},
    process::{GameProgram, YARD},
    yard::Yard,
};
use crate::support::{Outcome, assert_fails, game};

/// A recording of the yard, and the hash after each of its frames.
pub(super) struct Recording {
    _folder: TempDir,
    pub(super) path: PathBuf,
    pub(super) text: String,
    hashes: Vec<u64>,
}

impl Recording {
    /// Records a run with uneven frame times, a menu, a save, and loads both of that save and of
    /// one from an earlier run.
    pub(super) async fn of(frames: u32) -> Result<Self, Error> {
        let (folder, storage) = (tempfile::tempdir().unwrap(), MemoryStorage::new());
        let path = folder.path().join("replay");
        yard_after(yard_game().seed(1).storage(storage.clone()), 9).await?.save("quick").await?;
        let mut game = yard_after(yard_game().seed(5).storage(storage).record(&path), 0).await?;
        let mut hashes = Vec::new();
        for frame in 1..=frames {
            match frame {
                2 | 30 => game.tap(Key::F9).await?,
                4 => game.tap(Key::Escape).await?,
                6 => game.click("Go on").await?,
                7 => game.tap(Key::F5).await?,
                9 => game.tap(Key::B).await?,
                10 => game.tap(Key::Right).await?,
                _ => game.step_by([0.004, 0.03, 0.25][frame as usize % 3]).await?,
            }
            if frame == 40 {
                game.load("quick").await?;
            }
            hashes.push(game.state_hash().await?);
        }
        game.quit().await?;
        Ok(Self { text: fs::read_to_string(&path).unwrap(), _folder: folder, path, hashes })
    }

    /// Overwrites the recording's file with `text`, and replays it to the end.
    pub(super) async fn play(&self, game: Game, text: impl AsRef<[u8]>) -> Result<Headless, Error> {
        fs::write(&self.path, text).unwrap();
        let mut game = yard_after(game.replay(&self.path), 0).await?;
        game.finish_replay().await?;
        Ok(game)
    }

    /// The byte offset at which this frame's line starts.
    fn start_of(&self, frame: usize) -> usize {
        self.text.match_indices("{\"frame\"").nth(frame - 1).unwrap().0
    }
}

#[tokio::test]
async fn a_replay_has_the_same_hashes_on_any_workers_and_needs_no_saves() -> Outcome {
    let recording = Recording::of(50).await?;
    for workers in [1, 4] {
        let storage = MemoryStorage::new();
        let game = yard_game().workers(workers).seed(99).storage(storage.clone());
        let first = Yard { dropped: 77, ..Yard::default() };
        let mut game = game.replay(&recording.path).headless(first).await?;
        game.press(Key::Escape);
        for (frame, hash) in (1..).zip(&recording.hashes) {
            game.step(1).await?;
            assert_eq!(game.state_hash().await?, *hash, "frame {frame}");
        }
        assert_eq!((storage.list().unwrap(), game.take_warnings()), (vec![], vec![]));
    }
    Ok(())
}

#[tokio::test]
async fn a_replay_that_is_cut_anywhere_plays_up_to_its_last_whole_frame() -> Outcome {
    let recording = Recording::of(12).await?;
    let eleventh = recording.start_of(11);
    for end in [eleventh - 20, eleventh - 1, eleventh, eleventh + 1, eleventh + 12] {
        let mut game = recording.play(yard_game(), &recording.text[..end]).await?;
        assert_eq!((game.frames(), game.state_hash().await?), (10, recording.hashes[9]));
    }
    let zero_filled = format!("{}{}", &recording.text[..eleventh + 5], "\0".repeat(4096));
    let mut game = recording.play(yard_game(), zero_filled).await?;
    assert_one_line(&game.take_warnings(), &["cut short", "after frame 10"]);
    Ok(())
}

#[tokio::test]
async fn a_replay_with_windows_line_ends_and_a_byte_order_mark_plays() -> Outcome {
    let recording = Recording::of(12).await?;
    let text = format!("\u{feff}{}", recording.text.replace('\n', "\r\n"));
    assert_eq!(recording.play(yard_game(), text).await?.state_hash().await?, recording.hashes[11]);
    Ok(())
}

#[tokio::test]
async fn a_replay_names_the_first_frame_and_scene_that_differ() -> Outcome {
    let recording = Recording::of(12).await?;
    let mut game = yard_after(yard_game().replay(&recording.path), 7).await?;
    game.with(|yard: &mut Yard, _| yard.steps_walked = 99).await?;
    let result = game.finish_replay().await;
    assert_eq!(result.as_ref().err().map(Error::kind), Some(ErrorKind::Diverged));
    assert_fails(result, &["at frame 8", "scene \"yard\""]);
    Ok(())
}

#[tokio::test]
async fn a_replay_from_another_engine_plays_unchecked_with_a_warning() -> Outcome {
    let recording = Recording::of(12).await?;
    let text = recording.text.replacen("\"seed\":5", "\"seed\":6", 1);
    assert_fails(recording.play(yard_game(), &text).await, &["differs at frame 0"]);
    let text = text.replacen("\"engine\":\"", "\"engine\":\"old ", 1);
    let mut game = recording.play(yard_game(), text).await?;
    assert_eq!(game.frames(), 12);
    assert_one_line(&game.take_warnings(), &["unchecked"]);
    Ok(())
}

#[tokio::test]
async fn a_bad_replay_names_its_cause() -> Outcome {
    let recording = Recording::of(3).await?;
    let mut saver = yard_after(yard_game(), 0).await?;
    saver.save("quick").await?;
    let changed = |from, to| recording.text.replacen(from, to, 1);
    for (text, cause) in [
        (String::new(), "empty"),
        ("\0".repeat(100), "zeros"),
        (recording.text[..40].into(), "cut short"),
        (saver.export_save("quick").await?, "not a greenroom replay"),
        (changed("\"format_version\":1", "\"format_version\":2"), "newer"),
        (changed("\"game\":\"yard\"", "\"game\":\"chess\""), "another game, \"chess\""),
        (changed("{\"frame\"", "{\"flame\""), "line 3 is damaged"),
    ] {
        assert_fails(recording.play(yard_game(), text).await, &["cannot replay", cause]);
    }
    Ok(())
}

/// A scene that is so large that a recording does not hash it on every frame.
#[derive(Serialize, Deserialize)]
struct Archive(String);

impl Scene for Archive {
    const NAME: &str = "archive";
}

#[tokio::test]
async fn a_large_game_is_checked_less_often_but_always_at_its_end() -> Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    let archive = || Archive("x".repeat(1 << 20));
    let mut recorded = game().record(&file).headless(archive()).await?;
    recorded.step(50).await?;
    recorded.quit().await?;
    assert_eq!(fs::read_to_string(&file).unwrap().matches("{\"check\"").count(), 3);

    let mut game = game().replay(&file).headless(archive()).await?;
    game.step(45).await?;
    game.with(|archive: &mut Archive, _| archive.0.push('y')).await?;
    assert_fails(game.finish_replay().await, &["at frame 50", "last matched at frame 33"]);
    Ok(())
}

#[test]
fn a_program_whose_replay_differs_fails_and_names_the_frame() {
    let program = GameProgram::new(YARD);
    program.script(&[(4, "press Right")], 0);
    program.run("--script keys.txt --frames 9 --record replay");
    fs::write(program.path("replay"), program.read("replay").replace("Right", "Left")).unwrap();
    let (code, message) = program.try_run("--replay replay");
    assert!(code == Some(1) && message.contains("differs at frame 4"), "{message}");
}

/// Saves when it hears that the game is ending.
#[derive(serde::Serialize, serde::Deserialize)]
struct Saver;

impl Scene for Saver {
    const NAME: &str = "saver";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, cx, _: &Quitting| cx.saves.save("last"));
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Fragile;

impl Scene for Fragile {
    const NAME: &str = "fragile";
    const ON_PANIC: OnPanic = OnPanic::STOP;

    fn update(&mut self, _: &mut Cx) {
        panic!("it broke");
    }
}

#[tokio::test]
async fn a_replay_refuses_the_last_save_if_a_late_scene_failed_as_the_game_ended() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("replay");
    let game = || game().collect_faults().scene::<Fragile>().global(Saver);
    for game in [game().record(&file), game().replay(&file)] {
        let mut game = game.headless(Fragile).await?;
        game.stall("fragile", 5.0);
        game.step(1).await?;
        game.quit().await?;
        let last = game.take_faults().pop().unwrap();
        assert!(last.message.contains("failed as the game was ending"), "{last}");
    }
    Ok(())
}
