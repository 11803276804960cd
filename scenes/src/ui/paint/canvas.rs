//! Adds one widget's items to a picture: checked, faded, moved and clipped.

use glam::{Affine2, Vec2};
use greenroom_protocol::{
    Color, Rect,
    draw::{Figure, Item, Paint, Picture, TextureRegion},
};

use crate::{cx::Cx, ui::node::Node};

pub(super) const DISABLED_OPACITY: f32 = 0.4;

pub(super) struct Canvas<'a> {
    pub(super) cx: &'a Cx,
    pub(super) opacity: f32,
    pub(super) shift: Vec2,
    pub(super) clip: Option<Rect>,
    picture: &'a mut Picture,
    /// The widget's label, for a fault.
    name: Option<&'a String>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(picture: &'a mut Picture, node: &'a Node, cx: &'a Cx) -> Self {
        let opacity = if node.style.disabled { DISABLED_OPACITY } else { 1.0 };
        Self { cx, opacity, shift: Vec2::ZERO, clip: None, picture, name: node.name() }
    }

    pub(super) fn regions(&mut self) -> &mut Vec<TextureRegion> {
        &mut self.picture.texture_regions
    }

    pub(super) fn rect(&mut self, rect: Rect, radius: f32, color: Color, stroke: Option<f32>) {
        let paint = stroke.map_or(Paint::FILL, Paint::stroke);
        self.add(rect.center(), color, Figure::Rect { size: rect.size(), radius, paint });
    }

    pub(super) fn add(&mut self, at: Vec2, color: Color, figure: Figure) {
        self.add_item(Item { transform: Affine2::from_translation(at), color, figure });
    }

    pub(super) fn add_item(&mut self, mut item: Item) {
        let Color { r, g, b, a } = item.color;
        if !(r + g + b + a).is_finite() {
            let which = self.name.map_or("a widget".into(), |it| format!("\"{it}\""));
            return self.cx.outbox.misuse(format!(
                "{which} has a colour that is NaN or infinite. Give channels from 0 to 1."
            ));
        }
        item.color.a *= self.opacity;
        item.transform.translation += self.shift;
        // Widgets are not sorted, so an item's index is its position in drawing order.
        let depth = self.picture.items.len();
        self.picture.items.push(item);
        match (self.clip, self.picture.clips.last_mut()) {
            (Some(clip), Some((depths, last))) if clip == *last && depths.end == depth => {
                depths.end += 1
            }
            (Some(clip), _) => self.picture.clips.push((depth..depth + 1, clip)),
            (None, _) => {}
        }
    }
}
