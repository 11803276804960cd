//! `--trace` and `--profile`, with and without a subscriber of the game's own.

use super::{
    PROBE, Run,
    trace::{Trace, end, start},
    without_display,
};

fn profiled(subscriber: &str, flags: &str) -> Run {
    let arguments = format!("--headless --frames 4 --script keys.txt {flags}");
    let mut program = without_display(PROBE);
    Run::of(program.env("PROBE_PROFILED", subscriber), &arguments, "2 tap B\n2 tap T")
}

fn traced() -> Trace {
    Trace(profiled("none", "--trace t.json").json("t.json"))
}

/// The numbers in the first row of the profile table that is under `heading` and starts with
/// `name`, which includes its indentation.
#[track_caller]
fn row(run: &Run, heading: &str, name: &str) -> Vec<f64> {
    let below = run.stdout.lines().skip_while(|line| *line != heading).skip(1);
    let mut rows = below.take_while(|line| line.starts_with(' '));
    let Some(figures) = rows.find_map(|line| line.strip_prefix(name)) else {
        panic!("{heading} has no {name:?} in:\n{}{}", run.stdout, run.stderr)
    };
    figures.split_whitespace().map(|figure| figure.parse().unwrap()).collect()
}

#[test]
fn each_letter_that_arrives_has_an_arrow_from_the_senders_slice_to_the_receivers() {
    let trace = traced();
    let arrow = |head: &serde_json::Value| {
        let tail = trace.events("s").find(|tail| tail["id"] == head["id"]).unwrap();
        assert!(start(tail) < start(head) && head["bp"] == "e");
        format!("{} {} {}", head["name"].as_str().unwrap(), trace.path(tail), trace.path(head))
    };
    let mut arrows: Vec<_> = trace.events("f").map(arrow).collect();
    arrows.sort();
    let count = "Crowded shoal/tick/update counter/tick/mail";
    let expected = [
        count,
        count,
        count,
        // The last frame's letter is read as the game ends.
        count,
        "News crier/tick/input counter/tick/mail",
        "News crier/tick/input pond/tick/mail",
        "News crier/tick/input shoal/tick/mail",
    ];
    assert_eq!(arrows, expected);
    assert_eq!(trace.events("s").count(), expected.len());
}

#[test]
fn a_games_span_nests_under_its_scene_and_one_in_a_task_does_not_stretch_the_tick() {
    let trace = traced();
    let paths = |name| trace.slices(name).map(|it| trace.path(it)).collect::<Vec<_>>();
    assert_eq!(paths("keep_apart"), ["shoal/tick/update/keep_apart"; 4]);
    let task_paths = paths("errand");
    assert!(
        !task_paths.is_empty() && task_paths.iter().all(|it| it == "errand/errand"),
        "{task_paths:?}"
    );
    let last_frame_end = trace.slices("frame").map(end).fold(0.0, f64::max);
    for tick in trace.slices("tick").filter(|tick| start(tick) < last_frame_end) {
        assert!(trace.slices("frame").any(|it| start(it) < start(tick) && end(tick) < end(it)));
    }
    for one in trace.events("X") {
        let mut others = trace.events("X").filter(|other| other["tid"] == one["tid"]);
        let crosses =
            |other| start(one) < start(other) && start(other) < end(one) && end(one) < end(other);
        assert_eq!(others.find(|&other| crosses(other)), None, "it crosses {one}");
    }
}

#[test]
fn the_table_has_a_row_for_each_phase_of_each_scene_and_for_the_games_spans() {
    let run = profiled("none", "--profile");
    for (heading, name, frames) in [
        ("scene shoal", "  enter", 1.0),
        ("scene shoal", "  tick", 4.0),
        ("scene shoal", "    update", 4.0),
        ("scene shoal", "      keep_apart", 4.0),
        ("scene shoal", "    mail", 1.0),
        ("scene counter", "    mail", 3.0),
        ("scene pond", "  tick", 4.0),
        ("outside scenes", "  frame", 4.0),
    ] {
        let [count, median, p99, worst, at] = row(&run, heading, name)[..] else { panic!() };
        assert_eq!(count, frames, "{heading} {name}");
        assert!(median <= p99 && p99 <= worst && at <= 4.0, "{}", run.stdout);
    }
    assert_eq!(row(&run, "scene shoal", "    mail")[4], 3.0, "the frame after the broadcast");
}

#[test]
fn a_games_own_subscriber_is_never_replaced() {
    let run = profiled("own", "");
    assert_eq!((run.code, run.stdout.matches("own keep_apart").count()), (Some(0), 4));
    for flag in ["--profile", "--trace t.json"] {
        let run = profiled("own", flag);
        run.assert_failed(1, &[flag.split(' ').next().unwrap(), "profiling_layer()"]);
        assert!(!run.folder.path().join("t.json").exists());
    }
}

#[test]
fn with_the_layer_a_games_own_subscriber_gets_the_trace_and_the_table_too() {
    let run = profiled("layered", "--profile --trace t.json");
    assert_eq!(run.stdout.matches("own keep_apart").count(), 4);
    assert_eq!(row(&run, "scene shoal", "      keep_apart")[0], 4.0);
    assert_eq!(Trace(run.json("t.json")).events("f").count(), 7);
}

#[test]
fn profiling_does_not_change_the_game() {
    let hash = |flags| profiled("none", flags).json("r.json")["hash"].clone();
    assert_eq!(hash("--report r.json --profile --trace t.json"), hash("--report r.json"));
}
