use glam::Vec2;
use greenroom_protocol::{
    Color, Rect,
    draw::{Figure, Frame, Item},
};

/// One shape, outline or piece of text in the draw list, in logical screen pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// The smallest upright rectangle that holds it.
    pub bounds: Rect,
    /// Radians, clockwise.
    pub rotation: f32,
    /// With every opacity applied.
    pub color: Color,
    /// What it says, if it is text.
    pub text: Option<String>,
}

impl Drawn {
    /// What the frame shows, back to front.
    pub(super) fn all(frame: &Frame) -> impl Iterator<Item = Self> {
        let screen = Rect { min: Vec2::ZERO, max: frame.size.as_vec2() };
        let items = frame.pictures().into_iter().flat_map(|picture| &picture.items);
        items.map(Self::of).filter(move |drawn| drawn.bounds.overlaps(screen))
    }

    fn of(item: &Item) -> Self {
        let text = match &item.figure {
            Figure::Text { layout, .. } => Some(layout.text.clone()),
            _ => None,
        };
        Self {
            bounds: item.bounds(),
            rotation: item.transform.x_axis.to_angle(),
            color: item.color,
            text,
        }
    }
}
