//! Capturing the mixer's output, and measuring the tones in it.

use std::f64::consts::TAU;

use greenroom::prelude::*;

use super::test_files::game_with;
use crate::support::{Blank, assert_near};

pub(super) async fn capturing_game() -> Result<Headless, Error> {
    game_with([]).capture_sound().headless(Blank).await
}

pub(super) struct Samples(pub(super) Vec<[f32; 2]>);

/// Runs this many frames, and returns the sound of those frames alone.
pub(super) async fn capture(game: &mut Headless, frames: u32) -> Result<Samples, Error> {
    game.take_samples().await?;
    game.step(frames).await?;
    game.take_samples().await.map(Samples)
}

/// Skips one frame, in which changes settle, and captures the next tenth of a second.
pub(super) async fn capture_settled(game: &mut Headless) -> Result<Samples, Error> {
    game.step(1).await?;
    capture(game, 6).await
}

impl Samples {
    /// Returns the amplitude of one frequency, on the left and on the right.
    pub(super) fn levels(&self, hz: f64) -> [f64; 2] {
        [0, 1].map(|side| {
            let (mut x, mut y) = (0.0, 0.0);
            for (at, frame) in self.0.iter().enumerate() {
                let angle = at as f64 / f64::from(Headless::SAMPLE_RATE) * hz * TAU;
                x += f64::from(frame[side]) * angle.cos();
                y += f64::from(frame[side]) * angle.sin();
            }
            2.0 * x.hypot(y) / self.0.len() as f64
        })
    }

    /// Asserts, for each `(frequency, level)`, that both channels have that frequency at that
    /// level.
    #[track_caller]
    pub(super) fn assert_levels(&self, tones: &[(f64, f64)]) {
        for &(hz, level) in tones {
            self.levels(hz).into_iter().for_each(|found| assert_near(found, level, 0.015));
        }
    }

    pub(super) fn is_silent(&self) -> bool {
        !self.0.is_empty() && self.0.as_flattened().iter().all(|&sample| sample == 0.0)
    }

    /// Returns the largest change from one sample to the next on the left channel. A click shows as
    /// a large one.
    pub(super) fn largest_step(&self) -> f32 {
        self.0.windows(2).map(|pair| (pair[1][0] - pair[0][0]).abs()).fold(0.0, f32::max)
    }
}
