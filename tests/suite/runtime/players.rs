//! Several players, each with devices of their own.

use greenroom::{PadConnected, PadDisconnected, PlayerJoined, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::{Blank, InScene, Outcome, assert_fails, game};

/// Writes down each event about players, and each player's edges of "jump" as fixed steps see them.
#[derive(Default, Serialize, Deserialize)]
struct Match(Vec<String>);

impl Scene for Match {
    const NAME: &str = "match";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|log, _, it: &PlayerJoined| log.0.push(format!("{} joins", it.player)));
        wire.on(|log, _, it: &PadConnected| {
            log.0.push(format!("pad {} in {:?}", it.pad, it.player))
        });
        wire.on(|log, _, it: &PadDisconnected| {
            log.0.push(format!("pad {} out {:?}", it.pad, it.player))
        });
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        for player in 0..cx.players.count() {
            let input = cx.input.player(player);
            self.0.extend(input.just_pressed("jump").then(|| format!("{player} jumps")));
            self.0.extend(input.just_released("jump").then(|| format!("{player} lets go")));
        }
    }
}

fn setup(players: usize) -> Game {
    let game = game().players(players).scene::<Match>().action("jump", Key::Space | Pad::South);
    let game = game
        .action("left", Key::Left | Pad::LeftStickLeft)
        .action("right", Key::Right | Pad::LeftStickRight);
    game.action("up", Key::Up | Pad::LeftStickUp).action("down", Key::Down | Pad::LeftStickDown)
}

async fn start(setup: Game) -> Result<Headless, Error> {
    setup.verify_saves().headless(Match::default()).await
}

async fn step(game: &mut Headless) -> Result<Vec<String>, Error> {
    game.step(1).await?;
    game.with(|log: &mut Match, _| std::mem::take(&mut log.0)).await
}

/// Whether the button is down in the merged view, and then for each player.
async fn down(game: &mut Headless, button: impl Into<Button>) -> Result<Vec<bool>, Error> {
    let button = button.into();
    game.with(move |_: &mut Match, cx| {
        let inputs = (0..cx.players.count()).map(|it| cx.input.player(it));
        [&cx.input].into_iter().chain(inputs).map(|it| it.is_down(button.clone())).collect()
    })
    .await
}

#[tokio::test]
async fn eight_gamepads_join_in_the_order_of_their_presses_and_a_ninth_is_only_merged() -> Outcome {
    let mut game = start(setup(8)).await?;
    for (player, pad) in (0..8).zip((1..9).rev()) {
        game.press_pad(pad, Pad::South);
        let expected =
            [format!("pad {pad} in None"), format!("{player} joins"), format!("{player} jumps")];
        assert_eq!(step(&mut game).await?, expected);
    }
    game.press_pad(0, Pad::North);
    game.release_pad(6, Pad::South);
    assert_eq!(step(&mut game).await?, ["pad 0 in None", "2 lets go"]);
    assert_eq!(down(&mut game, Pad::North).await?, [[true].as_slice(), &[false; 8]].concat());
    assert_eq!(
        down(&mut game, "jump").await?,
        [true, true, true, false, true, true, true, true, true]
    );
    Ok(())
}

#[tokio::test]
async fn two_share_a_keyboard_and_a_gamepad_goes_to_whoever_has_not_joined() -> Outcome {
    let mut game = start(setup(3).player_action(1, "jump", [Key::W])).await?;
    [Key::W, Key::X].into_iter().for_each(|key| game.press(key));
    game.point_at(vec2(5.0, 6.0));
    assert_eq!(step(&mut game).await?, ["1 joins", "1 jumps"]);
    assert_eq!(down(&mut game, Key::W).await?, [true, false, true, false]);
    assert_eq!(down(&mut game, Key::X).await?, [true, true, false, false]);
    let pointers =
        game.with(|_: &mut Match, cx| [0, 1].map(|it| cx.input.player(it).pointer())).await?;
    assert_eq!(pointers, [Some(vec2(5.0, 6.0)), None]);

    game.press(Key::Space);
    game.press(Pad::South);
    assert_eq!(
        step(&mut game).await?,
        ["0 joins", "pad 0 in None", "2 joins", "0 jumps", "2 jumps"]
    );
    game.release(Key::Space);
    game.press_pad(1, Pad::South);
    assert_eq!(step(&mut game).await?, ["pad 1 in None", "0 jumps", "0 lets go"]);
    Ok(())
}

#[tokio::test]
async fn a_gamepad_that_comes_back_returns_to_its_player_unless_they_have_left() -> Outcome {
    let mut game = start(setup(3)).await?;
    (0..2).for_each(|pad| game.press_pad(pad, Pad::South));
    step(&mut game).await?;
    game.set_pad_connected(0, false);
    game.press_pad(2, Pad::East);
    assert_eq!(
        step(&mut game).await?,
        ["pad 0 out Some(0)", "pad 2 in None", "2 joins", "0 lets go"]
    );
    let status = |_: &mut Match, cx: &mut Cx| (cx.players.has_joined(0), cx.players.has_pad(0));
    assert_eq!(game.with(status).await?, (true, false));
    game.press_pad(0, Pad::South);
    assert_eq!(step(&mut game).await?, ["pad 0 in Some(0)", "0 jumps"]);

    game.with(|_: &mut Match, cx| cx.players.leave(0)).await?;
    assert_eq!(game.with(status).await?, (false, false));
    game.press_pad(3, Pad::South);
    assert_eq!(step(&mut game).await?, ["pad 3 in None", "0 joins", "0 jumps"]);
    Ok(())
}

#[tokio::test]
async fn with_one_player_all_gamepads_are_theirs_and_do_not_release_each_other() -> Outcome {
    let mut game = start(setup(1)).await?;
    (0..2).for_each(|pad| game.press_pad(pad, Pad::South));
    game.release_pad(0, Pad::South);
    assert_eq!(step(&mut game).await?, ["pad 0 in None", "0 joins", "pad 1 in None", "0 jumps"]);
    game.release_pad(1, Pad::South);
    assert_eq!(step(&mut game).await?, ["0 lets go"]);
    Ok(())
}

#[tokio::test]
async fn four_keys_or_a_stick_read_as_one_vector_for_each_player() -> Outcome {
    let mut game = start(setup(2).dead_zone(0.5)).await?;
    [Key::Right, Key::Up].into_iter().for_each(|key| game.press(key));
    game.move_pad_axis(0, PadAxis::LeftX, -0.45);
    game.move_pad_axis(0, PadAxis::LeftY, 0.6);
    game.step(1).await?;
    let read = |_: &mut Match, cx: &mut Cx| {
        let inputs = [cx.input.player(0), cx.input.player(1), &cx.input];
        inputs.map(|input| [input.vector("left", "right", "up", "down"), input.left_stick()])
    };
    let (diagonal, stick) = (vec2(1.0, -1.0).normalize(), vec2(-0.3, 0.4));
    let expected = [[diagonal, Vec2::ZERO], [stick, stick], [vec2(0.7, -0.6), stick]];
    let found = game.with(read).await?;
    assert!(
        found
            .as_flattened()
            .iter()
            .zip(expected.as_flattened())
            .all(|(a, b)| a.abs_diff_eq(*b, 1e-5)),
        "{found:?}"
    );
    Ok(())
}

#[tokio::test]
async fn a_save_holds_each_players_buttons_and_a_press_that_no_step_has_seen() -> Outcome {
    let mut game = start(setup(2)).await?;
    (0..2).for_each(|pad| game.press_pad(pad, Pad::East));
    step(&mut game).await?;
    game.press_pad(1, Pad::South);
    game.step_by(0.001).await?;
    game.save("held").await?;
    game.release_pad(1, Pad::South);
    game.press_pad(0, Pad::South);
    step(&mut game).await?;
    game.load("held").await?;
    assert_eq!(step(&mut game).await?, ["1 jumps", "1 lets go"]);
    assert_eq!(down(&mut game, "jump").await?, [true, true, false]);
    Ok(())
}

#[tokio::test]
async fn a_replay_holds_each_gamepad() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("replay");
    let mut recorded = start(setup(2).record(&file)).await?;
    [4, 2].into_iter().for_each(|pad| recorded.press_pad(pad, Pad::South));
    recorded.set_pad_connected(4, false);
    recorded.step(3).await?;
    recorded.quit().await?;
    let mut replayed = start(setup(2).replay(&file)).await?;
    replayed.finish_replay().await?;
    assert_eq!(down(&mut replayed, "jump").await?, [true, false, true]);
    Ok(())
}

#[tokio::test]
async fn a_rumble_goes_to_the_players_own_gamepad() -> Outcome {
    let mut game = start(setup(3)).await?;
    [7, 4].into_iter().for_each(|pad| game.press_pad(pad, Pad::East));
    game.step(1).await?;
    game.with(|_: &mut Match, cx| (1..3).for_each(|player| cx.players.rumble(player, 2.0, 0.25)))
        .await?;
    let rumbles = game.take_rumbles().await?;
    assert_eq!(
        Vec::from_iter(rumbles.iter().map(|it| (it.pad, it.strength, it.seconds))),
        [(4, 1.0, 0.25)]
    );
    Ok(())
}

#[tokio::test]
async fn an_unknown_player_or_gamepad_is_named_and_the_game_goes_on() -> Outcome {
    assert_fails(game().players(9).headless(Blank).await, &["players is 9", "1 to 8"]);
    let third = game().player_action(2, "jump", [Key::W]).players(2);
    assert_fails(third.headless(Blank).await, &["no player 2", "`Game::players` is 2"]);

    let mut game = game().collect_faults().headless(Blank).await?;
    game.press(Key::W);
    game.step(1).await?;
    assert_eq!(
        game.cx(|cx| [0, 1].map(|it| cx.input.player(it).is_down(Key::W))).await?,
        [true, false]
    );
    game.cx(|cx| cx.players.rumble(99, 1.0, 1.0)).await?;
    let faults = game.take_faults();
    assert!(
        faults.len() == 2 && faults.iter().all(|it| it.message.contains("there is no player")),
        "{faults:?}"
    );
    game.press_pad(16, Pad::South);
    assert_fails(game.step(1).await, &["no gamepad 16"]);
    game.step(1).await
}

#[tokio::test]
async fn each_press_of_a_shared_key_joins_one_more_of_its_players() -> Outcome {
    let shared = setup(2).action("start", [Key::Enter]).player_action(1, "start", [Key::Enter]);
    let mut game = start(shared).await?;
    for joined in ["0 joins", "1 joins"] {
        game.tap(Key::Enter).await?;
        assert_eq!(step(&mut game).await?, [joined]);
    }
    Ok(())
}

#[tokio::test]
async fn an_on_screen_gamepad_button_belongs_to_the_player_with_the_pointer() -> Outcome {
    #[derive(Serialize, Deserialize)]
    struct Controls;

    impl Scene for Controls {
        const NAME: &str = "controls";

        fn view(&self, _: &Cx, view: &mut View<Self>) {
            view.touch_button("Go", Pad::South);
        }
    }

    let mut game = start(setup(2).player_action(1, "aim", [Mouse::Left]).global(Controls)).await?;
    game.touch_at(vec2(480.0, 20.0)).await?;
    let button = game.drawn().last().expect("the button shows after a touch").bounds.center();
    step(&mut game).await?;
    game.put_finger(1, button);
    assert_eq!(step(&mut game).await?, ["1 jumps"]);
    assert_eq!(down(&mut game, "jump").await?, [true, false, true]);
    Ok(())
}
