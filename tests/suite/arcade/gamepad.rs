//! Every game and menu, with no keyboard.

use greenroom::prelude::*;

use super::{GAMES, start};
use crate::support::Outcome;

/// Where everything is drawn after these were held for a third of a second.
async fn picture_after(name: &str, held: &[Button]) -> Result<Vec<Rect>, Error> {
    let mut game = start(name).await?;
    held.iter().for_each(|button| game.press(button.clone()));
    game.step(20).await?;
    Ok(game.drawn().iter().map(|it| it.bounds).collect())
}

#[tokio::test]
async fn a_gamepad_plays_each_game_as_the_keys_do() -> Outcome {
    for name in GAMES {
        let idle = picture_after(name, &[]).await?;
        for (keys, pad) in [
            ([Key::Left, Key::Up, Key::Space], [Pad::Left, Pad::Up, Pad::South]),
            ([Key::Right, Key::Down, Key::Space], [Pad::Right, Pad::Down, Pad::South]),
        ] {
            let by_pad = picture_after(name, &pad.map(Button::from)).await?;
            assert!(by_pad == picture_after(name, &keys.map(Button::from)).await?, "{name}");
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
        for closer in [Pad::Start, Pad::East, Pad::South] {
            game.tap(Pad::Start).await?;
            assert_eq!(game.stack().last(), Some(&"pause"), "{name}");
            game.tap(closer).await?;
            assert_eq!(game.stack(), stack);
        }
    }
    Ok(())
}
