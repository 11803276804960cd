//! Where the focus and the scrolling go as widgets come, go and leave sight.

use Key::{Down, Enter, Up};
use greenroom::{Policy, prelude::*};
use serde::{Deserialize, Serialize};

use super::harness::*;
use crate::support::{Outcome, game};

const INSIDE: Vec2 = vec2(100.0, 100.0);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Chat {
    log: Vec<String>,
    draft: Option<String>,
    takes_only_digits: bool,
}

impl Scene for Chat {
    const NAME: &str = "chat";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.button("Open", |chat, _| chat.draft = Some(String::new()));
        let line = |view: &mut View<Self>, row: usize| _ = view.text(&self.log[row]);
        view.list("log", self.log.len(), 30.0, line).height(60.0).stick_to_end();
        let Some(draft) = &self.draft else { return };
        let field = view.text_field(draft, |chat, _, text| {
            if !chat.takes_only_digits || text.bytes().all(|it| it.is_ascii_digit()) {
                chat.draft = Some(text);
            }
        });
        let send = |chat: &mut Self, _: &mut Cx| chat.log.extend(chat.draft.replace(String::new()));
        field.placeholder("Say").focus_first().on_submit(send);
    }
}

async fn open_chat(takes_only_digits: bool) -> Result<Headless, Error> {
    let log = (0..100).map(|line| format!("line {line}")).collect();
    let mut game = game().headless(Chat { log, draft: None, takes_only_digits }).await?;
    game.click("Open").await?;
    Ok(game)
}

#[tokio::test]
async fn a_chat_box_takes_the_focus_and_its_log_follows_until_it_is_scrolled_away() -> Outcome {
    let mut game = open_chat(false).await?;
    game.type_text("hello\u{202e}");
    game.press(Enter);
    game.type_text("x");
    game.step(1).await?;
    assert_eq!(game.texts(), ["Open", "line 99", "hello", "x"]);
    game.release(Enter);
    game.point_at(game.center_of("hello"));
    game.scroll(vec2(0.0, 1.0));
    game.step(1).await?;
    game.tap(Enter).await?;
    assert_eq!(game.texts(), ["Open", "line 97", "line 98", "Say"]);
    Ok(())
}

#[tokio::test]
async fn a_refused_character_loses_no_other_and_a_gamepad_gets_past_it() -> Outcome {
    let mut game = open_chat(true).await?;
    game.type_text("a");
    game.type_text("1");
    game.step(1).await?;
    for button in [Pad::South, Pad::Right, Pad::Up, Pad::Up, Pad::Up, Pad::Up, Pad::Up, Pad::Up] {
        game.tap(button).await?;
    }
    assert_eq!(game.with(|chat: &mut Chat, _| chat.draft.clone()).await?.unwrap(), "18");
    Ok(())
}

#[tokio::test]
async fn a_clicked_field_gets_the_keys_from_a_scene_above_it() -> Outcome {
    #[derive(Serialize, Deserialize)]
    struct Hud;

    impl Scene for Hud {
        const NAME: &str = "hud";
        const POLICY: Policy = Policy::ALONGSIDE;

        fn view(&self, _: &Cx, view: &mut View<Self>) {
            view.anchored(Anchor::Bottom, |view| _ = view.button("Map", |_, _| {}));
        }
    }

    let chat = Chat { draft: Some(String::new()), ..Chat::default() };
    let mut game = game().scene::<Hud>().headless(chat).await?;
    game.with(|_: &mut Chat, cx| _ = cx.stack.push(Hud)).await?;
    game.step(2).await?;
    game.click("Say").await?;
    game.type_text("hi");
    game.step(1).await?;
    assert_eq!(game.texts(), ["Open", "hi", "Map"]);
    Ok(())
}

#[tokio::test]
async fn keys_read_through_a_page_of_text_to_the_button_at_its_end() -> Outcome {
    let mut game = page(|view| {
        noting_button(view, "Back");
        let terms = view.scroll("terms", |view| {
            (0..12).for_each(|line| _ = view.text(line.to_string()));
            noting_button(view, "Accept");
        });
        terms.height(200.0);
    })
    .await?;
    assert_eq!(game.texts()[..2], ["Back", "0"]);
    assert_eq!(game.pressed_after(&[Down, Down]).await?, "");
    assert_eq!(game.pressed_after(&[Down; 6]).await?, "Accept");
    Ok(())
}

async fn settings() -> Result<Headless, Error> {
    page(|view| {
        let contents = view.scroll("settings", |view| {
            view.row(|view| {
                let note = |page: &mut Page, _: &mut Cx, to: f32| page.notes.push(to.to_string());
                view.slider("Volume", 0.0, 0.0..=1.0, note).step(0.5).grow(1.0);
                noting_button(view, "Reset");
            });
            (0..9).for_each(|row| _ = noting_button(view, row));
        });
        contents.width(600.0).height(200.0);
    })
    .await
}

#[tokio::test]
async fn down_leads_past_a_slider_to_the_rest_of_its_row() -> Outcome {
    let mut game = settings().await?;
    assert_eq!(game.pressed_after(&[Down]).await?, "Reset");
    assert_eq!(game.pressed_after(&[Down]).await?, "0");
    Ok(())
}

#[tokio::test]
async fn a_finger_on_a_slider_sets_it_by_a_tap_or_sideways_and_else_scrolls() -> Outcome {
    let mut game = settings().await?;
    let track = game.bounds_with_color(Theme::default().track)[1].center();
    game.drag(true, &[track]).await?;
    game.drag(true, &[track, track + vec2(400.0, 5.0)]).await?;
    assert_eq!(game.notes().await?, ["0.5", "1"]);
    let before = game.center_of("1").y;
    game.drag(true, &[track, track - vec2(0.0, 20.0)]).await?;
    assert_eq!((game.notes().await?.len(), game.center_of("1").y), (0, before - 20.0));
    Ok(())
}

#[tokio::test]
async fn a_row_keeps_the_focus_out_of_sight_and_is_shown_before_it_is_pressed() -> Outcome {
    let mut game = page(|view| {
        let row = |view: &mut View<Page>, row: usize| _ = noting_button(view, row);
        view.list("rows", 1000, 50.0, row).height(200.0).start_at(25_000.0);
    })
    .await?;
    assert_eq!(game.texts(), ["500", "501", "502", "503"]);
    game.move_to(INSIDE).await?;
    for notches in [-100.0, 100.0] {
        game.scroll(vec2(0.0, notches));
        game.step(2).await?;
        assert_eq!(game.pressed_after(&[]).await?, "");
        assert_eq!(game.pressed_after(&[]).await?, "501");
    }
    assert_eq!(game.pressed_after(&[Up]).await?, "500");
    Ok(())
}

#[tokio::test]
async fn a_widget_that_comes_under_a_resting_focus_is_told() -> Outcome {
    let mut game = page(|view| {
        noting_button(view, "Sword")
            .on_hover(|page: &mut Page, _, on| page.notes.push(on.to_string()));
    })
    .await?;
    game.step(2).await?;
    assert_eq!(game.notes().await?, ["true"]);
    Ok(())
}

#[tokio::test]
async fn a_paragraph_of_too_many_spans_is_a_fault_and_line_breaks_mend_it() -> Outcome {
    let text = |end: &str| greenroom::RichText::new(format!("[b]a[/b]{end}").repeat(600));
    assert_eq!(text("\n").character_count(), 1200);
    let mut game =
        page_in(game().collect_faults(), move |_, view| _ = view.rich_text(&text(" "))).await?;
    assert_one_fault(&mut game, &["over 1000 spans"]);
    Ok(())
}
