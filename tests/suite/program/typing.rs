//! Typing in a real window, and from a script.

use super::{PROBE, Run, without_display, x11::Desktop};

const TYPING: [(&str, &str); 2] = [("PROBE_TYPING", "1"), ("LC_ALL", "C.UTF-8")];

#[test]
fn the_players_layout_and_dead_keys_type_and_the_clipboard_reaches_another_program() {
    let desktop = Desktop::start();
    desktop.try_run("setxkbmap", "fr").unwrap();
    let window = desktop.open(&[], &TYPING);
    window.wait_frames(3);
    // The keys where a US keyboard has Q, 2, [ and E, and then Shift with its A.
    window.xdotool("key 24 11 34 26 keydown 50 key 38 keyup 50");
    window.wait_for("typed", "aéêQ");
    window.xdotool("key BackSpace keydown 37 key 24 53 keyup 37");
    window.wait_for("typed", "");

    let other = desktop.open(&[], &TYPING);
    other.wait_frames(3);
    other.xdotool("keydown 37 key 55 keyup 37");
    other.wait_for("typed", "aéê");
}

#[test]
fn a_script_types_and_quotes_keep_spaces_and_number_signs() {
    let run = |script| {
        let flags = "--headless --script keys.txt --save-dir . --save last";
        Run::of(without_display(PROBE).envs(TYPING), flags, script)
    };
    let save = run("1 type Ünal  Öz # a name\n2 TYPE \"  #1 \"A\"\" # more\n3 tap Backspace")
        .json("last.json");
    assert!(save.to_string().contains(r#""Ünal Öz  #1 \"A""#), "{save}");
    run("1 type \"open").assert_failed(1, &["line 1", "closing quote"]);
}
