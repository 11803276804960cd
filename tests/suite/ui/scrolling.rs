//! Scroll areas and lists.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Image, Outcome, game};

/// A point in the area, and the x of its bar.
const INSIDE: Vec2 = vec2(100.0, 100.0);
const BAR_X: f32 = 210.0;

/// Twenty buttons, 54 pixels apart, in an area from 16 to 216 each way. Below it is one more.
async fn buttons() -> Result<Headless, Error> {
    page(|view| {
        let rows = |view: &mut View<Page>| (0..20).for_each(|row| _ = noting_button(view, row));
        view.scroll("rows", rows).width(200.0).height(200.0);
        noting_button(view, "Back");
    })
    .await
}

fn offset(game: &Headless) -> f32 {
    let first = game.texts()[0].clone();
    38.0 + 54.0 * first.parse::<f32>().unwrap() - game.center_of(&first).y
}

#[tokio::test]
async fn what_is_scrolled_out_of_an_area_is_neither_drawn_nor_clicked() -> Outcome {
    let mut game = page_in(game().backdrop(Color::BLACK), |_, view| {
        view.scroll("a", |view| _ = noting_button(view, "").height(300.0).background(Color::RED))
            .height(50.0);
        view.column(|_| {}).width(9.0).height(9.0).background(Color::LIME);
    })
    .await?;
    game.resize(1920, 1080, 2.0);
    game.click_at(vec2(40.0, 100.0)).await?;
    assert_eq!(game.notes().await?, [""; 0]);
    let image = Image::of(&mut game).await?;
    assert!(image.at(70, 131)[0] > 200);
    assert_eq!([image.at(70, 132), image.at(40, 160)], [[0; 3], [0, 255, 0]]);
    assert_eq!(buttons().await?.texts(), ["0", "1", "2", "3", "Back"]);
    Ok(())
}

#[tokio::test]
async fn the_wheel_scrolls_the_area_under_it_and_else_reaches_the_game() -> Outcome {
    let mut game = buttons().await?;
    for (at, notches, expected, seen) in [
        (INSIDE, -2.0, 120.0, 0.0),
        (INSIDE * 5.0, 1.0, 120.0, 1.0),
        (INSIDE, -1e30, 870.0, 0.0),
        (INSIDE, 99.0, 0.0, 0.0),
    ] {
        game.point_at(at);
        game.scroll(vec2(0.0, notches));
        game.step(1).await?;
        assert_eq!(offset(&game), expected);
        assert_eq!(game.with(|_: &mut Page, cx| cx.input.wheel().y).await?, seen);
    }
    Ok(())
}

#[tokio::test]
async fn the_mouse_or_a_finger_drags_the_contents_and_the_bar_and_clicks_nothing() -> Outcome {
    for is_finger in [false, true] {
        let mut game = buttons().await?;
        game.drag(is_finger, &[INSIDE, vec2(100.0, 80.0), vec2(500.0, 30.0)]).await?;
        assert_eq!(offset(&game), 70.0);
        game.drag(is_finger, &[vec2(BAR_X, 40.0), vec2(BAR_X, 500.0)]).await?;
        assert_eq!(offset(&game), 870.0);
        game.drag(is_finger, &[vec2(BAR_X, 116.0)]).await?;
        assert_eq!((offset(&game), game.notes().await?.len()), (435.0, 0));
        let at = game.center_of("9");
        game.drag(is_finger, &[at, at + 3.0]).await?;
        assert_eq!(game.notes().await?, ["9"], "a press that hardly moves is a click");
    }
    Ok(())
}

#[tokio::test]
async fn the_focus_stays_in_sight_and_leaves_the_area_at_its_end() -> Outcome {
    let mut game = buttons().await?;
    assert_eq!(game.pressed_after(&[Key::Down; 6]).await?, "6");
    assert_eq!(offset(&game), 168.0);
    assert_eq!(game.pressed_after(&[Key::Down; 14]).await?, "Back");
    assert_eq!(game.pressed_after(&[Key::Up]).await?, "19");
    assert_eq!((game.pressed_after(&[Key::Tab; 2]).await?, offset(&game)), ("0".into(), 0.0));

    let starts_low = page(|view| {
        view.scroll("a", |view| {
            (0..30).for_each(|row| _ = noting_button(view, row));
            noting_button(view, "Newest").focus_first();
        });
    });
    starts_low.await?.text("Newest");
    Ok(())
}

#[tokio::test]
async fn an_area_of_text_takes_the_focus_so_that_a_gamepad_can_read_it() -> Outcome {
    let mut game = page(|view| {
        view.scroll("credits", |view| (0..6).for_each(|line| _ = view.text(line.to_string())))
            .height(100.0);
        noting_button(view, "Back");
    })
    .await?;
    for last in ["4", "5", "5"] {
        game.tap(Pad::Down).await?;
        assert_eq!(game.texts().iter().rev().nth(1).unwrap(), last);
    }
    assert_eq!(game.pressed_after(&[]).await?, "Back");
    Ok(())
}

#[tokio::test]
async fn an_area_that_is_too_narrow_scrolls_sideways_inside_one_that_scrolls_down() -> Outcome {
    let mut game = page(|view| {
        let cards =
            |view: &mut View<Page>| (0..9).for_each(|it| _ = noting_button(view, it).width(90.0));
        let page = view.scroll("page", |view| {
            view.scroll("shelf", |view| _ = view.row(cards)).width(200.0);
            noting_button(view, "Below").height(900.0);
        });
        page.height(200.0);
    })
    .await?;
    assert_eq!(game.pressed_after(&[Key::Right; 8]).await?, "8");
    let before = game.center_of("8");
    game.drag(true, &[before, before + vec2(30.0, -2.0)]).await?;
    game.drag(true, &[before, before + vec2(2.0, -12.0)]).await?;
    assert_eq!(game.center_of("8") - before, vec2(30.0, -12.0));
    Ok(())
}

#[tokio::test]
async fn a_list_declares_only_the_rows_near_those_that_show() -> Outcome {
    let declared = Arc::new(AtomicUsize::new(0));
    let counter = declared.clone();
    let mut game = page(move |view| {
        let list = view.list("rows", 100_000, 50.0, |view, row| {
            counter.fetch_add(1, Relaxed);
            view.button("Buy", move |page, _| page.notes.push(row.to_string()));
        });
        list.width(200.0).height(200.0);
    })
    .await?;
    assert_eq!(game.pressed_after(&[Key::Down; 40]).await?, "40");
    assert_eq!(game.pressed_after(&[Key::Up; 25]).await?, "15");
    game.drag(false, &[vec2(BAR_X, 20.0), vec2(BAR_X, 500.0)]).await?;
    declared.store(0, Relaxed);
    game.click_at(vec2(100.0, 190.0)).await?;
    assert!(declared.load(Relaxed) < 20, "{declared:?}");
    assert_eq!(game.notes().await?, ["99999"]);
    Ok(())
}

#[tokio::test]
async fn a_list_that_shrinks_under_its_offset_shows_its_last_rows_at_once() -> Outcome {
    let mut game = page_in(game(), |page, view| {
        let count = if page.notes.is_empty() { 1000 } else { 50 };
        view.list("rows", count, 50.0, |view, row| _ = noting_button(view, row)).height(100.0);
    })
    .await?;
    game.point_at(vec2(50.0, 50.0));
    game.scroll(vec2(0.0, -500.0));
    game.step(1).await?;
    game.click_at(vec2(50.0, 40.0)).await?;
    assert_eq!(game.texts(), ["48", "49"]);
    Ok(())
}
