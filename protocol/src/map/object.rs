//! Tiled's objects and LDtk's entities.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Color, value::Json};

/// A property that refers to another object is a JSON object with this key, `id` and `level`.
pub const REFERENCE_KEY: &str = "$reference";

/// Half the width of the strip that a line collides as.
const LINE_RADIUS: f32 = 0.5;
/// The number of sides of the polygon that stands for a round shape.
const SIDES: u8 = 16;

/// One object.
#[derive(Debug, Default)]
pub struct Object {
    /// Tiled's number or LDtk's iid.
    pub id: String,
    /// It may be empty.
    pub name: String,
    /// It may be empty.
    pub class: String,
    /// The tags of its kind of entity in LDtk.
    pub tags: Vec<String>,
    /// In the layer: its centre or, for a point, a polygon or a line, its origin.
    pub position: Vec2,
    /// In radians, clockwise.
    pub rotation: f32,
    /// Its width and height before it is turned.
    pub size: Vec2,
    /// Its outline.
    pub shape: ObjectShape,
    /// Whether its tile or its text is hidden.
    pub is_hidden: bool,
    /// Multiplies the alpha of its tile or its text.
    pub opacity: f32,
    /// The tile that it shows, with its flags.
    pub tile: Option<u32>,
    /// The text that it shows.
    pub text: Option<ObjectText>,
    /// A JSON object.
    pub properties: Json,
}

/// The outline of an object of a map. Points are relative to its entity.
///
/// ```
#[doc = in_a_hook!()]
/// /// The points that a guard walks along, if the object was drawn as a line.
/// fn route(object: &MapObject, at: &Transform) -> Vec<Vec2> {
///     match &object.shape {
///         ObjectShape::Polyline(points) | ObjectShape::Polygon(points) => {
///             points.iter().map(|point| at.pos + *point).collect()
///         }
///         _ => vec![at.pos],
///     }
/// }
///
/// let objects = cx.world.iter::<(&MapObject, &Transform)>();
/// let routes = Vec::from_iter(objects.map(|(_, (object, at))| route(object, at)));
/// # });
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ObjectShape {
    /// Only a position.
    #[default]
    Point,
    /// A rectangle of the object's size.
    Rect,
    /// An ellipse of that size.
    Ellipse,
    /// A capsule of that size.
    Capsule,
    /// A closed outline.
    Polygon(Vec<Vec2>),
    /// An open line.
    Polyline(Vec<Vec2>),
}

/// The text of a Tiled text object.
#[derive(Clone, Debug)]
pub struct ObjectText {
    /// What it says.
    pub text: String,
    /// The font size in pixels.
    pub size: f32,
    /// Its colour.
    pub color: Color,
    /// Whether it is bold.
    pub is_bold: bool,
    /// Whether it wraps at the object's width.
    pub wraps: bool,
    /// Where in the object's box it lies: 0, 0.5 or 1 along each axis.
    pub alignment: Vec2,
}

/// The polygons that a shape of this size collides as.
pub fn polygons(shape: &ObjectShape, size: Vec2) -> Vec<Vec<Vec2>> {
    let half = size / 2.0;
    let round = (0..SIDES).map(|nth| {
        Vec2::from_angle((f32::from(nth) + 0.5) * std::f32::consts::TAU / f32::from(SIDES))
    });
    match shape {
        ObjectShape::Polygon(points) => vec![points.clone()],
        ObjectShape::Polyline(points) => {
            let strips = points
                .windows(2)
                .filter(|ends| ends[0].distance(ends[1]) > LINE_RADIUS / 10.0)
                .filter_map(|ends| {
                    let side = (ends[1] - ends[0]).try_normalize()?.perp() * LINE_RADIUS;
                    Some(vec![ends[0] - side, ends[1] - side, ends[1] + side, ends[0] + side])
                });
            strips.collect()
        }
        _ if size.min_element() <= 0.0 => Vec::new(),
        ObjectShape::Point => Vec::new(),
        ObjectShape::Rect => vec![vec![-half, half.with_y(-half.y), half, half.with_x(-half.x)]],
        ObjectShape::Ellipse => vec![round.map(|it| it * half).collect()],
        ObjectShape::Capsule => {
            let radius = half.min_element();
            vec![round.map(|it| it * radius + it.signum() * (half - radius)).collect()]
        }
    }
}
