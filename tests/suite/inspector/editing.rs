//! Changing fields from the inspector.

use greenroom::prelude::*;

use super::*;
use crate::support::{Outcome, assert_near};

async fn hero<R: Send + 'static>(
    game: &mut Headless,
    read: fn(&Hero, &Transform) -> R,
) -> Result<R, Error> {
    game.with(move |_: &mut Level, cx| {
        cx.world.iter::<(&Hero, &Transform)>().map(|(_, (hero, at))| read(hero, at)).next().unwrap()
    })
    .await
}

async fn edit_everything(game: &mut Headless) -> Outcome {
    edit(game, "enemies", "40").await?;
    game.click_at(HERO).await?;
    edit(game, "health", "2").await?;
    edit(game, "mood", "Angry").await?;
    game.point_at(vec2(800.0, 400.0));
    game.scroll(vec2(0.0, -100.0));
    game.step(1).await?;
    edit(game, "pos", "[50, 60]").await?;
    game.click("Timers").await?;
    game.scroll(vec2(0.0, 100.0));
    edit(game, "value", r#"{"size": 7}"#).await?;
    edit(game, "seconds_left", "0.5").await?;
    game.click("Shared").await?;
    edit(game, "gold", "12").await
}

#[tokio::test]
async fn a_scene_a_component_a_timer_and_a_shared_value_can_be_edited_and_replayed() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edits.replay");
    let mut game = opened(level_game().record(&path)).await?;
    edit_everything(&mut game).await?;
    game.step(30).await?;
    let hash = game.state_hash().await?;
    assert_eq!(level(&mut game, |it| (it.enemies, it.is_restored)).await?, (47, true));
    assert!(
        hero(&mut game, |it, at| (it.health, &it.mood, at.pos)
            == (2, &Mood::Angry, vec2(50.0, 60.0)))
        .await?
    );
    assert_eq!(game.with(|_: &mut Level, cx| cx.shared.get::<Purse>().unwrap().gold).await?, 12);
    assert_eq!(game.take_warnings(), [""; 0]);

    let mut replayed = level_game().replay(&path).headless(Level::default()).await?;
    replayed.finish_replay().await?;
    assert_eq!(replayed.state_hash().await?, hash);
    Ok(())
}

#[tokio::test]
async fn a_bad_value_is_refused_under_its_field_and_changes_nothing() -> Outcome {
    let mut game = opened(level_game()).await?;
    game.click("Pause").await?;
    let hash = game.state_hash().await?;
    game.click_at(HERO).await?;
    for (field, value, why) in [
        ("health", "300", "expected u8"),
        ("health", "many", "invalid type: string \"many\""),
        ("health", "[1,", "It is not JSON"),
        ("health", "1e99", "too large"),
        ("mood", "Sad", "unknown variant `Sad`, expected `Calm` or `Angry`"),
    ] {
        edit(&mut game, field, value).await?;
        assert_shows(&game, &[&format!("{field} {value} "), why]);
        game.tap(Key::Escape).await?;
        assert!(hides(&game, why));
    }
    game.click("Timers").await?;
    for (field, value, why) in [
        ("seconds_a_round", "0", "more than 0"),
        ("rounds_left", "0", "1 or more"),
        ("seconds_left", "-1", "0 or more"),
    ] {
        edit(&mut game, field, value).await?;
        assert_shows(&game, &[why]);
        game.tap(Key::Escape).await?;
    }
    assert_eq!(game.state_hash().await?, hash);
    Ok(())
}

#[tokio::test]
async fn a_body_goes_on_from_where_an_edit_has_put_it() -> Outcome {
    let mut game = opened(level_game()).await?;
    game.step(10).await?;
    game.click("Entities").await?;
    game.click("#2 Body, Collider, Shape, Transform").await?;
    edit(&mut game, "mass", "0").await?;
    assert_shows(&game, &["Physics leaves out what has the mass 0."]);
    game.tap(Key::Escape).await?;
    game.point_at(vec2(800.0, 400.0));
    game.scroll(vec2(0.0, -100.0));
    game.step(1).await?;
    edit(&mut game, "pos", "[20, -500]").await?;
    game.step(2).await?;
    let at = game
        .with(|_: &mut Level, cx| cx.world.iter::<(&Body, &Transform)>().next().unwrap().1.1.pos)
        .await?;
    assert_eq!(at.x, 20.0);
    assert_near(at.y, -480.0, 19.0);
    Ok(())
}
