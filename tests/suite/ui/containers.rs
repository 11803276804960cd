//! Grids, shares of the free space, choices, buttons with contents, sprites and skins.

use greenroom::{Skin, prelude::*};

use super::harness::*;
use crate::support::{Image, Outcome, game};

fn block(view: &mut View<Page>, color: Color, width: f32, height: f32) {
    view.column(|_| {}).width(width).height(height).background(color);
}

#[tokio::test]
async fn a_grids_columns_and_rows_are_as_large_as_their_largest_cells() -> Outcome {
    let game = page(|view| {
        view.grid(2, |view| {
            for (width, height) in [(20.0, 20.0), (60.0, 10.0), (40.0, 30.0)] {
                block(view, Color::RED, width, height);
            }
            view.column(|_| {}).background(Color::BLUE);
            view.column(|view| block(view, Color::LIME, 4.0, 4.0)).background(Color::BLUE);
        });
    })
    .await?;
    let sized = [
        Rect::new(26.0, 16.0, 20.0, 20.0),
        Rect::new(66.0, 21.0, 60.0, 10.0),
        Rect::new(16.0, 46.0, 40.0, 30.0),
    ];
    assert_eq!(game.bounds_with_color(Color::RED), sized);
    let filling = [Rect::new(66.0, 46.0, 60.0, 30.0), Rect::new(16.0, 86.0, 40.0, 4.0)];
    assert_eq!(game.bounds_with_color(Color::BLUE), filling);
    Ok(())
}

#[tokio::test]
async fn text_in_a_grid_wraps_in_what_the_other_columns_leave() -> Outcome {
    let game = page(|view| {
        view.grid(2, |view| ["a", PROSE].iter().for_each(|it| _ = view.text(*it))).wrap(300.0);
    })
    .await?;
    let bounds = game.text(PROSE).bounds;
    assert!(bounds.max.x <= 316.0 && bounds.size().x > 200.0, "{bounds:?}");
    Ok(())
}

#[tokio::test]
async fn free_space_is_shared_along_a_row_and_a_column() -> Outcome {
    let game = page(|view| {
        let column = view.column(|view| {
            view.row(|view| {
                block(view, Color::RED, 80.0, 10.0);
                [1.0, 2.0].into_iter().for_each(|share| {
                    _ = view.column(|_| {}).height(10.0).grow(share).background(Color::BLUE)
                });
            });
            view.scroll("rest", |view| block(view, Color::RED, 5.0, 999.0))
                .mouse_only()
                .grow(1.0)
                .background(Color::LIME);
        });
        column.width(400.0).height(200.0);
    })
    .await?;
    let shares = [Rect::new(106.0, 16.0, 100.0, 10.0), Rect::new(216.0, 16.0, 200.0, 10.0)];
    assert_eq!(game.bounds_with_color(Color::BLUE), shares);
    assert_eq!(game.bounds_with_color(Color::LIME), [Rect::new(16.0, 36.0, 400.0, 180.0)]);
    Ok(())
}

#[tokio::test]
async fn a_choice_goes_round_by_every_device_and_keeps_its_width() -> Outcome {
    let mut game = page_in(game(), |page, view| {
        let chosen = page.notes.last().map_or(0, |it| it.parse().unwrap());
        view.choice("Speed", ["Slow", "Middling", "Fast"], chosen, |page, _, to| {
            page.notes.push(to.to_string())
        });
    })
    .await?;
    let middle = game.center_of("Slow");
    game.tap_keys(&[Key::Left, Key::Right, Key::Enter]).await?;
    game.tap(Pad::Right).await?;
    assert!(game.center_of("Fast").distance(middle) < 1.0);
    game.click("Speed").await?;
    game.touch("Speed").await?;
    game.click_at(vec2(game.text("Middling").bounds.min.x - 10.0, middle.y)).await?;
    assert_eq!(game.notes().await?.concat(), "2012010");
    Ok(())
}

#[tokio::test]
async fn a_button_holds_any_widgets_and_is_known_by_its_first_text() -> Outcome {
    let mut game = page(|view| {
        let contents = |view: &mut View<Page>| {
            block(view, Color::RED, 30.0, 30.0);
            view.text("Buy");
        };
        view.button_with(contents, |page, _| page.notes.push("bought".into()));
    })
    .await?;
    let icon = game.bounds_with_color(Color::RED)[0];
    assert!(icon.max.x < game.text("Buy").bounds.min.x);
    game.click_at(icon.center()).await?;
    game.click("Buy").await?;
    game.tap(Pad::South).await?;
    assert_eq!(game.notes().await?, ["bought"; 3]);
    Ok(())
}

#[tokio::test]
async fn a_view_shows_a_sprite_of_a_texture_that_it_names_by_path() -> Outcome {
    let mut game = page_in(game_with_sheet().filter(Filter::Nearest), |_, view| {
        let sheet = Sprite::new(view.texture(SHEET));
        view.sprite(sheet.clone().sheet(2.0, 2.0).cell(1)).width(20.0);
        view.sprite(sheet.size(40.0, 20.0).flip_x(true));
    })
    .await?;
    game.step(2).await?;
    let image = Image::of(&mut game).await?;
    let (red, blue) = ([255, 0, 0], [0, 0, 255]);
    assert_eq!([(18, 34), (20, 56), (50, 56)].map(|(x, y)| image.at(x, y)), [blue, blue, red]);
    Ok(())
}

#[tokio::test]
async fn a_skins_corners_keep_their_size_while_the_rest_stretches() -> Outcome {
    let mut theme = Theme::default();
    theme.panel_skin = Some(Skin::new(SHEET, 0.5).scale(8.0));
    let game = page_in(game_with_sheet().theme(theme), |_, view| {
        view.panel(Anchor::TopLeft, |_| {}).width(100.0).height(60.0);
        view.panel(Anchor::Center, |_| {}).background(Color::RED);
    })
    .await?;
    let slices = Vec::from_iter(game.drawn().iter().filter_map(|it| Some((it.source?, it.bounds))));
    assert_eq!(slices.len(), 9);
    assert_eq!(slices[4], (Rect::new(0.5, 0.5, 3.0, 1.0), Rect::new(20.0, 20.0, 92.0, 52.0)));
    assert_eq!(slices[8], (Rect::new(3.5, 1.5, 0.5, 0.5), Rect::new(112.0, 72.0, 4.0, 4.0)));
    Ok(())
}

#[tokio::test]
async fn each_mistake_is_a_fault_that_names_it_and_the_rest_is_drawn() -> Outcome {
    type Declare = fn(&mut View<Page>);
    let mistakes: [(Declare, &str); 11] = [
        (|view| _ = view.grid(0, |view| _ = view.text("a")), "0 columns"),
        (|view| _ = view.choice("Size", ["S"], 1, |_, _, _| {}), "has 1 options"),
        (|view| _ = view.choice("Size", [""; 0], 0, |_, _, _| {}), "has 0 options"),
        (|view| _ = view.list("a", 9, f32::NAN, |_, _| {}), "NaN high"),
        (|view| _ = view.list("a", usize::MAX, 16.0, |_, _| {}), "only the 1000000"),
        (|view| (0..2).for_each(|_| _ = view.scroll("twin", |_| {})), "the id \"twin\""),
        (|view| (0..2).for_each(|_| _ = view.slot(7, |_| {}, |_, _, _| {})), "the id \"7\""),
        (|view| _ = view.text("a").max_length(3), "`max_length` is for a text field"),
        (
            |view| _ = view.text("a").on_hover(|_: &mut Options, _, _| {}),
            "`Options`, which is not this scene",
        ),
        (
            |view| _ = view.sprite(Sprite::new(view.texture(SHEET)).sheet(2.0, 2.0).cell(5)),
            "cell 5",
        ),
        (|view| view.theme().control_skin = Some(Skin::new(SHEET, 3.0)), "a border of 3"),
    ];
    for (declare, named) in mistakes {
        let mut game = page_in(game_with_sheet().collect_faults(), move |_, view| {
            declare(view);
            noting_button(view, "Still here");
        })
        .await?;
        game.tap_keys(&[Key::Enter, Key::Right]).await?;
        assert_one_fault(&mut game, &[named]);
        game.text("Still here");
    }
    Ok(())
}
