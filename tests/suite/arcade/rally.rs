use greenroom::prelude::*;
use greenroom_examples::{Difficulty, Rally, RallyBall, Side, Title, Versus, arcade};

use super::{hold, play_to_the_end, positions, shows, start};
use crate::support::Outcome;

/// A bot that meets the ball near the paddle's end, for a steep return.
async fn chase_the_ball(game: &mut Headless) -> Outcome {
    let Some(ball) = positions::<Rally, RallyBall>(game).await?.pop() else { return Ok(()) };
    let paddles = positions::<Rally, Side>(game).await?;
    let paddle = paddles.iter().find(|paddle| paddle.x < 480.0).unwrap();
    let gap = ball.y - paddle.y - 20.0_f32.copysign(ball.y - 270.0);
    hold(game, Key::Up, gap < -14.0);
    hold(game, Key::Down, gap > 14.0);
    hold(game, Key::Space, ball.x < 110.0);
    Ok(())
}

#[tokio::test]
async fn a_player_who_does_nothing_loses_and_can_play_again() -> Outcome {
    let mut game = start("rally").await?;
    let (verdict, _) = play_to_the_end(&mut game, async |_| Ok(())).await?;
    assert_eq!(verdict, "The computer wins");

    game.tap(Key::Space).await?;
    assert_eq!(game.stack(), ["game_over"], "a late press must not skip the score");
    game.step(60).await?;
    game.click("Play again").await?;
    assert_eq!(game.stack(), ["rally"]);
    assert!(shows(&game, "SCORE 0"));
    Ok(())
}

#[tokio::test]
async fn a_player_who_chases_the_ball_beats_the_easy_computer() -> Outcome {
    let mut game = arcade().workers(1).shared(Difficulty::Easy).headless(Rally::default()).await?;
    let (verdict, score) = play_to_the_end(&mut game, chase_the_ball).await?;
    assert_eq!(verdict, "You win");
    assert!(score > 500, "five points and some returns made {score}");
    Ok(())
}

#[tokio::test]
async fn two_play_with_halves_of_the_keyboard_or_with_a_gamepad_and_one_wins() -> Outcome {
    let mut game = arcade().headless(Title).await?;
    game.tap(Key::Down).await?;
    game.click("Rally for two").await?;
    game.press(Key::Up);
    game.press_pad(5, Pad::Down);
    game.step(60).await?;
    let heights = async |game: &mut Headless| {
        Ok::<_, Error>(Vec::from_iter(positions::<Versus, Side>(game).await?.iter().map(|it| it.y)))
    };
    assert_eq!(heights(&mut game).await?, [444.0, 96.0]);
    assert!(shows(&game, "Gamepad") && shows(&game, "↑ ↓ move   ·   Space smash"));
    game.release_pad(5, Pad::Down);
    game.press(Key::W);
    game.step(60).await?;
    assert_eq!(heights(&mut game).await?, [96.0, 96.0]);

    let (verdict, _) = play_to_the_end(&mut game, async |_| Ok(())).await?;
    assert!(["Left wins", "Right wins"].contains(&&*verdict), "{verdict}");
    game.step(60).await?;
    game.click("Play again").await?;
    assert_eq!(game.stack(), ["versus"]);
    Ok(())
}
