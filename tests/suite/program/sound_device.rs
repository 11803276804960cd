//! A sound device that is unplugged and comes back. It is ALSA's `file` device, which writes to a
//! named pipe.

use std::{
    fs::{self, File},
    io::Read,
    path::Path,
    process::Command,
    sync::mpsc,
    thread,
    time::Duration,
};

use super::{process::Process, x11::Desktop};

const BEEPER: &str = env!("CARGO_BIN_EXE_beeper");
const SILENCE: [u8; 4096] = [0; 4096];

fn make_pipe(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

/// Reads the pipe until there is a sound, and then replaces it with a new pipe, which breaks the
/// game's audio stream.
#[track_caller]
fn unplug_once_heard(pipe: &Path) {
    let (path, (sender, heard)) = (pipe.to_owned(), mpsc::channel());
    thread::spawn(move || {
        let (mut speaker, mut block) = (File::open(&path).unwrap(), SILENCE);
        while block == SILENCE {
            speaker.read_exact(&mut block).unwrap();
        }
        fs::remove_file(&path).unwrap();
        make_pipe(&path);
        sender.send(()).ok();
    });
    heard.recv_timeout(Duration::from_secs(60)).expect("nothing was heard");
}

#[test]
fn a_lost_device_is_opened_again_and_the_loop_starts_again() {
    let desktop = Desktop::start();
    let [pipe, config, script] = ["speaker", "alsa.conf", "keys.txt"].map(|it| desktop.path(it));
    let device = format!("pcm.default {{ type file slave.pcm {{ type null }} file {pipe:?} }}");
    fs::write(&config, device).unwrap();
    fs::write(&script, "1 tap L").unwrap();
    let mut beeper = desktop.command(BEEPER);
    beeper.args(["--frames", "1000000", "--script"]).arg(script).env("ALSA_CONFIG_PATH", config);

    make_pipe(&pipe);
    let _beeper = Process::start(&mut beeper);
    for _ in 0..3 {
        unplug_once_heard(&pipe);
    }
}
