//! A slot survives damage, a failing storage and a killed process.

use std::{io, thread::sleep, time::Duration};

use greenroom::{FolderStorage, MemoryStorage, Storage};

use super::{
    helpers::{InLevel, assert_one_line, level_with_storage, outcomes, yard_after, yard_game},
    process::{GameProgram, YARD},
};
use crate::support::{Outcome, assert_fails};

fn cut_short(storage: &MemoryStorage, key: &str) {
    storage.save(key, &storage.load(key).unwrap().unwrap()[..60]).unwrap();
}

#[tokio::test]
async fn a_damaged_slot_falls_back_to_the_last_good_save_and_says_so() -> Outcome {
    let storage = MemoryStorage::new();
    let mut game = level_with_storage(storage.clone()).await?;
    for score in 1..=3 {
        game.save_score("quick", score).await?;
    }
    cut_short(&storage, "quick.json");

    let mut game = level_with_storage(storage.clone()).await?;
    assert!(game.has_save("quick"));
    assert_eq!(game.score_in("quick").await?, 2);
    assert_one_line(&game.take_warnings(), &["\"quick\"", "backup", "cut short"]);
    game.cx(|cx| cx.saves.load("quick")).await?;
    assert_eq!(outcomes(&mut game).await?, ["loaded quick from backup"]);

    game.save_score("quick", 4).await?;
    cut_short(&storage, "quick.json");
    assert_eq!(game.score_in("quick").await?, 2, "the damaged file did not become the backup");
    cut_short(&storage, "quick.json.bak");
    assert_fails(game.load("quick").await, &["cut short", "no good backup"]);
    Ok(())
}

#[tokio::test]
async fn damaged_data_falls_back_too_and_never_stops_the_game_from_starting() -> Outcome {
    let storage = MemoryStorage::new();
    let mut game = level_with_storage(storage.clone()).await?;
    game.set_data("best", &1).await?;
    game.set_data("best", &2).await?;
    for (key, left, warning) in [("best.data", Some(1), "backup"), ("best.data.bak", None, "cut")] {
        cut_short(&storage, key);
        let mut game = level_with_storage(storage.clone()).await?;
        assert_eq!(game.data("best")?, left);
        assert_one_line(&game.take_warnings(), &["\"best\"", warning]);
    }
    Ok(())
}

/// A storage that reads normally, and calls the given function instead of each write or delete.
struct Unwritable(MemoryStorage, fn() -> io::Result<()>);

impl Storage for Unwritable {
    fn load(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.0.load(key)
    }

    fn save(&self, _: &str, _: &[u8]) -> io::Result<()> {
        self.1()
    }

    fn delete(&self, _: &str) -> io::Result<()> {
        self.1()
    }

    fn list(&self) -> io::Result<Vec<String>> {
        self.0.list()
    }
}

#[tokio::test]
async fn a_storage_that_fails_or_panics_is_an_outcome_and_the_old_save_stays() -> Outcome {
    let storage = MemoryStorage::new();
    level_with_storage(storage.clone()).await?.save_score("quick", 1).await?;
    let failures: [fn() -> _; 2] = [|| Err(io::Error::other("no room")), || panic!("no room")];
    for failure in failures {
        let mut game = level_with_storage(Unwritable(storage.clone(), failure)).await?;
        game.cx(|cx| cx.saves.save("quick")).await?;
        assert_one_line(&outcomes(&mut game).await?, &["failed quick", "no room"]);
        assert_fails(game.delete_save("quick").await, &["no room"]);
        assert!(game.has_save("quick"));
        assert_eq!(game.score_in("quick").await?, 1);
    }
    Ok(())
}

#[tokio::test]
async fn a_process_killed_in_the_middle_of_saves_leaves_a_whole_slot_and_a_replay() -> Outcome {
    for round in 0..12 {
        let program = GameProgram::new(YARD);
        program.script(&[(1, "press S")], 0);
        let arguments = "--script keys.txt --frames 3000 --save-dir saves --record replay";
        let mut child = program.command(arguments).spawn().unwrap();
        let temp_file = ["saves/quick.json.tmp", "saves/quick.json.bak.tmp"][round % 2];
        while !(program.path("saves/quick.json").exists() && program.path(temp_file).exists()) {
            assert_eq!(child.try_wait().unwrap(), None, "it ended before it was seen to write");
            std::thread::yield_now();
        }
        sleep(Duration::from_micros(round as u64 / 2 * 150));
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());

        let mut game = yard_after(yard_game().save_dir(program.path("saves")), 0).await?;
        assert_eq!(game.saves().len(), 1);
        game.load("quick").await?;
        assert_eq!(game.take_warnings(), [""; 0], "the slot's own file is whole");
        game.save("quick").await?;
        let files = FolderStorage::new(program.path("saves")).list().unwrap();
        assert_eq!(files.len(), 2, "no temporary file is left: {files:?}");

        let mut replay = yard_after(yard_game().replay(program.path("replay")), 0).await?;
        replay.finish_replay().await?;
        assert!(replay.frames() >= 2);
    }
    Ok(())
}
