//! Changing bindings in play, capturing a press, and the player's stored settings.

use greenroom::{ButtonCaptured, Json, MemoryStorage, prelude::*};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::support::{Blank, InScene, Outcome, assert_fails, game};

const STORED: &str = "greenroom-preferences";

/// Writes down everything that it sees of input.
#[derive(Default, Serialize, Deserialize)]
struct Menu(Vec<String>);

impl Scene for Menu {
    const NAME: &str = "menu";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|log, _, it: &ButtonCaptured| log.0.push(format!("captured {}", it.button)));
        wire.on_press("jump", |log, _| log.0.push("jump".into()));
        wire.on_press(Key::J, |_, cx| cx.bindings.set(0, "jump", [Key::K]));
    }

    fn update(&mut self, cx: &mut Cx) {
        self.0.extend(cx.input.just_released("jump").then(|| "released".into()));
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.button("Play", |log, _| log.0.push("clicked".into()));
    }
}

fn setup() -> Game {
    let game = game().players(2).scene::<Menu>().scene::<Blank>();
    game.action("jump", Key::Space | Pad::South | Pad::LeftStickUp)
        .action("fire", Key::F | Pad::West)
}

async fn seen(game: &mut Headless) -> Result<Vec<String>, Error> {
    game.step(1).await?;
    game.with(|log: &mut Menu, _| std::mem::take(&mut log.0)).await
}

async fn buttons(
    game: &mut Headless,
    player: usize,
    action: &'static str,
) -> Result<Vec<Button>, Error> {
    game.cx(move |cx| cx.bindings.buttons(player, action).to_vec()).await
}

#[tokio::test]
async fn bindings_change_for_one_player_outlast_a_load_and_the_run_and_can_be_reset() -> Outcome {
    let store = MemoryStorage::new();
    let mut game = setup().storage(store.clone()).headless(Blank).await?;
    game.save("before").await?;
    let hash = game.state_hash().await?;
    game.cx(|cx| cx.bindings.set(1, "jump", Key::W | Pad::North)).await?;
    game.load("before").await?;
    assert_eq!(game.state_hash().await?, hash);

    // A game's migrations are not given the engine's data.
    let next = setup().storage(store).version(2).data_migration(1, |_, value| *value = Json::Null);
    for mut game in [game, next.headless(Blank).await?] {
        game.press(Key::W);
        game.step(1).await?;
        assert_eq!(
            game.cx(|cx| [0, 1].map(|it| cx.input.player(it).is_down("jump"))).await?,
            [false, true]
        );
        game.cx(|cx| cx.bindings.reset(1)).await?;
        assert_eq!(
            buttons(&mut game, 1, "jump").await?,
            [Pad::South, Pad::LeftStickUp].map(Button::from)
        );
        assert_eq!(game.take_warnings(), [""; 0]);
    }
    Ok(())
}

#[tokio::test]
async fn a_replay_has_the_bindings_that_it_was_recorded_with_and_changes_none_of_the_players()
-> Outcome {
    let (folder, store, other) =
        (tempfile::tempdir().unwrap(), MemoryStorage::new(), MemoryStorage::new());
    let file = folder.path().join("replay");
    setup()
        .storage(store.clone())
        .headless(Blank)
        .await?
        .cx(|cx| cx.bindings.set(0, "jump", [Key::H]))
        .await?;
    let mut recorded =
        setup().storage(store).record(&file).verify_saves().headless(Menu::default()).await?;
    for key in [Key::H, Key::J, Key::K, Key::H] {
        recorded.tap(key).await?;
    }
    recorded.quit().await?;
    let mut replayed =
        setup().storage(other.clone()).replay(&file).headless(Menu::default()).await?;
    replayed.finish_replay().await?;
    let log = replayed.with(|log: &mut Menu, _| log.0.clone()).await?;
    assert_eq!(log, ["jump", "released", "jump", "released"]);
    assert!(!setup().storage(other).headless(Blank).await?.has_data(STORED));
    Ok(())
}

#[tokio::test]
async fn a_captured_press_and_its_release_reach_no_menu_and_no_scene() -> Outcome {
    let mut game = setup().verify_saves().headless(Menu::default()).await?;
    let capture = |_: &mut Menu, cx: &mut Cx| cx.bindings.capture();
    for button in [Button::from(Key::Space), Pad::South.into()] {
        game.with(capture).await?;
        game.press(button.clone());
        game.step(1).await?;
        game.tap(button.clone()).await?;
        assert_eq!(seen(&mut game).await?, [format!("captured {button}")]);
        game.tap(button).await?;
        assert_eq!(seen(&mut game).await?, ["clicked", "jump", "released"]);
    }
    game.with(capture).await?;
    game.click("Play").await?;
    game.with(capture).await?;
    [-0.6, -0.9, 0.0].into_iter().for_each(|y| game.move_axis(PadAxis::LeftY, y));
    assert_eq!(seen(&mut game).await?, ["captured MouseLeft", "captured PadLeftStickUp"]);
    Ok(())
}

#[tokio::test]
async fn a_capture_is_saved_and_ends_when_it_is_cancelled_or_its_scene_stops() -> Outcome {
    let mut game = setup().headless(Menu::default()).await?;
    let is_capturing = |_: &mut Menu, cx: &mut Cx| cx.bindings.is_capturing();
    game.with(|_: &mut Menu, cx| cx.stack.push(Blank)).await?;
    game.cx(|cx| cx.bindings.capture()).await?;
    game.save("waiting").await?;
    for end in [|cx: &mut Cx| cx.bindings.cancel_capture(), |cx: &mut Cx| cx.stack.close()] {
        game.load("waiting").await?;
        assert!(game.with(is_capturing).await?);
        game.cx(end).await?;
        assert!(!game.with(is_capturing).await?);
    }
    Ok(())
}

#[tokio::test]
async fn a_key_clashes_between_players_and_a_gamepads_button_only_within_one() -> Outcome {
    let mut game = setup().headless(Blank).await?;
    let clashes = |cx: &mut Cx| format!("{:?}", cx.bindings.clashes(0, "jump"));
    assert_eq!(game.cx(clashes).await?, "[]");
    game.cx(|cx| cx.bindings.set(1, "fire", [Key::Space])).await?;
    game.cx(|cx| cx.bindings.set(0, "fire", [Pad::South])).await?;
    assert_eq!(game.cx(clashes).await?, r#"[(0, "fire"), (1, "fire")]"#);
    assert_eq!(game.cx(|cx| Vec::from_iter(cx.bindings.actions()).join(" ")).await?, "fire jump");
    Ok(())
}

#[tokio::test]
async fn a_key_has_its_name_on_the_players_layout() -> Outcome {
    let mut game = setup().headless(Blank).await?;
    let names = |cx: &mut Cx| {
        let keys = Key::W
            | Key::Digit0
            | Key::Slash
            | Key::F11
            | Key::Left
            | Key::ShiftRight
            | Key::Numpad1;
        let all = (keys | Mouse::Back | Pad::LeftStickUp).into_iter();
        Vec::from_iter(all.map(|it| cx.bindings.name(it))).join(", ")
    };
    let rest = "0, /, F11, Left, Right Shift, Numpad 1, Mouse Back, Pad Left Stick Up";
    game.name_key(Key::A, "A");
    game.step(1).await?;
    assert!(!game.has_data(STORED), "a US layout stores nothing");
    for name in ["Z", "W"] {
        game.name_key(Key::W, name);
        game.step(1).await?;
        assert_eq!(game.cx(names).await?, format!("{name}, {rest}"));
    }
    Ok(())
}

#[tokio::test]
async fn an_unknown_action_player_or_bus_is_a_fault_that_changes_nothing() -> Outcome {
    let mut game = setup().headless(Blank).await?;
    assert_fails(
        game.cx(|cx| cx.bindings.set(0, "jmup", [Key::W])).await,
        &["\"jmup\"", "Game::action"],
    );
    assert_fails(game.cx(|cx| cx.bindings.reset(2)).await, &["no player 2"]);
    assert_fails(game.cx(|cx| cx.bindings.set(0, "jump", ["fire"])).await, &["to the action"]);
    assert_fails(
        game.cx(|cx| cx.audio.set_bus_volume("sfx", 0.5)).await,
        &["\"sfx\"", "Game::bus"],
    );
    assert!(!game.has_data(STORED));
    Ok(())
}

#[tokio::test]
async fn stored_settings_that_name_what_is_gone_are_warned_of_once_and_kept() -> Outcome {
    let store = MemoryStorage::new();
    let stored = json!({
        "vsync": "maybe",
        "volumes": { "music": 0.25, "voices": 0.5, "effects": 7 },
        "bindings": {
            "0": { "jump": [{ "Key": "Hyper" }, { "Key": "H" }], "dash": [], "fire": [3] },
            "5": { "jump": [] },
        },
    });
    setup().storage(store.clone()).headless(Blank).await?.set_data(STORED, &stored).await?;
    let mut game = setup().storage(store).headless(Blank).await?;
    let warnings = game.take_warnings();
    let parts = [
        "`vsync`",
        "no bus \"voices\"",
        "is 7",
        "Hyper",
        "no action \"dash\"",
        "to 3",
        "no player 5",
    ];
    assert!(
        warnings.len() == 7 && warnings.iter().zip(parts).all(|(it, part)| it.contains(part)),
        "{warnings:#?}"
    );
    assert_eq!(buttons(&mut game, 0, "jump").await?, [Key::H.into()]);
    assert_eq!(buttons(&mut game, 0, "fire").await?, Vec::from_iter(Key::F | Pad::West));
    assert_eq!(
        game.cx(|cx| ["music", "effects"].map(|it| cx.audio.bus_volume(it))).await?,
        [0.25, 1.0]
    );

    game.cx(|cx| cx.game.set_vsync(false)).await?;
    let written: Json = game.data(STORED)?.unwrap();
    assert_eq!((&written["vsync"], &written["bindings"]), (&json!(false), &stored["bindings"]));
    assert_eq!(game.take_warnings(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_captured_stick_reads_as_centred_until_it_is_let_go() -> Outcome {
    let mut game = setup().headless(Blank).await?;
    game.cx(|cx| cx.bindings.capture()).await?;
    for (pushed, read) in [(1.0, 0.0), (0.9, 0.0), (0.0, 0.0), (1.0, 1.0)] {
        game.move_axis(PadAxis::LeftX, pushed);
        game.step(1).await?;
        assert_eq!(game.cx(|cx| cx.input.pad_axis(PadAxis::LeftX)).await?, read);
    }
    Ok(())
}

#[tokio::test]
async fn a_capture_by_a_scene_that_is_not_saved_passes_the_check_of_saves() -> Outcome {
    #[derive(Serialize, Deserialize)]
    struct Console(Option<Button>);

    impl Scene for Console {
        const NAME: &str = "console";
        const SAVED: bool = false;

        fn wire(wire: &mut Wire<Self>) {
            wire.on(|console, _, it: &ButtonCaptured| console.0 = Some(it.button.clone()));
        }
    }

    let mut game = setup().global(Console(None)).verify_saves().headless(Blank).await?;
    game.with(|_: &mut Console, cx| cx.bindings.capture()).await?;
    game.tap(Key::X).await?;
    assert_eq!(game.with(|it: &mut Console, _| it.0.clone()).await?, Some(Key::X.into()));
    Ok(())
}
