//! The title, the pause menu and the options, with every game.

use greenroom::prelude::*;
use greenroom_examples::{Difficulty, Invaders, Platformer, Pop, Rally, Rocks, Title, arcade};

use super::{GAMES, shows, start};
use crate::support::{Outcome, assert_near};

async fn difficulty(game: &mut Headless) -> Result<Difficulty, Error> {
    match game.stack()[0] {
        "rally" => game.with(|it: &mut Rally, _| it.difficulty).await,
        "platformer" => game.with(|it: &mut Platformer, _| it.difficulty).await,
        "pop" => game.with(|it: &mut Pop, _| it.difficulty).await,
        "invaders" => game.with(|it: &mut Invaders, _| it.difficulty).await,
        _ => game.with(|it: &mut Rocks, _| it.difficulty).await,
    }
}

#[tokio::test]
async fn the_title_starts_each_game_and_each_leads_back_to_it() -> Outcome {
    let mut game = arcade().headless(Title).await?;
    for (label, stack) in [
        ("Rally", &["rally"][..]),
        ("Pop", &["pop"]),
        ("Rocks", &["rocks", "hud"]),
        ("Invaders", &["invaders"]),
    ] {
        game.click(label).await?;
        assert_eq!(game.stack(), stack);
        game.tap(Key::Escape).await?;
        assert_eq!(game.stack(), [stack, &["pause"]].concat());
        game.click("Quit to title").await?;
        assert_eq!(game.stack(), ["title"]);
    }
    game.click("Quit").await?;
    assert!(game.has_quit());
    Ok(())
}

#[tokio::test]
async fn the_title_works_by_keyboard() -> Outcome {
    let mut game = arcade().headless(Title).await?;
    game.tap(Key::Down).await?;
    game.tap(Key::Space).await?;
    assert_eq!(game.stack(), ["pop"]);
    Ok(())
}

#[tokio::test]
async fn the_pause_menu_freezes_the_level() -> Outcome {
    let mut game = start("rally").await?;
    game.step(30).await?;
    game.tap(Key::Escape).await?;
    assert_eq!(game.stack(), ["rally", "pause"]);

    let before = game.with(|_: &mut Rally, cx| cx.time.elapsed()).await?;
    game.step(60).await?;
    assert_eq!(game.with(|_: &mut Rally, cx| cx.time.elapsed()).await?, before);

    game.click("Resume").await?;
    assert_eq!(game.stack(), ["rally"]);
    Ok(())
}

#[tokio::test]
async fn the_hud_reads_paused_only_under_the_pause_menu() -> Outcome {
    for name in GAMES {
        let mut game = start(name).await?;
        assert!(!shows(&game, "PAUSED"), "{name}");
        // While paused, the game and the menu each draw the word.
        for times in [2, 0] {
            game.tap(Key::Escape).await?;
            assert_eq!(game.texts().iter().filter(|it| *it == "PAUSED").count(), times, "{name}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn options_mail_the_difficulty_to_the_paused_game_and_it_outlives_a_restart() -> Outcome {
    for name in GAMES {
        let mut game = start(name).await?;
        let (first_run, stack) = (game.scenes()[0].id, game.stack());
        game.tap(Key::Escape).await?;
        game.click("Options").await?;
        assert_eq!(difficulty(&mut game).await?, Difficulty::Normal);
        game.click("Hard").await?;
        game.click("Back").await?;
        assert_eq!(difficulty(&mut game).await?, Difficulty::Hard, "{name}");

        game.click("Restart").await?;
        assert_eq!(game.stack(), stack);
        assert_ne!(game.scenes()[0].id, first_run);
        assert_eq!(difficulty(&mut game).await?, Difficulty::Hard, "{name}");
    }
    Ok(())
}

async fn open_options(mut game: Headless) -> Result<Headless, Error> {
    game.tap(Key::Escape).await?;
    game.click("Options").await?;
    Ok(game)
}

#[tokio::test]
async fn options_open_with_the_focus_on_the_chosen_difficulty() -> Outcome {
    let mut game = open_options(start("rally").await?).await?;
    for key in [Key::Tab, Key::Space, Key::Escape] {
        game.tap(key).await?;
    }
    assert_eq!(difficulty(&mut game).await?, Difficulty::Hard);
    Ok(())
}

#[tokio::test]
async fn options_turn_the_volume_down() -> Outcome {
    let mut game = open_options(start("rally").await?).await?;
    for key in [Key::Tab, Key::Tab, Key::Left, Key::Left, Key::Escape] {
        game.tap(key).await?;
    }
    assert_near(game.with(|_: &mut Rally, cx| cx.audio.bus_volume("master")).await?, 0.8, 1e-6);
    Ok(())
}

#[tokio::test]
async fn options_have_the_game_pause_on_blur() -> Outcome {
    let mut game = open_options(start("rally").await?).await?;
    for label in ["Pause in the background", "Back", "Resume"] {
        game.click(label).await?;
    }
    for is_focused in [false, true] {
        game.set_focus(is_focused);
        game.step(1).await?;
        assert_eq!(shows(&game, "PAUSED"), !is_focused);
    }
    Ok(())
}

#[tokio::test]
async fn f11_and_the_options_switch_full_screen_and_the_next_run_remembers() -> Outcome {
    let store = greenroom::MemoryStorage::new();
    let run = || arcade().storage(store.clone()).headless(Rally::default());
    let is_full =
        async |game: &mut Headless| game.with(|_: &mut Rally, cx| cx.game.is_fullscreen()).await;
    run().await?.tap(Key::F11).await?;
    let mut game = open_options(run().await?).await?;
    assert!(is_full(&mut game).await?);
    game.click("Full screen").await?;
    assert!(!is_full(&mut game).await? && !is_full(&mut run().await?).await?);
    Ok(())
}

#[tokio::test]
async fn the_controls_screen_rebinds_shows_a_clash_and_resets() -> Outcome {
    let mut game = open_options(arcade().verify_saves().headless(Rally::default()).await?).await?;
    game.click("Controls").await?;
    for (label, pressed) in [
        ("Fire", Button::from(Key::Enter)),
        ("Fire", Pad::Select.into()),
        ("Up", Key::Escape.into()),
    ] {
        game.click(label).await?;
        game.tap(pressed).await?;
    }
    assert_eq!(game.stack().last(), Some(&"controls"), "Escape only cancels");
    assert!(
        ["Enter", "Pad Select", "↑", "Choose an action to change"]
            .iter()
            .all(|it| shows(&game, it))
    );
    game.click("Up").await?;
    game.tap(Key::S).await?;
    assert!(shows(&game, "The button for up is also player 2's down"));
    game.click("Reset").await?;
    assert!(shows(&game, "Space") && shows(&game, "Pad South"));

    game.click("Fire").await?;
    for key in [Key::X, Key::Escape, Key::Escape, Key::Escape] {
        game.tap(key).await?;
    }
    assert!(shows(&game, "↑ ↓ move   ·   hold X to smash   ·   Esc pause"), "{:?}", game.texts());
    Ok(())
}
