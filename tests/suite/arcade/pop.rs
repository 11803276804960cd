use greenroom::prelude::*;
use greenroom_examples::{Pop, PopBall};

use super::{hold, play_to_the_end, positions, start};
use crate::support::Outcome;

pub(super) async fn ball_in_view(game: &mut Headless) -> Result<Option<Vec2>, Error> {
    let view = Rect::new(0.0, 100.0, 960.0, 400.0);
    Ok(positions::<Pop, PopBall>(game).await?.into_iter().find(|&ball| view.contains(ball)))
}

#[tokio::test]
async fn clicking_balls_scores_until_the_time_is_up() -> Outcome {
    let (mut game, mut clicks) = (start("pop").await?, 0);
    let (verdict, score) = play_to_the_end(&mut game, async |game| {
        let Some(ball) = ball_in_view(game).await? else { return Ok(()) };
        clicks += 1;
        game.click_at(ball).await
    })
    .await?;
    assert_eq!(verdict, "Time's up");
    assert!((1800..1805).contains(&game.frames()));
    assert!(clicks > 60 && score > clicks * 10, "{clicks} clicks and their streaks made {score}");
    Ok(())
}

#[tokio::test]
async fn the_arrows_and_space_pop_a_ball_and_the_score_bounces() -> Outcome {
    let mut game = start("pop").await?;
    let score_height = |game: &Headless| {
        let score = game.drawn().into_iter().find(|it| it.text.as_deref() == Some("10"));
        score.map(|score| score.bounds.size().y)
    };
    while score_height(&game).is_none() {
        let sight = game.with(|pop: &mut Pop, _| pop.sight).await?;
        let gap = ball_in_view(&mut game).await?.map_or(Vec2::ZERO, |ball| ball - sight);
        for (key, gap) in
            [(Key::Left, -gap.x), (Key::Right, gap.x), (Key::Up, -gap.y), (Key::Down, gap.y)]
        {
            hold(&mut game, key, gap > 10.0);
        }
        game.tap(Key::Space).await?;
    }
    let enlarged = score_height(&game);
    game.step(60).await?;
    assert!(enlarged > score_height(&game).map(|settled| settled * 1.1));
    Ok(())
}
