//! Moving things between slots.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::Outcome;

/// The middles of the first three slots of [`bag`].
const SLOTS: [Vec2; 3] = [vec2(45.0, 45.0), vec2(113.0, 45.0), vec2(45.0, 113.0)];

/// Slots in two columns that scroll, of which the first holds a sword. Beside them is a slot whose
/// key has another type.
async fn bag() -> Result<Headless, Error> {
    page(|view| {
        let slot = |view: &mut View<Page>, place: usize| {
            let contents = |view: &mut View<Page>| _ = (place == 0).then(|| view.text("S"));
            view.slot(place, contents, move |page, _, from| {
                page.notes.push(format!("{from} to {place}"))
            });
        };
        let slots = |view: &mut View<Page>| (0..12).for_each(|place| slot(view, place));
        view.scroll("bag", |view| _ = view.grid(2, slots)).height(200.0);
        view.anchored(Anchor::Right, |view| {
            view.slot("spell", |_| {}, |page, _, _| page.notes.push("spell".into()));
        });
    })
    .await
}

#[tokio::test]
async fn contents_are_dragged_to_another_slot_and_follow_the_pointer() -> Outcome {
    for is_finger in [false, true] {
        let mut game = bag().await?;
        game.drag(is_finger, &[SLOTS[0], SLOTS[1], SLOTS[2]]).await?;
        assert_eq!((game.notes().await?, game.texts().len()), (vec!["0 to 2".into()], 1));
    }
    let mut game = bag().await?;
    game.point_at(SLOTS[0]);
    game.press(Mouse::Left);
    game.move_to(vec2(500.0, 400.0)).await?;
    assert!(game.drawn().pop().unwrap().bounds.center().distance(vec2(500.0, 400.0)) < 1.0);
    Ok(())
}

#[tokio::test]
async fn pressing_one_slot_and_then_another_moves_it_with_any_device() -> Outcome {
    let mut game = bag().await?;
    game.tap_keys(&[Key::Enter, Key::Right, Key::Enter, Key::Left]).await?;
    for button in [Pad::South, Pad::Down, Pad::South] {
        game.tap(button).await?;
    }
    for key in ["0", "3"] {
        game.click(key).await?;
    }
    for key in ["0", "4"] {
        game.touch(key).await?;
    }
    assert_eq!(game.notes().await?, ["0 to 1", "0 to 2", "0 to 3", "0 to 4"]);
    Ok(())
}

#[tokio::test]
async fn nothing_moves_from_an_empty_slot_or_to_no_slot_of_its_kind() -> Outcome {
    let mut game = bag().await?;
    let (nowhere, spell) = (vec2(500.0, 400.0), vec2(915.0, 270.0));
    for path in [
        [SLOTS[1], SLOTS[1], SLOTS[0]],
        [SLOTS[0], SLOTS[1], nowhere],
        [SLOTS[0], SLOTS[1], SLOTS[0]],
        [SLOTS[0], SLOTS[1], spell],
    ] {
        game.drag(false, &path).await?;
        assert_eq!((game.notes().await?, game.texts().len()), (vec![], 1), "{path:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_finger_that_starts_along_a_scroll_area_scrolls_it_even_from_a_slot() -> Outcome {
    let mut game = bag().await?;
    let before = game.center_of("S");
    game.drag(true, &[SLOTS[0], SLOTS[0] - vec2(0.0, 20.0)]).await?;
    assert_eq!((game.center_of("S") - before, game.notes().await?), (vec2(0.0, -20.0), vec![]));
    Ok(())
}
