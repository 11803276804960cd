//! What a widget holds, once its font or texture has been looked up, and how much room that needs.

use std::sync::Arc;

use glam::{Vec2, vec2};
use greenroom_protocol::{
    Rect,
    draw::{Bitmap, TextLayout},
};

use super::node::{Kind, Node, length};
use crate::{cx::Cx, looks::Align, paint::Typeface};

// In ems.
const SWITCH: Vec2 = vec2(2.2, 1.2);
const TRACK: Vec2 = vec2(8.0, 1.2);
const BAR: Vec2 = vec2(10.0, 0.6);
const AFTER_LABEL: f32 = 1.0;

#[derive(PartialEq)]
pub(super) enum Content {
    Nothing,
    Label(Typeface),
    /// The pixels, and the part of them that shows.
    Image(Arc<Bitmap>, Rect),
}

impl Content {
    pub(super) fn find(node: &Node, cx: &Cx) -> Self {
        match &node.kind {
            Kind::Image(image) => match cx.assets.bitmap(&image.texture) {
                Some((bitmap, is_placeholder)) => {
                    let whole = Rect { min: Vec2::ZERO, max: bitmap.size.as_vec2() };
                    let source = image.source.filter(|_| !is_placeholder).unwrap_or(whole);
                    Self::Image(bitmap.clone(), source)
                }
                None => Self::Nothing,
            },
            _ if node.label.is_some() => Self::Label(Typeface::find(
                node.style.font.as_ref(),
                node.style.bold,
                &cx.draw_context(),
            )),
            _ => Self::Nothing,
        }
    }

    /// Its label, and its size with its padding, in a widget that may be `room` wide.
    pub(super) fn measure(
        &self,
        node: &Node,
        align: Align,
        room: f32,
        cx: &Cx,
    ) -> (Option<Arc<TextLayout>>, Vec2) {
        let (em, padding) = (node.style.text_size, 2.0 * node.padding());
        let part = match &node.kind {
            Kind::Toggle(_) => SWITCH * em,
            Kind::Slider(_) => TRACK * em,
            Kind::Progress(_) => BAR * em,
            Kind::Image(image) => {
                let shown = if let Self::Image(_, source) = self { Some(*source) } else { None };
                fitted(node, image.source.or(shown).map_or(Vec2::ZERO, Rect::size))
            }
            _ => Vec2::ZERO,
        };
        let (Self::Label(typeface), Some(label)) = (self, &node.label) else {
            return (None, part.ceil() + padding);
        };
        let beside =
            if part.x > 0.0 && !label.is_empty() { part.x + AFTER_LABEL * em } else { part.x };
        // The slack keeps rounding from wrapping a label that was given just the room it asked for.
        let ems = (room - padding.x - beside.ceil() + 0.01).max(0.0) / em.max(f32::MIN_POSITIVE);
        let layout = typeface.lay_out(label, align, ems, &cx.draw_context());
        let text = layout.extent * em;
        (Some(layout), vec2(text.x.ceil() + beside.ceil(), text.y.max(part.y).ceil()) + padding)
    }
}

/// Where a toggle's switch or a slider's track is: to the right of a label of this width.
pub(super) fn mechanism(node: &Node, rect: Rect, label_width: f32) -> Rect {
    let (inner, em) = (node.inner(rect), node.style.text_size);
    let whole = inner.size().x;
    let size = match node.kind {
        Kind::Slider(_) if label_width == 0.0 => vec2(whole, TRACK.y * em),
        Kind::Slider(_) if node.style.width.is_some() => {
            vec2((whole - label_width - AFTER_LABEL * em).max(2.0 * em), TRACK.y * em)
        }
        // However far it is stretched, so that the tracks in a menu line up.
        Kind::Slider(_) => TRACK * em,
        _ => SWITCH * em,
    };
    Rect::around(vec2(inner.max.x - size.x / 2.0, inner.center().y), size)
}

/// An image's size, scaled to the one side that was given.
fn fitted(node: &Node, own: Vec2) -> Vec2 {
    let padding = 2.0 * node.padding();
    let scale = match (node.style.width, node.style.height) {
        (Some(width), None) => (width - padding.x) / own.x,
        (None, Some(height)) => (height - padding.y) / own.y,
        _ => 1.0,
    };
    (own * scale).round().map(length)
}
