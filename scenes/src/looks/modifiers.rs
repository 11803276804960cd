//! Components that change how an entity's shape, sprite or text is drawn.

use glam::{Vec2, vec2};
use greenroom_protocol::Color;
use serde::{Deserialize, Serialize};

/// The entity and its descendants are not drawn, and cannot be clicked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hidden;

/// Multiplies the alpha of the entity and of its descendants: 0 is clear and 1 is solid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opacity(pub f32);

/// Fills what the entity draws with this colour, as far as the colour's alpha says, in any light.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "greenroom.Flash")]
pub struct Flash(pub Color);

/// The entity and its descendants ignore the camera, and are drawn over the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScreenSpace;

/// Among entities of one z, those that stand lower on the screen are drawn in front. The number is
/// how far below its position the entity stands. Its descendants are sorted with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "greenroom.YSort")]
pub struct YSort(pub f32);

/// Which point of what an entity draws sits at its position, and is turned and scaled around.
///
/// (0, 0) is the top left and (1, 1) the bottom right. Without one, it is the centre, or for a
/// line or a polygon the origin of its points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pivot(pub Vec2);

impl Pivot {
    /// The top left corner.
    pub const TOP_LEFT: Self = Self(vec2(0.0, 0.0));
    /// The middle of the top side.
    pub const TOP: Self = Self(vec2(0.5, 0.0));
    /// The top right corner.
    pub const TOP_RIGHT: Self = Self(vec2(1.0, 0.0));
    /// The middle of the left side.
    pub const LEFT: Self = Self(vec2(0.0, 0.5));
    /// The centre.
    pub const CENTER: Self = Self(vec2(0.5, 0.5));
    /// The middle of the right side.
    pub const RIGHT: Self = Self(vec2(1.0, 0.5));
    /// The bottom left corner.
    pub const BOTTOM_LEFT: Self = Self(vec2(0.0, 1.0));
    /// The middle of the bottom side.
    pub const BOTTOM: Self = Self(vec2(0.5, 1.0));
    /// The bottom right corner.
    pub const BOTTOM_RIGHT: Self = Self(vec2(1.0, 1.0));
}
