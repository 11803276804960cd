//! Plans a Gaussian blur: how often to halve the picture, and how much to blur it afterwards. This
//! needs no GPU.

use glam::Vec2;
use greenroom_protocol::Rect;

/// The picture is halved until the deviation is at most this many of its pixels.
const MAX_DEVIATION: f32 = 4.0;
/// A blur with a smaller deviation, in pixels, changes no 8-bit colour value.
const MIN_DEVIATION: f32 = 0.25;
/// The radius of the blur's kernel, in standard deviations. The shader has the same number.
const KERNEL_RADIUS: f32 = 3.0;
/// This many halvings bring any texture down to one pixel.
const MAX_HALVINGS: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Blur {
    pub(super) halvings: u32,
    /// The standard deviation, in pixels of the halved picture.
    pub(super) deviation: f32,
}

impl Blur {
    /// Plans a blur whose standard deviation is in physical pixels. `None` if it would not show.
    pub(crate) fn new(deviation: f32) -> Option<Self> {
        let halvings = (0..=MAX_HALVINGS)
            .find(|&halvings| deviation / shrink_factor(halvings) <= MAX_DEVIATION)?;
        // Downsampling (a box filter) and upsampling (a tent filter) add this much variance.
        let resampling_variance = if halvings == 0 { 0.0 } else { 1.0 / 12.0 + 1.0 / 6.0 };
        let shrunk = deviation / shrink_factor(halvings);
        (deviation >= MIN_DEVIATION)
            .then(|| Self { halvings, deviation: (shrunk * shrunk - resampling_variance).sqrt() })
    }

    /// The area that must be drawn in order to blur `visible`. It lies within `content`, and has no
    /// side longer than `limit`.
    pub(crate) fn input(self, visible: Rect, content: Rect, limit: u32) -> Rect {
        let step = shrink_factor(self.halvings);
        let reach = (self.deviation * KERNEL_RADIUS + 2.0).ceil() * step;
        // The corner snaps to a grid that does not depend on `visible`, so that the tiles of a
        // large image match and a moving clip does not shimmer.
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

/// The factor by which this many halvings shrink each side.
pub(super) fn shrink_factor(halvings: u32) -> f32 {
    (1u32 << halvings) as f32
}
