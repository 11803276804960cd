//! An asset source that a test fills, holds back and watches.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Condvar, Mutex},
};

use greenroom::{AssetSource, prelude::*};

use crate::support::{Log, game};

pub(crate) const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");

#[derive(Clone, Default)]
pub(crate) struct Shelf {
    files: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
    closed: Arc<(Mutex<bool>, Condvar)>,
    pub(crate) reads: Log,
}

impl Shelf {
    pub(crate) fn with(self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.lock().unwrap().insert(path.into(), bytes.into());
        self
    }

    pub(crate) fn game(&self) -> Game {
        game().asset_source(self.clone()).patience(60.0)
    }

    /// Reads hang until [`Shelf::open`], and frames soon stop waiting for them.
    pub(crate) fn closed_game(&self) -> Game {
        *self.closed.0.lock().unwrap() = true;
        self.game().patience(0.001)
    }

    pub(crate) fn open(&self) {
        *self.closed.0.lock().unwrap() = false;
        self.closed.1.notify_all();
    }
}

impl AssetSource for Shelf {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        drop(self.closed.1.wait_while(self.closed.0.lock().unwrap(), |closed| *closed));
        self.reads.add(path);
        self.files.lock().unwrap().get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Runs short frames until the condition holds, for work that ends in its own time.
pub(crate) async fn step_until(
    game: &mut Headless,
    seconds: f32,
    holds: impl Fn(&Headless) -> bool,
) -> Result<(), Error> {
    for _ in 0..60_000 {
        game.step_by(seconds).await?;
        if holds(game) {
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
