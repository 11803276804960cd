//! Saving while the player uses a menu.

use greenroom::{MemoryStorage, prelude::*};
use proptest::{collection::vec, prelude::*};

use super::harness::*;
use crate::support::{Outcome, block_on, game, seeded};

fn saveable_game() -> Game {
    game().scene::<Options>()
}

/// Returns a game that was saved while its volume slider was being dragged, a second game that has
/// loaded that save, and the pointer's position.
async fn saved_in_a_drag() -> Result<(Headless, Headless, Vec2), Error> {
    let storage = MemoryStorage::new();
    let mut first = saveable_game().storage(storage.clone()).headless(Options::default()).await?;
    let middle = first.grab_slider("Volume").await?;
    first.save("drag").await?;
    let mut second = saveable_game().storage(storage).headless(Options::default()).await?;
    second.load("drag").await?;
    Ok((first, second, middle))
}

#[tokio::test]
async fn a_drag_goes_on_after_a_load_if_the_button_is_still_held() -> Outcome {
    let (mut first, mut second, middle) = saved_in_a_drag().await?;
    second.press(Mouse::Left);
    for game in [&mut first, &mut second] {
        game.step(1).await?;
        game.move_to(vec2(middle.x + 500.0, 3.0)).await?;
        assert_eq!(game.options().await?.volume, 1.0);
    }
    assert_eq!(first.state_hash().await?, second.state_hash().await?);
    Ok(())
}

#[tokio::test]
async fn a_drag_ends_at_a_load_if_the_button_is_up() -> Outcome {
    let (_, mut second, middle) = saved_in_a_drag().await?;
    second.move_to(middle + 40.0).await?;
    second.click("Done").await?;
    let options = second.options().await?;
    assert_eq!((options.volume, options.done), (0.5, 1));
    Ok(())
}

#[tokio::test]
async fn a_load_keeps_the_focus_where_the_player_moved_it() -> Outcome {
    let mut game =
        saveable_game().headless(Options { starts_on_done: true, ..Options::default() }).await?;
    game.tap(Key::Down).await?;
    game.save("menu").await?;
    game.tap(Key::Down).await?;
    game.load("menu").await?;
    game.tap(Key::Enter).await?;
    assert!(game.options().await?.music);
    Ok(())
}

#[test]
fn random_use_of_a_menu_survives_a_save_on_every_frame_on_any_number_of_workers() {
    async fn play(moves: &[(usize, f32, f32)], workers: usize) -> Result<u64, Error> {
        let mut game =
            saveable_game().workers(workers).verify_saves().headless(Options::default()).await?;
        for &(what, x, y) in moves {
            match what {
                0..4 => game.tap([Key::Down, Key::Left, Key::Right, Key::Enter][what]).await?,
                4 | 5 => game.press(Mouse::Left),
                6 => game.release(Mouse::Left),
                _ => game.move_to(vec2(x, y)).await?,
            }
        }
        let Options { volume, lives, .. } = game.options().await?;
        assert!((0.0..=1.0).contains(&volume) && [0.0, 1.0, 3.0, 5.0, 7.0, 8.0].contains(&lives));
        game.state_hash().await
    }
    let moves = vec((0..12usize, 400f32..700.0, 130f32..400.0), 40);
    let outcome = seeded(8).run(&moves, |moves| {
        prop_assert_eq!(block_on(play(&moves, 1))?, block_on(play(&moves, 4))?);
        Ok(())
    });
    outcome.unwrap();
}
