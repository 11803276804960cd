//! Gamepads, as scenes see them.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Blank, Outcome, assert_fails, game};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Player {
    stick: Vec2,
    trigger: f32,
    travelled: Vec2,
    left_presses: u32,
    goes_left: bool,
}

impl Scene for Player {
    const NAME: &str = "player";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press("left", |player, _| player.left_presses += 1);
    }

    fn update(&mut self, cx: &mut Cx) {
        self.stick = cx.input.left_stick();
        self.trigger = cx.input.pad_axis(PadAxis::RightTrigger);
        self.travelled += self.stick;
        self.goes_left = cx.input.is_down("left");
    }
}

async fn start(setup: Game) -> Result<Headless, Error> {
    let setup = setup.action("left", [Pad::Left, Pad::LeftStickLeft]).scene::<Player>();
    setup.headless(Player::default()).await
}

/// Moves an axis, and runs one frame.
async fn move_axis_and_step(game: &mut Headless, axis: PadAxis, to: f32) -> Result<Player, Error> {
    game.move_axis(axis, to);
    game.step(1).await?;
    game.with(|player: &mut Player, _| player.clone()).await
}

#[tokio::test]
async fn a_stick_starts_from_nothing_at_the_edge_of_a_round_dead_zone() -> Outcome {
    let mut game = start(game().dead_zone(0.5)).await?;
    assert_eq!(move_axis_and_step(&mut game, PadAxis::LeftX, 0.45).await?.stick, Vec2::ZERO);
    let stick = move_axis_and_step(&mut game, PadAxis::LeftY, 0.6).await?.stick;
    assert!(stick.abs_diff_eq(vec2(0.3, 0.4), 1e-5), "{stick}");
    game.move_axis(PadAxis::LeftX, 9.0);
    assert!(move_axis_and_step(&mut game, PadAxis::LeftY, 1.0).await?.stick.is_normalized());
    assert!(move_axis_and_step(&mut game, PadAxis::LeftY, f32::NAN).await?.stick.is_normalized());
    assert_eq!(move_axis_and_step(&mut game, PadAxis::RightTrigger, 0.75).await?.trigger, 0.5);
    Ok(())
}

#[tokio::test]
async fn a_dead_zone_must_leave_some_of_the_stick() {
    assert_fails(game().dead_zone(1.0).headless(Blank).await, &["dead zone", "0 to 0.9"]);
}

#[tokio::test]
async fn a_trembling_stick_presses_its_direction_once() -> Outcome {
    let mut game = start(game()).await?;
    for (x, left_presses, goes_left) in
        [(-0.45, 0, false), (-0.5, 1, true), (-0.45, 1, true), (-0.6, 1, true), (1.0, 1, false)]
    {
        let player = move_axis_and_step(&mut game, PadAxis::LeftX, x).await?;
        assert_eq!((player.left_presses, player.goes_left), (left_presses, goes_left), "at {x}");
    }
    game.press(Pad::Left);
    assert_eq!(move_axis_and_step(&mut game, PadAxis::LeftX, 0.0).await?.left_presses, 2);
    Ok(())
}

#[tokio::test]
async fn blur_lets_go_of_the_gamepad() -> Outcome {
    let mut game = start(game()).await?;
    assert!(move_axis_and_step(&mut game, PadAxis::LeftX, -1.0).await?.goes_left);
    game.set_focus(false);
    let player = move_axis_and_step(&mut game, PadAxis::RightX, 0.0).await?;
    assert_eq!((player.stick, player.goes_left), (Vec2::ZERO, false));
    Ok(())
}

#[tokio::test]
async fn a_scene_whose_input_is_blocked_sees_a_stick_at_rest() -> Outcome {
    let mut game = start(game()).await?;
    assert_eq!(move_axis_and_step(&mut game, PadAxis::LeftX, 1.0).await?.stick, Vec2::X);
    let policy = Policy::MODAL.blocks_update(false);
    game.with(move |_: &mut Player, cx| cx.stack.with_policy(policy).push(Blank)).await?;
    assert_eq!(move_axis_and_step(&mut game, PadAxis::LeftX, 0.9).await?.stick, Vec2::ZERO);
    Ok(())
}

#[tokio::test]
async fn a_replay_moves_the_stick_as_it_was_moved() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.replay");
    let mut recorded = start(game().record(&file).verify_saves()).await?;
    move_axis_and_step(&mut recorded, PadAxis::LeftX, -0.7).await?;
    let last = move_axis_and_step(&mut recorded, PadAxis::LeftY, 0.3).await?;
    recorded.quit().await?;
    let mut replayed = start(game().replay(&file)).await?;
    replayed.step(2).await?;
    assert_eq!(replayed.with(|player: &mut Player, _| player.clone()).await?, last);
    assert_eq!(last.left_presses, 1);
    Ok(())
}

#[derive(Default, Serialize, Deserialize)]
struct Menu(String);

impl Scene for Menu {
    const NAME: &str = "menu";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            for label in ["a", "b", "c"] {
                view.button(label, move |menu, _| menu.0 += label);
            }
        });
    }
}

#[tokio::test]
async fn the_d_pad_and_the_left_stick_work_a_menu() -> Outcome {
    let mut game = game().headless(Menu::default()).await?;
    for button in [Pad::Down, Pad::Right, Pad::Up, Pad::Left] {
        game.tap(button).await?;
        game.tap(Pad::South).await?;
    }
    game.move_axis(PadAxis::LeftY, -1.0);
    game.step(1).await?;
    game.tap(Pad::South).await?;
    assert_eq!(game.with(|menu: &mut Menu, _| menu.0.clone()).await?, "bcbac");
    Ok(())
}
