//! An in-memory asset source for tests, and helpers for tests that load assets.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Condvar, Mutex},
};

use greenroom::{AssetSource, prelude::*};

use crate::support::{Log, game};

pub(crate) const ASSET_DIR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");

/// An asset source that a test fills with files and can block. Clones share their state.
#[derive(Clone, Default)]
pub(crate) struct FakeSource {
    files: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
    is_blocked: Arc<(Mutex<bool>, Condvar)>,
    /// The path of each read so far.
    pub(crate) reads: Log,
}

impl FakeSource {
    pub(crate) fn with(self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.lock().unwrap().insert(path.into(), bytes.into());
        self
    }

    pub(crate) fn game(&self) -> Game {
        game().asset_source(self.clone()).patience(60.0)
    }

    /// A game whose reads block until [`FakeSource::unblock`], and whose frames soon stop waiting
    /// for them.
    pub(crate) fn blocked_game(&self) -> Game {
        *self.is_blocked.0.lock().unwrap() = true;
        self.game().patience(0.001)
    }

    pub(crate) fn unblock(&self) {
        *self.is_blocked.0.lock().unwrap() = false;
        self.is_blocked.1.notify_all();
    }
}

impl AssetSource for FakeSource {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        drop(
            self.is_blocked
                .1
                .wait_while(self.is_blocked.0.lock().unwrap(), |is_blocked| *is_blocked),
        );
        self.reads.add(path);
        self.files.lock().unwrap().get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Runs frames of `seconds` each until the condition holds, for work that takes real time.
pub(crate) async fn step_until(
    game: &mut Headless,
    seconds: f32,
    condition: impl Fn(&Headless) -> bool,
) -> Result<(), Error> {
    for _ in 0..60_000 {
        game.step_by(seconds).await?;
        if condition(game) {
            return Ok(());
        }
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
    }
    panic!("it never happened")
}

pub(crate) fn png(width: u32, height: u32, rgb: [u8; 3]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&rgb.repeat((width * height) as usize)).unwrap();
    writer.finish().unwrap();
    bytes
}
