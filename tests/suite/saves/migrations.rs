//! Saves from an older game, or from another physics engine.

use greenroom::{Json, MemoryStorage, OldSave, prelude::*};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    helpers::{
        InLevel, Level, OutcomeLog, Points, assert_one_line, level_game, outcomes, scene_value,
        yard_after, yard_game,
    },
    json_editing::{save_edited, scene_in},
    yard::{Crate, Purse, Yard},
};
use crate::support::{Outcome, assert_fails, game};

/// A store whose slot "old" has a score of 3, a component of 4, a timer of 5 and a purse of 6.
async fn old_save(version: u32) -> Result<MemoryStorage, Error> {
    let storage = MemoryStorage::new();
    let game = level_game().version(version).shared(Purse(6)).storage(storage.clone());
    let mut game = game.headless(Level::default()).await?;
    game.cx(|cx| (cx.world.spawn((Points(4),)), cx.timers.after(0.1, Points(5)))).await?;
    game.save_score("old", 3).await?;
    Ok(storage)
}

fn append(digit: u64) -> impl Fn(&mut OldSave<'_>) {
    move |save| {
        let grow = |number: &mut Json| *number = (number.as_u64().unwrap() * 10 + digit).into();
        save.scenes("level").for_each(|level| grow(&mut level["score"]));
        save.components("Points").for_each(grow);
        save.events("Points").for_each(grow);
        save.shared("Purse").map(grow);
    }
}

#[tokio::test]
async fn an_old_save_goes_through_each_later_migration_in_turn() -> Outcome {
    for (version, scale, digits) in [(1, 100, 13), (2, 10, 3), (4, 1, 0)] {
        let game = level_game().shared(Purse(0)).storage(old_save(version).await?);
        let game = game.version(4).migration(3, append(3)).migration(1, append(1));
        let mut game = game.headless(Level::default()).await?;
        game.load("old").await?;
        game.save("new").await?;
        let [score, component, event, purse] = [3, 4, 5, 6].map(|it| it * scale + digits);
        assert_eq!(game.score_in("new").await?, score);
        let held = |cx: &mut Cx| {
            (cx.world.iter::<&Points>().next().map(|(_, it)| it.0), cx.shared.get().cloned())
        };
        assert_eq!(game.cx(held).await?, (Some(component), Some(Purse(purse))));
        game.step(10).await?;
        assert_eq!(game.score().await?, score + event);
    }
    Ok(())
}

/// A later version of the game, whose types are in another module and have a new field.
mod moved {
    use super::*;

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub(super) struct Level {
        pub(super) score: u32,
        #[serde(default)]
        pub(super) lives: u32,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Points")]
    pub(super) struct Bonus(pub(super) u32);

    impl Scene for Level {
        const NAME: &str = "level";

        fn wire(wire: &mut Wire<Self>) {
            wire.on(|level, _, bonus: &Bonus| level.lives += bonus.0);
        }
    }
}

#[tokio::test]
async fn a_moved_type_and_a_new_default_field_need_no_migration() -> Outcome {
    let game = game().shared(Purse(0)).scene::<moved::Level>().storage(old_save(1).await?);
    let mut game = game.headless(moved::Level::default()).await?;
    game.load("old").await?;
    assert_eq!(scene_value::<moved::Level>(&mut game).await?, moved::Level { score: 3, lives: 0 });
    game.step(10).await?;
    assert_eq!(scene_value::<moved::Level>(&mut game).await?.lives, 5);
    Ok(())
}

#[derive(Default, Serialize, Deserialize)]
struct Cave {
    score: u32,
}
#[derive(Serialize, Deserialize)]
struct Gems(u32);
#[derive(Clone, Serialize, Deserialize)]
struct Wallet(u32);

impl Scene for Cave {
    const NAME: &str = "cave";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|cave, _, gems: &Gems| cave.score += gems.0);
    }
}

#[tokio::test]
async fn a_migration_renames_scenes_and_types_and_adds_components() -> Outcome {
    let game = game().shared(Wallet(0)).scene::<Cave>().storage(old_save(1).await?);
    let game = game.version(2).migration(1, |save| {
        save.rename_scene("level", "cave");
        save.rename_type("Points", "Gems");
        save.rename_type("Purse", "Wallet");
        save.entities().for_each(|it| _ = it.insert("greenroom::Name".into(), "gem".into()));
    });
    let mut game = game.headless(Cave::default()).await?;
    game.load("old").await?;
    game.step(10).await?;
    let read = |cave: &mut Cave, cx: &mut Cx| {
        let gems = cx.world.get::<Gems>(cx.world.find("gem")?)?;
        Some([cave.score, gems.0, cx.shared.get::<Wallet>()?.0])
    };
    assert_eq!(game.with(read).await?, Some([3 + 5, 4, 6]));
    game.save("new").await
}

#[tokio::test]
async fn a_migration_that_panics_fails_the_load_and_nothing_else() -> Outcome {
    let game = level_game().shared(Purse(0)).storage(old_save(1).await?).version(2);
    let mut game = game.migration(1, |_| panic!("not yet")).headless(Level::default()).await?;
    assert_fails(game.load("old").await, &["migration from version 1", "not yet"]);
    assert_eq!((game.score().await?, game.saves()[0].game_version), (0, 1));
    Ok(())
}

/// Checks that the slot loads with rebuilt physics, and that every crate then lands once and rests
/// on the floor.
async fn assert_rebuilt(game: &mut Headless, slot: &'static str, cause: &str) -> Outcome {
    game.with(move |_: &mut Yard, cx| cx.saves.load(slot)).await?;
    assert_eq!(outcomes(game).await?, [format!("loaded {slot} inexactly")]);
    assert_one_line(&game.take_warnings(), &["\"yard\"", cause]);
    game.step(100).await?;
    let resting = |yard: &mut Yard, cx: &mut Cx| {
        let crates = cx.world.iter::<(&Crate, &Transform)>();
        (yard.landed, crates.filter(|(_, (_, at))| (284.0..292.0).contains(&at.pos.y)).count())
    };
    assert_eq!(game.with(resting).await?, (4, 4));
    Ok(())
}

#[tokio::test]
async fn physics_is_rebuilt_when_its_exact_state_cannot_be_trusted() -> Outcome {
    type Edit = fn(&mut Json);
    let cases: [(Edit, _); 4] = [
        (|exact| exact["version"] = "rapier2d 0.1".into(), "another version"),
        (|exact| *exact = json!(7), "damaged"),
        (|exact| exact["data"] = "not base64".into(), "damaged"),
        (
            |it| it["data"] = it["data"].as_str().unwrap().replacen("AAAA", "AAAB", 1).into(),
            "damaged",
        ),
    ];
    for (edit, cause) in cases {
        let mut game = yard_after(yard_game().global(OutcomeLog::default()), 22).await?;
        save_edited(&mut game, |file| edit(&mut scene_in(file, "yard")["exact_physics"])).await?;
        assert_rebuilt(&mut game, "edited", cause).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_migration_makes_physics_inexact_only_if_it_touches_physics() -> Outcome {
    let storage = MemoryStorage::new();
    yard_after(yard_game().storage(storage.clone()), 22).await?.save("old").await?;
    let newer = || yard_game().global(OutcomeLog::default()).storage(storage.clone()).version(2);

    let renumbers = |save: &mut OldSave<'_>| {
        save.components("Crate").for_each(|cargo| cargo["number"] = 9.into());
    };
    let mut game = yard_after(newer().migration(1, renumbers), 0).await?;
    game.with(|_: &mut Yard, cx| cx.saves.load("old")).await?;
    assert_eq!(outcomes(&mut game).await?, ["loaded old"]);

    let moves = |save: &mut OldSave<'_>| {
        let first = save.entities().find(|it| it.contains_key("Crate")).unwrap();
        first["greenroom::Transform"]["pos"] = json!([700.0, 250.0]);
    };
    let mut game = yard_after(newer().migration(1, moves), 0).await?;
    assert_rebuilt(&mut game, "old", "no longer matches").await?;
    let moved = |_: &mut Yard, cx: &mut Cx| {
        cx.world.iter::<(&Crate, &Transform)>().filter(|(_, (_, at))| at.pos.x > 600.0).count()
    };
    assert_eq!(game.with(moved).await?, 1);
    Ok(())
}
