//! Text that is broken into lines, and how they line up.

use greenroom::{Align, prelude::*};
use proptest::prelude::*;

use super::harness::*;
use crate::support::{Blank, InScene, Outcome, assert_near, block_on, game, seeded};

fn lines(bounds: Rect) -> f32 {
    (bounds.size().y / 24.0).round()
}

#[tokio::test]
async fn a_label_wraps_at_its_own_limit_its_containers_or_the_screens() -> Outcome {
    let own = page(|view| _ = view.text(PROSE).wrap(200.0)).await?;
    let nested = page(|view| {
        let panel = view.panel(Anchor::TopLeft, |view| _ = view.column(|it| _ = it.text(PROSE)));
        panel.width(256.0);
    })
    .await?;
    let narrow = page_in(game().size(232, 400), |_, view| _ = view.text(PROSE)).await?;
    for game in [own, nested, narrow] {
        let bounds = game.text(PROSE).bounds;
        assert!((150.0..=200.0).contains(&bounds.size().x), "{bounds:?}");
        assert_eq!(lines(bounds), 4.0);
    }
    Ok(())
}

#[tokio::test]
async fn what_follows_wrapped_text_moves_down_and_a_button_grows_round_its_label() -> Outcome {
    let game = page(|view| {
        view.button(PROSE, |_, _| {}).width(240.0).background(Color::RED).mouse_only();
        view.text("below");
    })
    .await?;
    let button = game.bounds_with_color(Color::RED)[0];
    assert_near(button.size().y, 4.0 * 24.0 + 20.0, 1.0);
    assert_eq!(game.text("below").bounds.min.y, button.max.y + 10.0);
    Ok(())
}

#[tokio::test]
async fn text_in_a_row_gets_what_its_neighbours_leave() -> Outcome {
    let game = page(|view| {
        let row = view.row(|view| {
            view.row(|_| {}).width(120.0);
            view.text(PROSE);
            view.button("Go on", |_, _| {}).background(Color::RED).mouse_only();
        });
        row.width(440.0);
    })
    .await?;
    assert_eq!(["Go on", PROSE].map(|it| lines(game.text(it).bounds)), [1.0, 4.0]);
    assert!(game.bounds_with_color(Color::RED)[0].max.x <= 456.0);
    Ok(())
}

#[tokio::test]
async fn a_word_that_is_too_wide_stays_whole() -> Outcome {
    let game = page(|view| _ = view.text("Unbreakable word").wrap(0.0)).await?;
    assert_eq!(lines(game.text("Unbreakable word").bounds), 2.0);
    Ok(())
}

#[tokio::test]
async fn wrapped_lines_are_drawn_to_the_left_the_centre_or_the_right() -> Outcome {
    const BLOCKS: &str = "HHHHHHHH HH";
    let dark = || game().size(300, 100).backdrop(Color::BLACK);
    for (align, share) in [(Align::Left, 0.0), (Align::Center, 0.5), (Align::Right, 1.0)] {
        let mut entity = dark().headless(Blank).await?;
        let text = Text::new(BLOCKS).wrap(130.0).align(align);
        entity.cx(|cx| cx.world.spawn((Transform::at(150.0, 50.0), text))).await?;
        let widget =
            page_in(dark(), move |_, view| _ = view.text(BLOCKS).wrap(130.0).align(align)).await?;
        for mut game in [entity, widget] {
            let [long, short] = game.lit_bounds(game.text(BLOCKS).bounds).await?;
            let spare = long.size().x - short.size().x;
            assert!(spare > 80.0);
            assert_near(short.min.x - long.min.x, spare * share, 1.5);
        }
    }
    Ok(())
}

#[test]
fn wrapped_words_always_fit_the_width() {
    let words = "([a-zé]{1,5}[ \n]|[א-ת]{1,5} ){1,30}";
    let outcome = seeded(40).run(&(words, 6f32..60.0, 6f32..20.0), |(words, size, ems)| {
        let text = Text::new(&words).size(size).wrap(size * ems);
        let width = block_on(async {
            let mut game = game().headless(Blank).await?;
            game.cx(|cx| cx.world.spawn((Transform::at(480.0, 270.0), text))).await?;
            Ok::<_, Error>(game.text(&words).bounds.size().x)
        })?;
        prop_assert!(width > 0.0 && width <= size * ems + 0.01, "{width}");
        Ok(())
    });
    outcome.unwrap();
}
