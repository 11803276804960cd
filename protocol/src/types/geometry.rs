use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A rectangle whose sides follow the axes.
///
/// ```
#[doc = in_a_hook!()]
/// let room = Rect::new(0.0, 0.0, 1920.0, 540.0);
/// cx.camera.set_bounds(room);
///
/// let exit = Rect::around(vec2(1900.0, 500.0), vec2(40.0, 80.0));
/// assert!(exit.overlaps(room) && exit.contains(vec2(1890.0, 520.0)));
/// # });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// From its top left corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// From its centre and its size.
    #[inline]
    pub fn around(center: Vec2, size: Vec2) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    /// The smallest rectangle that holds all of the points.
    pub fn enclosing(points: impl IntoIterator<Item = Vec2>) -> Self {
        let points = points.into_iter().map(|point| Self { min: point, max: point });
        points
            .reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
            .unwrap_or_default()
    }

    /// Its width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Its centre.
    #[inline]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// Whether the point is inside it or on its edge.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// The part that is in both, if there is any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        self.overlaps(other)
            .then(|| Self { min: self.min.max(other.min), max: self.max.min(other.max) })
    }

    /// Whether the two share any point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}
