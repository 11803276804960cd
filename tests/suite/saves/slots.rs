//! Slots, keyed data, and their names.

use std::{fs, path::Path};

use greenroom::{FolderStorage, MemoryStorage, Storage, prelude::*};

use super::{
    helpers::{
        InLevel, Level, OutcomeLog, assert_one_line, level, level_game, level_with_storage,
        outcomes,
    },
    process::{GameProgram, YARD},
};
use crate::support::{Outcome, assert_fails};

#[tokio::test]
async fn each_call_of_a_scene_ends_in_one_event_with_its_id() -> Outcome {
    let mut game = level().await?;
    game.set_score(4).await?;
    let mut ids = game.cx(|cx| vec![cx.saves.save("a"), cx.saves.export("a")]).await?;
    assert_eq!(outcomes(&mut game).await?, ["saved a", "exported a"]);
    let text = game.with(|log: &mut OutcomeLog, _| log.exported.clone()).await?;
    let more = |cx: &mut Cx| {
        let saves = &mut cx.saves;
        [
            saves.import("b", text),
            saves.delete("a"),
            saves.set_data("c", &1),
            saves.delete_data("c"),
        ]
    };
    ids.extend(game.cx(more).await?);
    assert_eq!(outcomes(&mut game).await?, ["imported b", "deleted a", "wrote c", "wrote c"]);
    ids.push(game.cx(|cx| cx.saves.load("a")).await?);
    assert_one_line(&outcomes(&mut game).await?, &["failed a", "no such save"]);
    assert_eq!(game.with(|log: &mut OutcomeLog, _| log.ids.clone()).await?, ids);
    assert_eq!(game.cx(|cx| [cx.saves.has("a"), cx.saves.has("b")]).await?, [false, true]);

    game.set_score(5).await?;
    game.cx(|cx| cx.saves.load("b")).await?;
    assert_eq!(outcomes(&mut game).await?, ["loaded b"]);
    assert_eq!(game.score().await?, 4);
    Ok(())
}

#[tokio::test]
async fn the_list_has_each_slots_time_version_and_label_in_a_later_run() -> Outcome {
    let storage = MemoryStorage::new();
    let start = |version| level_game().version(version).storage(storage.clone());
    let mut game = start(3).headless(Level::default()).await?;
    game.save_with_label("b", "Before the boss").await?;
    game.cx(|cx| cx.saves.with_label("Cave").save("a")).await?;
    game.save("gone").await?;
    game.save("gone").await?;
    game.delete_save("gone").await?;

    let mut game = start(4).headless(Level::default()).await?;
    let listed = game.saves().iter().map(|it| (&*it.slot, it.game_version, &*it.label));
    assert_eq!(Vec::from_iter(listed), [("a", 3, "Cave"), ("b", 3, "Before the boss")]);
    assert!(game.saves().iter().all(|it| (1_600_000_000..1 << 33).contains(&it.timestamp)));
    assert_eq!(game.cx(|cx| cx.saves.list().to_vec()).await?, game.saves());
    assert_fails(game.load("gone").await, &["no such save"]);
    Ok(())
}

#[tokio::test]
async fn the_tests_own_calls_use_no_frame_and_send_no_event() -> Outcome {
    let mut game = level().await?;
    let before = game.state_hash().await?;
    game.save("a").await?;
    let text = game.export_save("a").await?;
    game.import_save("b", text).await?;
    game.set_data("c", &1).await?;
    game.load("b").await?;
    assert_eq!((game.frames(), game.state_hash().await?), (0, before));
    assert_eq!(outcomes(&mut game).await?, [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_load_does_not_rewind_keyed_data() -> Outcome {
    let mut game = level().await?;
    game.set_data("best", &1).await?;
    game.set_data("hint", &true).await?;
    game.save("quick").await?;
    game.cx(|cx| [cx.saves.set_data("best", &2), cx.saves.delete_data("hint")]).await?;
    game.load("quick").await?;
    let seen = game.cx(|cx| (cx.saves.data::<u32>("best"), cx.saves.has_data("hint"))).await?;
    assert_eq!(seen, (Some(2), false));
    assert_fails(game.data::<String>("best"), &["\"best\""]);
    assert_fails(game.cx(|cx| cx.saves.data::<String>("best")).await, &["\"best\"", "`String`"]);
    Ok(())
}

#[tokio::test]
async fn a_save_and_data_of_one_name_are_independent() -> Outcome {
    let storage = MemoryStorage::new();
    let mut game = level_with_storage(storage.clone()).await?;
    for name in ["a", "b"] {
        game.save_score(name, 1).await?;
        game.set_data(name, &2).await?;
    }
    game.delete_save("a").await?;
    game.delete_data("b").await?;

    let mut game = level_with_storage(storage).await?;
    assert_eq!((game.has_save("a"), game.data("a")?), (false, Some(2)));
    assert_eq!((game.score_in("b").await?, game.has_data("b")), (1, false));
    Ok(())
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[tokio::test]
async fn any_name_works_and_stays_inside_the_folder() -> Outcome {
    let root = tempfile::tempdir().unwrap();
    let (folder, outside) = (root.path().join("game/saves"), root.path().join("x"));
    let plain = ["Slot 1", "Partida ñ", "quick", "quick.json", "quick.json.bak", "quick.data"];
    let odd = ["../x", "..", ".", "a/b", "a%2Fb", "a\\b", "C:x", "CON", "nul.txt", "x ", "\0\n"];
    let names = [&plain[..], &odd, &[outside.to_str().unwrap()]].concat();
    let mut game = level_with_storage(FolderStorage::new(&folder)).await?;
    for (score, name) in (0..).zip(&names) {
        game.save_score(name, score).await?;
        game.set_data(name, &score).await?;
    }
    assert_eq!([names_in(root.path()), names_in(&root.path().join("game"))], [["game"], ["saves"]]);
    let files = FolderStorage::new(&folder).list().unwrap();
    assert_eq!(files.len(), names.len() * 2);
    for file in ["Slot 1.json", "Partida ñ.json", "%43ON.json", "%2E.%2Fx.json", "a%2Fb.data"] {
        assert!(files.iter().any(|it| it == file), "{file} is not in {files:?}");
    }

    let mut game = level_with_storage(FolderStorage::new(&folder)).await?;
    assert_eq!(game.saves().len(), names.len());
    for (score, name) in (0..).zip(&names) {
        assert_eq!((game.score_in(name).await?, game.data(name)?), (score, Some(score)), "{name}");
    }
    Ok(())
}

#[tokio::test]
async fn an_empty_or_endless_name_is_an_error_and_writes_nothing() -> Outcome {
    let storage = MemoryStorage::new();
    let mut game = level_with_storage(storage.clone()).await?;
    for (name, cause) in [("", "empty"), (&"x".repeat(201), "200 bytes")] {
        assert_fails(game.save(name).await, &[cause]);
        assert_fails(game.load(name).await, &[cause]);
        assert_fails(game.delete_save(name).await, &[cause]);
        assert_fails(game.set_data(name, &1).await, &[cause]);
    }
    assert_eq!(storage.list().unwrap(), [""; 0]);
    Ok(())
}

#[test]
fn a_folder_refuses_a_key_that_is_a_path() {
    let root = tempfile::tempdir().unwrap();
    let storage = FolderStorage::new(root.path().join("saves"));
    for key in ["../x", "a/b", "", "."] {
        assert!(storage.save(key, b"x").is_err() && storage.delete(key).is_err(), "{key}");
    }
    assert_eq!(names_in(root.path()), [""; 0]);
}

#[test]
fn a_program_saves_in_the_data_folder_under_the_games_name() {
    let program = GameProgram::new(YARD);
    program.script(&[(2, "tap F5"), (2, "tap B")], 0);
    assert_eq!(program.try_run("--script keys.txt --frames 2").0, Some(0));
    let folder = program.default_save_folder();
    assert!(folder.join("quick.json").exists() && folder.join("best.data").exists());
}
