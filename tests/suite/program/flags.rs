//! The standard command-line flags.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::{Picture, Run};
use crate::support::assert_near;

#[tokio::test]
async fn help_lists_every_flag_and_game() {
    let run = Run::arcade("--help");
    assert_eq!(run.code, Some(0));
    let words = "--headless --frames --seed --workers --script --screenshot --report --trace \
                 --profile rally pop rocks";
    for word in words.split(' ') {
        assert!(run.stdout.contains(word), "{word} is not in: {}", run.stdout);
    }
}

#[tokio::test]
async fn a_bad_flag_value_or_game_is_named_and_exits_with_2() {
    Run::arcade("--headles").assert_failed(2, &["'--headles'", "--headless"]);
    Run::arcade("--frames many").assert_failed(2, &["many", "--frames"]);
    Run::arcade("--workers 1025").assert_failed(2, &["--workers"]);
    Run::arcade("--screenshot a.jpg").assert_failed(2, &["a.jpg", "`.png`"]);
    Run::arcade("tennis --headless").assert_failed(2, &["tennis", "rally, pop, rocks"]);
    let without_entry_points = &mut super::without_display(env!("CARGO_BIN_EXE_yard"));
    Run::of(without_entry_points, "tennis", "")
        .assert_failed(2, &["tennis", "`Game::entry_point`"]);
}

#[tokio::test]
async fn the_title_opens_unless_a_game_is_named_in_any_case() {
    for (game, scene) in [("", "title"), ("Rocks", "rocks")] {
        let report =
            Run::arcade(&format!("{game} --headless --frames 1 --report r.json")).json("r.json");
        assert_eq!(report["stack"][0]["name"], scene);
    }
}

#[tokio::test]
async fn a_scripted_run_with_no_display_writes_a_screenshot_and_a_report() {
    let command = "rally --headless --frames 200 --script keys.txt --screenshot shot.png \
                   --report report.json";
    let run = Run::scripted(command, "10 press Up\n40 release Up\n120 tap Escape\n");
    let report = run.json("report.json");
    assert_eq!((&report["frames"], &report["faults"]), (&json!(200), &json!([])));
    let stack = report["stack"].as_array().unwrap();
    let states: Vec<_> =
        stack.iter().map(|it| json!([it["name"], it["paused"], it["visible"]])).collect();
    assert_eq!(states, [json!(["rally", true, true]), json!(["pause", false, true])]);
    assert_near(stack[0]["elapsed"].as_f64().unwrap(), 2.0, 1e-9);
    assert!(stack[0]["entities"].as_u64() > Some(4));

    let shot = Picture::read(&run.folder.path().join("shot.png"));
    assert_eq!(shot.size, (960, 540));
    assert!(shot.shows_a_paused_game());
}

#[tokio::test]
async fn the_hash_follows_the_seed_and_not_the_workers() {
    let hash = |flags| {
        let command =
            format!("rocks --headless --frames 300 --script keys.txt --report r.json {flags}");
        Run::scripted(&command, "1 press Space\n1 press Left").json("r.json")["hash"].clone()
    };
    let alone = hash("--seed 7 --workers 1");
    assert_eq!(hash("--seed 7 --workers 4"), alone);
    assert_ne!(hash("--seed 8 --workers 1"), alone);
}

#[tokio::test]
async fn a_trace_has_a_track_for_each_scene_and_shows_requests_and_rendering() {
    let command =
        "rocks --headless --frames 20 --script keys.txt --screenshot s.png --trace t.json";
    let trace = Run::scripted(command, "10 tap Escape").json("t.json");
    let events = trace.as_array().unwrap();
    let mut tracks = BTreeMap::<_, BTreeSet<_>>::new();
    for naming in events.iter().filter(|event| event["name"] == "thread_name") {
        let spans = events.iter().filter(|it| it["ph"] == "X" && it["tid"] == naming["tid"]);
        let first_word = naming["args"]["name"].as_str().unwrap().split(' ').next().unwrap();
        tracks.entry(first_word).or_default().extend(spans.map(|it| it["name"].as_str().unwrap()));
    }
    for (track, spans) in [
        ("rocks", &["enter", "tick", "input", "fixed_update", "physics", "update", "view"][..]),
        ("hud", &["tick", "pause"]),
        ("pause", &["tick", "exit"]),
        ("frame", &["frame", "requests"]),
        ("render", &["render"]),
    ] {
        assert!(spans.iter().all(|span| tracks[track].contains(span)), "{track} in {tracks:?}");
    }
}
