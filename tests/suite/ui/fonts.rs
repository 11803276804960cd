//! Loaded fonts, in widgets and in entities.

use greenroom::{Theme, prelude::*};

use super::harness::*;
use crate::support::{Outcome, game};

const FONT: &str = "font.ttf";
const LABELS: [&str; 2] = ["iiii", "llll"];
/// The width of either label at size 20, in the built-in font.
const BUILT_IN_WIDTH: f32 = 22.0;
/// The width of either label at size 20, in the monospaced font.
const MONO_WIDTH: f32 = 48.0;

/// Starts a game that shows one label as a widget and the other as an entity. Both have just asked
/// for the font.
async fn show_labels(game: Game) -> Result<Headless, Error> {
    let mut game = page_in(game, |page, view| {
        page.font.iter().for_each(|font| _ = view.text(LABELS[0]).font(font));
    })
    .await?;
    game.with(|page: &mut Page, cx| {
        let font = page.font.insert(cx.assets.font(FONT));
        cx.world.spawn((Transform::at(99.0, 99.0), Text::new(LABELS[1]).font(font)));
    })
    .await?;
    Ok(game)
}

fn widths(game: &Headless) -> [f32; 2] {
    LABELS.map(|label| game.text(label).bounds.size().x.round())
}

/// Returns the file of the monospaced font, with one of its tables changed.
fn font_with_changed_table(tag: &[u8; 4], change: impl FnOnce(&mut [u8])) -> &'static [u8] {
    let file = dejavu::sans_mono::regular().to_vec().leak();
    let record = file.windows(4).position(|it| it == tag).unwrap();
    let number = |at: usize| u32::from_be_bytes(file[at..at + 4].try_into().unwrap()) as usize;
    let (start, length) = (number(record + 8), number(record + 12));
    change(&mut file[start..start + length]);
    file
}

#[tokio::test]
async fn text_is_in_the_built_in_font_until_its_own_has_loaded() -> Outcome {
    for file in [dejavu::sans_mono::regular(), dejavu::sans_mono::bold_oblique()] {
        let mut game = show_labels(game().embed(FONT, file)).await?;
        assert_eq!(widths(&game), [BUILT_IN_WIDTH; 2]);
        game.step(2).await?;
        assert_eq!(widths(&game), [MONO_WIDTH; 2]);
    }
    Ok(())
}

#[tokio::test]
async fn a_font_that_is_not_one_is_a_fault_and_the_built_in_font_stays() -> Outcome {
    let mut game = show_labels(game().embed(FONT, b"not a font").collect_faults()).await?;
    game.step(3).await?;
    assert_one_fault(&mut game, &[FONT]);
    assert_eq!(widths(&game), [BUILT_IN_WIDTH; 2]);
    Ok(())
}

#[tokio::test]
async fn a_font_that_cannot_be_shaped_is_a_fault_and_leaves_later_text_alone() -> Outcome {
    let nameless = font_with_changed_table(b"name", |table| table.fill(0));
    let good = game().embed("good.ttf", dejavu::sans_mono::regular());
    let mut game = show_labels(good.embed(FONT, nameless).collect_faults()).await?;
    game.step(3).await?;
    assert_one_fault(&mut game, &[FONT, "built-in"]);
    assert_eq!(widths(&game), [BUILT_IN_WIDTH; 2]);
    game.with(|page: &mut Page, cx| page.font = Some(cx.assets.font("good.ttf"))).await?;
    game.step(2).await?;
    assert_eq!(widths(&game), [MONO_WIDTH, BUILT_IN_WIDTH]);
    Ok(())
}

#[tokio::test]
async fn no_damaged_table_takes_the_text_away() -> Outcome {
    for tag in [b"cmap", b"hmtx", b"GSUB", b"GPOS", b"GDEF", b"OS/2", b"post", b"maxp"] {
        let file = font_with_changed_table(tag, |table| table[4..].fill(0xff));
        let mut game = show_labels(game().embed(FONT, file).collect_faults()).await?;
        game.step(3).await?;
        assert_eq!(game.texts().len(), 2);
        assert!(game.take_faults().iter().all(|fault| fault.kind == FaultKind::Asset));
    }
    Ok(())
}

#[tokio::test]
async fn text_that_mixes_directions_across_separators_leaves_later_text_alone() -> Outcome {
    let game = page(|view| {
        for separator in ['\u{1c}', '\u{85}', '\u{2029}', '\r'] {
            view.text(format!("abc{separator}אבג"));
        }
        view.text(LABELS[0]);
        view.text(LABELS[1]);
    })
    .await?;
    assert_eq!(widths(&game), [BUILT_IN_WIDTH; 2]);
    Ok(())
}

#[tokio::test]
async fn the_themes_font_is_there_from_the_first_frame_and_a_view_can_leave_it() -> Outcome {
    let mut theme = Theme::default();
    theme.font = Some(FONT.into());
    let themed = game().embed(FONT, dejavu::sans_mono::regular()).theme(theme);
    let game = page_in(themed, |_, view| {
        view.button(LABELS[0], |_, _| {});
        view.theme().font = None;
        view.text(LABELS[1]);
    })
    .await?;
    assert_eq!(widths(&game), [MONO_WIDTH, BUILT_IN_WIDTH]);
    Ok(())
}

#[tokio::test]
async fn an_entitys_font_wrapping_and_alignment_are_saved() -> Outcome {
    let mut game =
        show_labels(game().scene::<Page>().embed(FONT, dejavu::sans_mono::regular())).await?;
    let text = Text::new(PROSE).wrap(200.0).align(Align::Right);
    game.with(|_: &mut Page, cx| cx.world.spawn((Transform::at(400.0, 200.0), text))).await?;
    game.step(2).await?;
    let before = ([PROSE, LABELS[1]].map(|it| game.text(it)), game.state_hash().await?);
    game.save("text").await?;
    game.load("text").await?;
    assert_eq!(([PROSE, LABELS[1]].map(|it| game.text(it)), game.state_hash().await?), before);
    Ok(())
}

#[tokio::test]
async fn a_label_is_the_same_after_more_fonts_and_text_than_are_remembered() -> Outcome {
    let paths = || (0..20).map(|index| format!("{index}.ttf"));
    let serifs = paths().fold(game(), |game, path| game.embed(&path, dejavu::serif::regular()));
    let mut game = show_labels(serifs.embed(FONT, dejavu::sans_mono::regular())).await?;
    game.with(move |_: &mut Page, cx| {
        for (index, path) in paths().enumerate() {
            let text = Text::new(format!("{index} {}", PROSE.repeat(150)));
            cx.world.spawn((Transform::default(), text.font(&cx.assets.font(&path))));
        }
    })
    .await?;
    game.step(2).await?;
    assert_eq!(widths(&game), [MONO_WIDTH; 2]);
    Ok(())
}
