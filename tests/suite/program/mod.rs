//! A game as a real process: its flags, its files and its window.

mod error_messages;
mod faults;
mod flags;
mod golden;
mod idle;
mod inspector;
mod online;
mod process;
mod profiling;
mod scripts;
#[cfg(feature = "sound")]
mod sound_device;
mod trace;
mod typing;
#[cfg(unix)]
mod watch;
#[cfg(unix)]
mod wayland;
mod window;
mod x11;

use std::{fs, path::Path, process::Command};

use serde_json::Value;
use tempfile::TempDir;

const ARCADE: &str = env!("CARGO_BIN_EXE_tested_arcade");
const PROBE: &str = env!("CARGO_BIN_EXE_probe");
const BUTTON_BLUE: [u8; 3] = [42, 49, 88];
const AMBER: [u8; 3] = [255, 200, 87];

/// A command that cannot reach the display of whoever runs the tests.
fn without_display(program: &str) -> Command {
    let mut command = crate::support::program(program);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

/// The result of running a program to its end, and the temporary folder that it ran in.
struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
    folder: TempDir,
}

impl Run {
    fn arcade(arguments: &str) -> Self {
        Self::scripted(arguments, "")
    }

    /// Runs the arcade, with `script` written to the file `keys.txt`.
    fn scripted(arguments: &str, script: impl AsRef<[u8]>) -> Self {
        Self::of(&mut without_display(ARCADE), arguments, script)
    }

    fn of(program: &mut Command, arguments: &str, script: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("keys.txt"), script).unwrap();
        // Without this, a run would write to the saves of whoever runs the tests.
        program.env("XDG_DATA_HOME", folder.path().join("data"));
        let output =
            program.args(arguments.split_whitespace()).current_dir(&folder).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code(), stdout, stderr, folder }
    }

    /// Checks that the run succeeded, and parses a JSON file that it wrote.
    #[track_caller]
    fn json(&self, file: &str) -> Value {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        serde_json::from_slice(&fs::read(self.folder.path().join(file)).unwrap()).unwrap()
    }

    /// Checks that the run ended with this code and one error message, which has each of these
    /// parts.
    #[track_caller]
    fn assert_failed(&self, code: i32, parts: &[&str]) {
        let Self { stderr, .. } = self;
        assert_eq!(self.code, Some(code), "{stderr}");
        assert_eq!(stderr.lines().filter(|it| it.starts_with("error: ")).count(), 1, "{stderr}");
        assert!(!stderr.contains("panicked"), "{stderr}");
        for part in parts {
            assert!(stderr.contains(part), "{part:?} is not in: {stderr}");
        }
    }
}

/// A decoded screenshot.
#[derive(PartialEq)]
struct Picture {
    size: (u32, u32),
    rgb: Vec<[u8; 3]>,
}

impl Picture {
    fn read(png: &Path) -> Self {
        let file = std::io::Cursor::new(fs::read(png).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let rgb = bytes.chunks(info.color_type.samples()).map(|it| [it[0], it[1], it[2]]).collect();
        Self { size: (info.width, info.height), rgb }
    }

    /// Whether the bottom third has the amber of an unblurred PAUSED label, and the rest has the
    /// blue of the menu's buttons.
    fn shows_a_paused_game(&self) -> bool {
        let count = |pixels: &[[u8; 3]], color: [u8; 3]| {
            pixels
                .iter()
                .filter(|pixel| pixel.iter().zip(color).all(|(a, b)| a.abs_diff(b) < 8))
                .count()
        };
        let (upper, lower) = self.rgb.split_at(self.rgb.len() / 3 * 2);
        count(upper, BUTTON_BLUE) > 5_000 && count(lower, AMBER) > 50
    }
}
