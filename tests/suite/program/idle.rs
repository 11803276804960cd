//! A paused or minimised game does not render. The tests count the spans in its trace.

use std::ops::Range;

use super::{
    Picture,
    trace::{Trace, end, start},
    x11::{Desktop, Window},
};

/// Waits for `count` frames that all start after this call, and returns their numbers.
fn next_frames(window: &Window<'_>, count: u64) -> Range<u64> {
    let now = || window.wait_until("frames", |_| true).parse::<u64>().unwrap();
    let first = now() + 1;
    window.wait_frames(count + 1);
    first..first + count
}

fn traced(play: impl FnOnce(&Window<'_>)) -> Trace {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let file = folder.path().join("trace.json");
    let mut window = desktop.open(&["rally", "--trace", file.to_str().unwrap()], &[]);
    window.xdotool("mousemove 1399 899");
    window.wait_for("pointer", "none");
    play(&window);
    window.xdotool("key alt+F4");
    assert_eq!(window.exit_code(), Some(0));
    Trace(serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap())
}

#[test]
fn a_paused_game_presents_nothing_until_a_key_which_the_very_next_frame_shows() {
    let mut still = 0..0;
    let trace = traced(|window| {
        window.xdotool("key Escape");
        let before = window.wait_for_picture(Picture::shows_a_paused_game);
        still = next_frames(window, 20);
        window.xdotool("key Down");
        let after = window.wait_for_picture(|picture| *picture != before);
        window.wait_frames(2);

        // The X server forgets the pixels of a window that is not mapped.
        window.xdotool("windowminimize --sync WINDOW");
        window.wait_for("focused", "false");
        window.activate();
        window.wait_for_picture(|picture| *picture == after);
    });
    assert_eq!(trace.count_during("render", still.clone()), 0);

    let key = trace.events("i").find(|event| event["name"] == "Down").unwrap();
    let frame = trace.slices("frame").find(|frame| end(frame) > start(key)).unwrap();
    let number: u64 = frame["args"]["number"].as_str().unwrap().parse().unwrap();
    assert_eq!(trace.count_during("render", still.start..number), 0);
    assert_eq!(trace.count_during("render", number..number + 1), 1);
    let render = trace.slices("render").find(|render| start(render) > end(frame)).unwrap();
    let inside =
        |name| trace.slices(name).filter(|it| (start(render)..end(render)).contains(&start(it)));
    // The colour fill under the blur is a batch of one item, which is not counted.
    let batched = inside("batch").filter(|batch| batch["args"]["items"] != "1").count();
    assert_eq!((batched, inside("present").count()), (1, 1), "the menu, and not the game under it");
}

#[test]
fn a_minimised_game_goes_on_without_drawing() {
    let (mut shown, mut hidden) = (0..0, 0..0);
    let trace = traced(|window| {
        window.xdotool("keydown Up");
        // Frames do not wait for a slow renderer, so this waits for new pictures instead of
        // counting frames.
        shown = next_frames(window, 1);
        let mut last = window.wait_for_picture(|_| true);
        for _ in 0..3 {
            last = window.wait_for_picture(|picture| *picture != last);
        }
        shown.end = next_frames(window, 1).end;
        window.xdotool("keyup Up windowminimize --sync WINDOW");
        window.wait_for("focused", "false");
        // There are at most 60 frames a second, and the window checks whether it is minimised four
        // times a second.
        window.wait_frames(60);
        hidden = next_frames(window, 30);
        window.activate();
    });
    assert!(trace.count_during("present", shown) > 0);
    assert_eq!(trace.count_during("render", hidden), 0);
}
