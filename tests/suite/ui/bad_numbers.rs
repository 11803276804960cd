//! NaN, infinities and empty ranges.

use greenroom::{Theme, prelude::*};

use super::harness::*;
use crate::support::{Blank, InScene, Outcome, assert_fails, game};

async fn fault_of(declare: fn(&mut View<Page>), parts: &[&str]) -> Result<Fault, Error> {
    let mut game = page_in(game().collect_faults(), move |_, view| {
        declare(view);
        view.text("still here");
    })
    .await?;
    game.tap_keys(&[Key::Right, Key::Enter, Key::Left]).await?;
    game.text("still here");
    Ok(assert_one_fault(&mut game, parts))
}

fn slider(view: &mut View<Page>, value: f32, from: f32, to: f32) -> greenroom::Widget<'_> {
    view.slider("Speed", value, from..=to, |_, _, value| assert!(value.is_finite()))
}

#[tokio::test]
async fn a_slider_with_bad_numbers_is_a_fault_that_names_it_and_its_line() -> Outcome {
    let fault = fault_of(|view| _ = slider(view, f32::NAN, 0.0, 1.0), &["Speed", "NaN"]).await?;
    assert!(fault.location.unwrap().contains("bad_numbers.rs"));
    fault_of(|view| _ = slider(view, 0.0, 2.0, 1.0), &["Speed", "low to high"]).await?;
    fault_of(|view| _ = slider(view, 0.0, 0.0, f32::INFINITY), &["Speed", "inf"]).await?;
    fault_of(|view| _ = slider(view, 0.0, 0.0, 1.0).step(0.0), &["step is 0"]).await?;
    Ok(())
}

#[tokio::test]
async fn the_widest_and_the_narrowest_sliders_work() -> Outcome {
    for (from, to, step) in [(f32::MIN, f32::MAX, 1e-40), (3.0, 3.0, 1.0), (0.0, 1e-40, 1e38)] {
        let mut game = page(move |view| _ = slider(view, 0.0, from, to).step(step)).await?;
        game.click("Speed").await?;
        game.tap_keys(&[Key::Left, Key::Right]).await?;
        assert!(game.drawn().iter().all(|it| it.bounds.size().is_finite()));
    }
    Ok(())
}

#[tokio::test]
async fn a_bad_share_or_colour_and_a_misplaced_style_are_faults() -> Outcome {
    fault_of(|view| _ = view.progress(f32::NAN), &["progress bar", "NaN"]).await?;
    fault_of(|view| _ = view.text("Hi").color(Color::RED.alpha(f32::NAN)), &["Hi", "colour"])
        .await?;
    fault_of(|view| _ = view.text("Hi").step(1.0), &["`step` is for a slider"]).await?;
    fault_of(|view| _ = view.text("Hi").filter(Filter::Nearest), &["`filter` is for an image"])
        .await?;
    Ok(())
}

#[tokio::test]
async fn an_id_that_is_used_twice_or_not_on_a_control_is_a_fault() -> Outcome {
    let twins = |view: &mut View<Page>| {
        view.button("Buy", |_, _| ()).id(7);
        view.toggle("Sell", true, |_, _, _| ()).id(7);
    };
    fault_of(twins, &["two controls", "\"7\""]).await?;
    fault_of(|view| _ = view.text("Hi").id("hi"), &["`id` is for a control"]).await?;
    Ok(())
}

#[tokio::test]
async fn an_empty_source_is_a_fault_and_the_whole_image_shows() -> Outcome {
    let mut game = page_in(game_with_sheet().collect_faults(), |page, view| {
        page.texture.iter().for_each(|it| _ = view.image(it).source(Rect::default()));
    })
    .await?;
    game.with(|page: &mut Page, cx| page.texture = Some(cx.assets.texture(SHEET))).await?;
    game.step(2).await?;
    assert_one_fault(&mut game, &["source", "not empty"]);
    assert_eq!(game.drawn()[0].source, Some(Rect::new(0.0, 0.0, 4.0, 2.0)));
    Ok(())
}

#[tokio::test]
async fn no_length_breaks_the_layout() -> Outcome {
    for bad in [f32::NAN, f32::INFINITY, f32::MAX, -5.0, 0.0, f32::MIN_POSITIVE] {
        let mut game = page(move |view| {
            view.anchored(Anchor::Center, |view| _ = view.text("still here"));
            (view.theme().gap, view.theme().margin) = (bad, bad);
            let row = view.row(|view| {
                slider(view, 0.5, 0.0, 1.0).size(bad).width(bad).rounded(bad);
                view.toggle(PROSE, true, |_, _, _| {}).padding(bad).wrap(bad);
                view.progress(0.5).width(bad).height(bad);
            });
            row.wrap(bad);
        })
        .await?;
        game.click("Speed").await?;
        game.text("still here");
        assert!(game.drawn().iter().all(|it| it.bounds.size().is_finite()));
    }
    Ok(())
}

#[tokio::test]
async fn an_entity_with_a_bad_wrap_width_is_a_fault_and_is_drawn_unwrapped() -> Outcome {
    for bad in [f32::NAN, -1.0] {
        let mut game = game().collect_faults().headless(Blank).await?;
        game.cx(move |cx| cx.world.spawn((Transform::default(), Text::new(PROSE).wrap(bad))))
            .await?;
        game.step(2).await?;
        assert_one_fault(&mut game, &["entity", "wrap width"]);
        assert_eq!(game.text(PROSE).bounds.size().y.round(), 24.0);
    }
    Ok(())
}

#[tokio::test]
async fn a_game_with_a_bad_theme_does_not_start() {
    let (mut gap, mut accent) = (Theme::default(), Theme::default());
    (gap.gap, accent.accent.r) = (-1.0, f32::NAN);
    assert_fails(game().theme(gap).headless(Blank).await, &["theme's `gap` is -1"]);
    assert_fails(game().theme(accent).headless(Blank).await, &["theme's `accent`"]);
}
