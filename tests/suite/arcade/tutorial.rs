//! Each step of the tutorial compiles, and shows what the page says that it does.
#![expect(dead_code, reason = "the steps' `main` functions")]

use greenroom::prelude::*;

use super::shows;
use crate::support::Outcome;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/examples/crates/assets");

/// The shortest way through each room.
const SOLUTIONS: [&str; 3] =
    ["RRRLLDRR", "LLRRRUULLULDLLULDRRRDDLL", "ULLLULLUURRRDDURRDDLLULLLULLDRRRLLDDDRRUUDDLLURDRU"];

/// Makes a module of the reader's `main.rs`. It is included, since nothing in it is public.
macro_rules! step {
    ($module:ident, $file:literal, $first_scene:expr $(, $more:item)?) => {
        mod $module {
            include!(concat!("../../../examples/examples/crates/", $file));

            pub(super) async fn start() -> Result<Headless, Error> {
                game().asset_dir(super::ASSETS).headless($first_scene).await
            }
            $($more)?
        }
    };
}

step!(window, "steps/1.rs", Room::new(1));
step!(map, "steps/2.rs", Room::new(1));
step!(pushing, "steps/3.rs", Room::new(1));
step!(menus, "steps/4.rs", Title);
step!(
    crates,
    "game.rs",
    Title,
    mod readers_test {
        use super::*;

        fn game() -> Game {
            super::game().asset_dir(super::super::ASSETS)
        }

        include!("../../../examples/examples/crates/test.rs");
    }
);

async fn walk(game: &mut Headless, way: &str) -> Outcome {
    for letter in way.chars() {
        let key = match letter {
            'L' => Key::Left,
            'R' => Key::Right,
            'U' => Key::Up,
            _ => Key::Down,
        };
        game.tap(key).await?;
    }
    game.step(30).await
}

fn shows_count(game: &Headless, room: usize, moves: usize) -> bool {
    shows(game, &format!("Room {room}  ·  Moves: {moves}"))
}

async fn play_every_room(mut game: Headless) -> Outcome {
    for (room, (button, way)) in
        (1..).zip(["New game", "Next room", "Next room"].into_iter().zip(SOLUTIONS))
    {
        game.click(button).await?;
        game.step(30).await?;
        walk(&mut game, way).await?;
        assert_eq!(game.stack(), ["room", "solved"]);
        assert!(shows_count(&game, room, way.len()));
    }
    game.click("All solved!").await?;
    assert_eq!(game.stack(), ["title"]);
    assert!(game.take_warnings().is_empty());
    Ok(())
}

#[tokio::test]
async fn the_first_step_shows_a_line_and_the_second_adds_the_room() -> Outcome {
    let (window, mut map) = (window::start().await?, map::start().await?);
    map.step(2).await?;
    assert!(shows_count(&window, 1, 0) && shows_count(&map, 1, 0));
    assert!(map.drawn().len() > window.drawn().len());
    Ok(())
}

#[tokio::test]
async fn walls_and_stuck_crates_stop_the_hero_and_a_solved_room_stands_still() -> Outcome {
    let mut game = pushing::start().await?;
    // Each way ends with a step that is refused.
    for way in ["LL", "RRRRR", "RURD", "RRRLLDRRU"] {
        game.step(2).await?;
        walk(&mut game, way).await?;
        assert!(shows_count(&game, 1, way.len() - 1), "{way}: {:?}", game.texts());
        game.tap(Key::R).await?;
    }
    Ok(())
}

#[tokio::test]
async fn the_menus_lead_through_every_room() -> Outcome {
    play_every_room(menus::start().await?).await?;
    play_every_room(crates::start().await?).await
}
