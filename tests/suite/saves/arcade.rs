//! Saves, replays and best scores in each game of the arcade.

use greenroom::{MemoryStorage, Storage, prelude::*};
use greenroom_examples::{Title, arcade};
use serde_json::json;

use super::process::{ARCADE, GameProgram};
use crate::{arcade::GAMES, support::Outcome};

const KEYS: [(u32, &str); 10] = [
    (5, "press Up"),
    (20, "press Right"),
    (30, "tap Space"),
    (40, "release Up"),
    (45, "release Right"),
    (70, "tap Space"),
    (85, "click 480 300"),
    (100, "tap Escape"),
    (110, "click Resume"),
    (120, "press Down"),
];

async fn start(name: &str, storage: &MemoryStorage) -> Result<Headless, Error> {
    arcade().workers(1).storage(storage.clone()).headless(AnyScene::named(name, ())).await
}

/// Taps the key, waits for the outcome, and checks that a text on the screen starts with `notice`.
async fn tap_and_expect(game: &mut Headless, key: Key, notice: &str) -> Outcome {
    game.tap(key).await?;
    game.step(2).await?;
    assert!(game.texts().iter().any(|it| it.starts_with(notice)), "{notice}: {:?}", game.texts());
    Ok(())
}

#[test]
fn these_tests_cover_every_game() {
    let help = GameProgram::new(ARCADE).command("--help").output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    assert!(
        help.contains(&format!("[possible values: {}, crypt, versus]", GAMES.join(", "))),
        "{help}"
    );
}

#[test]
fn a_straight_run_a_cut_run_and_a_replay_end_on_one_hash() {
    for game in GAMES.into_iter().chain(["crypt", "versus"]) {
        let program = GameProgram::new(ARCADE);
        program.script(&KEYS, 0);
        let opening = format!("{game} --seed 7 --workers 1 --script keys.txt --save-dir saves");
        let uninterrupted = program.run(&format!("{opening} --frames 150 --record replay"));
        assert_eq!(uninterrupted["stack"][0]["name"], game);
        assert_eq!(program.run("--replay replay --workers 3 --seed 1"), uninterrupted);

        program.run(&format!("{opening} --frames 75 --save cut"));
        program.script(&KEYS, 75);
        let rest = "--load cut --seed 2 --workers 4 --script keys.txt --save-dir saves";
        let cut = program.run(&format!("{rest} --frames 75"));
        assert_eq!(
            (&cut["hash"], &cut["stack"]),
            (&uninterrupted["hash"], &uninterrupted["stack"])
        );
    }
}

#[test]
fn every_game_passes_verify_saves() {
    for game in GAMES {
        let program = GameProgram::new(ARCADE);
        program.script(
            &[(2, "press Up"), (4, "tap Space"), (12, "tap Escape"), (15, "tap Escape")],
            0,
        );
        program.run(&format!("{game} --verify-saves --script keys.txt --frames 20"));
    }
}

#[tokio::test]
async fn f5_saves_and_f9_loads_with_a_notice_also_under_the_pause_menu() -> Outcome {
    for name in GAMES {
        let mut game = start(name, &MemoryStorage::new()).await?;
        tap_and_expect(&mut game, Key::F9, "Nothing to load").await?;
        let playing = game.stack();
        tap_and_expect(&mut game, Key::F5, "Saved").await?;
        game.tap(Key::Escape).await?;
        let paused = game.stack();
        assert_eq!(paused.last(), Some(&"pause"));
        tap_and_expect(&mut game, Key::F9, "Loaded").await?;
        assert_eq!(game.stack(), playing);

        game.tap(Key::Escape).await?;
        tap_and_expect(&mut game, Key::F5, "Saved").await?;
        game.step(100).await?;
        let screen = game.texts();
        assert!(!screen.contains(&"Saved".into()), "the notice is short");
        game.click("Quit to title").await?;
        tap_and_expect(&mut game, Key::F5, "F5 saves during a game").await?;
        game.click("Online").await?;
        game.step(1).await?;
        assert_eq!(game.stack(), ["lobby"]);
        tap_and_expect(&mut game, Key::F5, "F5 saves during a game").await?;
        tap_and_expect(&mut game, Key::F9, "Loaded").await?;
        assert_eq!(game.stack(), paused);
        assert!(screen.iter().all(|text| game.texts().contains(text)));
    }
    Ok(())
}

#[tokio::test]
async fn a_damaged_quicksave_is_told_on_screen() -> Outcome {
    let storage = MemoryStorage::new();
    let mut game = start(GAMES[0], &storage).await?;
    tap_and_expect(&mut game, Key::F5, "Saved").await?;
    tap_and_expect(&mut game, Key::F5, "Saved").await?;
    storage.save("quick.json", b"").unwrap();
    tap_and_expect(&mut game, Key::F9, "The last save cannot be read").await?;
    storage.save("quick.json.bak", b"").unwrap();
    tap_and_expect(&mut game, Key::F9, "cannot load \"quick\": it is empty").await
}

#[tokio::test]
async fn a_best_score_outlasts_a_worse_one_a_load_and_the_program() -> Outcome {
    for name in GAMES {
        let storage = MemoryStorage::new();
        let mut game = arcade().workers(1).storage(storage.clone()).headless(Title).await?;
        game.save("before").await?;
        for score in [30, 70, 50] {
            let over = json!({"game": name, "score": score, "verdict": "Over", "grace": 0});
            game.with(|_: &mut Title, cx| cx.stack.go(AnyScene::named("game_over", over))).await?;
            game.load("before").await?;
        }
        game.quit().await?;

        let texts = arcade().workers(1).storage(storage).headless(Title).await?.texts();
        assert_eq!(Vec::from_iter(texts.iter().filter(|it| it.starts_with("Best"))), ["Best 70"]);
    }
    Ok(())
}
