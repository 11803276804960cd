//! Paints one widget.

use glam::{Affine2, Vec2, vec2};
use greenroom_protocol::{
    Color, Rect, TouchBinding,
    draw::{Figure, Item, Paint},
};

use super::{
    canvas::{Canvas, DISABLED_OPACITY},
    skin,
};
use crate::ui::{
    layout::{Content, Layout, PlacedWidget, ScrollArea},
    node::{Kind, Node},
};

const BAR_WIDTH: f32 = 8.0;

/// What the player is doing to a control.
#[derive(Clone, Copy, Default)]
pub(super) struct WidgetState {
    pub(super) focused: bool,
    pub(super) hovered: bool,
    pub(super) pressed: bool,
    /// Set if it is an on-screen control that a finger holds: how far a stick is pushed.
    pub(super) tilt: Option<Vec2>,
}

pub(super) struct WidgetPainter<'a, 'b> {
    node: &'a Node,
    content: &'a Content,
    placed: &'a PlacedWidget,
    area: Option<&'a ScrollArea>,
    state: WidgetState,
    canvas: &'a mut Canvas<'b>,
}

impl<'a, 'b> WidgetPainter<'a, 'b> {
    pub(super) fn new(
        layout: &'a Layout,
        index: usize,
        state: WidgetState,
        canvas: &'a mut Canvas<'b>,
    ) -> Self {
        let (node, content, placed) =
            (&layout.nodes[index], &layout.contents[index], &layout.placed[index]);
        Self { node, content, placed, area: layout.area(index), state, canvas }
    }

    pub(super) fn paint(mut self) {
        let (node, inner) = (self.node, self.node.inner(self.placed.rect));
        if let Some((binding, background)) = node.touch_binding().zip(node.style.background) {
            self.touch_control(binding, background);
        } else if let Some(background) = node.style.background {
            self.background(background);
        }
        self.label(inner);
        self.area.into_iter().for_each(|area| self.scroll_bars(area));
        match (&node.kind, self.content) {
            (Kind::Toggle(on), _) => self.switch(*on),
            (Kind::Slider(slider), _) => self.slider(slider.share()),
            (Kind::Choice(options, chosen), _) => self.choice(options.get(*chosen)),
            (Kind::Progress(share), _) => self.bar(inner, node.style.radius, *share),
            (_, Content::Image(image)) => {
                let item = image.item(
                    Affine2::from_translation(inner.center()),
                    inner.size(),
                    self.canvas.regions(),
                );
                self.canvas.add_item(Item { color: node.style.color, ..item });
            }
            _ => {}
        }
    }

    fn background(&mut self, background: Color) {
        let (style, rect) = (&self.node.style, self.placed.rect);
        let (tint, amount) = match self.state {
            WidgetState { pressed: true, .. } => (Color::BLACK, 0.25),
            WidgetState { hovered: true, .. } => (style.highlight, 0.25),
            WidgetState { focused: true, .. } => (style.highlight, 0.15),
            _ => (background, 0.0),
        };
        let is_skinned = style.skin.as_ref().is_some_and(|it| skin::paint(it, rect, self.canvas));
        if !is_skinned {
            let fill = if amount > 0.0 { background.lerp(tint, amount) } else { background };
            self.canvas.rect(rect, style.radius, fill, None);
        } else if amount > 0.0 {
            self.canvas.rect(rect, style.radius, tint.alpha(amount), None);
        }
        if self.state.focused {
            self.canvas.rect(rect, style.radius, style.accent, Some(2.0));
        } else if let Some(border) = style.border.filter(|_| !is_skinned) {
            self.canvas.rect(rect, style.radius, border, Some(1.0));
        }
    }

    fn touch_control(&mut self, binding: &TouchBinding, background: Color) {
        let (style, rect, tilt) = (&self.node.style, self.placed.rect, self.state.tilt);
        let half = rect.size() / 2.0;
        let radius = style.radius.min(half.min_element());
        let lit = style.accent.alpha(style.accent.a * 0.55);
        let is_button = matches!(binding, TouchBinding::Button(_));
        self.canvas.rect(
            rect,
            radius,
            if is_button && tilt.is_some() { lit } else { background },
            None,
        );
        if let Some(edge) = tilt.map(|_| style.accent).or(style.border) {
            self.canvas.rect(rect, radius, edge, Some(2.0));
        }
        if !is_button {
            let knob = (half.max_element() * 0.4).min(half.min_element() * 0.8);
            let center = rect.center() + tilt.unwrap_or_default() * (half - knob);
            let color = if tilt.is_some() { lit } else { style.color.alpha(style.color.a * 0.3) };
            self.canvas.rect(Rect::around(center, Vec2::splat(2.0 * knob)), knob, color, None);
        }
    }

    fn label(&mut self, inner: Rect) {
        let Some(label) = &self.placed.label else { return };
        let (style, size) = (&self.node.style, self.node.style.text_size);
        let share = vec2(self.placed.label_align.share(), style.vertical_align.share());
        let corner = (inner.min + (inner.size() - label.layout.extent * size) * share).round();
        let Some((extras, Content::Text(_, spans))) =
            self.node.extras.as_ref().map(|it| (it, self.content))
        else {
            return self.canvas.add(
                corner,
                style.color,
                Figure::Text { layout: label.layout.clone(), size },
            );
        };
        let layout = extras.decoration.apply(label, size);
        let pictures = spans.picture_items((label, size, layout.text.len()), self.canvas.regions());
        self.canvas.add(corner, style.color, Figure::Text { layout, size });
        for Item { transform, color, figure } in pictures {
            let (transform, color) = (
                Affine2::from_translation(corner) * transform,
                color.alpha(color.a * style.color.a),
            );
            self.canvas.add_item(Item { transform, color, figure });
        }
    }

    fn choice(&mut self, option: Option<&String>) {
        let (style, size) = (&self.node.style, self.node.style.text_size);
        if let Some(line) = option.and_then(|it| self.content.line(it, self.canvas.cx)) {
            let corner =
                self.placed.part_rect(self.node).center() - line.layout.extent * size / 2.0;
            self.canvas.add(
                corner.round(),
                style.color,
                Figure::Text { layout: line.layout.clone(), size },
            );
        }
        for (rect, way) in self.placed.arrow_rects(self.node).into_iter().zip([-1.0, 1.0]) {
            let points =
                [vec2(way, 0.0), vec2(-way, -1.4), vec2(-way, 1.4)].map(|it| it * size * 0.2);
            self.canvas.add(
                rect.center(),
                style.accent,
                Figure::Polygon { points: points.into(), paint: Paint::FILL },
            );
        }
    }

    fn scroll_bars(&mut self, area: &ScrollArea) {
        let style = &self.node.style;
        let thumb_color =
            if self.state.focused { style.accent } else { style.color.alpha(style.color.a * 0.55) };
        for bar in area.bars() {
            for (mut rect, color) in [(bar.track, style.track), (bar.thumb, thumb_color)] {
                rect.min[1 - bar.axis] = rect.max[1 - bar.axis] - BAR_WIDTH;
                self.canvas.rect(rect, BAR_WIDTH, color, None);
            }
        }
    }

    fn switch(&mut self, on: bool) {
        let (style, rect) = (&self.node.style, self.placed.part_rect(self.node));
        let radius = rect.size().y / 2.0;
        self.canvas.rect(rect, radius, if on { style.accent } else { style.track }, None);
        let x = if on { rect.max.x - radius } else { rect.min.x + radius };
        self.knob(vec2(x, rect.center().y), radius * 0.75);
    }

    fn slider(&mut self, share: f32) {
        let rect = self.placed.part_rect(self.node);
        let (style, height) = (&self.node.style, rect.size().y);
        let rail = Rect::around(
            rect.center(),
            vec2((rect.size().x - height / 2.0).max(0.0), height / 4.0),
        );
        let x = rect.min.x + height / 2.0 + (rect.size().x - height).max(0.0) * share;
        self.canvas.rect(rail, height, style.track, None);
        self.canvas.rect(Rect { max: rail.max.with_x(x), ..rail }, height, style.accent, None);
        let center = vec2(x, rect.center().y);
        if self.state.pressed {
            let halo = Rect::around(center, Vec2::splat(height * 1.4));
            self.canvas.rect(halo, height, style.accent.alpha(style.accent.a * 0.3), None);
        }
        self.knob(center, height * 0.4);
    }

    fn bar(&mut self, rect: Rect, radius: f32, share: f32) {
        self.canvas.rect(rect, radius, self.node.style.track, None);
        // A fill that is narrower than its rounded corners is also made lower, so that it stays
        // inside the track's corners.
        let (width, radius) = (rect.size().x * share, radius.min(rect.size().min_element() / 2.0));
        let size = vec2(width, rect.size().y - (2.0 * radius - width).max(0.0));
        if width > 0.0 {
            let fill = Rect::around(vec2(rect.min.x + width / 2.0, rect.center().y), size);
            self.canvas.rect(fill, radius, self.node.style.accent, None);
        }
    }

    fn knob(&mut self, center: Vec2, radius: f32) {
        let shadow = Rect::around(center + vec2(0.0, radius * 0.08), Vec2::splat(radius * 2.3));
        self.canvas.rect(shadow, 2.0 * radius, Color::BLACK.alpha(0.3), None);
        let knob = Rect::around(center, Vec2::splat(2.0 * radius));
        let style = &self.node.style;
        match style.background.filter(|_| style.disabled) {
            // A disabled knob is faded but stays opaque, or the track would show through it.
            Some(under) => {
                let opacity = std::mem::replace(&mut self.canvas.opacity, 1.0);
                self.canvas.rect(knob, radius, under.lerp(style.color, DISABLED_OPACITY), None);
                self.canvas.opacity = opacity;
            }
            None => self.canvas.rect(knob, radius, style.color, None),
        }
    }
}
