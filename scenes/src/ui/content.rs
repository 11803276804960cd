//! What a widget holds, once its font or texture has been looked up, and how much room that needs.

use std::sync::Arc;

use glam::{Vec2, vec2};
use greenroom_protocol::{
    Rect, TouchBinding,
    draw::{Bitmap, TextLayout},
};

use super::node::{Kind, Node, clamp_length};
use crate::{cx::Cx, looks::Align, paint::Typeface};

// These sizes are in ems.
const SWITCH_SIZE: Vec2 = vec2(2.2, 1.2);
const TRACK_SIZE: Vec2 = vec2(8.0, 1.2);
const BAR_SIZE: Vec2 = vec2(10.0, 0.6);
const LABEL_GAP: f32 = 1.0;
const TOUCH_BUTTON_SIDE: f32 = 4.0;
const TOUCH_STICK_SIDE: f32 = 8.0;

#[derive(PartialEq)]
pub(super) enum Content {
    Nothing,
    Label(Typeface),
    /// The bitmap, and the part of it that shows.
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
            _ if node.label.is_some() => {
                Self::Label(Typeface::find(node.style.font.as_ref(), node.style.bold, &cx.assets))
            }
            _ => Self::Nothing,
        }
    }

    /// Lays out the label for a widget that may be `max_width` wide. Also returns the size that the
    /// widget needs, with its padding.
    pub(super) fn measure(
        &self,
        node: &Node,
        align: Align,
        max_width: f32,
        cx: &Cx,
    ) -> (Option<Arc<TextLayout>>, Vec2) {
        let (em, padding) = (node.style.text_size, 2.0 * node.padding());
        let part = match &node.kind {
            Kind::Toggle(_) => SWITCH_SIZE * em,
            Kind::Slider(_) => TRACK_SIZE * em,
            Kind::Progress(_) => BAR_SIZE * em,
            Kind::Image(image) => {
                let shown = if let Self::Image(_, source) = self { Some(*source) } else { None };
                image_size(node, image.source.or(shown).map_or(Vec2::ZERO, Rect::size))
            }
            Kind::Touch(binding) => touch_control_size(binding) * em,
            _ => Vec2::ZERO,
        };
        let (Self::Label(typeface), Some(label)) = (self, &node.label) else {
            return (None, part.ceil() + padding);
        };
        // A touch button's label lies on its part, and any other label beside it.
        let beside = match node.kind {
            Kind::Touch(_) => 0.0,
            _ if part.x > 0.0 && !label.is_empty() => part.x + LABEL_GAP * em,
            _ => part.x,
        };
        // The extra 0.01 stops a rounding error from wrapping a label that was given exactly the
        // width that it asked for.
        let ems =
            (max_width - padding.x - beside.ceil() + 0.01).max(0.0) / em.max(f32::MIN_POSITIVE);
        let layout = typeface.lay_out(label, align, ems, &cx.outbox);
        let text = layout.extent * em;
        let size = vec2(text.x.ceil() + beside.ceil(), text.y).max(part).ceil();
        (Some(layout), size + padding)
    }
}

/// Where a toggle's switch or a slider's track is: to the right of a label of this width.
pub(super) fn track_rect(node: &Node, rect: Rect, label_width: f32) -> Rect {
    let (inner, em) = (node.inner(rect), node.style.text_size);
    let whole = inner.size().x;
    let size = match node.kind {
        Kind::Slider(_) if label_width == 0.0 => vec2(whole, TRACK_SIZE.y * em),
        Kind::Slider(_) if node.style.width.is_some() => {
            vec2((whole - label_width - LABEL_GAP * em).max(2.0 * em), TRACK_SIZE.y * em)
        }
        // The track keeps its length however far the slider is stretched, so that the tracks in a
        // menu line up.
        Kind::Slider(_) => TRACK_SIZE * em,
        _ => SWITCH_SIZE * em,
    };
    Rect::around(vec2(inner.max.x - size.x / 2.0, inner.center().y), size)
}

/// The size of an on-screen control in ems. A stick is long on each axis that it moves along.
fn touch_control_size(binding: &TouchBinding) -> Vec2 {
    let side = |is_long| if is_long { TOUCH_STICK_SIDE } else { TOUCH_BUTTON_SIDE };
    match binding {
        TouchBinding::Button(_) => Vec2::splat(TOUCH_BUTTON_SIDE),
        TouchBinding::Stick { x, y } => vec2(side(x.is_some()), side(y.is_some())),
    }
}

/// An image's size. If only its width or its height was given, the other keeps the proportions.
fn image_size(node: &Node, own: Vec2) -> Vec2 {
    let padding = 2.0 * node.padding();
    let scale = match (node.style.width, node.style.height) {
        (Some(width), None) => (width - padding.x) / own.x,
        (None, Some(height)) => (height - padding.y) / own.y,
        _ => 1.0,
    };
    (own * scale).round().map(clamp_length)
}
