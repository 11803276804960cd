//! Files that neither an older build, a scripted run nor a second copy of the game may destroy.

use std::collections::BTreeSet;

use greenroom::{FolderStorage, MemoryStorage, Storage, prelude::*};

use super::{
    helpers::{
        InLevel, Level, assert_one_line, level_game, level_with_storage, yard_after, yard_game,
    },
    process::{GameProgram, YARD},
};
use crate::support::{Outcome, assert_fails};

async fn start_version(version: u32, storage: &MemoryStorage) -> Result<Headless, Error> {
    level_game().version(version).storage(storage.clone()).headless(Level::default()).await
}

fn file(storage: &impl Storage, key: &str) -> Vec<u8> {
    storage.load(key).unwrap().unwrap()
}

fn kept_copies(storage: &impl Storage) -> BTreeSet<Vec<u8>> {
    let keys = storage.list().unwrap().into_iter().filter(|key| key.contains(".kept-"));
    keys.map(|key| file(storage, &key)).collect()
}

#[tokio::test]
async fn a_newer_save_is_refused_and_its_older_backup_is_no_substitute() -> Outcome {
    let storage = MemoryStorage::new();
    start_version(1, &storage).await?.save_score("auto", 1).await?;
    start_version(2, &storage).await?.save_score("auto", 2).await?;

    let mut old = start_version(1, &storage).await?;
    assert_fails(old.load("auto").await, &["version 2", "newer", "update the game"]);
    assert_fails(old.export_save("auto").await, &["newer"]);
    assert_eq!((old.saves()[0].game_version, old.score().await?), (0, 0));
    Ok(())
}

#[tokio::test]
async fn an_older_build_keeps_every_newer_save_that_it_overwrites_or_deletes() -> Outcome {
    let (storage, mut newer) = (MemoryStorage::new(), BTreeSet::new());
    for round in 0..3 {
        let mut beta = start_version(2, &storage).await?;
        for score in [10, 11] {
            beta.save_score("auto", score + round * 10).await?;
            newer.insert(file(&storage, "auto.json"));
        }
        let mut old = start_version(1, &storage).await?;
        match round {
            0 => old.delete_save("auto").await?,
            _ => old.save("auto").await?,
        }
        assert!(old.take_warnings()[0].contains("auto.json.kept-"));
        for _ in 0..3 {
            old.save("auto").await?;
        }
        assert_eq!(kept_copies(&storage), newer);
        assert_eq!(old.saves().len(), 1, "a copy is no slot");
    }
    Ok(())
}

#[tokio::test]
async fn a_file_of_a_newer_format_is_refused_and_kept() -> Outcome {
    let storage = MemoryStorage::new();
    let mut game = level_with_storage(storage.clone()).await?;
    for score in [1, 2] {
        game.save_score("auto", score).await?;
        game.set_data("best", &score).await?;
    }
    let future = ["auto.json", "best.data"].map(|key| {
        let text = String::from_utf8(file(&storage, key)).unwrap();
        let text = text.replace("\"format_version\": 1", "\"format_version\": 9");
        storage.save(key, text.as_bytes()).unwrap();
        text.into_bytes()
    });

    let mut game = level_with_storage(storage.clone()).await?;
    assert_one_line(&game.take_warnings(), &["\"best\"", "format version 9"]);
    assert_eq!(game.data::<u32>("best")?, None);
    assert_fails(game.load("auto").await, &["format version 9"]);
    game.save("auto").await?;
    game.set_data("best", &0).await?;
    assert_eq!(kept_copies(&storage), future.into());
    Ok(())
}

#[tokio::test]
async fn scripted_runs_on_the_players_folder_warn_and_keep_what_the_player_wrote() -> Outcome {
    let program = GameProgram::new(YARD);
    let folder = FolderStorage::new(program.default_save_folder());
    let mut player = yard_after(yard_game().storage(folder.clone()), 5).await?;
    player.save("quick").await?;
    player.step(5).await?;
    player.save("quick").await?;
    player.set_data("best", &(9, 0.0)).await?;
    let players = ["quick.json", "quick.json.bak", "best.data"].map(|key| file(&folder, key));

    program.run("--frames 5");
    program.script(&[(1, "tap F5"), (2, "tap B")], 0);
    program.run("--script keys.txt --frames 5 --save-dir elsewhere");
    assert!(kept_copies(&folder).is_empty());
    for seed in 0..4 {
        let (code, stderr) =
            program.try_run(&format!("--script keys.txt --frames 5 --seed {seed}"));
        assert_eq!((code, stderr.matches("--save-dir").count()), (Some(0), 1), "{stderr}");
        assert_eq!(stderr.contains("quick.json.kept-"), seed == 0, "{stderr}");
        assert_eq!(kept_copies(&folder), players.clone().into());
    }
    program.run("--load quick --frames 1");
    Ok(())
}

#[tokio::test]
async fn two_copies_of_a_game_save_to_one_slot_at_once() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let copy = async || {
        let mut game = level_with_storage(FolderStorage::new(&folder)).await?;
        for score in 1..=40 {
            game.save_score("auto", score).await?;
            game.load("auto").await?;
        }
        Ok::<_, Error>(game.take_warnings())
    };
    let (first, second) = tokio::join!(copy(), copy());
    assert_eq!((first?, second?), (vec![], vec![]));
    assert_eq!(FolderStorage::new(&folder).list().unwrap().len(), 2);
    Ok(())
}
