//! Post-processing effects. Time effects, such as slow motion, are in the `scenes` crate.

use serde::{Deserialize, Serialize};

use crate::{Color, Rect};

/// What is done to a finished picture: to one scene, to all below one, or to the whole screen.
///
/// They apply in this order: bloom, blur, desaturation, vignette, tint, opacity, clip.
///
/// ```
#[doc = in_a_hook!()]
/// // In a pause menu:
/// cx.effects.below = Effects::NONE.blur(6.0).desaturation(0.5);
/// // Over every scene:
/// cx.game.set_effects(Effects::NONE.vignette(0.4));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effects {
    /// How far each pixel is smeared: a Gaussian's standard deviation in logical pixels, up to 64.
    pub blur: f32,
    /// From 0, which keeps the colours, to 1, which leaves grey.
    pub desaturation: f32,
    /// Multiplies each pixel.
    pub tint: Color,
    /// From 0 to 1, for the picture as a whole: what overlaps inside it does not show through.
    pub opacity: f32,
    /// Nothing outside this part of the screen is drawn or can be clicked.
    pub clip: Option<Rect>,
    /// How strongly bright pixels shine onto those around them, from 0 to 4.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub bloom: f32,
    /// How dark the corners of the screen, or of the clip, are: from 0 to 1, which is black.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub vignette: f32,
}

/// Leaving these fields out keeps the hashes of games that do not use them.
fn is_zero(amount: &f32) -> bool {
    *amount == 0.0
}

impl Effects {
    /// Changes nothing.
    pub const NONE: Self = Self {
        blur: 0.0,
        desaturation: 0.0,
        tint: Color::WHITE,
        opacity: 1.0,
        clip: None,
        bloom: 0.0,
        vignette: 0.0,
    };

    /// With this blur.
    pub const fn blur(self, pixels: f32) -> Self {
        Self { blur: pixels, ..self }
    }

    /// With this desaturation.
    pub const fn desaturation(self, amount: f32) -> Self {
        Self { desaturation: amount, ..self }
    }

    /// With this bloom.
    pub const fn bloom(self, strength: f32) -> Self {
        Self { bloom: strength, ..self }
    }

    /// With this vignette.
    pub const fn vignette(self, amount: f32) -> Self {
        Self { vignette: amount, ..self }
    }

    /// With this tint.
    pub const fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// With this opacity.
    pub const fn opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// With this clip rectangle.
    pub const fn clip(self, rect: Rect) -> Self {
        Self { clip: Some(rect), ..self }
    }
}

impl Default for Effects {
    fn default() -> Self {
        Self::NONE
    }
}

/// Clamps each number of the effects to its range. Returns a fault's message if one is not finite.
pub fn checked_effects(effects: Effects) -> Result<Effects, String> {
    let Color { r, g, b, a } = effects.tint;
    let sum = effects.blur + effects.desaturation + effects.opacity + r + g + b + a;
    if !(sum + effects.bloom + effects.vignette).is_finite()
        || !effects.clip.unwrap_or_default().size().is_finite()
    {
        return Err(format!("cannot use {effects:?}. Give finite numbers."));
    }
    let [r, g, b, a, desaturation, opacity] =
        [r, g, b, a, effects.desaturation, effects.opacity].map(|it| it.clamp(0.0, 1.0));
    Ok(Effects {
        blur: effects.blur.clamp(0.0, 64.0),
        bloom: effects.bloom.clamp(0.0, 4.0),
        vignette: effects.vignette.clamp(0.0, 1.0),
        desaturation,
        tint: Color { r, g, b, a },
        opacity,
        ..effects
    })
}
