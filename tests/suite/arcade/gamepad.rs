//! Every game and menu can be played with a gamepad alone.

use greenroom::prelude::*;
use greenroom_examples::{Rally, Title, arcade};

use super::{GAMES, start};
use crate::support::Outcome;

/// The bounds of everything that is drawn after these buttons were held for a third of a second.
async fn bounds_after_holding(name: &str, held: &[Button]) -> Result<Vec<Rect>, Error> {
    let mut game = start(name).await?;
    held.iter().for_each(|button| game.press(button.clone()));
    game.step(20).await?;
    Ok(game.drawn().iter().map(|it| it.bounds).collect())
}

#[tokio::test]
async fn a_gamepad_plays_each_game_as_the_keys_do() -> Outcome {
    for name in GAMES {
        let idle = bounds_after_holding(name, &[]).await?;
        for (keys, pad) in [
            ([Key::Left, Key::Up, Key::Space], [Pad::Left, Pad::Up, Pad::South]),
            ([Key::Right, Key::Down, Key::Space], [Pad::Right, Pad::Down, Pad::South]),
        ] {
            let by_pad = bounds_after_holding(name, &pad.map(Button::from)).await?;
            assert!(by_pad == bounds_after_holding(name, &keys.map(Button::from)).await?, "{name}");
            assert!(by_pad != idle, "{name}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn start_opens_the_pause_menu_and_start_east_or_resume_closes_it() -> Outcome {
    for name in GAMES {
        let mut game = start(name).await?;
        let stack = game.stack();
        for close_button in [Pad::Start, Pad::East, Pad::South] {
            game.tap(Pad::Start).await?;
            assert_eq!(game.stack().last(), Some(&"pause"), "{name}");
            game.tap(close_button).await?;
            assert_eq!(game.stack(), stack);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_gamepad_is_the_first_players_after_the_keys_have_worked_the_title() -> Outcome {
    let mut game = arcade().headless(Title).await?;
    game.tap(Key::Space).await?;
    game.step(90).await?;
    game.tap(Pad::Up).await?;
    assert!(game.with(|_: &mut Rally, cx| cx.players.has_pad(0)).await?);
    Ok(())
}
