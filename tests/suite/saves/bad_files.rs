//! Files that a load must refuse, and JSON layouts that it must accept.

use std::fs::File;

use greenroom::{FolderStorage, Json, MemoryStorage, Storage, prelude::*};
use serde_json::json;

use super::{
    helpers::{InLevel, level, level_with_storage, yard_after, yard_game},
    json_editing::{save_as_json, save_edited, scene_in, with_checksum},
    process::{GameProgram, YARD},
};
use crate::support::{Outcome, assert_fails};

fn nested(levels: usize) -> Json {
    (0..levels).fold(Json::Null, |inner, _| json!([inner]))
}

#[tokio::test]
async fn a_bad_file_names_its_cause_and_changes_neither_the_game_nor_the_slot() -> Outcome {
    let storage = MemoryStorage::new();
    let mut game = yard_after(yard_game().storage(storage.clone()), 20).await?;
    let file = save_as_json(&mut game).await?;
    let good = game.export_save("scratch").await?;
    let with = |key: &str, value: Json| {
        let mut file = file.clone();
        file[key] = value;
        with_checksum(file)
    };
    let cases = [
        (good[..good.len() / 2].to_owned(), "cut short"),
        (String::new(), "empty"),
        ("\0".repeat(good.len()), "zeros"),
        (format!("{}{}", &good[..500], "\0".repeat(500)), "damaged"),
        (good.replace("\"dropped\": 2", "\"dropped\": 3"), "checksum"),
        (with("format_version", 2.into()), "format version 2, which is newer"),
        (with("game_version", 2.into()), "version 2 of the game, which is newer"),
        (with("game", "chess".into()), "another game, \"chess\""),
        (with("format", "greenroom-data".into()), "not a greenroom save"),
        (r#"{"version": 4, "scenes": []}"#.into(), "not a greenroom save"),
        ("[1]".into(), "not a greenroom save"),
        ("GIF89a".into(), "not JSON"),
        (with("deep", nested(100)), "limit of 100"),
        ("[".repeat(1_000_000), "limit of 100"),
    ];
    game.step(10).await?;
    let before = game.state_hash().await?;
    for (text, cause) in cases {
        storage.save("bad.json", text.as_bytes()).unwrap();
        let refused = game.load("bad").await;
        assert_eq!(refused.as_ref().err().map(Error::kind), Some(ErrorKind::Save), "{cause}");
        assert_fails(refused, &["\"bad\"", cause]);
        assert_eq!(storage.load("bad.json").unwrap().unwrap(), text.as_bytes());
        assert_fails(game.export_save("bad").await, &[cause]);
        assert_fails(game.import_save("scratch", text).await, &[cause]);
    }
    assert_fails(game.load("missing").await, &["\"missing\"", "no such save"]);
    assert_eq!(game.state_hash().await?, before);
    assert_eq!(game.export_save("scratch").await?, good);
    Ok(())
}

#[tokio::test]
async fn a_save_that_does_not_fit_the_game_names_the_place_and_changes_nothing() -> Outcome {
    let mut game = yard_after(yard_game(), 20).await?;
    let before = game.state_hash().await?;
    let cases = [
        ("/name", json!("cellar"), "\"cellar\""),
        ("/state/landed", json!("many"), "`landed`"),
        ("/world/entities/0/components", json!({"Dragon": 1}), "unknown type `Dragon`"),
        ("/timers/entries/0/event/type", json!("Thunder"), "unknown type `Thunder`"),
        ("/world/entities/0/id", json!((1_u64 << 32) + 4_000_000_000), "past the limit"),
        ("/world/free", json!([(1_u64 << 32) + 16_000_000]), "past the limit"),
    ];
    for (path, value, cause) in cases {
        save_edited(&mut game, |file| *scene_in(file, "yard").pointer_mut(path).unwrap() = value)
            .await?;
        assert_fails(game.load("edited").await, &[cause]);
        assert_eq!(game.state_hash().await?, before);
    }
    Ok(())
}

#[tokio::test]
async fn a_file_past_the_size_limit_is_refused_and_can_be_saved_over() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    File::create(folder.path().join("huge.json")).unwrap().set_len((256 << 20) + 1).unwrap();
    let mut game = level_with_storage(FolderStorage::new(&folder)).await?;
    assert_fails(game.load("huge").await, &["limit of 256 MiB"]);
    game.save_score("huge", 1).await?;
    assert_eq!(game.score_in("huge").await?, 1);
    Ok(())
}

#[tokio::test]
async fn a_value_too_deep_to_read_back_is_not_written() -> Outcome {
    let mut game = level().await?;
    game.set_data("tree", &nested(99)).await?;
    assert_fails(game.set_data("tree", &nested(100)).await, &["limit of 100"]);
    assert_eq!(game.data("tree")?, Some(nested(99)));
    Ok(())
}

#[tokio::test]
async fn the_layout_of_the_json_does_not_matter() -> Outcome {
    let storage = MemoryStorage::new();
    let mut game = yard_after(yard_game().storage(storage.clone()), 20).await?;
    let file = save_as_json(&mut game).await?;
    let (mut sorted, mut unchecked) = (file.clone(), file.clone());
    sorted.sort_all_objects();
    unchecked["checksum"] = Json::Null;
    let pretty = format!("{file:#}");
    let layouts = [
        file.to_string(),
        sorted.to_string(),
        unchecked.to_string(),
        pretty.replace("  ", "\t"),
        pretty.replace('\n', "\r\n"),
        format!("\u{feff}{pretty}"),
        pretty.replace("yard", "y\\u0061rd"),
    ];
    let utf16 = format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    game.step(10).await?;
    let expected = game.state_hash().await?;
    for bytes in layouts.map(String::into_bytes).into_iter().chain([utf16]) {
        storage.save("other.json", &bytes).unwrap();
        game.load("other").await?;
        game.step(10).await?;
        assert_eq!((game.state_hash().await?, game.take_warnings()), (expected, vec![]));
    }
    Ok(())
}

#[test]
fn a_program_that_cannot_load_ends_with_one_message_and_saves_nothing() {
    let program = GameProgram::new(YARD);
    File::create(program.path("bad.json")).unwrap();
    let (code, message) = program.try_run("--frames 1 --save-dir . --load bad --save bad");
    assert_eq!((code, message.lines().count()), (Some(1), 1), "{message}");
    assert!(message.contains("it is empty"), "{message}");
    assert_eq!(program.read("bad.json"), "");
}
