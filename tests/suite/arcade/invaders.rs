use greenroom::prelude::*;
use greenroom_examples::{Alien, Bomb, Cannon, Difficulty, Invaders, arcade};

use super::{hold, play_to_the_end, positions, shows, start};
use crate::support::Outcome;

/// A bot that fires all the time, dodges bombs, and otherwise moves towards the lowest aliens.
async fn defend(game: &mut Headless) -> Outcome {
    let Some(&cannon) = positions::<Invaders, Cannon>(game).await?.first() else { return Ok(()) };
    let mut bombs = positions::<Invaders, Bomb>(game).await?.into_iter().map(|bomb| bomb - cannon);
    let aliens = positions::<Invaders, Alien>(game).await?.into_iter().map(|alien| alien - cannon);
    let cost = |alien: &Vec2| alien.x.abs() - 3.0 * alien.y;
    let target = aliens.min_by(|a, b| cost(a).total_cmp(&cost(b)));
    let direction = match bombs.find(|bomb| bomb.x.abs() < 50.0 && bomb.y > -110.0) {
        Some(bomb) => -100.0_f32.copysign(bomb.x),
        None => target.map_or(0.0, |alien| alien.x),
    };
    hold(game, Key::Left, direction < -10.0);
    hold(game, Key::Right, direction > 10.0);
    game.press(Key::Space);
    Ok(())
}

/// The score, the waves cleared and the cannons lost.
async fn progress(game: &mut Headless) -> Result<(u32, usize, u8), Error> {
    game.with(|it: &mut Invaders, _| (it.score, it.waves_cleared, it.cannons_lost)).await
}

/// Destroys every alien, as if it had been shot, and sets the number of lost cannons.
async fn destroy_all_aliens(game: &mut Headless, cannons_lost: u8) -> Outcome {
    game.with(move |it: &mut Invaders, cx| {
        it.cannons_lost = cannons_lost;
        let aliens: Vec<_> = cx.world.iter::<&Alien>().map(|(id, _)| id).collect();
        aliens.into_iter().for_each(|alien| cx.world.destroy(alien));
    })
    .await
}

#[tokio::test]
async fn a_good_gunner_saves_the_city() -> Outcome {
    let easy = arcade().workers(1).shared(Difficulty::Easy);
    let mut game = easy.headless(Invaders::default()).await?;
    let (verdict, score) = play_to_the_end(&mut game, defend).await?;
    assert_eq!(verdict, "The city is saved");
    assert!(score > 3_000, "{score}");
    Ok(())
}

#[tokio::test]
async fn a_cannon_that_never_fires_loses_the_city() -> Outcome {
    let mut game = start("invaders").await?;
    let (verdict, score) = play_to_the_end(&mut game, async |_| Ok(())).await?;
    assert_eq!((verdict.as_str(), score), ("Out of cannons", 0));
    Ok(())
}

#[tokio::test]
async fn aliens_that_reach_the_ground_end_the_game() -> Outcome {
    let mut game = start("invaders").await?;
    game.with(|_: &mut Invaders, cx| {
        cx.world.each::<(&Alien, &mut Transform)>().for_each(|(_, (_, at))| at.pos.y += 210.0);
    })
    .await?;
    assert_eq!(play_to_the_end(&mut game, async |_| Ok(())).await?.0, "They have landed");
    Ok(())
}

#[tokio::test]
async fn a_transition_leads_to_the_next_wave_which_keeps_the_score_and_the_cannons() -> Outcome {
    let mut game = start("invaders").await?;
    destroy_all_aliens(&mut game, 1).await?;
    game.step(100).await?;
    assert!(game.is_in_transition() && shows(&game, "Wave 1 of 4 · Normal"));
    game.step(80).await?;
    assert!(!game.is_in_transition() && shows(&game, "Wave 2 of 4 · Normal"));
    assert_eq!(game.stack(), ["invaders"]);
    assert_eq!(progress(&mut game).await?, (200, 1, 1));
    assert!(positions::<Invaders, Alien>(&mut game).await?.len() > 20);

    game.tap(Key::Escape).await?;
    game.click("Restart").await?;
    assert_eq!(progress(&mut game).await?, (0, 0, 0));
    Ok(())
}

#[tokio::test]
async fn the_best_score_is_kept_and_shown_and_is_no_part_of_the_state() -> Outcome {
    let (mut game, mut high_scorer) = (start("invaders").await?, start("invaders").await?);
    high_scorer.set_data("best invaders", &9_000_u32).await?;
    game.set_data("best invaders", &100_u32).await?;
    for (game, before, after) in
        [(&mut game, "BEST 100", "BEST 300"), (&mut high_scorer, "BEST 9000", "BEST 9000")]
    {
        game.step(1).await?;
        assert!(shows(game, before));
        destroy_all_aliens(game, 0).await?;
        game.step(1).await?;
        assert!(shows(game, after));
    }
    assert_eq!(game.state_hash().await?, high_scorer.state_hash().await?);

    game.step(180).await?;
    game.with(|it: &mut Invaders, _| it.cannons_lost = 3).await?;
    play_to_the_end(&mut game, async |_| Ok(())).await?;
    game.step(60).await?;
    game.click("Play again").await?;
    assert!(shows(&game, "SCORE 0") && shows(&game, "BEST 300"));
    Ok(())
}

#[tokio::test]
async fn a_save_on_any_frame_of_a_fight_goes_on_the_same() -> Outcome {
    let mut game = arcade().workers(1).verify_saves().headless(Invaders::default()).await?;
    game.press(Key::Space);
    game.step(120).await?;
    assert!(progress(&mut game).await?.0 > 0);
    Ok(())
}
