//! Moving the focus by direction, repeats, and keeping menu keys from the game.

use Key::{Down, Left, Right, Tab, Up};
use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Outcome, game};

/// Three rows of three, three and two buttons, over a wide one.
async fn keypad() -> Result<Headless, Error> {
    page(|view| {
        view.grid(3, |view| (1..=8).for_each(|digit| _ = noting_button(view, digit)));
        noting_button(view, "OK");
    })
    .await
}

#[tokio::test]
async fn in_a_grid_the_focus_goes_the_way_that_was_pressed_and_stops_at_the_edges() -> Outcome {
    for (keys, expected) in [
        (&[Down][..], "4"),
        (&[Right, Down, Left], "4"),
        (&[Up, Left], "1"),
        (&[Right, Right, Right], "3"),
        (&[Right, Right, Down, Down], "8"),
        (&[Down, Down, Down, Down], "OK"),
        (&[Down, Down, Down, Up], "8"),
        (&[Tab, Tab, Tab], "4"),
    ] {
        assert_eq!(keypad().await?.pressed_after(keys).await?, expected, "{keys:?}");
    }
    Ok(())
}

#[tokio::test]
async fn rows_of_buttons_go_in_order_and_do_not_repeat_unless_the_theme_says() -> Outcome {
    for (by_direction, tapped, held) in [(false, "b0", "a1"), (true, "a1", "a5")] {
        let mut theme = Theme::default();
        theme.focus_by_direction = by_direction;
        let mut game = page_in(game().theme(theme), |_, view| {
            for row in 0..6 {
                view.row(|view| {
                    ["a", "b"].iter().for_each(|it| _ = noting_button(view, format!("{it}{row}")))
                });
            }
        })
        .await?;
        assert_eq!(game.pressed_after(&[Down]).await?, tapped);
        game.press(Down);
        game.step(60).await?;
        assert_eq!(game.pressed_after(&[]).await?, held);
    }
    Ok(())
}

#[tokio::test]
async fn a_held_key_or_stick_repeats_after_a_delay_until_it_is_let_go() -> Outcome {
    for (frames, expected) in [(20, "4"), (26, "7"), (40, "OK")] {
        let (mut by_key, mut by_stick) = (keypad().await?, keypad().await?);
        by_key.press(Down);
        by_stick.move_axis(PadAxis::LeftY, 1.0);
        for game in [&mut by_key, &mut by_stick] {
            game.step(frames).await?;
            game.release(Down);
            game.move_axis(PadAxis::LeftY, 0.0);
            game.step(30).await?;
            assert_eq!(game.pressed_after(&[]).await?, expected, "{frames}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_view_can_keep_its_menu_keys_from_the_game() -> Outcome {
    for keeps in [false, true] {
        let mut game = page_in(game().action("walk", [Down]), move |_, view| {
            if keeps {
                view.keep_menu_keys();
            }
            ["a", "b"].into_iter().for_each(|label| _ = noting_button(view, label));
        })
        .await?;
        [Down, Key::Space, Key::W].into_iter().for_each(|key| game.press(key));
        game.step(2).await?;
        let seen = game.with(|_: &mut Page, cx| {
            [cx.input.is_down("walk"), cx.input.is_down(Key::Space), cx.input.is_down(Key::W)]
        });
        assert_eq!(seen.await?, [!keeps, !keeps, true]);
        assert_eq!(game.notes().await?, ["b"]);
    }
    Ok(())
}
