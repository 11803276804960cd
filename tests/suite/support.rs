//! Helpers that the tests of several topics share.

use std::{
    fmt::Display,
    fs::File,
    io::BufReader,
    process::Command,
    sync::{Arc, Mutex},
};

use greenroom::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde::{Deserialize, Serialize};

/// The result of a test, so that it can use `?`.
pub(crate) type Outcome = Result<(), Error>;

/// A scene with no code, for a test to fill through [`InScene::cx`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Blank;

impl Scene for Blank {
    const NAME: &str = "blank";
}

/// The game that most tests start from. It has one worker, so scenes run one at a time.
pub(crate) fn game() -> Game {
    Game::new("test").workers(1)
}

/// Starts [`game`] with a [`Blank`] scene.
pub(crate) async fn blank() -> Result<Headless, Error> {
    game().headless(Blank).await
}

pub(crate) trait InScene {
    /// Runs `f` in the [`Blank`] scene.
    async fn cx<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error>;
}

impl InScene for Headless {
    async fn cx<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error> {
        self.with(|_: &mut Blank, cx| f(cx)).await
    }
}

/// Lines that scenes and closures write, and the test reads. A scene holds it as a skipped field.
#[derive(Clone, Default)]
pub(crate) struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    pub(crate) fn add(&self, line: impl Display) {
        self.0.lock().unwrap().push(line.to_string());
    }

    /// Removes and returns the lines that were added since the last call.
    pub(crate) fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

#[track_caller]
pub(crate) fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, within: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!((actual - expected).abs() <= within, "{actual} is not within {within} of {expected}");
}

/// Asserts that the call failed, with a message that contains each of these parts.
#[track_caller]
pub(crate) fn assert_fails<T>(result: Result<T, Error>, parts: &[&str]) {
    let Err(error) = result else { panic!("expected an error with {parts:?}") };
    for part in parts {
        assert!(error.to_string().contains(part), "{part:?} is not in: {error}");
    }
}

/// A property test runner that makes the same cases on every run.
pub(crate) fn seeded(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

/// Runs an async property from proptest's synchronous closure.
pub(crate) fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(future)
}

/// A decoded screenshot. Its pixels are RGB, row by row.
pub(crate) struct Image {
    pub(crate) size: (usize, usize),
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Image {
    pub(crate) async fn of(game: &mut Headless) -> Result<Self, Error> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shot.png");
        game.screenshot(&path).await?;

        let file = BufReader::new(File::open(path).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes.chunks(info.color_type.samples()).map(|it| [it[0], it[1], it[2]]);
        Ok(Self { size: (info.width as usize, info.height as usize), pixels: pixels.collect() })
    }

    pub(crate) fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.size.0 + x]
    }
}

/// A command that starts one of the tests' own programs, through the emulator that `tests/platforms`
/// names, if any.
pub(crate) fn program(path: &str) -> Command {
    let Some(emulator) = std::env::var_os("TEST_EMULATOR") else { return Command::new(path) };
    let mut command = Command::new(emulator);
    command.arg(path);
    command
}
