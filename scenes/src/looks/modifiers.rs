//! Components that change how an entity's shape, sprite or text is drawn.

use glam::{Vec2, vec2};
use greenroom_protocol::Color;
use serde::{Deserialize, Serialize};

/// The entity and its descendants are not drawn, and cannot be clicked.
///
/// ```
#[doc = in_a_hook!()]
/// let secret = cx.world.spawn((Transform::at(80.0, 40.0), Shape::rect(16.0, 32.0), Hidden));
///
/// // When the lever is pulled:
/// cx.world.remove::<Hidden>(secret);
/// # });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hidden;

/// Multiplies the alpha of the entity and of its descendants: 0 is clear and 1 is solid.
///
/// ```
#[doc = in_a_scene!()]
/// fn enter(&mut self, cx: &mut Cx) {
///     let ghost = cx.world.spawn((Transform::at(80.0, 40.0), Shape::circle(12.0), Opacity(0.0)));
///     cx.timers.tween(1.0).opacity(ghost, 0.0, 0.5);
/// }
/// # }
/// # assert_eq!(game.drawn()[0].color.a, 0.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opacity(pub f32);

/// Fills what the entity draws with this colour, as far as the colour's alpha says, in any light.
///
/// ```
#[doc = in_a_hook!()]
/// let enemy = cx.world.spawn((Transform::at(80.0, 40.0), Shape::circle(12.0)));
/// cx.world.insert(enemy, Flash(Color::RED));
///
/// // Or one that fades:
/// cx.timers.tween(0.2).flash(enemy, Color::RED, Color::RED.alpha(0.0));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flash(pub Color);

/// The entity and its descendants ignore the camera, and are drawn over the world.
///
/// ```
#[doc = in_a_scene!()]
/// fn enter(&mut self, cx: &mut Cx) {
///     // The heart stays in its corner, wherever the camera goes.
///     cx.world.spawn((Transform::at(30.0, 30.0), Shape::circle(10.0), ScreenSpace));
///     cx.camera.set_position(vec2(5000.0, 0.0));
/// }
/// # }
/// # assert_eq!(game.drawn()[0].bounds.center(), vec2(30.0, 30.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScreenSpace;

/// Among entities of one z, those that stand lower on the screen are drawn in front. The number is
/// how far below its position the entity stands. Its descendants are sorted with it.
///
/// ```
#[doc = in_a_scene!()]
/// fn enter(&mut self, cx: &mut Cx) {
///     // The hero's feet are lower than the foot of the tree, so the hero is in front.
///     let (hero, tree) = (Shape::rect(16.0, 32.0).color(Color::RED), Shape::rect(40.0, 80.0));
///     cx.world.spawn((Transform::at(80.0, 130.0), hero, YSort(16.0)));
///     cx.world.spawn((Transform::at(80.0, 100.0), tree, YSort(40.0)));
/// }
/// # }
/// # assert_eq!(game.drawn()[1].color, Color::RED);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct YSort(pub f32);

/// Which point of what an entity draws sits at its position, and is turned and scaled around.
///
/// (0, 0) is the top left and (1, 1) the bottom right. Without one, it is the centre, or for a
/// line or a polygon the origin of its points.
///
/// ```
#[doc = in_a_scene!()]
/// fn enter(&mut self, cx: &mut Cx) {
///     // The tree stands on the ground at y = 500, however tall it is.
///     cx.world.spawn((Transform::at(80.0, 500.0), Shape::rect(20.0, 90.0), Pivot::BOTTOM));
/// }
/// # }
/// # assert_eq!(game.drawn()[0].bounds.max.y, 500.0);
/// ```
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
