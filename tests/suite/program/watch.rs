//! `greenroom-watch` on a game in a crate of its own, with real edits, real rebuilds and a real window.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::{
    Run,
    process::{ProbeOutput, Process, poll_until_some},
    without_display,
    x11::Desktop,
};

const WATCH: &str = env!("CARGO_BIN_EXE_tested_watch");
const MANIFEST: &str = "[package]\nname = \"watched\"\nedition = \"2024\"\n[workspace]\n[profile.dev]\ndebug = false\n";

/// Gives the game the greenroom that has been built for the tests, so that it compiles in seconds.
fn link_to_the_tests_build(watch: &mut Command, project: &Path) {
    let libraries = env::current_exe().unwrap().with_file_name("");
    let files = fs::read_dir(&libraries).unwrap().map(|it| it.unwrap().path());
    let is_library = |it: &PathBuf| {
        let name = it.file_name().unwrap().to_string_lossy();
        name.starts_with("libgreenroom_tests-") && name.ends_with(".rlib")
    };
    let newest =
        files.filter(is_library).max_by_key(|it| it.metadata().unwrap().modified().unwrap());
    let flags = format!(
        "--extern=greenroom_tests={}\x1f-Ldependency={}",
        newest.unwrap().display(),
        libraries.display()
    );
    watch.env("CARGO_ENCODED_RUSTFLAGS", flags).env("CARGO_TARGET_DIR", project.join("target"));
}

fn files_in(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let files = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn a_watched_game_carries_on_through_edits_a_failed_build_and_a_state_that_no_longer_fits() {
    let desktop = Desktop::start();
    let (project, players_saves, log) =
        (desktop.path("game"), desktop.path("watched"), desktop.path("log"));
    let source = project.join("src/main.rs");
    fs::create_dir_all(project.join("src")).unwrap();
    fs::write(project.join("Cargo.toml"), MANIFEST).unwrap();
    fs::write(&source, include_str!("../../fixtures/watched_game.rs")).unwrap();
    fs::create_dir(&players_saves).unwrap();
    fs::write(players_saves.join("slot.save"), "the player's own").unwrap();
    let edit = |changes: &[(&str, &str)]| {
        let text = changes
            .iter()
            .fold(fs::read_to_string(&source).unwrap(), |text, (old, new)| text.replace(old, new));
        fs::write(project.join("copy"), text).unwrap();
        fs::rename(project.join("copy"), &source).unwrap();
    };
    let logs = |part: &str| {
        let found =
            poll_until_some(|| fs::read_to_string(&log).unwrap().contains(part).then_some(()));
        assert!(found.is_some(), "{part:?} is not in: {}", fs::read_to_string(&log).unwrap());
    };
    let window = |command: &str| {
        let run = || {
            desktop.try_run("xdotool", &format!("search --onlyvisible --name ^watched$ {command}"))
        };
        poll_until_some(run).expect("no window opened")
    };
    let place = || window("getwindowgeometry").split_once('\n').unwrap().1.to_owned();
    let keys = |command: &str| {
        window("windowactivate --sync");
        desktop.try_run("xdotool", command).unwrap();
    };

    let mut command = desktop.command(WATCH);
    link_to_the_tests_build(&mut command, &project);
    command.current_dir(&project).stdout(Stdio::piped()).stderr(fs::File::create(&log).unwrap());
    let mut watch = Process(command.spawn().unwrap());
    let game = ProbeOutput::of(&mut watch);
    game.wait_until("state", |it| it.starts_with("1 0 false"));
    window("windowsize --sync %1 400 300 windowmove --sync %1 211 177");
    keys("key a key a keydown b");
    game.wait_for("state", "1 2 true [400, 300]");
    game.wait_for("saved", "1");
    let (first_place, saves) = (place(), files_in(&players_saves));

    edit(&[("u32 = 1;", "u32 = one;")]);
    logs("The build has failed, and the last one goes on.");
    let before = game.wait_frames(3).end;

    edit(&[("u32 = one;", "u32 = 10;"), ("unused: bool", "#[serde(default)] added: u8")]);
    let carried = game.wait_until("Carrying", |_| true);
    desktop.try_run("xdotool", "keyup b").unwrap();
    game.wait_for("state", "10 2 false [400, 300]");
    let frame: u64 =
        carried.trim_start_matches("on from frame ").trim_end_matches('.').parse().unwrap();
    assert!(frame >= before && game.wait_frames(1).start > frame, "{before}, {frame}");
    assert_eq!(place(), first_place);
    keys("key a");
    game.wait_for("state", "10 12 false [400, 300]");

    edit(&[("u32 = 10;", "u32 = 100;"), ("score", "points")]);
    logs("played again from the start, since the state no longer fits: scene \"counter\"");
    logs("missing field `points`");
    game.wait_until("Carrying", |it| it != carried);
    game.wait_for("state", "100 300 false [400, 300]");

    keys("key alt+F4");
    assert_eq!(watch.exit_code(), Some(0));
    assert_eq!(saves, [(players_saves.join("slot.save"), b"the player's own".to_vec())]);
    assert_eq!(files_in(&players_saves), saves);
}

#[test]
fn outside_a_crate_it_says_so() {
    let run = Run::of(&mut without_display(WATCH), "", "");
    assert_eq!(run.code, Some(1));
    assert!(
        run.stderr.contains("Cargo.toml") && run.stderr.contains("could not build"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_rebuilt_game_starts_although_a_save_that_it_had_loaded_no_longer_fits() {
    let folder = tempfile::tempdir().unwrap();
    let arcade = |arguments: &str| {
        let mut arcade = without_display(super::ARCADE);
        arcade.env("GREENROOM_WATCH", folder.path());
        Run::of(
            &mut arcade,
            &format!(
                "rally --headless --frames 5 --save-dir {} {arguments}",
                folder.path().join("own").display()
            ),
            "",
        )
    };
    let saved = Run::arcade(&format!(
        "rally --headless --frames 5 --save slot --save-dir {}",
        folder.path().join("own").display()
    ));
    assert_eq!((saved.code, arcade("--load slot").code), (Some(0), Some(0)));
    let log = folder.path().join("input.replay");
    fs::write(
        &log,
        fs::read_to_string(&log).unwrap().replace("\"name\":\"rally\"", "\"name\":\"gone\""),
    )
    .unwrap();
    let rebuilt = arcade("--load slot");
    assert_eq!((rebuilt.code, &*rebuilt.stderr), (Some(0), ""));

    fs::remove_file(folder.path().join("state.json")).unwrap();
    let crashed = arcade("--load slot");
    assert!(crashed.code == Some(0) && crashed.stderr.contains("gone"), "{}", crashed.stderr);
}
