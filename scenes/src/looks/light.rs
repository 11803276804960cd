//! Lights, and the components that say how an entity takes light.

use std::f32::consts::TAU;

use greenroom_protocol::Color;
use serde::{Deserialize, Serialize};

/// Light from the entity's position, which is added to the scene's `cx.effects.ambient`. It obeys
/// `Transform`, `Opacity` and `Hidden`.
///
/// ```
#[doc = in_a_hook!()]
/// cx.effects.ambient = Color::hex(0x202040);
/// let torch = Light::point(200.0).color(Color::ORANGE).shadows(6.0);
/// cx.world.spawn((Transform::at(480.0, 270.0), torch));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Light {
    /// How far it reaches.
    pub radius: f32,
    /// Its colour.
    pub color: Color,
    /// Multiplies its colour. All the light on a pixel can at most double its brightness.
    pub intensity: f32,
    /// How wide it shines, in radians.
    pub angle: f32,
    /// If it casts shadows, the radius of its flame or bulb. The larger, the softer they are.
    pub shadows: Option<f32>,
}

impl Light {
    /// White light in all directions, with no shadows.
    pub const fn point(radius: f32) -> Self {
        Self::cone(radius, TAU)
    }

    /// White light in a cone of this many radians, which points to the right until the entity is
    /// turned.
    pub const fn cone(radius: f32, angle: f32) -> Self {
        Self { radius, color: Color::WHITE, intensity: 1.0, angle, shadows: None }
    }

    /// With this colour.
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// With this intensity.
    pub const fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Solid tiles and entities with [`CastsShadow`] block it. A `softness` of 0 gives hard edges.
    pub const fn shadows(self, softness: f32) -> Self {
        Self { shadows: Some(softness), ..self }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let Self { radius, color: Color { r, g, b, a }, intensity, angle, shadows } = *self;
        let numbers = [radius, r, g, b, a, intensity, angle, shadows.unwrap_or(0.0)];
        numbers.iter().all(|it| (0.0..=f32::MAX).contains(it))
    }
}

/// The entity's `Collider` blocks the lights that have shadows.
///
/// ```
#[doc = in_a_hook!()]
/// cx.effects.ambient = Color::hex(0x202040);
/// cx.world.spawn((Transform::at(400.0, 270.0), Light::point(300.0).shadows(4.0)));
/// let pillar = (Transform::at(480.0, 270.0), Shape::circle(20.0), Collider::circle(20.0));
/// let pillar = cx.world.spawn(pillar);
/// cx.world.insert(pillar, CastsShadow);
/// # });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CastsShadow;

/// What the entity draws keeps its own colours in any light.
///
/// ```
#[doc = in_a_hook!()]
/// cx.effects.ambient = Color::hex(0x101020);
/// // Damage numbers can be read in the dark.
/// cx.world.spawn((Transform::at(80.0, 40.0), Text::new("-3").color(Color::RED), Unlit));
/// # });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unlit;

/// What the entity draws has this light of its own, besides the light that falls on it. It does not
/// shine on anything else.
///
/// ```
#[doc = in_a_hook!()]
/// cx.effects.ambient = Color::hex(0x101020);
/// let mushroom = Shape::circle(6.0).color(Color::CYAN);
/// cx.world.spawn((Transform::at(80.0, 40.0), mushroom, Glow(Color::GRAY)));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Glow(pub Color);
