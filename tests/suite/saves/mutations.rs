//! A damaged file gives an error or a playable game, and never a panic or a hang.

use std::time::Duration;

use greenroom::{Json, MemoryStorage, Storage, prelude::*};
use proptest::{
    prelude::*,
    sample::{Index, select},
    strategy::ValueTree,
};
use serde_json::json;

use super::{
    helpers::{yard_after, yard_game},
    json_editing::{save_as_json, with_checksum},
    replays::Recording,
};
use crate::support::{Outcome, seeded};

#[derive(Clone, Debug)]
enum Change {
    Number(Json),
    Replace(Json),
    CopyFrom(Index),
    Remove,
    Repeat,
    /// `FlipBit` and `Cut` change the file's text, and so leave the checksum wrong.
    FlipBit(u8),
    Cut,
}

fn mutations(count: usize) -> Vec<(Index, Change)> {
    let numbers = json!([
        0, 1, -1, 7, u32::MAX, 1_u64 << 32, i64::MAX, i64::MIN, u64::MAX, 3e38, -3e38, 1e9, 1e-40,
        {"$f32": "NaN"}, {"$f32": "inf"}, {"$u128": u128::MAX.to_string()}
    ]);
    let others = json!([null, true, false, "", "yard", [], {}, [[]], {"$map": [1]}]);
    let one_of = |all: Json| select(all.as_array().unwrap().clone());
    let change = prop_oneof![
        10 => one_of(numbers).prop_map(Change::Number),
        2 => one_of(others).prop_map(Change::Replace),
        2 => any::<Index>().prop_map(Change::CopyFrom),
        2 => Just(Change::Remove),
        2 => Just(Change::Repeat),
        1 => (0..8_u8).prop_map(Change::FlipBit),
        1 => Just(Change::Cut),
    ];
    let (mut runner, mutation) = (seeded(1), (any::<Index>(), change));
    (0..count).map(|_| mutation.new_tree(&mut runner).unwrap().current()).collect()
}

/// The JSON pointer of every value nested in this one.
fn json_pointers(json: &Json, path: &str) -> Vec<String> {
    let inside: Vec<(String, _)> = match json {
        Json::Array(items) => (0..).map(|at: u32| at.to_string()).zip(items).collect(),
        Json::Object(members) => members.keys().cloned().zip(members.values()).collect(),
        _ => Vec::new(),
    };
    let paths = inside.into_iter().map(|(step, value)| (format!("{path}/{step}"), value));
    paths.flat_map(|(path, value)| [json_pointers(value, &path), vec![path]].concat()).collect()
}

/// The mutated file as `write` serialises it, and a description of the mutation.
fn mutate(
    file: &Json,
    (at, change): (Index, Change),
    write: fn(Json) -> String,
) -> (Vec<u8>, String) {
    let (mut mutant, all) = (file.clone(), json_pointers(file, ""));
    let fits = |place: &&String| match (&change, file.pointer(place).unwrap()) {
        (Change::Number(_), value) => value.is_number(),
        (Change::Remove | Change::Repeat, value) => value.get(0).is_some(),
        _ => true,
    };
    let place = *at.get(&Vec::from_iter(all.iter().filter(fits)));
    let value = mutant.pointer_mut(place).unwrap();
    match (&change, value) {
        (Change::Number(new) | Change::Replace(new), value) => *value = new.clone(),
        (Change::CopyFrom(from), value) => {
            *value = file.pointer(&all[from.index(all.len())]).unwrap().clone()
        }
        (Change::Remove, Json::Array(items)) => _ = items.remove(0),
        (Change::Repeat, Json::Array(items)) => items.push(items[0].clone()),
        _ => {}
    }
    let mut bytes = write(mutant).into_bytes();
    match change {
        Change::FlipBit(bit) => *at.get_mut(&mut bytes) ^= 1 << bit,
        Change::Cut => bytes.truncate(at.index(bytes.len())),
        _ => {}
    }
    (bytes, format!("{change:?} at {place}"))
}

/// Returns whether the file was accepted. If it was, checks that the game plays, and that it saves
/// a file that loads.
async fn is_playable(what: &str, opening: impl Future<Output = Result<Headless, Error>>) -> bool {
    let playing = async {
        let mut game = match opening.await {
            Ok(game) => game,
            Err(refusal) if refusal.to_string().contains("panic") => {
                return Err(refusal.to_string());
            }
            Err(_) => return Ok(false),
        };
        let played = async {
            // These frames are long enough to end a hitstop, step physics and drop a crate.
            for _ in 0..4 {
                game.step_by(0.1).await?;
            }
            game.tap(Key::Escape).await?;
            game.save("again").await?;
            game.load("again").await
        };
        played.await.map_err(|error| error.to_string())?;
        let panic = game.take_faults().into_iter().find(|fault| fault.kind == FaultKind::Panic);
        panic.map_or(Ok(true), |panic| Err(panic.to_string()))
    };
    let ended = tokio::time::timeout(Duration::from_secs(20), playing).await;
    ended.unwrap_or(Err("it hangs".into())).unwrap_or_else(|why| panic!("after {what}: {why}"))
}

#[tokio::test]
async fn a_mutated_save_is_refused_or_plays() -> Outcome {
    let mut game = yard_after(yard_game(), 28).await?;
    let (file, mut accepted) = (save_as_json(&mut game).await?, 0);
    for mutation in mutations(200) {
        let ((bytes, what), storage) =
            (mutate(&file, mutation, with_checksum), MemoryStorage::new());
        storage.save("mutant.json", &bytes).unwrap();
        let loading = async {
            let mut game = yard_after(yard_game().collect_faults().storage(storage), 0).await?;
            game.load("mutant").await.map(|()| game)
        };
        accepted += u32::from(is_playable(&what, loading).await);
    }
    assert!((30..170).contains(&accepted), "{accepted} of 200 were accepted");
    Ok(())
}

#[tokio::test]
async fn a_mutated_replay_is_refused_or_plays() -> Outcome {
    let recording = Recording::of(10).await?;
    // Another engine version turns the hash checks off. Otherwise nearly every mutant would end at
    // its first hash.
    let text = recording.text.replacen("\"engine\":\"", "\"engine\":\"old ", 1);
    let lines: Json =
        text.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()).collect();
    let write =
        |lines: Json| lines.as_array().unwrap().iter().map(|it| format!("{it}\n")).collect();
    let mut accepted = 0;
    for mutation in mutations(80) {
        let (bytes, what) = mutate(&lines, mutation, write);
        let playing = recording.play(yard_game().collect_faults(), bytes);
        accepted += u32::from(is_playable(&what, playing).await);
    }
    assert!((15..75).contains(&accepted), "{accepted} of 80 were accepted");
    Ok(())
}
