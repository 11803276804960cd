//! How a Gaussian blur is split between shrinking the picture and smearing it. Needs no GPU.

use glam::Vec2;
use greenroom_protocol::Rect;

/// The picture is halved until the deviation is at most this many of its pixels.
const MAX_DEVIATION: f32 = 4.0;
/// A blur of fewer pixels than this changes no level.
const MIN_DEVIATION: f32 = 0.25;
/// In deviations. The shader has the same number.
const REACH: f32 = 3.0;
/// Enough to bring any texture down to one pixel.
const MAX_HALVINGS: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Blur {
    pub(super) halvings: u32,
    /// In pixels of the shrunk picture.
    pub(super) deviation: f32,
}

impl Blur {
    /// From a standard deviation in physical pixels. `None` if it would not show.
    pub(crate) fn new(deviation: f32) -> Option<Self> {
        let halvings =
            (0..=MAX_HALVINGS).find(|&halvings| deviation / shrink(halvings) <= MAX_DEVIATION)?;
        // Shrinking, by a box, and stretching back, by a tent, do part of the blurring.
        let done = if halvings == 0 { 0.0 } else { 1.0 / 12.0 + 1.0 / 6.0 };
        let shrunk = deviation / shrink(halvings);
        (deviation >= MIN_DEVIATION)
            .then(|| Self { halvings, deviation: (shrunk * shrunk - done).sqrt() })
    }

    /// What must be drawn to blur `visible`: part of `content`, with no side over `limit`.
    pub(crate) fn input(self, visible: Rect, content: Rect, limit: u32) -> Rect {
        let step = shrink(self.halvings);
        let reach = (self.deviation * REACH + 2.0).ceil() * step;
        // On one grid whatever is visible, so that tiles match and a moving clip does not shimmer.
        let min = content.min + ((visible.min - reach - content.min) / step).floor() * step;
        let min = min.max(content.min);
        let max = (visible.max + reach).min(content.max);
        let limit = Vec2::splat(limit as f32);
        if (max - min).cmple(limit).all() {
            return Rect { min, max };
        }
        let spare = ((limit - visible.size()) / 2.0).floor();
        Rect { min: min.max(visible.min - spare), max: max.min(visible.max + spare) }
    }
}

/// How many pixels across become one.
pub(super) fn shrink(halvings: u32) -> f32 {
    (1u32 << halvings) as f32
}
