//! Markup, outlines, shadows, measuring and revealing.

use greenroom::{RichText, prelude::*};

use super::harness::*;
use crate::support::{Image, Outcome, assert_near, game};

/// Shows the text as a widget at the top left, and as an entity 100 pixels below that.
async fn show(game: Game, text: RichText) -> Result<Headless, Error> {
    let entity = (Transform::at(16.0, 116.0), Pivot::TOP_LEFT, Text::rich(text.clone()));
    let mut game =
        page_in(game, move |_, view| _ = view.rich_text(&text).color(Color::WHITE)).await?;
    game.with(|_: &mut Page, cx| cx.world.spawn(entity)).await?;
    game.step(2).await?;
    Ok(game)
}

/// The bounds of the pixels of this colour, in the top 100 rows or in the next.
fn bounds_of(image: &Image, color: [u8; 3], band: usize) -> Rect {
    let all = (0..300).flat_map(|x| (0..100).map(move |y| (x, y)));
    Rect::enclosing(
        all.filter(|&(x, y)| image.at(x, y + 100 * band) == color)
            .map(|(x, y)| vec2(x as f32, y as f32)),
    )
}

#[tokio::test]
async fn spans_have_their_colour_weight_size_and_pictures_in_widgets_and_entities() -> Outcome {
    let sheet = Sprite::new(page_texture().await?).sheet(2.0, 2.0).cell(1);
    let text =
        RichText::new("█[color=#00ff00][size=2]█[/size][/color][$icon][color=#ff0000]█[/color]");
    let mut game = show(game_with_sheet(), text.with_sprite("icon", sheet)).await?;
    let image = Image::of(&mut game).await?;
    for band in [0, 1] {
        let [white, green, blue, red] =
            [[255; 3], [0, 255, 0], [0, 0, 255], [255, 0, 0]].map(|it| bounds_of(&image, it, band));
        assert_near(green.size().y, white.size().y * 2.0, 3.0);
        assert_eq!(blue.size(), Vec2::splat(19.0));
        for (left, right) in [(white, green), (green, blue), (blue, red)] {
            assert_near(right.min.x - left.max.x, 2.0, 2.0);
        }
    }
    let bold = show(game_with_sheet(), RichText::new("[b]word[/b]")).await?;
    let whole = page(|view| _ = view.text("word").bold()).await?;
    assert_eq!(bold.text("word").bounds.size(), whole.text("word").bounds.size());
    Ok(())
}

async fn page_texture() -> Result<Texture, Error> {
    page_in(game_with_sheet(), |_, _| {})
        .await?
        .with(|_: &mut Page, cx| cx.assets.texture(SHEET))
        .await
}

#[tokio::test]
async fn a_bold_span_in_a_loaded_font_is_heavier() -> Outcome {
    let mut ink = Vec::new();
    for markup in ["word", "[b]word[/b]"] {
        let mut theme = Theme::default();
        theme.font = Some("mono.ttf".into());
        let themed = game().embed("mono.ttf", dejavu::sans_mono::regular()).theme(theme);
        let mut game =
            page_in(themed, |_, view| _ = view.rich_text(&RichText::new(&*markup))).await?;
        ink.push(Image::of(&mut game).await?.pixels.iter().filter(|it| it[0] > 128).count());
    }
    assert!(ink[1] * 10 > ink[0] * 13, "{ink:?}");
    Ok(())
}

#[tokio::test]
async fn values_and_plain_text_are_never_read_as_markup() -> Outcome {
    let typed = "[b][$name] [/color] [[";
    let game = show(game(), RichText::new("[[[b][$name][/b]]").with("name", typed)).await?;
    assert_eq!(game.texts(), [format!("[{typed}]"), format!("[{typed}]")]);
    assert_eq!(page(move |view| _ = view.text(typed)).await?.texts(), [typed]);
    Ok(())
}

#[tokio::test]
async fn bad_markup_is_a_fault_that_names_the_cause_and_shows_as_it_was_written() -> Outcome {
    let endless = "[b]".repeat(3_000);
    for (markup, cause) in [
        ("a [b", "has no ]"),
        ("[b]a", "Add [/b]"),
        ("[b][size=2]a[/b][/size]", "[/b] does not match"),
        ("[i]a[/i]", "[i] is not a tag"),
        ("[color=red]a[/color]", "Give #rrggbb"),
        ("[color=#+12345]a[/color]", "Give #rrggbb"),
        ("[size=NaN]a[/size]", "from 0.1 to 10"),
        ("[$who]", "[$who] has no value"),
        (&endless, "…"),
    ] {
        let mut game = show(game().collect_faults(), RichText::new(markup)).await?;
        let faults = game.take_faults();
        assert!(
            faults.len() == 2 && faults.iter().all(|it| it.message.contains(cause)),
            "{faults:?}"
        );
        assert_eq!(game.texts(), [markup; 2]);
    }
    Ok(())
}

#[tokio::test]
async fn an_outline_surrounds_the_letters_and_a_shadow_lies_behind_both() -> Outcome {
    let mut game = page(|view| {
        view.text("█").color(Color::WHITE).outline(4.0, Color::RED).shadow(10.0, 5.0, Color::BLUE);
    })
    .await?;
    let text = Text::new("█").outline(4.0, Color::RED).shadow(10.0, 5.0, Color::BLUE);
    game.with(|_: &mut Page, cx| {
        cx.world.spawn((Transform::at(16.0, 116.0), Pivot::TOP_LEFT, text))
    })
    .await?;
    game.step(1).await?;
    let image = Image::of(&mut game).await?;
    for band in [0, 1] {
        let [white, red, blue] =
            [[255; 3], [255, 0, 0], [0, 0, 255]].map(|it| bounds_of(&image, it, band));
        assert_eq!(
            (white.min - red.min, red.max - white.max),
            (Vec2::splat(4.0), Vec2::splat(4.0))
        );
        assert_eq!(blue.max - red.max, vec2(10.0, 5.0));
    }
    assert_eq!(game.texts(), ["█"; 2]);
    Ok(())
}

#[tokio::test]
async fn revealing_shows_whole_characters_and_moves_none() -> Outcome {
    let line = RichText::new("e\u{301}h [b]wonderful[/b] [$icon]")
        .with_sprite("icon", Sprite::new(page_texture().await?));
    assert_eq!(line.character_count(), 14);
    let mut images = Vec::new();
    for (count, shown, pictures) in
        [(1, "e\u{301}", 0), (5, "e\u{301}h wo", 0), (99, "e\u{301}h wonderful \u{fffc}", 1)]
    {
        let line = line.clone();
        let mut game = page_in(game_with_sheet().backdrop(Color::BLACK), move |_, view| {
            view.anchored(Anchor::Center, |view| {
                _ = view.rich_text(&line).wrap(120.0).reveal(count)
            });
        })
        .await?;
        game.step(2).await?;
        assert_eq!((game.texts(), game.drawn().len() - 1), (vec![shown.into()], pictures));
        images.push(Image::of(&mut game).await?.pixels);
    }
    for pair in images.windows(2) {
        assert!(
            pair[0] != pair[1] && pair[0].iter().zip(&pair[1]).all(|(fewer, more)| fewer <= more)
        );
    }
    Ok(())
}

#[tokio::test]
async fn text_measures_what_it_is_drawn_at_and_all_of_it_is_saved() -> Outcome {
    let rich = RichText::new(format!("[size=2]Big[/size] [$icon] {PROSE}"))
        .with_sprite("icon", Sprite::new(page_texture().await?));
    let text = Text::rich(rich)
        .wrap(200.0)
        .outline(1.0, Color::RED)
        .shadow(1.0, 1.0, Color::BLUE)
        .reveal(9);
    let mut game = page_in(game_with_sheet().scene::<Page>(), |_, _| {}).await?;
    let spawned = text.clone();
    game.with(|_: &mut Page, cx| cx.world.spawn((Transform::at(300.0, 300.0), spawned))).await?;
    game.step(2).await?;
    let (size, before) =
        (game.with(move |_: &mut Page, cx| text.measure(&cx.assets)).await?, game.drawn());
    assert!(
        size.abs_diff_eq(before[0].bounds.size(), 0.01) && size.x <= 200.0 && size.y > 100.0,
        "{size}"
    );
    game.save("text").await?;
    game.load("text").await?;
    assert_eq!(game.drawn(), before);
    Ok(())
}
