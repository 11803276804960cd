//! Panels and buttons, by mouse and by keyboard.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    probes::*,
    support::{Log, Outcome, assert_fails, game},
};

/// A menu in front of a wall that can be clicked too.
#[derive(Serialize, Deserialize)]
struct Shop {
    #[serde(skip)]
    log: Log,
}

impl Scene for Shop {
    const NAME: &str = "shop";
    const POLICY: Policy = Policy::ALONGSIDE;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_entity(|shop, _, _, click: &Clicked| shop.log.add(format!("wall {}", click.point)));
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(480.0, 270.0), Shape::rect(960.0, 540.0)));
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            view.text("Wares");
            for ware in ["Sword", "Shield", "Potion"] {
                view.button(ware, move |shop, _| shop.log.add(ware));
            }
            view.button("Help", |shop, _| shop.log.add("Help")).mouse_only();
        });
    }
}

async fn shop_over_a_level() -> Result<(ProbeGame, Log), Error> {
    let (mut game, log) = (ProbeGame::level_under(&[]).await?, Log::default());
    let shop = Shop { log: log.clone() };
    game.in_level(|cx| cx.stack.push(shop)).await?;
    Ok((game, log))
}

fn center_of(game: &Headless, text: &str) -> Vec2 {
    let drawn = game.drawn().into_iter().find(|it| it.text.as_deref() == Some(text));
    drawn.expect("the text is on screen").bounds.center()
}

async fn tap_all(game: &mut ProbeGame, keys: &[Key]) -> Outcome {
    for &key in keys {
        game.tap(key).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_click_on_ui_reaches_neither_the_world_nor_the_scene_below() -> Outcome {
    let (mut game, log) = shop_over_a_level().await?;
    let below = game.always("level", Hook::Update, |cx| {
        cx.input.just_pressed(Mouse::Left) || cx.input.just_released(Mouse::Left)
    });
    game.click("Shield").await?;
    let heading = center_of(&game, "Wares");
    game.click_at(heading).await?;
    game.click_at(vec2(50.0, 400.0)).await?;
    assert_eq!(log.take(), ["Shield", "wall [50, 400]"]);
    assert_eq!(below.take(), [false, false, true]);
    Ok(())
}

#[tokio::test]
async fn the_pointer_hits_what_is_drawn_under_it_in_any_window() -> Outcome {
    let windows = [
        (1920, 1080, 2.0, 2.0, vec2(0.0, 0.0)),
        (1960, 540, 1.0, 1.0, vec2(500.0, 0.0)),
        (480, 1070, 1.5, 0.5, vec2(0.0, 400.0)),
    ];
    let (mut game, log) = shop_over_a_level().await?;
    for (width, height, dpi, scale, bars) in windows {
        game.resize(width, height, dpi);
        for logical in [center_of(&game, "Potion"), vec2(50.0, 400.0), vec2(-20.0, -20.0)] {
            game.point_at_pixel(logical * scale + bars);
            game.tap(Mouse::Left).await?;
            game.step(1).await?;
        }
        assert_eq!(log.take(), ["Potion", "wall [50, 400]"], "in {width} × {height}");
        assert_eq!(game.in_level(|cx| cx.game.dpi_scale()).await?, dpi);
    }
    Ok(())
}

#[tokio::test]
async fn a_button_is_clicked_when_the_mouse_goes_down_and_comes_up_on_it() -> Outcome {
    let (mut game, log) = shop_over_a_level().await?;
    let [sword, shield] = ["Sword", "Shield"].map(|label| center_of(&game, label));
    for (released_at, bought) in [(shield, &[][..]), (Vec2::ZERO, &[]), (sword, &["Sword"])] {
        game.point_at(sword);
        game.press(Mouse::Left);
        game.step(3).await?;
        assert_eq!(log.take(), NOTHING);
        game.point_at(released_at);
        game.release(Mouse::Left);
        game.step(1).await?;
        assert_eq!(log.take(), bought);
    }
    Ok(())
}

#[tokio::test]
async fn losing_focus_in_the_middle_of_a_click_clicks_nothing() -> Outcome {
    let (mut game, log) = shop_over_a_level().await?;
    let sword = center_of(&game, "Sword");
    game.point_at(sword);
    game.tap(Key::A).await?;
    game.press(Mouse::Left);
    game.set_focus(false);
    game.release(Mouse::Left);
    game.step(2).await?;
    assert_eq!(log.take(), NOTHING);
    Ok(())
}

#[tokio::test]
async fn the_keys_move_the_focus_round_the_menu_and_press_its_buttons() -> Outcome {
    let (mut game, log) = shop_over_a_level().await?;
    tap_all(&mut game, &[Key::Enter, Key::Down, Key::Space, Key::Tab, Key::Enter]).await?;
    assert_eq!(log.take(), ["Sword", "Shield", "Potion"]);

    tap_all(&mut game, &[Key::Right, Key::Enter, Key::Up, Key::Enter]).await?;
    assert_eq!(log.take(), ["Sword", "Potion"], "it wraps, past the mouse-only button");

    game.press(Key::ShiftLeft);
    tap_all(&mut game, &[Key::Tab, Key::Enter]).await?;
    assert_eq!(log.take(), ["Shield"]);
    Ok(())
}

#[tokio::test]
async fn the_focus_follows_the_pointer_and_shows() -> Outcome {
    let (mut game, log) = shop_over_a_level().await?;
    let (before, potion) = (game.drawn(), center_of(&game, "Potion"));
    game.point_at(potion);
    game.step(1).await?;
    game.point_at(Vec2::ZERO);
    game.tap(Key::Enter).await?;
    assert_eq!(log.take(), ["Potion"]);
    assert_ne!(game.drawn(), before);
    Ok(())
}

#[tokio::test]
async fn the_key_that_opens_a_menu_does_not_press_its_first_button() -> Outcome {
    let (mut game, log) = (ProbeGame::level_under(&[]).await?, Log::default());
    let bought = log.clone();
    game.once("level", Hook::Press, move |cx| cx.stack.push(Shop { log: bought.clone() }));
    game.press(Key::Space);
    game.step(3).await?;
    assert_eq!(game.stack(), ["level", "shop"]);
    assert_eq!(log.take(), NOTHING);
    Ok(())
}

#[tokio::test]
async fn buttons_under_a_modal_do_nothing() -> Outcome {
    let (mut game, log) = shop_over_a_level().await?;
    game.step_with("level", |cx| cx.stack.push(Menu)).await?;
    game.click("Sword").await?;
    game.tap(Key::Enter).await?;
    game.step_with("menu", |cx| cx.stack.close()).await?;
    game.step(1).await?;
    assert_eq!(log.take(), NOTHING);
    Ok(())
}

#[tokio::test]
async fn of_two_menus_only_the_upper_gets_clicks_and_keys() -> Outcome {
    let ((mut game, lower), upper) = (shop_over_a_level().await?, Log::default());
    let shop = Shop { log: upper.clone() };
    game.in_level(|cx| cx.stack.push(shop)).await?;
    game.click("Shield").await?;
    game.tap(Key::Enter).await?;
    assert_eq!(upper.take(), ["Shield", "Shield"]);
    assert_eq!(lower.take(), NOTHING);
    Ok(())
}

#[tokio::test]
async fn clicking_a_label_that_is_not_there_lists_those_that_are() -> Outcome {
    let mut game = game().headless(Shop { log: Log::default() }).await?;
    assert_fails(game.click("Axe").await, &["Axe", "Sword", "Potion"]);
    Ok(())
}

#[tokio::test]
async fn a_locked_pointer_clicks_neither_ui_nor_the_world() -> Outcome {
    let (mut game, log) = shop_over_a_level().await?;
    game.step_with("level", |cx| cx.game.set_pointer_lock(true)).await?;
    game.click("Sword").await?;
    game.click_at(vec2(50.0, 400.0)).await?;
    assert_eq!(log.take(), NOTHING);
    Ok(())
}
