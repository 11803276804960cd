//! The light that falls on a picture. Everything is in logical pixels of the screen.

use std::ops::Range;

use glam::Vec2;

use crate::Color;

/// The lights that reach the screen, and the edges that cast their shadows.
#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    /// The light that is everywhere.
    pub ambient: Color,
    /// They are added to the ambient light.
    pub lights: Vec<DrawLight>,
    /// Each light has a range of these. An edge is the x and y of its start and then of its end, and
    /// has the solid on its right, as seen on the screen.
    pub edges: Vec<[f32; 4]>,
}

/// One light, which fades to nothing at its radius.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawLight {
    /// Where it is.
    pub center: Vec2,
    /// How far it reaches.
    pub radius: f32,
    /// Red, green and blue at its centre, which may be above 1.
    pub color: [f32; 3],
    /// The direction of a cone's middle, with length 1.
    pub direction: Vec2,
    /// The angle from a cone's middle to its side. It is π for a light that shines all round.
    pub half_angle: f32,
    /// The radius of what gives the light. The larger, the softer its shadows.
    pub source_radius: f32,
    /// How many solids the centre is in. The light may leave that many without a shadow.
    pub enclosing_solids: u16,
    /// Its part of [`Lighting::edges`].
    pub edges: Range<usize>,
}
