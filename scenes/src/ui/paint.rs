//! Turns laid-out widgets into draw items. Nothing here affects input or state.

use glam::{Affine2, Vec2, vec2};
use greenroom_protocol::{
    Color, HeldTouchControl, Rect, TouchBinding,
    draw::{Figure, Item, Paint, Picture, TextureRegion},
};

use super::{
    content::Content,
    interaction::Highlights,
    layout::{Layout, PlacedWidget},
    node::{Kind, Node},
};
use crate::outbox::Outbox;

const DISABLED_OPACITY: f32 = 0.4;

/// Appends the widgets' items to the picture, so that they are above everything else in it.
pub(crate) fn paint_widgets(
    layout: &Layout,
    highlights: Highlights,
    held_touch_controls: &[HeldTouchControl],
    picture: &mut Picture,
    outbox: &Outbox,
) {
    for (index, (node, placed)) in layout.nodes.iter().zip(&layout.placed).enumerate() {
        let is_this = |HeldTouchControl { control, .. }: &&HeldTouchControl| {
            node.touch_binding() == Some(&control.binding)
                && placed.rect.contains(control.bounds.center())
        };
        let state = WidgetState {
            focused: highlights.focused == Some(index),
            hovered: highlights.hovered == Some(index),
            pressed: highlights.pressed == Some(index),
            tilt: held_touch_controls.iter().find(is_this).map(|held| held.tilt),
        };
        WidgetPainter { node, placed, state, picture, outbox }.paint(&layout.contents[index]);
    }
}

/// What the player is doing to a control.
#[derive(Clone, Copy)]
struct WidgetState {
    focused: bool,
    hovered: bool,
    pressed: bool,
    /// Set if it is an on-screen control that a finger holds: how far a stick is pushed.
    tilt: Option<Vec2>,
}

/// Paints one widget.
struct WidgetPainter<'a> {
    node: &'a Node,
    placed: &'a PlacedWidget,
    state: WidgetState,
    picture: &'a mut Picture,
    outbox: &'a Outbox,
}

impl WidgetPainter<'_> {
    fn paint(mut self, content: &Content) {
        let (node, inner) = (self.node, self.node.inner(self.placed.rect));
        if let Some((binding, background)) = node.touch_binding().zip(node.style.background) {
            self.touch_control(binding, background);
        } else if let Some(background) = node.style.background {
            self.background(background);
        }
        self.label(inner);
        match (&node.kind, content) {
            (Kind::Toggle(on), _) => self.switch(*on),
            (Kind::Slider(slider), _) => self.slider(slider.share()),
            (Kind::Progress(share), _) => self.bar(inner, node.style.radius, *share),
            (Kind::Image(image), Content::Image(bitmap, source)) => {
                let (bitmap, source, filter) = (bitmap.clone(), *source, image.filter);
                let figure = Figure::Sprite {
                    region: self.picture.texture_regions.len(),
                    size: inner.size(),
                };
                self.picture.texture_regions.push(TextureRegion { bitmap, source, filter });
                self.add(inner.center(), node.style.color, figure);
            }
            _ => {}
        }
    }

    fn background(&mut self, background: Color) {
        let (style, rect) = (&self.node.style, self.placed.rect);
        let fill = match self.state {
            WidgetState { pressed: true, .. } => background.lerp(Color::BLACK, 0.25),
            WidgetState { hovered: true, .. } => background.lerp(style.highlight, 0.25),
            WidgetState { focused: true, .. } => background.lerp(style.highlight, 0.15),
            _ => background,
        };
        self.rect(rect, style.radius, fill, None);
        if self.state.focused {
            self.rect(rect, style.radius, style.accent, Some(2.0));
        } else if let Some(border) = style.border {
            self.rect(rect, style.radius, border, Some(1.0));
        }
    }

    fn touch_control(&mut self, binding: &TouchBinding, background: Color) {
        let (style, rect, tilt) = (&self.node.style, self.placed.rect, self.state.tilt);
        let half = rect.size() / 2.0;
        let radius = style.radius.min(half.min_element());
        let lit = style.accent.alpha(style.accent.a * 0.55);
        let is_button = matches!(binding, TouchBinding::Button(_));
        self.rect(rect, radius, if is_button && tilt.is_some() { lit } else { background }, None);
        if let Some(edge) = tilt.map(|_| style.accent).or(style.border) {
            self.rect(rect, radius, edge, Some(2.0));
        }
        if !is_button {
            let knob = (half.max_element() * 0.4).min(half.min_element() * 0.8);
            let center = rect.center() + tilt.unwrap_or_default() * (half - knob);
            let color = if tilt.is_some() { lit } else { style.color.alpha(style.color.a * 0.3) };
            self.rect(Rect::around(center, Vec2::splat(2.0 * knob)), knob, color, None);
        }
    }

    fn label(&mut self, inner: Rect) {
        let Some(layout) = self.placed.label.clone() else { return };
        let (style, size) = (&self.node.style, self.node.style.text_size);
        let share = vec2(self.placed.label_align.share(), style.vertical_align.share());
        let corner = (inner.min + (inner.size() - layout.extent * size) * share).round();
        self.add(corner, style.color, Figure::Text { layout, size });
    }

    fn switch(&mut self, on: bool) {
        let (style, rect) = (&self.node.style, self.placed.track_rect(self.node));
        let radius = rect.size().y / 2.0;
        self.rect(rect, radius, if on { style.accent } else { style.track }, None);
        let x = if on { rect.max.x - radius } else { rect.min.x + radius };
        self.knob(vec2(x, rect.center().y), radius * 0.75);
    }

    fn slider(&mut self, share: f32) {
        let rect = self.placed.track_rect(self.node);
        let (style, height) = (&self.node.style, rect.size().y);
        let rail = Rect::around(
            rect.center(),
            vec2((rect.size().x - height / 2.0).max(0.0), height / 4.0),
        );
        let x = rect.min.x + height / 2.0 + (rect.size().x - height).max(0.0) * share;
        self.rect(rail, height, style.track, None);
        self.rect(Rect { max: rail.max.with_x(x), ..rail }, height, style.accent, None);
        let center = vec2(x, rect.center().y);
        if self.state.pressed {
            let halo = Rect::around(center, Vec2::splat(height * 1.4));
            self.rect(halo, height, style.accent.alpha(style.accent.a * 0.3), None);
        }
        self.knob(center, height * 0.4);
    }

    fn bar(&mut self, rect: Rect, radius: f32, share: f32) {
        self.rect(rect, radius, self.node.style.track, None);
        // A fill that is narrower than its rounded corners is also made lower, so that it stays
        // inside the track's corners.
        let (width, radius) = (rect.size().x * share, radius.min(rect.size().min_element() / 2.0));
        let size = vec2(width, rect.size().y - (2.0 * radius - width).max(0.0));
        if width > 0.0 {
            let fill = Rect::around(vec2(rect.min.x + width / 2.0, rect.center().y), size);
            self.rect(fill, radius, self.node.style.accent, None);
        }
    }

    fn knob(&mut self, center: Vec2, radius: f32) {
        let shadow = Rect::around(center + vec2(0.0, radius * 0.08), Vec2::splat(radius * 2.3));
        self.rect(shadow, 2.0 * radius, Color::BLACK.alpha(0.3), None);
        let knob = Rect::around(center, Vec2::splat(2.0 * radius));
        let style = &self.node.style;
        match style.background.filter(|_| style.disabled) {
            // A disabled knob is faded but stays opaque, or the track would show through it.
            Some(under) => {
                let figure = Figure::Rect { size: knob.size(), radius, paint: Paint::FILL };
                self.push(center, under.lerp(style.color, DISABLED_OPACITY), figure);
            }
            None => self.rect(knob, radius, style.color, None),
        }
    }

    fn rect(&mut self, rect: Rect, radius: f32, color: Color, stroke: Option<f32>) {
        let paint = stroke.map_or(Paint::FILL, Paint::stroke);
        self.add(rect.center(), color, Figure::Rect { size: rect.size(), radius, paint });
    }

    fn add(&mut self, at: Vec2, color: Color, figure: Figure) {
        let opacity = if self.node.style.disabled { DISABLED_OPACITY } else { 1.0 };
        self.push(at, color.alpha(color.a * opacity), figure);
    }

    fn push(&mut self, at: Vec2, color: Color, figure: Figure) {
        if !(color.r + color.g + color.b + color.a).is_finite() {
            let which =
                self.node.label.as_ref().map_or("a widget".into(), |it| format!("\"{it}\""));
            return self.outbox.misuse(format!(
                "{which} has a colour that is NaN or infinite. Give channels from 0 to 1."
            ));
        }
        self.picture.items.push(Item { transform: Affine2::from_translation(at), color, figure });
    }
}
