//! Themes, colours, and how a control shows what is being done to it.

use greenroom::{Theme, prelude::*};

use super::harness::*;
use crate::support::{Outcome, game};

#[tokio::test]
async fn each_control_looks_different_when_idle_focused_hovered_pressed_and_disabled() -> Outcome {
    for (label, presses) in [("Music", 1), ("Volume", 2)] {
        let mut game =
            game().headless(Options { starts_on_done: true, ..Options::default() }).await?;
        let middle = game.text(label).bounds.center().with_x(540.0);
        let fill = |game: &Headless| {
            game.drawn().iter().filter(|it| it.bounds.contains(middle)).nth(2).unwrap().color
        };
        let mut fills = vec![fill(&game)];
        game.tap_keys(&vec![Key::Down; presses]).await?;
        fills.push(fill(&game));
        game.move_to(middle).await?;
        fills.push(fill(&game));
        game.press(Mouse::Left);
        game.step(1).await?;
        fills.push(fill(&game));
        game.with(|options: &mut Options, _| options.locked = true).await?;
        fills.push(fill(&game));
        assert_eq!(fills[0], Theme::default().control);
        assert!((0..5).all(|it| !fills[..it].contains(&fills[it])), "{fills:?}");
        assert!(game.text(label).color.a < 0.5);
    }
    Ok(())
}

#[tokio::test]
async fn a_knob_is_where_its_value_says() -> Outcome {
    let game = page(|view| {
        for on in [false, true] {
            view.toggle("", on, |_, _, _| {}).color(Color::RED);
        }
        for value in [-9.0, 15.0, 20.0] {
            view.slider("", value, 10.0..=20.0, |_, _, _| {}).color(Color::RED).width(264.0);
        }
    })
    .await?;
    let knobs = game.bounds_with_color(Color::RED).into_iter().filter(|it| it.size().x > 0.0);
    let places: Vec<_> = knobs.map(|it| it.center().x.round()).collect();
    assert_eq!(places, [228.0, 248.0, 48.0, 148.0, 248.0]);
    Ok(())
}

#[tokio::test]
async fn a_progress_bar_fills_its_share_of_its_own_size_in_its_own_colours() -> Outcome {
    let game = page(|view| {
        for share in [-1.0, 0.25, 1.0, f32::INFINITY] {
            view.progress(share).width(120.0).height(8.0).color(Color::RED).track(Color::NAVY);
        }
    })
    .await?;
    let sizes =
        |color| game.bounds_with_color(color).into_iter().map(Rect::size).collect::<Vec<_>>();
    assert_eq!(sizes(Color::NAVY), [vec2(120.0, 8.0); 4]);
    assert_eq!(sizes(Color::RED), [30.0, 120.0, 120.0].map(|width| vec2(width, 8.0)));
    assert!(game.bounds_with_color(Color::RED).iter().all(|fill| fill.min.x == 16.0));
    Ok(())
}

#[tokio::test]
async fn the_games_theme_styles_every_widget() -> Outcome {
    let mut theme = Theme::default();
    (theme.text, theme.accent, theme.panel) = (Color::BLACK, Color::RED, Color::WHITE);
    (theme.control, theme.track) = (Color::SILVER, Color::GRAY);
    (theme.text_size, theme.margin, theme.panel_padding) = (10.0, 3.0, 5.0);
    let game = page_in(game().theme(theme), |_, view| {
        view.panel(Anchor::TopLeft, |view| {
            view.text("Title");
            view.progress(0.5);
            view.button("Go", |_, _| {}).mouse_only();
        });
    })
    .await?;
    let title = game.text("Title");
    assert_eq!((title.color, title.bounds.min), (Color::BLACK, vec2(8.0, 8.0)));
    assert_eq!(title.bounds.size().y.round(), 12.0);
    for color in [Color::RED, Color::WHITE, Color::SILVER, Color::GRAY] {
        assert_eq!(game.bounds_with_color(color).len(), 1, "{color:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_view_changes_the_theme_until_the_end_of_the_container() -> Outcome {
    let game = page(|view| {
        view.text("before");
        view.theme().text = Color::RED;
        view.column(|view| {
            view.text("outer");
            view.theme().text = Color::BLUE;
            view.text("inner");
            view.text("own").color(Color::GOLD);
        });
        view.text("after");
    })
    .await?;
    let colors = ["before", "outer", "inner", "own", "after"].map(|it| game.text(it).color);
    assert_eq!(colors, [Theme::default().text, Color::RED, Color::BLUE, Color::GOLD, Color::RED]);
    Ok(())
}

#[tokio::test]
async fn the_debug_overlay_keeps_its_own_look() -> Outcome {
    let mut theme = Theme::default();
    theme.text = Color::BLACK;
    let mut game = page_in(game().theme(theme), |_, _| {}).await?;
    game.tap_keys(&[Key::F1, Key::A]).await?;
    assert_eq!(game.text("page").color, Theme::default().text);
    Ok(())
}
