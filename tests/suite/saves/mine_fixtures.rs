//! Files of release 0.1.1, with the parts that it added to the formats. Every later build must open
//! them, and they are never made again. Later builds add state, so these tests check no hash.

use greenroom::{Flash, Light, MemoryStorage, Storage, TileMap, prelude::*};
use serde_json::Value;

use super::{
    helpers::assert_one_line,
    mine::{self, Bag, Camp, Door, FOLDER, Gold, Journal, Mine},
};
use crate::support::{Outcome, assert_near};

fn read(file: &str) -> Vec<u8> {
    std::fs::read(format!("{FOLDER}/{file}")).unwrap()
}

async fn camp_with(game: Game, file: &str) -> Result<Headless, Error> {
    let storage = MemoryStorage::new();
    storage.save(file, &read(file)).unwrap();
    game.storage(storage).headless(Camp::default()).await
}

async fn loaded(game: Game) -> Result<Headless, Error> {
    let mut game = camp_with(game, "deep.json").await?;
    game.load("deep").await?;
    Ok(game)
}

/// Loads the save and closes its two menus, so that the level runs.
async fn resumed(game: Game) -> Result<Headless, Error> {
    let mut game = loaded(game).await?;
    game.with(|_: &mut Bag, cx| cx.stack.pop()).await?;
    game.step(1).await?;
    game.with(|_: &mut Journal, cx| cx.stack.pop()).await?;
    game.step(1).await?;
    Ok(game)
}

/// Plays a replay to its end, as a later version of the game, for which no hash is compared.
async fn played(file: &str) -> Result<Headless, Error> {
    let game = mine::game().version(3).replay(format!("{FOLDER}/{file}"));
    let mut game = game.headless(Camp::default()).await?;
    assert_one_line(&game.take_warnings(), &["unchecked"]);
    game.finish_replay().await?;
    Ok(game)
}

async fn component<T: Data + Clone>(game: &mut Headless, name: &'static str) -> Result<T, Error> {
    let find = move |cx: &Cx| cx.world.get::<T>(cx.world.find(name)?).cloned();
    game.with(move |_: &mut Mine, cx| find(cx).unwrap()).await
}

/// The paths of the values of `old` that `new` lacks or has changed. `new` may have more fields.
fn lost_values(old: &Value, new: &Value, path: &str) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old
            .iter()
            // These are rapier's own bytes, which a build with another rapier does not keep.
            .filter(|(key, _)| *key != "exact_physics")
            .flat_map(|(key, old)| match new.get(key) {
                Some(new) => lost_values(old, new, &format!("{path}.{key}")),
                None => vec![format!("{path}.{key} is missing")],
            })
            .collect(),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => (0..old.len())
            .flat_map(|index| lost_values(&old[index], &new[index], &format!("{path}[{index}]")))
            .collect(),
        _ if old == new => Vec::new(),
        _ => vec![format!("{path} was {old} and is {new}")],
    }
}

#[tokio::test]
async fn a_load_and_a_save_keep_every_value() -> Outcome {
    let mut game = loaded(mine::game()).await?;
    game.save("again").await?;
    let old: Value = serde_json::from_slice(&read("deep.json")).unwrap();
    let new: Value = serde_json::from_str(&game.export_save("again").await?).unwrap();
    let lost = lost_values(&old["state"], &new["state"], "state");
    assert!(lost.is_empty(), "{lost:#?}");

    let mut warnings = game.take_warnings();
    // A later build may have another rapier, and then rebuilds physics from the components.
    warnings.retain(|warning| !warning.contains("is from another version"));
    assert!(warnings.is_empty(), "{warnings:#?}");
    Ok(())
}

#[tokio::test]
async fn the_saved_level_has_its_map_cameras_and_effects() -> Outcome {
    let mut game = loaded(mine::game()).await?;
    assert_eq!(game.stack(), ["mine", "journal", "bag"]);
    game.with(|_: &mut Mine, cx| {
        let map = cx.world.get::<TileMap>(cx.world.single::<TileMap>().unwrap()).unwrap();
        assert_eq!([map.get("Rock", (0, 0)), map.get("Rock", (0, 2))], [Some(3), Some(0)]);
        let door = cx.world.get::<Door>(cx.world.find("door").unwrap()).unwrap();
        assert_eq!((door.key.entity, door.paint), (cx.world.find("key"), Color::hex(0x00ff00)));

        assert_eq!((cx.cameras.len(), cx.cameras.get(1).unwrap().zoom()), (2, 2.0));
        assert_eq!((cx.effects.ambient, cx.effects.scene.bloom), (Color::hex(0x303050), 1.5));
        assert_eq!(cx.game.effects().vignette, 0.25);
    })
    .await
}

#[tokio::test]
async fn the_saved_level_plays_on() -> Outcome {
    let mut game = resumed(mine::game()).await?;
    assert_near(component::<Light>(&mut game, "lamp").await?.intensity, 2.0, 0.1);
    assert_eq!(component::<Animation>(&mut game, "bat").await?.cell(), 3);

    game.step(35).await?;
    assert_eq!(component::<Light>(&mut game, "lamp").await?.intensity, 3.0);
    assert_eq!(component::<Flash>(&mut game, "lamp").await?.0, Color::BLACK);
    // The map's rules still hold the cart up.
    assert_near(component::<Transform>(&mut game, "cart").await?.pos.y, 30.0, 0.5);
    let (frames, heard) =
        game.with(|it: &mut Mine, _| (it.frames.clone(), it.heard.clone())).await?;
    assert_eq!(frames, [1, 2, 3, 2, 1, 2]);
    assert_eq!(heard, ["opened", "loaded deeper"], "the map does not open a second time");
    assert_eq!(game.texts(), ["Zoë d", "Keep out"]);
    Ok(())
}

#[cfg(feature = "sound")]
#[tokio::test]
async fn the_saved_loops_sound_again_and_the_tied_ones_wait_for_their_scene() -> Outcome {
    async fn sides_heard(mut game: Headless) -> Result<[bool; 2], Error> {
        game.step(10).await?;
        let samples = game.take_samples().await?;
        Ok([0, 1].map(|side| samples.iter().any(|it| it[side].abs() > 0.1)))
    }
    // One loop is neither tied nor paused, and it is panned to the left.
    assert_eq!(sides_heard(loaded(mine::game().capture_sound()).await?).await?, [true, false]);
    assert_eq!(sides_heard(resumed(mine::game().capture_sound()).await?).await?, [true, true]);
    Ok(())
}

#[tokio::test]
async fn the_saved_menus_keep_their_capture_scroll_and_selection() -> Outcome {
    let mut game = loaded(mine::game()).await?;
    game.tap(Key::K).await?;
    game.step(1).await?;
    assert_eq!(game.with(|bag: &mut Bag, _| bag.captured.clone()).await?, Some(Key::K.into()));

    game.with(|_: &mut Bag, cx| cx.stack.pop()).await?;
    game.step(1).await?;
    game.type_text("ti");
    game.step(1).await?;
    assert_eq!(game.texts()[2..], ["Zoë's tip", "Day 6", "Day 7", "Day 8"]);
    Ok(())
}

#[tokio::test]
async fn the_stored_settings_apply() -> Outcome {
    let mut game = camp_with(mine::game(), "greenroom-preferences.data").await?;
    game.with(|_: &mut Camp, cx| {
        let dig: [Button; 3] = [Key::Q.into(), Mouse::Right.into(), Pad::North.into()];
        assert_eq!(cx.bindings.buttons(1, "dig"), dig);
        assert_eq!(cx.bindings.name(Key::Q), "A");
        assert_eq!(cx.audio.bus_volume("voices"), 0.5);
        assert!(cx.game.is_fullscreen() && !cx.game.has_vsync());
    })
    .await
}

#[tokio::test]
async fn keyed_data_takes_only_the_migrations_after_its_version() -> Outcome {
    assert_eq!(camp_with(mine::game(), "depth.data").await?.data("depth")?, Some(7));
    let add_one = |_: &str, depth: &mut Value| *depth = (depth.as_u64().unwrap() + 1).into();
    let later = mine::game().version(3).data_migration(2, add_one);
    assert_eq!(camp_with(later, "depth.data").await?.data("depth")?, Some(8));
    Ok(())
}

#[tokio::test]
async fn a_replay_with_pads_fingers_text_and_the_inspector_plays_to_its_end() -> Outcome {
    let mut game = played("camp.replay").await?;
    assert_eq!(game.texts()[0], "Zoë éñ", "the last letter is still being composed");
    assert_eq!(game.with(|journal: &mut Journal, _| journal.0.clone()).await?, "Zoë é");
    game.with(|camp: &mut Camp, cx| {
        let pads = ["player 0", "0 digs at 0", "pad 3", "player 1", "1 digs at 1", "no pad 3"];
        let fingers = ["finger at [10, 20]", "finger at [30, 40]", "finger at [50, 60]"];
        assert_eq!(camp.heard, [&pads[..], &fingers, &["new tuning.json"]].concat());
        // `restore` took back four frames, one with a press of F, and `back` took back three.
        assert_eq!(camp.ticks, 18);
        assert_eq!(cx.bindings.name(Key::W), "Z");

        let tent = cx.world.get::<Shape>(cx.world.find("tent").unwrap()).unwrap();
        assert_eq!((cx.shared.get::<Gold>().unwrap().0, tent.color.g), (12, 0.5), "the two edits");
    })
    .await
}

#[tokio::test]
async fn a_replay_of_a_match_plays_to_its_end() -> Outcome {
    let mut game = played("race.replay").await?;
    let heard = [
        "started as 0..1",
        "1 runs at 0.8, tilted 0.8",
        "0 clicks [120, 80], wheel [0, 2]",
        "1 says that is enough for one day",
        "Finished",
    ];
    assert_eq!(game.with(|camp: &mut Camp, _| camp.heard.clone()).await?, heard);
    Ok(())
}
