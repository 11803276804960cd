//! One declared widget.

use glam::{Vec2, vec2};
use greenroom_protocol::{Color, Rect, Theme, TouchBinding, draw::Filter};

use super::{
    slider::Slider,
    style::{Style, clamp_length},
};
use crate::{
    assets::Texture,
    looks::{Align, Span, Sprite},
    text::Decoration,
};

/// A place on the screen.
///
/// ```
#[doc = in_a_scene!()]
/// fn view(&self, _: &Cx, view: &mut View<Self>) {
///     view.anchored(Anchor::TopRight, |view| {
///         view.text(format!("Score {}", self.score));
///     });
/// }
/// # }
/// # assert!(game.drawn()[0].bounds.min.x > 480.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named for its place")]
#[rustfmt::skip]
pub enum Anchor {
    TopLeft, Top, TopRight,
    Left, Center, Right,
    BottomLeft, Bottom, BottomRight,
}

impl Anchor {
    /// The anchor as a fraction of the screen: (0, 0) at the top left, and (1, 1) at the bottom
    /// right.
    pub(super) fn share(self) -> Vec2 {
        let index = self as u8;
        vec2(f32::from(index % 3), f32::from(index / 3)) / 2.0
    }

    pub(super) fn side(self) -> Align {
        [Align::Left, Align::Center, Align::Right][self as usize % 3]
    }
}

/// In a list of nodes, parents come before their children.
#[derive(Clone, PartialEq)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) label: Option<String>,
    /// What it is known by from one frame to the next, if not by its label or its place.
    pub(super) key: Option<String>,
    pub(super) place: Place,
    pub(super) style: Style,
    pub(super) extras: Option<Box<Extras>>,
}

/// The indices of all that is inside a node.
pub(super) fn descendants(nodes: &[Node], node: usize) -> impl Iterator<Item = usize> {
    let is_inside = move |&it: &usize| nodes[it].parent().is_some_and(|parent| parent >= node);
    (node + 1..nodes.len()).take_while(is_inside)
}

/// What few widgets have. It is kept apart, so that the others stay small.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Extras {
    /// What a control that has no label is called: its placeholder, or the first text in it.
    pub(super) name: Option<String>,
    pub(super) spans: Vec<Span>,
    pub(super) decoration: Decoration,
    /// A text node of its own, which is in no list.
    pub(super) tooltip: Option<Node>,
    pub(super) has_hover_handler: bool,
    /// The vertical offset that a scroll area opens with.
    pub(super) start_offset: f32,
    pub(super) hud: Option<PlayerHud>,
}

/// Marks a widget as part of one player's own display.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PlayerHud {
    pub(super) viewport: Rect,
    /// In an online match, the player whose machine shows it.
    pub(super) only_for: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    Column,
    Row,
    /// The number of columns.
    Grid(usize),
    /// A scroll area. That of a list has rows.
    Scroll(Option<Rows>),
    Text,
    Button,
    Toggle(bool),
    Slider(Slider),
    /// The options, and the index of the chosen one.
    Choice(Vec<String>, usize),
    Slot,
    Field(Field),
    /// The fraction that is filled, from 0 to 1.
    Progress(f32),
    Image(Image),
    Sprite(Box<Sprite>),
    /// An on-screen stick or button.
    Touch(Box<TouchBinding>),
}

/// The rows of a list. Only those that may show are declared, as its children.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Rows {
    pub(super) count: usize,
    pub(super) height: f32,
    /// The rows from `first` to before `end` may show.
    pub(super) first: usize,
    pub(super) end: usize,
    /// This one is declared wherever it is, so that the focus is not lost with it.
    pub(super) focused: Option<usize>,
}

impl Rows {
    /// The indices of the rows that are declared, in order.
    pub(super) fn declared(self) -> impl Iterator<Item = usize> {
        let before = self.focused.filter(|&it| it < self.first);
        let after = self.focused.filter(|it| (self.end..self.count).contains(it));
        before.into_iter().chain(self.first..self.end).chain(after)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Field {
    pub(super) text: String,
    /// In characters as people see them.
    pub(super) max_length: usize,
    pub(super) has_submit_handler: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct Image {
    pub(super) texture: Texture,
    pub(super) source: Option<Rect>,
    pub(super) filter: Filter,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Screen(Anchor),
    /// The index of the parent node.
    Inside(usize),
}

impl Node {
    pub(super) fn new(kind: Kind, label: Option<String>, place: Place, theme: &Theme) -> Self {
        let style = match kind {
            Kind::Column | Kind::Row | Kind::Grid(_) | Kind::Text => Style::plain(theme),
            Kind::Scroll(_) => Style { takes_keys: true, ..Style::plain(theme) },
            Kind::Button
            | Kind::Toggle(_)
            | Kind::Slider(_)
            | Kind::Choice(..)
            | Kind::Field(_) => Style::control(theme),
            Kind::Slot => {
                let (padding, align) =
                    (clamp_length(theme.control_padding) / 2.0, Some(Align::Center));
                Style { padding, align, gap: 0.0, ..Style::control(theme) }
            }
            Kind::Progress(_) => {
                Style { radius: clamp_length(theme.control_radius), ..Style::plain(theme) }
            }
            Kind::Image(_) => Style { color: Color::WHITE, ..Style::plain(theme) },
            Kind::Sprite(ref sprite) => Style { color: sprite.color, ..Style::plain(theme) },
            Kind::Touch(_) => Style::touch_control(theme),
        };
        Self { kind, label, key: None, place, style, extras: None }
    }

    pub(super) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    /// Its label, or what stands for one.
    pub(super) fn name(&self) -> Option<&String> {
        self.label.as_ref().or_else(|| self.extras.as_ref()?.name.as_ref())
    }

    /// Whether the pointer and the focus operate it.
    pub(super) fn is_control(&self) -> bool {
        use Kind::{Button, Choice, Field, Slider, Slot, Toggle};
        matches!(self.kind, Button | Toggle(_) | Slider(_) | Choice(..) | Slot | Field(_))
    }

    pub(super) fn is_scroll_area(&self) -> bool {
        matches!(self.kind, Kind::Scroll(_))
    }

    /// Whether it has a tooltip or a handler for hovering.
    pub(super) fn is_hoverable(&self) -> bool {
        self.extras.as_ref().is_some_and(|it| it.tooltip.is_some() || it.has_hover_handler)
    }

    /// Whether the player can do anything to it, so that it must be known again in the next frame.
    pub(super) fn is_interactive(&self) -> bool {
        self.is_control() || self.is_scroll_area() || self.is_hoverable()
    }

    /// Whether the pointer stops at it.
    pub(super) fn is_solid(&self) -> bool {
        (self.style.background.is_some() || self.is_interactive()) && self.only_for().is_none()
    }

    pub(super) fn hud(&self) -> Option<PlayerHud> {
        self.extras.as_ref()?.hud
    }

    /// The player whose machine shows it, if not every machine does.
    pub(super) fn only_for(&self) -> Option<usize> {
        self.hud()?.only_for
    }

    /// Whether its children are side by side.
    pub(super) fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Row | Kind::Button)
    }

    /// What it holds down, if it is an on-screen stick or button.
    pub(super) fn touch_binding(&self) -> Option<&TouchBinding> {
        if let Kind::Touch(binding) = &self.kind { Some(binding) } else { None }
    }

    pub(super) fn field(&self) -> Option<&Field> {
        if let Kind::Field(field) = &self.kind { Some(field) } else { None }
    }

    pub(super) fn parent(&self) -> Option<usize> {
        if let Place::Inside(parent) = self.place { Some(parent) } else { None }
    }

    /// The horizontal and the vertical padding on each side.
    pub(super) fn padding(&self) -> Vec2 {
        let is_wide = self.is_control() && !matches!(self.kind, Kind::Slot | Kind::Field(_));
        vec2(if is_wide { 2.0 } else { 1.0 }, 1.0) * self.style.padding
    }

    /// The part of the widget's rectangle that is inside its padding.
    pub(super) fn inner(&self, rect: Rect) -> Rect {
        Rect::around(rect.center(), (rect.size() - 2.0 * self.padding()).max(Vec2::ZERO))
    }
}
