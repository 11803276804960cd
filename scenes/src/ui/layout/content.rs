//! What a widget holds, once its font or texture has been looked up, and how much room that needs.

use std::sync::Arc;

use glam::{Affine2, Vec2, vec2};
use greenroom_protocol::{Color, Rect, TouchBinding, draw::TextureRegion};

use crate::{
    cx::Cx,
    looks::{Align, ResolvedSprite},
    text::{ResolvedSpans, ShapedText, Typeface},
    ui::{
        node::{Kind, Node},
        style::clamp_length,
    },
};

// These sizes are in ems.
const SWITCH_SIZE: Vec2 = vec2(2.2, 1.2);
const TRACK_SIZE: Vec2 = vec2(8.0, 1.2);
const BAR_SIZE: Vec2 = vec2(10.0, 0.6);
const FIELD_SIZE: Vec2 = vec2(12.0, 1.2);
const SLOT_SIDE: f32 = 2.4;
pub(super) const ARROW_WIDTH: f32 = 1.2;
const LABEL_GAP: f32 = 1.0;
const TOUCH_BUTTON_SIDE: f32 = 4.0;
const TOUCH_STICK_SIDE: f32 = 8.0;

#[derive(PartialEq)]
pub(in crate::ui) enum Content {
    Nothing,
    Text(Typeface, ResolvedSpans),
    Image(ResolvedSprite),
}

/// A widget's label, and the room that it needs without its children.
pub(super) struct Measurement {
    pub(super) label: Option<Arc<ShapedText>>,
    /// The size of what it shows besides its label.
    pub(super) part: Vec2,
    /// With its padding.
    pub(super) size: Vec2,
}

impl Content {
    pub(in crate::ui) fn find(node: &Node, cx: &Cx) -> Self {
        let report = |problem| cx.outbox.misuse(format!("a view's sprite {problem}"));
        match &node.kind {
            Kind::Image(image) => match cx.assets.bitmap(&image.texture) {
                Some((bitmap, is_placeholder)) => {
                    let whole = bitmap.whole();
                    let source = image.source.filter(|_| !is_placeholder).unwrap_or(whole);
                    let region =
                        TextureRegion { bitmap: bitmap.clone(), source, filter: image.filter };
                    Self::Image(ResolvedSprite {
                        region,
                        color: Color::WHITE,
                        flips: Affine2::IDENTITY,
                    })
                }
                None => Self::Nothing,
            },
            Kind::Sprite(sprite) => {
                let resolved = sprite.resolve(&cx.assets, cx.settings.filter).map_err(report);
                resolved.ok().flatten().map_or(Self::Nothing, Self::Image)
            }
            _ if node.label.is_some() || node.field().is_some() => {
                let spans = node.extras.as_ref().map(|extras| {
                    ResolvedSpans::new(&extras.spans, (&cx.assets, cx.settings.filter), report)
                });
                let typeface =
                    Typeface::find(node.style.font.as_ref(), node.style.bold, &cx.assets);
                Self::Text(typeface, spans.unwrap_or_default())
            }
            _ => Self::Nothing,
        }
    }

    /// Lays out plain text in the widget's font, and does not wrap it.
    pub(in crate::ui) fn line(&self, text: &str, cx: &Cx) -> Option<Arc<ShapedText>> {
        let Self::Text(typeface, _) = self else { return None };
        Some(typeface.lay_out(
            (text, &ResolvedSpans::default()),
            Align::Left,
            f32::INFINITY,
            &cx.assets,
        ))
    }

    /// Measures a widget whose label does not wrap.
    pub(super) fn measure(&self, node: &Node, align: Align, cx: &Cx) -> Measurement {
        let em = node.style.text_size;
        let shown = if let Self::Image(it) = self { Some(it.region.source.size()) } else { None };
        let part = match &node.kind {
            Kind::Toggle(_) => SWITCH_SIZE * em,
            Kind::Slider(_) => TRACK_SIZE * em,
            Kind::Choice(options, _) => {
                let lines = options.iter().filter_map(|option| self.line(option, cx));
                let largest = lines.map(|it| it.layout.extent).fold(Vec2::ZERO, Vec2::max);
                (largest + Vec2::X * 2.0 * ARROW_WIDTH) * em
            }
            Kind::Slot => Vec2::splat(SLOT_SIDE * em),
            Kind::Field(_) => FIELD_SIZE * em,
            Kind::Progress(_) => BAR_SIZE * em,
            Kind::Image(image) => image_size(node, image.source.map(Rect::size).or(shown)),
            Kind::Sprite(sprite) => image_size(node, sprite.known_size().or(shown)),
            Kind::Touch(binding) => touch_control_size(binding) * em,
            _ => Vec2::ZERO,
        };
        Measurement::new(node, self.label(node, align, f32::INFINITY, cx), part)
    }

    /// Wraps the label of a measured widget, if that is wider than `max_width`.
    pub(super) fn wrap(
        &self,
        node: &Node,
        unwrapped: Measurement,
        align: Align,
        max_width: f32,
        cx: &Cx,
    ) -> Measurement {
        // The extra 0.01 stops a rounding error from wrapping a label that was given exactly the
        // width that it asked for.
        let room =
            max_width - 2.0 * node.padding().x - width_beside_label(node, unwrapped.part) + 0.01;
        let ems = room.max(0.0) / node.style.text_size.max(f32::MIN_POSITIVE);
        match &unwrapped.label {
            Some(label) if label.layout.extent.x > ems => {
                Measurement::new(node, self.label(node, align, ems, cx), unwrapped.part)
            }
            _ => unwrapped,
        }
    }

    /// Lays out the widget's label, in lines of at most `ems`.
    fn label(&self, node: &Node, align: Align, ems: f32, cx: &Cx) -> Option<Arc<ShapedText>> {
        let Self::Text(typeface, spans) = self else { return None };
        Some(typeface.lay_out((node.label.as_ref()?, spans), align, ems, &cx.assets))
    }
}

impl Measurement {
    fn new(node: &Node, label: Option<Arc<ShapedText>>, part: Vec2) -> Self {
        let inner = label.as_ref().map_or(part, |label| {
            let text = label.layout.extent * node.style.text_size;
            vec2(text.x.ceil() + width_beside_label(node, part), text.y).max(part)
        });
        Self { label, part, size: inner.ceil() + 2.0 * node.padding() }
    }
}

/// A touch button's label lies on its part, and any other label beside it.
fn width_beside_label(node: &Node, part: Vec2) -> f32 {
    let has_text = node.label.as_ref().is_some_and(|it| !it.is_empty());
    match node.kind {
        Kind::Touch(_) => 0.0,
        _ if part.x > 0.0 && has_text => (part.x + LABEL_GAP * node.style.text_size).ceil(),
        _ => part.x.ceil(),
    }
}

/// Where a widget's switch, track or option goes, to the right of its label.
pub(super) fn part_rect(node: &Node, rect: Rect, label_width: f32, part: Vec2) -> Rect {
    let (inner, em) = (node.inner(rect), node.style.text_size);
    let whole = inner.size().x;
    let size = match node.kind {
        Kind::Slider(_) | Kind::Choice(..) if label_width == 0.0 => vec2(whole, part.y),
        Kind::Slider(_) if node.style.width.is_some() => {
            vec2((whole - label_width - LABEL_GAP * em).max(2.0 * em), part.y)
        }
        // The track keeps its length however far the slider is stretched, so that the tracks in a
        // menu line up.
        _ => part,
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
fn image_size(node: &Node, own: Option<Vec2>) -> Vec2 {
    let (own, padding) = (own.unwrap_or_default(), 2.0 * node.padding());
    let scale = match (node.style.width, node.style.height) {
        (Some(width), None) => (width - padding.x) / own.x,
        (None, Some(height)) => (height - padding.y) / own.y,
        _ => 1.0,
    };
    (own * scale).round().map(clamp_length)
}
