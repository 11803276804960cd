//! Fallback fonts, missing characters, and scripts other than Latin.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Outcome, game};

/// The built-in font lacks this symbol, and the monospaced one has it.
const IN_MONO: &str = "⌶";

fn with_fonts(game: Game) -> Game {
    let mono = game.embed("mono.ttf", dejavu::sans_mono::regular());
    mono.embed("mono-bold.ttf", dejavu::sans_mono::bold())
        .embed("serif.ttf", dejavu::serif::regular())
}

/// Returns the picture of a label in the theme's font, if any, and the warnings.
async fn label(
    game: Game,
    font: Option<&str>,
    text: &'static str,
) -> Result<(Vec<[u8; 3]>, Vec<String>), Error> {
    let mut theme = Theme::default();
    theme.font = font.map(Into::into);
    let mut game =
        page_in(with_fonts(game).size(99, 60).theme(theme), move |_, view| _ = view.text(text))
            .await?;
    Ok((crate::support::Image::of(&mut game).await?.pixels, game.take_warnings()))
}

#[tokio::test]
async fn a_character_comes_from_the_first_font_that_has_it() -> Outcome {
    let (mono, bold) = (
        label(game(), Some("mono.ttf"), IN_MONO).await?,
        label(game(), Some("mono-bold.ttf"), IN_MONO).await?,
    );
    assert!(mono != bold && mono.1.is_empty());
    let listed = |fonts: [&str; 3]| fonts.into_iter().fold(game(), Game::fallback_font);
    assert!(
        label(listed(["serif.ttf", "mono.ttf", "mono-bold.ttf"]), None, IN_MONO).await? == mono
    );
    assert!(
        label(listed(["mono-bold.ttf", "serif.ttf", "mono.ttf"]), None, IN_MONO).await? == bold
    );

    let built_in = label(game(), None, "שלום").await?;
    assert!(label(game().fallback_font("mono.ttf"), None, "שלום").await? == built_in);
    assert!(
        label(game(), Some("mono.ttf"), "שלום").await? == built_in,
        "the built-in font comes last"
    );
    Ok(())
}

#[tokio::test]
async fn a_character_that_no_font_has_warns_once_and_is_named() -> Outcome {
    let mut game = page_in(with_fonts(game()).fallback_font("mono.ttf"), |page, view| {
        view.text(format!("日本 {IN_MONO} \u{2068}ok\u{2069}\u{200d} {}", page.notes.concat()));
    })
    .await?;
    let warnings = game.take_warnings();
    assert!(
        warnings.len() == 1 && warnings[0].contains(": '日' (U+65E5), '本' (U+672C). "),
        "{warnings:?}"
    );
    game.with(|page: &mut Page, cx| {
        page.notes.push("本".into());
        cx.world.spawn((Transform::default(), Text::new("日本語")));
    })
    .await?;
    game.step(5).await?;
    let warnings = game.take_warnings();
    assert!(warnings.len() == 1 && warnings[0].contains(": '語' (U+8A9E). "), "{warnings:?}");
    Ok(())
}

#[tokio::test]
async fn a_font_that_is_still_loading_gives_no_warning() -> Outcome {
    let mut game = page_in(with_fonts(game()), |_, _| {}).await?;
    game.with(|_: &mut Page, cx| {
        cx.world.spawn((Transform::default(), Text::new(IN_MONO).font(&cx.assets.font("mono.ttf"))))
    })
    .await?;
    game.step(3).await?;
    assert_eq!(game.take_warnings(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn japanese_wraps_without_spaces_and_a_paragraph_separator_hides_nothing() -> Outcome {
    let (japanese, mixed) = ("これは長い文章です。".repeat(4), "abc\u{2029}אבג\u{85}abc\u{1c}אבג");
    let shown = japanese.clone();
    let game =
        page(move |view| [&*shown, mixed].iter().for_each(|it| _ = view.text(*it).wrap(200.0)))
            .await?;
    let size = game.text(&japanese).bounds.size();
    assert!(size.x <= 200.0 && size.y > 48.0, "{size}");
    assert!(game.text(mixed).bounds.size().x > 100.0);
    Ok(())
}
