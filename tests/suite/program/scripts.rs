//! Input scripts, as `--script` reads them.

use serde_json::Value;

use super::Run;

const COMMAND: &str = "rally --headless --script keys.txt --report r.json";
const PLAIN_SCRIPT: &str =
    "5 press Up\n20 release Up\n30 tap Escape\n35 click Quit to title\n40 blur\n";

fn report(script: impl AsRef<[u8]>) -> Value {
    Run::scripted(COMMAND, script).json("r.json")
}

#[tokio::test]
async fn a_script_reads_the_same_however_it_was_typed_or_saved() {
    let expected = report(PLAIN_SCRIPT);
    assert_eq!(expected["frames"], 40);
    assert_eq!(expected["stack"][0]["name"], "title");
    for variant in [
        PLAIN_SCRIPT.to_uppercase(),
        PLAIN_SCRIPT.to_lowercase(),
        PLAIN_SCRIPT.replace('\n', "\n\n  \n"),
        PLAIN_SCRIPT.replace(' ', "\t"),
        PLAIN_SCRIPT.replace('\n', "\r\n"),
        PLAIN_SCRIPT.replace('\n', " # why\n# and a whole line\n"),
        format!("\u{feff}{}", PLAIN_SCRIPT.trim_end()),
    ] {
        assert_eq!(report(&variant), expected, "{variant:?}");
    }
    let utf16 = format!("\u{feff}{PLAIN_SCRIPT}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    assert_eq!(report(utf16), expected);
}

#[tokio::test]
async fn a_bad_line_is_named_with_its_number() {
    for (line, named) in [
        ("9 tap Spcae", "Spcae"),
        ("9 wiggle Up", "wiggle"),
        ("9 press", "9 press"),
        ("soon tap Up", "soon"),
        ("0 tap Up", "\"0\""),
        ("9 click Nothing", "Nothing"),
        ("9 touch Nothing", "Nothing"),
        ("9 pad 16 plug", "0 to 15"),
        ("9 pad 1 tap Space", "not a gamepad's button"),
        ("9 pad 1 wiggle", "`plug` or `unplug`"),
        ("9 scroll 1", "two finite numbers"),
        ("9 finger thumb 5 5", "whole number"),
        ("9 finger 1 raise", "`lift` or `cancel`"),
        ("9 finger 1 lift", "finger 1 is not on the screen"),
    ] {
        let script = format!("# A comment counts as a line.\r\n\r\n1 tap Up\r\n{line}\r\n");
        Run::scripted(COMMAND, script).assert_failed(1, &["keys.txt", "line 4", named]);
    }
}

#[tokio::test]
async fn a_script_touches_and_holds_fingers() {
    let pausing = "1 touch 480 270\n2 finger 4 908 110\n3 finger 4 LIFT\n";
    assert_eq!(report(pausing)["stack"][1]["name"], "pause");
    let left = report(format!("{pausing}4 touch Quit to title\n"));
    assert_eq!(left["stack"][0]["name"], "title");
    let cancelled = report(format!("{pausing}4 finger 0 480 190\n5 finger 0 cancel\n"));
    assert_eq!(cancelled["stack"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn the_demo_ends_on_the_pause_menu() {
    let report = report(include_str!("../../../examples/demo.txt"));
    assert_eq!(report["stack"][1]["name"], "pause");
    assert_eq!(report["faults"], serde_json::json!([]));
}

#[tokio::test]
async fn a_script_works_each_gamepad_and_moves_the_pointer() {
    let paddles = |script: &str| {
        let flags = "versus --headless --script keys.txt --frames 30 --save-dir . --save last";
        let save = Run::scripted(flags, script).json("last.json");
        let entities = save["state"]["scenes"][0]["world"]["entities"].as_array().unwrap().clone();
        let paddles =
            entities.iter().map(|it| &it["components"]).filter(|it| it.get("Side").is_some());
        let heights = paddles.map(|it| it["greenroom::Transform"]["pos"][1].as_f64().unwrap());
        (Vec::from_iter(heights.map(|y| y.total_cmp(&270.0) as i8)), save["pointer"].clone())
    };
    assert_eq!(paddles("1 pad 3 press Up\n2 pad 1 axis LeftY 1").0, [1, -1]);
    assert_eq!(
        paddles("1 pad 3 plug\n1 pad 1 tap PadDown\n1 pad 3 press Up\n1 pad 3 unplug").0,
        [0, 1]
    );
    assert_eq!(paddles("1 point 12 34\n1 scroll 0 1").1, serde_json::json!([12.0, 34.0]));
}
