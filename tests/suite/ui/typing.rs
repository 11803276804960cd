//! Text fields.

use Key::{Backspace, ControlLeft, Delete, End, Enter, Home, Left, Right, ShiftLeft};
use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::harness::*;
use crate::support::{Outcome, game};

/// One character to a reader, and seven to a computer.
const FAMILY: &str = "👨\u{200d}👩\u{200d}👧\u{200d}👦";

#[derive(Clone, Default, Serialize, Deserialize)]
struct Form {
    name: String,
    /// It takes at most four characters, and refuses any that is not a digit.
    pin: String,
    submitted: u32,
    seen: Vec<Key>,
}

impl Scene for Form {
    const NAME: &str = "form";

    fn update(&mut self, cx: &mut Cx) {
        self.seen.extend(Key::ALL.iter().filter(|&&key| cx.input.just_pressed(key)));
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text_field(&self.name, |form, _, name| form.name = name).placeholder("Name");
        let pin = view.text_field(&self.pin, |form, _, pin| {
            if pin.bytes().all(|it| it.is_ascii_digit()) {
                form.pin = pin;
            }
        });
        pin.placeholder("PIN").max_length(4).on_submit(|form: &mut Self, _| form.submitted += 1);
        view.button("OK", |_, _| {});
    }
}

async fn form_with(name: &str) -> Result<Headless, Error> {
    game().scene::<Form>().headless(Form { name: name.into(), ..Form::default() }).await
}

async fn form(game: &mut Headless) -> Result<Form, Error> {
    game.with(|form: &mut Form, _| form.clone()).await
}

/// Holds each group of keys down together, then types `typed`, and returns the name.
async fn edit(game: &mut Headless, chords: &[&[Key]], typed: &str) -> Result<String, Error> {
    for chord in chords {
        chord.iter().for_each(|&key| game.press(key));
        game.step(1).await?;
        chord.iter().for_each(|&key| game.release(key));
    }
    game.type_text(typed);
    game.step(1).await?;
    Ok(form(game).await?.name)
}

fn caret(game: &Headless) -> Rect {
    *game.bounds_with_color(Theme::default().accent).iter().find(|it| it.size().x == 2.0).unwrap()
}

#[tokio::test]
async fn keys_edit_by_whole_characters_and_words() -> Outcome {
    let family = format!("a{FAMILY}b");
    let cases: [(&str, &[&[Key]], &str); 12] = [
        ("", &[&[Backspace], &[Delete], &[Left]], "|"),
        ("año", &[&[Left], &[Left]], "a|ño"),
        ("ne\u{301}e", &[&[Left], &[Backspace]], "n|e"),
        (&family, &[&[Home], &[Right], &[Delete]], "a|b"),
        ("🇵🇱🇯🇵", &[&[Backspace]], "🇵🇱|"),
        ("office", &[&[Home], &[Right], &[Right]], "of|fice"),
        ("one two", &[&[ControlLeft, Left]], "one |two"),
        ("one two", &[&[ControlLeft, Backspace]], "one |"),
        ("one two", &[&[ShiftLeft, Left], &[ShiftLeft, Left]], "one t|"),
        ("one two", &[&[Home], &[Right], &[ShiftLeft, End], &[Left]], "o|ne two"),
        ("one two", &[&[ControlLeft, Key::A]], "|"),
        ("one two", &[&[ControlLeft, Key::AltRight, Key::A]], "one two|"),
    ];
    for (text, chords, expected) in cases {
        assert_eq!(edit(&mut form_with(text).await?, chords, "|").await?, expected, "{text}");
    }
    Ok(())
}

#[tokio::test]
async fn in_right_to_left_text_the_caret_goes_the_way_of_the_arrow() -> Outcome {
    assert_eq!(edit(&mut form_with("שלום").await?, &[&[Right]], "א").await?, "שלואם");
    assert_eq!(edit(&mut form_with("שלום").await?, &[&[Left], &[Backspace]], "").await?, "שלו");
    for text in ["שלום", "مرحبا بك", "abc שלום 12 def", "שלום abc 12"] {
        let mut game = form_with(text).await?;
        game.tap_keys(&[Left; 20]).await?;
        let mut places = vec![caret(&game).center().x];
        for _ in text.chars() {
            game.tap(Right).await?;
            places.push(caret(&game).center().x);
        }
        let bounds = game.text(text).bounds;
        assert!(
            places.is_sorted() && places[places.len() - 1] - places[0] > bounds.size().x * 0.8,
            "{text}: {places:?}"
        );
        assert_eq!(
            bounds.min.x > 100.0,
            !text.starts_with('a'),
            "it starts at the side that it is read from"
        );
    }
    Ok(())
}

#[tokio::test]
async fn the_clipboard_goes_by_the_letters_of_the_players_layout() -> Outcome {
    let [all, copy, cut, paste] = [Key::A, Key::C, Key::X, Key::V].map(|key| [ControlLeft, key]);
    let mut game = form_with("ab").await?;
    assert_eq!(edit(&mut game, &[&paste, &all, &copy, &[End], &paste], "").await?, "abab");
    assert_eq!(
        edit(&mut game, &[&[ShiftLeft, Left], &cut, &[Home], &copy, &paste], "").await?,
        "baba"
    );
    game.name_key(Key::Q, "A");
    game.name_key(Key::X, "Ч");
    assert_eq!(edit(&mut game, &[&[ControlLeft, Key::Q], &cut], "").await?, "");
    Ok(())
}

#[tokio::test]
async fn a_click_places_the_caret_and_a_drag_selects() -> Outcome {
    let mut game = form_with("mmmm").await?;
    let Rect { min, max } = game.text("mmmm").bounds;
    game.click_at(min.lerp(max, 0.3)).await?;
    assert_eq!(edit(&mut game, &[], "m").await?, "mmmmm");
    game.drag(false, &[min.lerp(max, 0.5), vec2(900.0, 400.0)]).await?;
    game.move_to(game.center_of("OK")).await?;
    assert_eq!(edit(&mut game, &[], "!").await?, "mm!", "the mouse does not take the focus away");
    Ok(())
}

#[tokio::test]
async fn a_long_text_scrolls_to_keep_the_caret_in_the_field() -> Outcome {
    let mut game = form_with(PROSE).await?;
    assert!((caret(&game).max.x - 266.0).abs() <= 1.0 && game.text(PROSE).bounds.min.x < 0.0);
    game.tap(Home).await?;
    assert_eq!(caret(&game).min.x, 26.0);
    Ok(())
}

#[tokio::test]
async fn typed_keys_reach_the_game_only_when_no_field_has_the_focus() -> Outcome {
    let mut game = form_with("").await?;
    game.tap_keys(&[
        Key::W,
        Key::Space,
        ShiftLeft,
        Key::Escape,
        Key::F5,
        Enter,
        Enter,
        Key::Tab,
        Key::D,
    ])
    .await?;
    let form = form(&mut game).await?;
    assert_eq!((form.seen, form.submitted), (vec![Key::Escape, Key::F5, Key::D], 1));
    assert_eq!(edit(&mut game, &[], "lost").await?, "");
    Ok(())
}

#[tokio::test]
async fn a_held_backspace_repeats() -> Outcome {
    let mut game = form_with("abcdefgh").await?;
    game.press(Backspace);
    game.step(30).await?;
    assert_eq!(form(&mut game).await?.name, "abcde");
    Ok(())
}

#[tokio::test]
async fn a_refused_edit_leaves_the_caret_and_the_limit_cuts_what_is_typed() -> Outcome {
    let mut game = form_with("").await?;
    game.click("PIN").await?;
    for (keys, typed) in [(&[][..], "19"), (&[Left], "x"), (&[], "23456")] {
        edit(&mut game, &[keys], typed).await?;
    }
    assert_eq!(form(&mut game).await?.pin, "1239");
    Ok(())
}

#[tokio::test]
async fn a_paste_of_any_size_or_shape_is_cut_to_one_line_within_the_limits() -> Outcome {
    let accents = format!("e{}", "\u{301}".repeat(500_000));
    for (pasted, expected) in [
        ("x".repeat(1 << 20), "x".repeat(256)),
        (FAMILY.repeat(50_000), FAMILY.repeat(256)),
        (accents.clone(), accents[..16_383].into()),
        ("a\r\nb\tc\0\u{2029}[b]\n".into(), "a b c [b]".into()),
    ] {
        assert_eq!(edit(&mut form_with("").await?, &[], &pasted).await?, expected);
    }
    Ok(())
}

#[tokio::test]
async fn what_an_input_method_composes_shows_at_the_caret_until_it_is_typed() -> Outcome {
    let mut game = form_with("ab").await?;
    game.tap(Left).await?;
    game.compose_text("ni");
    game.step(1).await?;
    assert_eq!((game.texts().remove(0), form(&mut game).await?.name), ("anib".into(), "ab".into()));
    assert_eq!(edit(&mut game, &[], "ñ").await?, "añb");
    game.text("añb");
    Ok(())
}

#[tokio::test]
async fn a_gamepad_spells_a_name_letter_by_letter() -> Outcome {
    let mut game = form_with("").await?;
    use Pad::{Down, South, Up};
    for button in [South, Down, Pad::Right, Pad::Right, Pad::Left, Up, South, South, South] {
        game.tap(button).await?;
    }
    let form = form(&mut game).await?;
    assert_eq!((&*form.name, form.submitted), ("B_", 1));
    Ok(())
}

#[tokio::test]
async fn a_selection_is_saved_and_typing_and_pasting_are_replayed() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let (game, file) = (|| game().scene::<Form>(), folder.path().join("replay"));
    let mut first = game().record(&file).headless(Form::default()).await?;
    edit(&mut first, &[], "Zoë").await?;
    edit(&mut first, &[&[ShiftLeft, Left], &[ControlLeft, Key::C]], "").await?;
    first.save("form").await?;
    edit(&mut first, &[&[Home]], "lost").await?;
    first.load("form").await?;
    assert_eq!(edit(&mut first, &[&[Delete], &[Home], &[ControlLeft, Key::V]], "").await?, "ëZo");
    first.quit().await?;
    let mut replay = game().replay(&file).headless(Form::default()).await?;
    replay.finish_replay().await?;
    replay.text("ëZo");
    Ok(())
}
