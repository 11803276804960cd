//! The focus, a press and a drag stay with their control while the list of controls changes.

use greenroom::{Json, prelude::*};
use serde::{Deserialize, Serialize};

use super::harness::*;
use crate::support::{Blank, Outcome, game};

/// Shows one control for each row, all of the same size. A row is a label and then, after spaces,
/// any of `#key`, `slider`, `toggle` and `disabled`.
#[derive(Default, Serialize, Deserialize)]
struct Menu {
    rows: Vec<String>,
    /// The index of each row that was operated.
    used: Vec<usize>,
}

impl Scene for Menu {
    const NAME: &str = "menu";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        for (index, row) in self.rows.iter().enumerate() {
            let label = row.split(' ').next().unwrap();
            let control = if row.contains("slider") {
                view.slider(label, 0.0, 0.0..=1.0, move |menu, _, _| menu.used.push(index))
            } else if row.contains("toggle") {
                view.toggle(label, false, move |menu, _, _| menu.used.push(index))
            } else {
                view.button(label, move |menu, _| menu.used.push(index))
            };
            let control = control.width(400.0).height(40.0).disabled(row.contains("disabled"));
            if let Some(key) = row.split(' ').find_map(|word| word.strip_prefix('#')) {
                control.id(key);
            }
        }
    }
}

fn rows(list: &str) -> Vec<String> {
    list.split_terminator(", ").map(str::to_owned).collect()
}

/// Returns a point on the control in this row. On a slider, the point is on the track.
fn point_on_row(index: u8) -> Vec2 {
    vec2(300.0, 36.0 + 50.0 * f32::from(index))
}

async fn menu(list: &str) -> Result<Headless, Error> {
    let game = game().scene::<Menu>().scene::<Blank>().verify_saves();
    game.headless(Menu { rows: rows(list), used: Vec::new() }).await
}

async fn set_rows(game: &mut Headless, list: &str) -> Outcome {
    let rows = rows(list);
    game.with(|menu: &mut Menu, _| menu.rows = rows).await?;
    game.step(1).await
}

async fn take_used_rows(game: &mut Headless) -> Result<Vec<usize>, Error> {
    game.with(|menu: &mut Menu, _| std::mem::take(&mut menu.used)).await
}

async fn rows_used_by_enter(game: &mut Headless) -> Result<Vec<usize>, Error> {
    game.tap(Key::Enter).await?;
    take_used_rows(game).await
}

/// Taps Down `downs` times in the first list, shows the other lists in turn, and returns the rows
/// that Enter then operates.
async fn focus_after(downs: usize, lists: &[&str]) -> Result<Vec<usize>, Error> {
    let mut game = menu(lists[0]).await?;
    game.tap_keys(&vec![Key::Down; downs]).await?;
    for list in &lists[1..] {
        set_rows(&mut game, list).await?;
    }
    rows_used_by_enter(&mut game).await
}

/// Presses the mouse on the row `down` of the first list, shows the other lists in turn, and
/// releases it on the row `up`. Returns the rows that were operated after the press.
async fn press_across(lists: &[&str], [down, up]: [u8; 2]) -> Result<Vec<usize>, Error> {
    let mut game = menu(lists[0]).await?;
    game.point_at(point_on_row(down));
    game.press(Mouse::Left);
    game.step(1).await?;
    take_used_rows(&mut game).await?;
    for list in &lists[1..] {
        set_rows(&mut game, list).await?;
    }
    game.move_to(point_on_row(up) + vec2(10.0, 0.0)).await?;
    game.release(Mouse::Left);
    game.step(1).await?;
    take_used_rows(&mut game).await
}

#[tokio::test]
async fn the_focus_stays_on_its_label_as_others_come_go_and_move() -> Outcome {
    for (downs, lists, row) in [
        (0, &["Play, Quit", "Delete, Play, Quit"][..], 1),
        (0, &["Load disabled, Play", "Load disabled, Delete, Play"], 2),
        (0, &["Delete disabled, Play", "Delete, Play"], 1),
        (1, &["Play, Help, Quit", "Delete, Play, Help, Quit"], 2),
        (1, &["Play, Help, Quit", "Help, Quit"], 0),
        (1, &["Play, Help, Quit", "Quit, Play, Help"], 2),
        (1, &["Play, Music toggle", "Music slider, Play, Music toggle"], 2),
        (1, &["Buy, Buy, Buy", "Back, Buy, Buy, Buy"], 2),
        (1, &["Play, Help", "", "Delete, Play, Help"], 2),
    ] {
        assert_eq!(focus_after(downs, lists).await?, [row], "{lists:?}");
    }
    Ok(())
}

#[tokio::test]
async fn the_focus_stays_in_its_place_when_its_label_changes_or_goes() -> Outcome {
    for (downs, lists, row) in [
        (1, &["Play, Loud, Quit", "Play, Quiet, Quit"][..], 1),
        (1, &["Play, Loud, Quit", "Play, Quiet, Quit", "Delete, Play, Quiet, Quit"], 2),
        (1, &["Buy, Buy, Buy", "Sold, Buy, Buy"], 1),
        (1, &["Buy, Buy, Buy", "Buy, Sold, Buy"], 1),
        (1, &["Play, Help, Quit", "Play, Quit"], 1),
        (1, &["Play, Quit", "Play", "Play, Delete"], 0),
        (1, &["Play, Buy, Quit", "Play, Buy disabled, Quit", "Play, Buy, Quit"], 1),
        (0, &["Load disabled, Play", "No, Yes"], 0),
    ] {
        assert_eq!(focus_after(downs, lists).await?, [row], "{lists:?}");
    }
    Ok(())
}

#[tokio::test]
async fn an_id_keeps_the_focus_whatever_the_label_and_the_place() -> Outcome {
    assert_eq!(focus_after(1, &["Play, Loud #sound", "Play, Loud, Quiet #sound"]).await?, [2]);
    assert_eq!(focus_after(1, &["Buy #a, Buy #b, Buy #c", "Buy #b, Buy #c"]).await?, [0]);
    Ok(())
}

#[tokio::test]
async fn a_pressed_control_is_clicked_if_it_is_still_under_the_pointer() -> Outcome {
    for (lists, rows) in [
        (&["Play, Quit", "Play, Delete, Quit"], [0, 0]),
        (&["Play, Quit", "Delete, Play, Quit"], [0, 1]),
        (&["Music toggle", "Sound toggle, Music toggle"], [0, 1]),
        (&["Play, Wait3", "Play, Wait2"], [1, 1]),
        (&["Wait3 #wait", "Delete, Wait2 #wait"], [0, 1]),
    ] {
        assert_eq!(press_across(lists, rows).await?, [usize::from(rows[1])], "{lists:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_press_never_passes_to_the_control_that_takes_its_place() -> Outcome {
    for lists in [
        &["Play, Quit", "Delete, Play, Quit"][..],
        &["Play, Delete", "Delete, Play"],
        &["Offer, Delete", "Delete"],
        &["Offer, Sell3", "Sell2"],
        &["Wait3", "Delete, Wait2"],
        &["Offer", "", "Delete"],
        &["Offer #offer", "Delete #delete"],
        &["Buy #a, Buy #b", "Buy #b"],
        &["Offer", "Offer toggle"],
        &["Music slider", "Delete"],
        &["Music slider, Sound slider", "Sound slider"],
    ] {
        assert_eq!(press_across(lists, [0, 0]).await?, [0; 0], "{lists:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_drag_stays_with_its_slider() -> Outcome {
    for (lists, row) in [
        (&["Music slider", "Sound slider, Music slider"], 1),
        (&["10% slider", "20% slider, Apply"], 0),
        (&["10% slider #music", "Sound slider, 20% slider #music"], 1),
    ] {
        assert_eq!(press_across(lists, [0, 0]).await?, [row], "{lists:?}");
    }
    Ok(())
}

#[tokio::test]
async fn the_focus_follows_a_menu_that_changed_while_hidden_also_through_a_load() -> Outcome {
    let mut game = menu("Play, Quit").await?;
    game.with(|_: &mut Menu, cx| cx.stack.push(Blank)).await?;
    set_rows(&mut game, "Delete, Play, Quit").await?;
    assert_eq!(game.texts(), [""; 0]);
    game.save("hidden").await?;
    game.load("hidden").await?;
    game.with(|_: &mut Blank, cx| cx.stack.close()).await?;
    game.step(1).await?;
    assert_eq!(rows_used_by_enter(&mut game).await?, [1]);
    Ok(())
}

#[tokio::test]
async fn a_save_that_has_only_the_place_of_the_focus_keeps_it() -> Outcome {
    let mut game = menu("Play, Help, Quit").await?;
    game.save("new").await?;
    let mut file: Json = serde_json::from_str(&game.export_save("new").await?).unwrap();
    file["state"]["scenes"][0]["ui"] =
        serde_json::json!({"focus": 1, "focus_moved": true, "pressed": null, "pointer": null});
    file["checksum"] = Json::Null;
    game.import_save("old", file.to_string()).await?;
    game.load("old").await?;
    assert_eq!(rows_used_by_enter(&mut game).await?, [1]);
    set_rows(&mut game, "Delete, Play, Help, Quit").await?;
    assert_eq!(rows_used_by_enter(&mut game).await?, [2]);
    Ok(())
}
