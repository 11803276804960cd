//! Global scenes add their own parts to a save.

use greenroom::{MemoryStorage, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    helpers::{InLevel, Level, assert_one_line, level_game, level_with_storage},
    json_editing::{save_edited, scene_in},
};
use crate::support::Outcome;

const BROKEN_STATION: u32 = 13;

#[derive(Serialize, Deserialize)]
struct Radio {
    station: u32,
    #[serde(skip)]
    has_entered: bool,
}

impl Scene for Radio {
    const NAME: &str = "radio";

    fn enter(&mut self, _: &mut Cx) {
        self.has_entered = true;
    }

    fn restored(&mut self, _: &mut Cx) {
        assert!(self.station != BROKEN_STATION, "only static");
    }
}

fn radio(station: u32) -> Radio {
    Radio { station, has_entered: false }
}

fn with_radio() -> Game {
    level_game().global(radio(1))
}

async fn tune(game: &mut Headless, station: u32) -> Outcome {
    game.with(move |radio: &mut Radio, _| radio.station = station).await
}

/// The radio's station, and whether it ran `enter` instead of being restored. `None` if it is not
/// running.
async fn radio_state(game: &mut Headless) -> Option<(u32, bool)> {
    assert!(game.scenes().iter().filter(|scene| scene.name == Radio::NAME).count() <= 1);
    game.with(|radio: &mut Radio, _| (radio.station, radio.has_entered)).await.ok()
}

#[tokio::test]
async fn a_global_scene_is_restored_from_its_entry() -> Outcome {
    let mut game = with_radio().headless(Level::default()).await?;
    tune(&mut game, 2).await?;
    game.save("quick").await?;
    tune(&mut game, 3).await?;
    game.load("quick").await?;
    assert_eq!(radio_state(&mut game).await, Some((2, false)));
    Ok(())
}

#[tokio::test]
async fn a_global_scene_with_no_entry_starts_afresh() -> Outcome {
    let storage = MemoryStorage::new();
    level_with_storage(storage.clone()).await?.save("quick").await?;
    let mut game = with_radio().storage(storage).headless(Level::default()).await?;
    tune(&mut game, 3).await?;
    game.load("quick").await?;
    assert_eq!(radio_state(&mut game).await, Some((1, true)));
    Ok(())
}

#[tokio::test]
async fn a_global_scene_that_fails_is_reported_and_the_load_goes_on() -> Outcome {
    for (station, cause) in [(BROKEN_STATION.into(), "only static"), ("jazz".into(), "`station`")] {
        let mut game = with_radio().collect_faults().headless(Level::default()).await?;
        game.set_score(5).await?;
        save_edited(&mut game, |file| scene_in(file, "radio")["state"]["station"] = station)
            .await?;
        game.set_score(6).await?;
        assert_eq!(game.score_in("edited").await?, 5);
        assert_one_line(&game.take_faults(), &["\"radio\"", cause]);
        assert_eq!(radio_state(&mut game).await, Some((1, true)));
    }
    Ok(())
}

#[tokio::test]
async fn a_global_scene_that_the_game_no_longer_has_is_reported_and_dropped() -> Outcome {
    let storage = MemoryStorage::new();
    let mut game = with_radio().storage(storage.clone()).headless(Level::default()).await?;
    game.save_score("quick", 5).await?;
    let mut game =
        level_game().collect_faults().storage(storage).headless(Level::default()).await?;
    assert_eq!(game.score_in("quick").await?, 5);
    assert_one_line(&game.take_faults(), &["\"radio\""]);
    Ok(())
}

#[tokio::test]
async fn global_scenes_are_added_replaced_and_removed_in_play() -> Outcome {
    let storage = MemoryStorage::new();
    let start = || with_radio().storage(storage.clone()).headless(Level::default());
    let mut game = start().await?;
    game.cx(|cx| cx.stack.stop(Radio::NAME)).await?;
    game.save("removed").await?;
    game.cx(|cx| cx.stack.add_global(radio(7))).await?;
    game.save("added").await?;
    game.cx(|cx| cx.stack.add_global(radio(8))).await?;
    game.save("replaced").await?;

    let mut game = start().await?;
    for (slot, station) in [("removed", None), ("added", Some(7)), ("replaced", Some(8))] {
        game.load(slot).await?;
        assert_eq!(radio_state(&mut game).await, station.map(|it| (it, false)), "{slot}");
    }
    Ok(())
}
