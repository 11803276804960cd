//! On-screen sticks and buttons.

use greenroom::prelude::*;
use proptest::{collection::vec, prelude::*, sample::select};
use serde::{Deserialize, Serialize};

use super::touch::Menu;
use crate::support::{Outcome, assert_fails, block_on, game, seeded};

const STICK: Vec2 = vec2(116.0, 424.0);
const FIRE: Vec2 = vec2(894.0, 474.0);
const NOWHERE: Vec2 = vec2(500.0, 300.0);
const WATCHED: [&str; 5] = ["left", "right", "up", "down", "fire"];

#[derive(Default, Serialize, Deserialize)]
struct Cockpit {
    /// Each press and release of a watched action, as "+fire" or "-fire", and each click.
    heard: Vec<String>,
    is_hidden: bool,
    is_disabled: bool,
}

impl Scene for Cockpit {
    const NAME: &str = "cockpit";

    fn update(&mut self, cx: &mut Cx) {
        for action in WATCHED {
            self.heard.extend(cx.input.just_pressed(action).then(|| format!("+{action}")));
            self.heard.extend(cx.input.just_released(action).then(|| format!("-{action}")));
        }
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        if !self.is_hidden {
            view.anchored(Anchor::BottomLeft, |view| {
                view.touch_stick("left", "right", "up", "down").width(200.0).height(200.0);
            })
            .disabled(self.is_disabled);
            view.panel(Anchor::BottomRight, |view| {
                view.touch_button("Fire", Key::Space).width(100.0).height(100.0);
            })
            .padding(0.0)
            .disabled(self.is_disabled);
        }
        view.button("Map", |cockpit, _| cockpit.heard.push("map".into())).mouse_only();
    }
}

fn cockpit_game() -> Game {
    let keys = [Key::Left, Key::Right, Key::Up, Key::Down, Key::Space];
    let game = game().scene::<Cockpit>().scene::<Menu>();
    WATCHED.into_iter().zip(keys).fold(game, |game, (action, key)| game.action(action, [key]))
}

/// Starts the game, and touches the screen once so that the controls are shown.
async fn touched(game: Game) -> Result<Headless, Error> {
    let mut game = game.headless(Cockpit::default()).await?;
    game.touch_at(NOWHERE).await?;
    Ok(game)
}

/// Runs a frame, and returns what the scene has heard since the last call.
async fn heard(game: &mut Headless) -> Result<Vec<String>, Error> {
    game.step(1).await?;
    game.with(|cockpit: &mut Cockpit, _| std::mem::take(&mut cockpit.heard)).await
}

/// Runs a frame, and returns the actions that are down in it.
async fn held(game: &mut Headless) -> Result<Vec<&'static str>, Error> {
    game.step(1).await?;
    game.with(|_: &mut Cockpit, cx| {
        WATCHED.into_iter().filter(|&it| cx.input.is_down(it)).collect()
    })
    .await
}

#[tokio::test]
async fn controls_come_with_a_touch_and_go_with_a_key_or_a_gamepad() -> Outcome {
    let mut game = cockpit_game().headless(Cockpit::default()).await?;
    let untouched = game.drawn();
    assert!(untouched.iter().all(|it| it.bounds.max.y < 100.0), "even their panel is hidden");
    for button in [Button::from(Key::Q), Pad::North.into()] {
        game.touch_at(FIRE).await?;
        assert_eq!(game.texts(), ["Fire", "Map"]);
        assert!(heard(&mut game).await?.is_empty(), "a hidden control takes no touch");
        game.tap(button).await?;
        assert_eq!(game.drawn(), untouched);
        assert!(!game.with(|_: &mut Cockpit, cx| cx.game.uses_touch()).await?);
    }
    game.click("Map").await?;
    assert_eq!(heard(&mut game).await?, ["map"]);
    Ok(())
}

#[tokio::test]
async fn a_finger_steers_the_stick_in_eight_directions_from_anywhere() -> Outcome {
    let mut game = touched(cockpit_game()).await?;
    for (x, y, expected) in [
        (5.0, -5.0, &[][..]),
        (60.0, 10.0, &["right"]),
        (60.0, -60.0, &["right", "up"]),
        (-10.0, -400.0, &["up"]),
        (-50.0, 50.0, &["left", "down"]),
        (0.0, 0.0, &[]),
        (26.0, 0.0, &["right"]),
        (22.0, 0.0, &["right"]),
        (18.0, 0.0, &[]),
        (22.0, 0.0, &[]),
    ] {
        game.put_finger(0, STICK + vec2(x, y));
        assert_eq!(held(&mut game).await?, expected, "at {x}, {y}");
    }
    Ok(())
}

#[tokio::test]
async fn the_stick_a_touch_button_and_a_menu_button_work_at_once() -> Outcome {
    let mut game = touched(cockpit_game()).await?;
    game.put_finger(0, STICK - vec2(70.0, 0.0));
    game.put_finger(1, FIRE);
    game.touch("Map").await?;
    assert_eq!(heard(&mut game).await?, ["map", "+left", "+fire"]);
    assert!(!game.with(|_: &mut Cockpit, cx| cx.input.is_down(Mouse::Left)).await?);
    game.lift_finger(1);
    assert_eq!(heard(&mut game).await?, ["-fire"]);
    game.touch("Fire").await?;
    assert_eq!(heard(&mut game).await?, ["+fire", "-fire"]);
    game.cancel_finger(0);
    assert_eq!(heard(&mut game).await?, ["-left"]);
    Ok(())
}

#[tokio::test]
async fn a_control_looks_held_while_it_is() -> Outcome {
    let mut game = touched(cockpit_game()).await?;
    let at_rest = game.drawn();
    for point in [STICK, FIRE] {
        game.put_finger(0, point);
        game.step(1).await?;
        assert_ne!(game.drawn(), at_rest);
        game.with(|_: &mut Cockpit, cx| cx.stack.push(Menu)).await?;
        game.step(1).await?;
        assert_eq!(game.drawn(), at_rest, "a paused scene is drawn again");
        game.lift_finger(0);
        game.with(|_: &mut Menu, cx| cx.stack.pop()).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_key_and_a_finger_do_not_release_each_other() -> Outcome {
    let mut game = touched(cockpit_game()).await?;
    game.put_finger(0, FIRE);
    game.tap(Key::Space).await?;
    assert_eq!(heard(&mut game).await?, ["+fire"]);
    game.press(Key::Space);
    game.lift_finger(0);
    assert!(heard(&mut game).await?.is_empty());
    game.release(Key::Space);
    assert_eq!(heard(&mut game).await?, ["-fire"]);
    Ok(())
}

#[tokio::test]
async fn a_control_that_is_gone_or_blocked_lets_go_and_only_a_stick_takes_hold_again() -> Outcome {
    let ways: [fn(&mut Cockpit, &mut Cx, bool); 3] = [
        |cockpit, _, is_blocked| cockpit.is_hidden = is_blocked,
        |cockpit, _, is_blocked| cockpit.is_disabled = is_blocked,
        |_, cx, is_blocked| if is_blocked { _ = cx.stack.push(Menu) } else { cx.stack.pop() },
    ];
    for block in ways {
        let mut game = touched(cockpit_game()).await?;
        game.put_finger(0, STICK + vec2(70.0, 0.0));
        game.put_finger(1, FIRE);
        assert_eq!(held(&mut game).await?, ["right", "fire"]);
        game.with(move |cockpit: &mut Cockpit, cx| block(cockpit, cx, true)).await?;
        game.step(2).await?;
        if game.stack() == ["cockpit"] {
            assert!(held(&mut game).await?.is_empty());
        } else {
            assert!(!game.with(|_: &mut Menu, cx| cx.input.is_down("right")).await?);
        }
        game.with(move |cockpit: &mut Cockpit, cx| block(cockpit, cx, false)).await?;
        game.step(1).await?;
        assert_eq!(held(&mut game).await?, ["right"]);
    }
    Ok(())
}

#[tokio::test]
async fn the_mouse_passes_through_controls_and_a_locked_pointer_does_not_stop_them() -> Outcome {
    let mut game = touched(cockpit_game()).await?;
    game.point_at(STICK + vec2(70.0, 0.0));
    game.press(Mouse::Left);
    assert!(held(&mut game).await?.is_empty());
    assert!(game.with(|_: &mut Cockpit, cx| cx.input.is_down(Mouse::Left)).await?);
    game.click("Fire").await?;
    assert!(game.take_warnings().concat().contains("Use `touch`"));

    game.with(|_: &mut Cockpit, cx| cx.game.set_pointer_lock(true)).await?;
    game.put_finger(0, FIRE);
    assert_eq!(held(&mut game).await?, ["fire"]);
    Ok(())
}

#[tokio::test]
async fn a_load_releases_what_a_finger_held_in_the_save_unless_it_still_does() -> Outcome {
    let mut game = touched(cockpit_game()).await?;
    game.put_finger(0, STICK + vec2(70.0, 0.0));
    game.put_finger(1, FIRE);
    heard(&mut game).await?;
    game.save("quick").await?;
    let saved = game.state_hash().await?;

    game.lift_finger(1);
    game.step(1).await?;
    game.load("quick").await?;
    assert_eq!(game.state_hash().await?, saved);
    assert_eq!(heard(&mut game).await?, ["-fire"]);
    game.lift_finger(0);
    assert_eq!(heard(&mut game).await?, ["-right"]);
    Ok(())
}

#[tokio::test]
async fn an_unknown_action_is_a_fault_even_while_its_control_is_hidden() {
    let started = game().action("left", [Key::Left]).headless(Cockpit::default()).await;
    assert_fails(started, &["a touch stick", "\"right\"", "Game::action"]);
}

#[derive(Clone, Debug)]
enum Move {
    Put(u32, Vec2),
    Lift(u32),
    Cancel(u32),
    Key(bool),
    Blur,
    Hide,
    OpenOrCloseMenu,
    Save,
    Load,
    Frame,
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let points = vec![STICK + 60.0, STICK - 60.0, FIRE, NOWHERE, vec2(40.0, 36.0)];
    let others = vec![Move::Blur, Move::Hide, Move::OpenOrCloseMenu, Move::Save, Move::Load];
    let one = prop_oneof![
        6 => (0..3_u32, select(points)).prop_map(|(finger, point)| Move::Put(finger, point)),
        3 => (0..3_u32).prop_map(Move::Lift),
        1 => (0..3_u32).prop_map(Move::Cancel),
        1 => any::<bool>().prop_map(Move::Key),
        3 => select(others),
        6 => Just(Move::Frame),
    ];
    vec(one, 10..50)
}

/// Makes the moves, and then takes every finger and key off.
async fn play(game: &mut Headless, moves: Vec<Move>) -> Outcome {
    let mut fingers = std::collections::BTreeSet::new();
    game.save("quick").await?;
    for one in moves.into_iter().chain((0..3).map(Move::Lift)).chain([Move::Key(false)]) {
        match one {
            Move::Put(finger, point) => {
                fingers.insert(finger);
                game.put_finger(finger, point);
            }
            Move::Lift(finger) if fingers.remove(&finger) => game.lift_finger(finger),
            Move::Cancel(finger) if fingers.remove(&finger) => game.cancel_finger(finger),
            Move::Lift(_) | Move::Cancel(_) => {}
            Move::Key(true) => game.press(Key::Space),
            Move::Key(false) => game.release(Key::Space),
            Move::Blur => [false, true].into_iter().for_each(|it| game.set_focus(it)),
            Move::Hide => {
                game.with(|cockpit: &mut Cockpit, _| cockpit.is_hidden ^= true).await?;
                game.step(1).await?;
            }
            Move::OpenOrCloseMenu => {
                let is_open = game.stack().len() > 1;
                let toggle = move |_: &mut Cockpit, cx: &mut Cx| match is_open {
                    true => cx.stack.pop(),
                    false => _ = cx.stack.push(Menu),
                };
                game.with(toggle).await?;
            }
            Move::Save => game.save("quick").await?,
            Move::Load => {
                game.load("quick").await?;
                game.step(1).await?;
            }
            Move::Frame => game.step(1).await?,
        }
    }
    if game.stack().len() > 1 {
        game.with(|_: &mut Menu, cx| cx.stack.pop()).await?;
    }
    game.step(1).await
}

#[test]
fn whatever_fingers_do_every_frame_can_be_saved_and_nothing_stays_held() {
    let check = async |moves| {
        let mut game = touched(cockpit_game().verify_saves()).await?;
        play(&mut game, moves).await?;
        assert!(held(&mut game).await?.is_empty());
        let is_clear = |_: &mut Cockpit, cx: &mut Cx| {
            let input = &cx.input;
            input.touches().is_empty() && input.pointer().is_none() && !input.is_down(Mouse::Left)
        };
        assert!(game.with(is_clear).await?);
        Ok::<_, Error>(())
    };
    seeded(64).run(&moves(), |moves| Ok(block_on(check(moves))?)).unwrap();
}

#[tokio::test]
async fn a_replay_holds_the_touches() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("replay");
    let mut game = touched(cockpit_game().record(&path)).await?;
    game.resize(2532, 1170, 3.0);
    game.put_finger(0, STICK + 60.0);
    game.touch("Fire").await?;
    game.touch("Map").await?;
    game.step(3).await?;
    let (hash, drawn) = (game.state_hash().await?, game.drawn());
    game.quit().await?;

    let mut replayed = cockpit_game().replay(&path).headless(Cockpit::default()).await?;
    replayed.step(6).await?;
    assert_eq!((replayed.state_hash().await?, replayed.drawn()), (hash, drawn));
    let heard = replayed.with(|cockpit: &mut Cockpit, _| cockpit.heard.clone()).await?;
    assert_eq!(heard, ["+right", "+down", "+fire", "-fire", "map"]);
    Ok(())
}
