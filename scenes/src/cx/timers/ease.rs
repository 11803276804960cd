use std::{
    f32::consts::{FRAC_PI_2, PI, TAU},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

/// How many straight segments approximate a custom curve.
const CUSTOM_SEGMENTS: u16 = 256;

/// How a tween's progress is bent. `In` starts slowly, and `Out` ends slowly.
///
/// ```
#[doc = in_a_hook!()]
/// let title = cx.world.spawn((Transform::default(), Text::new("Level 1")));
/// let (above, middle) = (vec2(480.0, -40.0), vec2(480.0, 200.0));
/// cx.timers.tween(0.6).ease(Ease::OutBounce).position(title, above, middle);
/// assert_eq!(Ease::InQuad.at(0.5), 0.25);
/// # });
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "these are the usual names of the usual curves")]
#[rustfmt::skip]
pub enum Ease {
    #[default]
    Linear,
    InQuad, OutQuad, InOutQuad,
    InCubic, OutCubic, InOutCubic,
    InSine, OutSine, InOutSine,
    InBack, OutBack,
    OutElastic,
    InBounce, OutBounce,
    /// From [`Ease::custom`].
    #[non_exhaustive]
    Custom(Arc<[f32]>),
}

impl Ease {
    /// Any curve from 0 to 1. It is sampled at 257 points, so the tween is still data.
    pub fn custom(curve: impl Fn(f32) -> f32) -> Self {
        Self::Custom(
            (0..=CUSTOM_SEGMENTS)
                .map(|at| curve(f32::from(at) / f32::from(CUSTOM_SEGMENTS)))
                .collect(),
        )
    }

    /// The eased value for a progress from 0 to 1.
    pub fn at(&self, progress: f32) -> f32 {
        let t = progress.clamp(0.0, 1.0);
        let out = |curve: fn(f32) -> f32| 1.0 - curve(1.0 - t);
        let in_out = |curve: fn(f32) -> f32| {
            if t < 0.5 { curve(2.0 * t) / 2.0 } else { 1.0 - curve(2.0 - 2.0 * t) / 2.0 }
        };
        match self {
            Self::Custom(samples) => sampled(samples, t),
            // Exact at both ends, whatever rounding does to the formulas.
            _ if t == 0.0 || t == 1.0 => t,
            Self::Linear => t,
            Self::InQuad => quad(t),
            Self::OutQuad => out(quad),
            Self::InOutQuad => in_out(quad),
            Self::InCubic => cubic(t),
            Self::OutCubic => out(cubic),
            Self::InOutCubic => in_out(cubic),
            Self::InSine => 1.0 - libm::cosf(t * FRAC_PI_2),
            Self::OutSine => libm::sinf(t * FRAC_PI_2),
            Self::InOutSine => (1.0 - libm::cosf(t * PI)) / 2.0,
            Self::InBack => back(t),
            Self::OutBack => out(back),
            Self::OutElastic => 1.0 - libm::exp2f(-10.0 * t) * libm::cosf(t * 10.0 * TAU / 3.0),
            Self::InBounce => out(bounce),
            Self::OutBounce => bounce(t),
        }
    }
}

fn quad(t: f32) -> f32 {
    t * t
}

fn cubic(t: f32) -> f32 {
    t * t * t
}

fn back(t: f32) -> f32 {
    /// The usual constant, which makes the curve overshoot by a tenth.
    const OVERSHOOT: f32 = 1.70158;
    t * t * ((OVERSHOOT + 1.0) * t - OVERSHOOT)
}

/// A fall and three bounces, each a quarter as high as the last.
fn bounce(t: f32) -> f32 {
    let x = t * 2.75;
    let (apex, half_width) = match x {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 0.5),
        ..2.5 => (2.25, 0.25),
        _ => (2.625, 0.125),
    };
    1.0 - quad(half_width) + quad(x - apex)
}

#[expect(clippy::cast_possible_truncation, reason = "the floor of a place in the list")]
fn sampled(samples: &[f32], t: f32) -> f32 {
    let place = t * samples.len().saturating_sub(1) as f32;
    match samples.get(place as usize..) {
        Some([before, after, ..]) => before + (after - before) * place.fract(),
        Some([last]) => *last,
        _ => t,
    }
}
