//! The title, the pause menu and the options, with every game.

use greenroom::prelude::*;
use greenroom_examples::{Difficulty, Platformer, Pop, Rally, Rocks, Title, arcade};

use super::{GAMES, shows, start};
use crate::support::Outcome;

async fn difficulty(game: &mut Headless) -> Result<Difficulty, Error> {
    match game.stack()[0] {
        "rally" => game.with(|it: &mut Rally, _| it.difficulty).await,
        "platformer" => game.with(|it: &mut Platformer, _| it.difficulty).await,
        "pop" => game.with(|it: &mut Pop, _| it.difficulty).await,
        _ => game.with(|it: &mut Rocks, _| it.difficulty).await,
    }
}

#[tokio::test]
async fn the_title_starts_each_game_and_each_leads_back_to_it() -> Outcome {
    let mut game = arcade().headless(Title).await?;
    for (label, stack) in
        [("Rally", &["rally"][..]), ("Pop", &["pop"]), ("Rocks", &["rocks", "hud"])]
    {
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
        for is_paused in [true, false] {
            game.tap(Key::Escape).await?;
            assert_eq!(shows(&game, "PAUSED"), is_paused, "{name}");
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
