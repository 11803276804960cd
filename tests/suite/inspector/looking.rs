//! What the inspector shows, and what it keeps from the game.

use greenroom::prelude::*;

use super::*;
use crate::support::{InScene, Outcome, blank};

#[tokio::test]
async fn f4_opens_and_closes_it_unless_the_debug_keys_are_off() -> Outcome {
    let mut game = opened(level_game()).await?;
    assert_shows(&game, &["Stack", "scene level", "frame 1"]);
    game.step(4).await?;
    assert_eq!(value_of(&game, "ticks"), "5");
    game.tap(Key::F4).await?;
    assert_eq!((game.texts(), game.take_warnings()), (vec!["tick 6".into()], vec![]));
    assert_eq!(opened(level_game().debug_overlay(false)).await?.texts(), ["tick 1"]);
    Ok(())
}

#[tokio::test]
async fn the_stack_gives_each_policy_and_why_a_scene_is_paused() -> Outcome {
    let mut game = opened(level_game()).await?;
    assert_shows(&game, &["hud OVERLAY running level SCREEN running, gets input"]);
    game.with(|_: &mut Hud, cx| cx.stack.pause("level")).await?;
    game.step(1).await?;
    assert_shows(&game, &["level SCREEN paused by hud"]);
    game.with(|_: &mut Hud, cx| (cx.stack.resume("level"), cx.game.set_paused(true))).await?;
    game.step(1).await?;
    assert_shows(&game, &["level SCREEN paused with the game, by hud"]);
    game.with(|_: &mut Level, cx| (cx.stack.push(Menu), cx.game.set_paused(false))).await?;
    game.step(1).await?;
    assert_shows(&game, &["menu MODAL running, gets input", "level SCREEN paused under menu"]);
    Ok(())
}

#[tokio::test]
async fn the_tree_puts_children_under_their_parent_and_can_be_searched() -> Outcome {
    let mut game = opened(level_game()).await?;
    game.click("Entities").await?;
    assert_shows(&game, &["3 found #0 hero #1 hat #2 Body, Collider, Shape, Transform"]);
    let left = |label: &str| {
        game.drawn().iter().find(|it| it.text.as_deref() == Some(label)).unwrap().bounds.min.x
    };
    assert!(left("#1 hat") > left("#0 hero"));

    game.click("Search").await?;
    for (typed, found) in [
        ("HAT", "1 found #1 hat"),
        ("body", "1 found #2"),
        ("#0", "1 found #0 hero"),
        ("x", "0 found"),
    ] {
        game.type_text(typed);
        game.tap(Key::H).await?;
        assert_shows(&game, &[found]);
        for _ in typed.chars() {
            game.tap(Key::Backspace).await?;
        }
    }
    game.tap(Key::Escape).await?;
    game.click("#0 hero").await?;
    assert_eq!(value_of(&game, "health"), "9", "the H keys were typed, and not played");
    game.tap(Key::H).await?;
    assert_eq!(value_of(&game, "health"), "8");
    Ok(())
}

#[tokio::test]
async fn a_click_picks_an_entity_and_reaches_the_game_only_with_picking_off() -> Outcome {
    let mut game = opened(level_game()).await?;
    game.click_at(HERO).await?;
    assert_eq!([value_of(&game, "health"), value_of(&game, "mood")], ["9", "\"Calm\""]);
    game.touch_at(HERO - vec2(0.0, 40.0)).await?;
    assert!(hides(&game, "health"));
    game.click("Pick").await?;
    assert_eq!(level(&mut game, |it| it.clicks).await?, 0);
    game.click_at(HERO).await?;
    assert!(hides(&game, "health"));
    assert_eq!(level(&mut game, |it| it.clicks).await?, 1);
    Ok(())
}

#[tokio::test]
async fn a_pick_turns_to_the_entitys_page_of_a_long_list() -> Outcome {
    let mut game = blank().await?;
    let spawn = |cx: &mut Cx| {
        (0..250).for_each(|nth| {
            _ = cx.world.spawn((Transform::at(2.0 * nth as f32, 50.0), Shape::rect(2.0, 9.0)))
        });
    };
    game.cx(spawn).await?;
    game.tap(Key::F4).await?;
    game.click_at(vec2(340.0, 50.0)).await?;
    assert_shows(&game, &["2 of 3", "#169 Shape, Transform #170 Shape, Transform #171"]);
    game.click(">").await?;
    assert_shows(&game, &["3 of 3", "#200 Shape"]);
    Ok(())
}

#[tokio::test]
async fn the_mail_is_listed_by_frame_and_a_click_goes_to_that_frame() -> Outcome {
    let mut game = opened(level_game()).await?;
    game.click("Mail").await?;
    for _ in 0..2 {
        game.tap(Key::H).await?;
        game.step(4).await?;
    }
    game.with(|_: &mut Hud, cx| (0..100).for_each(|_| cx.stack.broadcast(Wave { size: 0 })))
        .await?;
    game.step(1).await?;
    assert_shows(&game, &["12: hud → all, and 36 more Wave {\"size\":0}"]);
    game.click("Step back").await?;
    game.click("Step back").await?;
    assert_shows(&game, &["8: level → hud Scored 7 3: level → hud Scored 2"]);
    game.click("3: level → hud").await?;
    assert!(shown_frame(&game) == 3 && hides(&game, "Scored 7"));
    Ok(())
}

#[tokio::test]
async fn it_fits_a_game_of_any_size_in_any_window() -> Outcome {
    for (width, height) in [(320, 180), (1920, 1080), (540, 960), (64, 64)] {
        let mut game = opened(level_game().size(width, height)).await?;
        game.click("Pause").await?;
        game.resize(1000, 1000, 2.0);
        game.click("Shared").await?;
        assert_shows(&game, &["gold", "Play"]);
        let screen = Rect::new(-1.0, -1.0, width as f32 + 2.0, height as f32 + 2.0);
        let mut texts = game.drawn().into_iter().filter(|it| it.text.is_some()).skip(1);
        assert!(texts.all(|it| screen.contains(it.bounds.min) && screen.contains(it.bounds.max)));
        assert_eq!(game.take_warnings(), [""; 0]);
    }
    Ok(())
}
