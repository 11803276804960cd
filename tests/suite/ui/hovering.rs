//! Tooltips and `on_hover`.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::Outcome;

async fn shop() -> Result<Headless, Error> {
    page(|view| {
        for name in ["Axe", "Bow", "Cape"] {
            let button =
                noting_button(view, name).tooltip(format!("{name}!")).disabled(name == "Cape");
            button.on_hover(move |page: &mut Page, _, is_on| {
                page.notes.push(format!("{name} {is_on}"))
            });
        }
        view.anchored(Anchor::BottomRight, |view| _ = view.text("Gold").tooltip(PROSE));
    })
    .await
}

fn tooltip(game: &Headless) -> Option<String> {
    game.texts().get(4).cloned()
}

#[tokio::test]
async fn a_tooltip_shows_for_the_mouse_or_the_focus_whichever_moved_last() -> Outcome {
    let mut game = shop().await?;
    assert_eq!(tooltip(&game).unwrap(), "Axe!");
    game.move_to(game.center_of("Cape")).await?;
    assert_eq!(tooltip(&game).unwrap(), "Cape!", "it can say why a control is disabled");
    game.tap(Pad::Down).await?;
    assert_eq!(tooltip(&game).unwrap(), "Bow!");
    game.move_to(game.center_of("Axe")).await?;
    game.move_to(vec2(500.0, 300.0)).await?;
    assert_eq!(tooltip(&game), None);
    game.touch("Bow").await?;
    assert_eq!(tooltip(&game).unwrap(), "Bow!", "it stays after a finger has lifted");
    Ok(())
}

#[tokio::test]
async fn a_tooltip_stays_on_the_screen_and_clear_of_its_widget() -> Outcome {
    let mut game = shop().await?;
    game.move_to(game.center_of("Gold")).await?;
    let (tip, gold) = (game.text(PROSE).bounds, game.text("Gold").bounds);
    assert!(tip.max.x < 960.0 && tip.max.y < gold.min.y, "{tip:?}");
    Ok(())
}

#[tokio::test]
async fn a_handler_hears_the_pointer_and_the_focus_come_and_go() -> Outcome {
    let mut game = shop().await?;
    for point in [game.center_of("Bow"), game.center_of("Bow") + 1.0, vec2(500.0, 300.0)] {
        game.move_to(point).await?;
    }
    game.tap_keys(&[Key::Up, Key::Down]).await?;
    assert_eq!(game.notes().await?, ["Bow true", "Bow false", "Axe true", "Axe false", "Bow true"]);
    Ok(())
}
