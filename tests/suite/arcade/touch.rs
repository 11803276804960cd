//! Every game and menu can be played by touch alone, on a phone.

use greenroom::prelude::*;
use greenroom_examples::{Bag, Difficulty, Platformer, Rally, Side, Title, arcade};

use super::{
    GAMES,
    platformer::{BY_THE_OWL, choose_input, teleport_hero},
    play_to_the_end,
    pop::ball_in_view,
    positions, shows,
};
use crate::support::Outcome;

const STEERING_THUMB: u32 = 0;
const BUTTON_THUMB: u32 = 1;

/// Starts a game from the title, on a phone that is held sideways.
async fn start_on_a_phone(arcade: Game, name: &str) -> Result<Headless, Error> {
    let mut game = arcade.workers(1).headless(Title).await?;
    game.resize(3 * 844, 3 * 390, 3.0);
    game.touch(name).await?;
    assert_eq!(game.stack()[0], name);
    Ok(game)
}

fn middle_of(game: &Headless, label: &str) -> Vec2 {
    let text = game.drawn().into_iter().find(|it| it.text.as_deref() == Some(label));
    text.unwrap_or_else(|| panic!("{label} is not shown")).bounds.center()
}

async fn leave_the_game_over_screen(game: &mut Headless) -> Outcome {
    game.step(60).await?;
    game.touch("Quit to title").await?;
    assert_eq!(game.stack(), ["title"]);
    Ok(())
}

#[tokio::test]
async fn rally_is_played_from_the_title_to_its_end_and_back() -> Outcome {
    let mut game = start_on_a_phone(arcade(), "rally").await?;
    game.put_finger(STEERING_THUMB, vec2(840.0, 310.0));
    game.put_finger(BUTTON_THUMB, middle_of(&game, "Smash"));
    game.step(60).await?;
    let paddles = positions::<Rally, Side>(&mut game).await?;
    assert!(paddles.iter().any(|paddle| paddle.x < 480.0 && paddle.y < 110.0), "{paddles:?}");
    assert!(game.with(|_: &mut Rally, cx| cx.input.is_down("fire")).await?);
    play_to_the_end(&mut game, async |_| Ok(())).await?;
    leave_the_game_over_screen(&mut game).await
}

#[tokio::test]
async fn pop_is_played_by_taps_that_need_only_be_near_a_ball() -> Outcome {
    let (mut game, mut taps) = (start_on_a_phone(arcade(), "pop").await?, 0);
    let (_, score) = play_to_the_end(&mut game, async |game| {
        let Some(ball) = ball_in_view(game).await? else { return Ok(()) };
        taps += 1;
        game.touch_at(ball - vec2(33.0, 0.0)).await
    })
    .await?;
    assert!(taps > 60 && score > taps * 10, "{taps} taps and their streaks made {score}");
    leave_the_game_over_screen(&mut game).await
}

#[tokio::test]
async fn rocks_and_invaders_are_played_with_a_thumb_on_the_stick_and_one_on_fire() -> Outcome {
    for (name, pushes) in [
        ("rocks", [vec2(50.0, 390.0), vec2(101.0, 370.0)]),
        ("invaders", [vec2(40.0, 413.0), vec2(160.0, 413.0)]),
    ] {
        let mut game = start_on_a_phone(arcade(), name).await?;
        game.put_finger(BUTTON_THUMB, middle_of(&game, "Fire"));
        let (_, score) = play_to_the_end(&mut game, async |game| {
            game.put_finger(STEERING_THUMB, pushes[usize::from(game.frames() % 120 < 60)]);
            Ok(())
        })
        .await?;
        assert!(score > 200, "{name}: {score}");
        leave_the_game_over_screen(&mut game).await?;
    }
    Ok(())
}

#[tokio::test]
async fn two_thumbs_lead_the_fox_through_both_levels() -> Outcome {
    let mut game = start_on_a_phone(arcade(), "platformer").await?;
    let (jump, mut is_on_jump) = (middle_of(&game, "Jump"), false);
    let (verdict, _) = play_to_the_end(&mut game, async |game| {
        let (direction, jumps) =
            game.with(|_: &mut Platformer, cx| choose_input(cx)).await?.unwrap_or_default();
        game.put_finger(STEERING_THUMB, vec2(116.0 + 70.0 * direction, 484.0));
        match (std::mem::replace(&mut is_on_jump, jumps), jumps) {
            (false, true) => game.put_finger(BUTTON_THUMB, jump),
            (true, false) => game.lift_finger(BUTTON_THUMB),
            _ => {}
        }
        Ok(())
    })
    .await?;
    assert_eq!(verdict, "Home at last");
    leave_the_game_over_screen(&mut game).await
}

#[tokio::test]
async fn the_bag_and_the_owl_answer_to_touch() -> Outcome {
    let mut game = start_on_a_phone(arcade(), "platformer").await?;
    for stack in [&["platformer", "inventory"][..], &["platformer"]] {
        game.touch("Bag").await?;
        assert_eq!(game.stack(), stack);
    }
    game.with(|_: &mut Platformer, cx| cx.shared.update(|bag: &mut Bag| bag.coins = 9)).await?;
    teleport_hero(&mut game, BY_THE_OWL).await?;
    game.touch("↑ talk").await?;
    game.touch("Buy it").await?;
    game.step(2).await?;
    assert!(game.with(|_: &mut Platformer, cx| cx.shared.get::<Bag>().unwrap().has_feather).await?);
    Ok(())
}

#[tokio::test]
async fn each_game_is_paused_set_up_and_left_by_touch_and_names_no_key() -> Outcome {
    for name in GAMES {
        let mut game = start_on_a_phone(arcade().verify_saves(), name).await?;
        for label in ["Pause", "Options", "Hard", "Back", "Resume", "Pause", "Restart", "Pause"] {
            assert!(!game.texts().iter().any(|it| it.contains("Space") || it.contains("Esc")));
            game.touch(label).await?;
        }
        game.touch("Quit to title").await?;
        assert!(shows(&game, "Quit") && !game.texts().iter().any(|it| it.contains("Space")));
        let chosen = game.with(|_: &mut Title, cx| cx.shared.get::<Difficulty>().copied()).await?;
        assert!(chosen == Some(Difficulty::Hard), "{name}");
        assert_eq!(game.take_warnings(), [""; 0], "{name}");
    }
    Ok(())
}
