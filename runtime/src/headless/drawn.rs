//! The draw list, flattened into a form that a test can assert on.

use glam::Vec2;
use greenroom_protocol::{
    Color, Rect,
    draw::{Figure, Frame, Item, Layer, Picture},
};

/// One shape, outline, sprite or piece of text in the draw list, in logical screen pixels.
///
/// ```
#[doc = in_a_test!()]
/// let mut game = Game::new("pong").headless(Level).await?;
/// let ball = (Transform::at(100.0, 50.0), Shape::circle(8.0).color(Color::GOLD));
/// game.with(|_: &mut Level, cx| cx.world.spawn(ball)).await?;
/// game.step(1).await?;
/// let ball = game.drawn().into_iter().find(|it| it.color == Color::GOLD).unwrap();
/// assert_eq!(ball.bounds.center(), vec2(100.0, 50.0));
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// The smallest upright rectangle that holds it.
    pub bounds: Rect,
    /// Its rotation in radians, clockwise.
    pub rotation: f32,
    /// Its colour, with every opacity applied.
    pub color: Color,
    /// What it says, if it is text.
    pub text: Option<String>,
    /// If it is a sprite, the part of its texture that it shows, in that texture's pixels.
    pub source: Option<Rect>,
}

impl Drawn {
    /// What the frame shows, back to front. Of the effects, only opacity and clipping count.
    pub(super) fn all(frame: &Frame) -> Vec<Self> {
        Self::within(&frame.layers, Rect { min: Vec2::ZERO, max: frame.size.as_vec2() })
    }

    fn within(layers: &[Layer], screen: Rect) -> Vec<Self> {
        let of_layer = |layer: &Layer| match layer {
            Layer::Picture(picture) => {
                let sections = picture.sections().into_iter().flat_map(|(depths, clip)| {
                    let all = depths.map(|depth| Self::of(picture.at_depth(depth), picture));
                    all.filter(move |it| clip.is_none_or(|clip| it.bounds.overlaps(clip)))
                });
                sections.collect()
            }
            Layer::Shaded { layers, .. } => Self::within(layers, screen),
            Layer::Group { layers, effects, offset } => {
                let mut all = Self::within(layers, screen);
                all.retain_mut(|Self { bounds, color, .. }| {
                    let shows = effects.clip.is_none_or(|clip| bounds.overlaps(clip));
                    *bounds = Rect { min: bounds.min + *offset, max: bounds.max + *offset };
                    color.a *= effects.opacity;
                    shows && color.a > 0.0
                });
                all
            }
        };
        layers
            .iter()
            .flat_map(of_layer)
            .filter(|drawn: &Self| drawn.bounds.overlaps(screen))
            .collect()
    }

    fn of(item: &Item, picture: &Picture) -> Self {
        let text = match &item.figure {
            Figure::Text { layout, .. } => Some(layout.text.clone()),
            _ => None,
        };
        Self {
            bounds: item.bounds(),
            rotation: item.transform.x_axis.to_angle(),
            color: item.color,
            text,
            source: if let Figure::Sprite { region, .. } = item.figure {
                Some(picture.texture_regions[region].source)
            } else {
                None
            },
        }
    }
}
