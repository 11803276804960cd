use greenroom::prelude::*;
use greenroom_examples::{Difficulty, Rock, Rocks, Ship, arcade};

use super::{hold, play_to_the_end, positions, shows, start};
use crate::support::{Outcome, assert_near};

async fn ship(game: &mut Headless) -> Result<Option<Transform>, Error> {
    game.with(|_: &mut Rocks, cx| cx.world.get(cx.world.single::<Ship>()?).copied()).await
}

async fn shoot_the_nearest_rock(game: &mut Headless) -> Outcome {
    let Some(ship) = ship(game).await? else { return Ok(()) };
    let rocks = positions::<Rocks, Rock>(game).await?.into_iter().map(|rock| rock - ship.pos);
    let nearest = rocks.min_by(|a, b| a.length().total_cmp(&b.length()));
    let turn = nearest.map_or(0.0, |rock| ship.forward().angle_to(rock));
    hold(game, Key::Left, turn < -0.1);
    hold(game, Key::Right, turn > 0.1);
    hold(game, Key::Down, nearest.is_some_and(|rock| rock.length() < 110.0));
    game.press(Key::Space);
    Ok(())
}

#[tokio::test]
async fn a_ship_that_only_flies_about_is_lost_three_times() -> Outcome {
    let mut game = start("rocks").await?;
    game.press(Key::Up);
    assert_eq!(play_to_the_end(&mut game, async |_| Ok(())).await?.0, "Out of ships");
    Ok(())
}

#[tokio::test]
async fn a_good_shot_clears_every_wave() -> Outcome {
    let mut game = arcade().workers(1).shared(Difficulty::Easy).headless(Rocks::default()).await?;
    let (large_rocks, each_with_its_pieces) = (4 + 5 + 6, 20 + 2 * 50 + 4 * 100);
    let ending = play_to_the_end(&mut game, shoot_the_nearest_rock).await?;
    assert_eq!(ending, ("All clear".into(), large_rocks * each_with_its_pieces));
    Ok(())
}

#[tokio::test]
async fn a_hit_splits_the_rock_stops_time_and_reaches_the_hud() -> Outcome {
    let mut game = start("rocks").await?;
    while game.with(|rocks: &mut Rocks, _| rocks.score).await? == 0 {
        shoot_the_nearest_rock(&mut game).await?;
        game.step(1).await?;
    }
    assert_eq!(positions::<Rocks, Rock>(&mut game).await?.len(), 5);
    assert!(game.with(|_: &mut Rocks, cx| cx.time.is_frozen()).await?);
    game.step(1).await?;
    assert!(shows(&game, "SCORE 20"));
    Ok(())
}

#[tokio::test]
async fn slow_motion_spares_the_ship() -> Outcome {
    let mut outcomes = Vec::new();
    for key in [Key::Z, Key::Down] {
        let mut game = start("rocks").await?;
        game.tap(key).await?;
        game.press(Key::Right);
        game.step(60).await?;
        let elapsed = game.with(|_: &mut Rocks, cx| cx.time.elapsed()).await?;
        outcomes.push((elapsed, ship(&mut game).await?.unwrap().rotation));
    }
    let [(usual_time, usual_turn), (slow_time, slow_turn)] = outcomes[..] else { unreachable!() };
    assert_near(slow_time / usual_time, 0.35, 0.02);
    assert_near(slow_turn, usual_turn, 0.001);
    Ok(())
}
