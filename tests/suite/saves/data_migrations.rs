//! Keyed data from another version of the game.

use greenroom::{Json, MemoryStorage, Storage, prelude::*};

use super::helpers::{Level, assert_one_line, level_game};
use crate::support::{Outcome, assert_fails};

fn append(digit: u64) -> impl Fn(&str, &mut Json) {
    move |key, value| {
        if key == "best" {
            *value = (value.as_u64().unwrap() * 10 + digit).into();
        }
    }
}

/// The game at this version. Versions 2 and 4 each add a migration of the key "best".
fn game_of_version(version: u32, storage: &MemoryStorage) -> Game {
    let game = level_game().version(version).storage(storage.clone());
    let changes = [1, 3].into_iter().filter(|&from| from < version);
    changes.fold(game, |game, from| game.data_migration(from, append(from.into())))
}

async fn start(game: Game) -> Result<Headless, Error> {
    game.headless(Level::default()).await
}

#[tokio::test]
async fn data_goes_through_each_later_migration_once() -> Outcome {
    for (written_by, expected) in [(1, 713), (2, 73), (3, 73), (4, 7), (5, 7)] {
        let storage = MemoryStorage::new();
        let mut old = start(game_of_version(written_by, &storage)).await?;
        old.set_data("best", &7).await?;
        old.set_data("name", &String::from("Ana")).await?;
        for _ in 0..2 {
            let mut game = start(game_of_version(4, &storage)).await?;
            assert_eq!(game.data("best")?, Some(expected), "from version {written_by}");
            assert_eq!(game.data("name")?, Some(String::from("Ana")));
            game.set_data("best", &expected).await?;
            assert_eq!(game.take_warnings(), [""; 0]);
        }
    }
    Ok(())
}

#[tokio::test]
async fn data_that_is_newer_or_fails_its_migration_reads_as_missing_and_is_not_lost() -> Outcome {
    type Build = fn(&MemoryStorage) -> Game;
    let builds: [(Build, _); 2] = [
        (|storage| game_of_version(1, storage), "newer"),
        (
            |storage| game_of_version(3, storage).data_migration(2, |_, _| panic!("not yet")),
            "not yet",
        ),
    ];
    for (other, cause) in builds {
        let storage = MemoryStorage::new();
        start(game_of_version(2, &storage)).await?.set_data("best", &7).await?;
        let original = storage.load("best.data").unwrap();

        let mut game = start(other(&storage)).await?;
        assert_one_line(&game.take_warnings(), &["\"best\"", cause]);
        assert_eq!(game.data::<u32>("best")?, None);
        for best in 0..3 {
            game.set_data("best", &best).await?;
        }
        let copy = storage.list().unwrap().into_iter().find(|key| key.contains(".kept-"));
        assert_eq!(storage.load(&copy.unwrap()).unwrap(), original);
    }
    Ok(())
}

#[tokio::test]
async fn the_data_in_an_old_replay_is_migrated() -> Outcome {
    let (storage, folder) = (MemoryStorage::new(), tempfile::tempdir().unwrap());
    let file = folder.path().join("replay");
    start(game_of_version(2, &storage)).await?.set_data("best", &7).await?;
    let mut old = start(game_of_version(2, &storage).record(&file)).await?;
    old.step(1).await?;
    old.set_data("best", &8).await?;
    old.quit().await?;

    let mut game = start(game_of_version(4, &MemoryStorage::new()).replay(&file)).await?;
    assert_eq!(game.data("best")?, Some(73));
    game.finish_replay().await?;
    assert_eq!(game.data("best")?, Some(83));
    Ok(())
}

#[tokio::test]
async fn a_data_migration_that_could_never_run_is_a_mistake() {
    let storage = MemoryStorage::new();
    assert_fails(
        start(game_of_version(2, &storage).data_migration(2, append(0))).await,
        &["Raise"],
    );
    assert_fails(
        start(game_of_version(2, &storage).data_migration(1, append(0))).await,
        &["two data"],
    );
}
