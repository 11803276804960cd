use glam::{Vec2, vec2};
use greenroom_protocol::{Color, Rect, Theme, draw::Filter};

use super::slider::Slider;
use crate::{
    assets::{Font, Handle, Texture},
    looks::Align,
};

/// Far past any screen, and small enough that no sum of lengths overflows.
const LONGEST: f32 = 1e6;

/// A place on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named for its place")]
#[rustfmt::skip]
pub enum Anchor {
    TopLeft, Top, TopRight,
    Left, Center, Right,
    BottomLeft, Bottom, BottomRight,
}

impl Anchor {
    /// (0, 0) at the top left and (1, 1) at the bottom right.
    pub(super) fn share(self) -> Vec2 {
        let index = self as u8;
        vec2(f32::from(index % 3), f32::from(index / 3)) / 2.0
    }

    pub(super) fn side(self) -> Align {
        [Align::Left, Align::Center, Align::Right][self as usize % 3]
    }
}

/// One declared widget. Parents come before their children.
#[derive(Clone, PartialEq)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) label: Option<String>,
    /// From [`Widget::id`](super::Widget::id).
    pub(super) key: Option<String>,
    pub(super) place: Place,
    pub(super) style: Style,
}

#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    Column,
    Row,
    Text,
    Button,
    Toggle(bool),
    Slider(Slider),
    /// The share that is done.
    Progress(f32),
    Image(Image),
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
    Inside(usize),
}

#[derive(Clone, PartialEq)]
pub(super) struct Style {
    pub(super) text_size: f32,
    pub(super) font: Option<Font>,
    pub(super) bold: bool,
    pub(super) color: Color,
    pub(super) accent: Color,
    /// What the background leans to under the pointer or the focus.
    pub(super) glow: Color,
    pub(super) track: Color,
    pub(super) background: Option<Color>,
    pub(super) edge: Option<Color>,
    pub(super) radius: f32,
    pub(super) padding: f32,
    pub(super) gap: f32,
    pub(super) margin: f32,
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) wrap: Option<f32>,
    pub(super) align: Option<Align>,
    /// Turned a quarter, so that left is the top.
    pub(super) vertical: Align,
    pub(super) offset: Vec2,
    pub(super) takes_keys: bool,
    pub(super) focus_first: bool,
    pub(super) disabled: bool,
}

impl Style {
    pub(super) fn of(kind: &Kind, theme: &Theme) -> Self {
        let plain = Self {
            text_size: length(theme.text_size),
            font: theme.font.as_deref().map(handle),
            bold: false,
            color: theme.text,
            accent: theme.accent,
            glow: theme.accent,
            track: theme.track,
            background: None,
            edge: None,
            radius: 0.0,
            padding: 0.0,
            gap: length(theme.gap),
            margin: length(theme.margin),
            width: None,
            height: None,
            wrap: None,
            align: None,
            vertical: Align::Center,
            offset: Vec2::ZERO,
            takes_keys: false,
            focus_first: false,
            disabled: false,
        };
        match kind {
            Kind::Column | Kind::Row | Kind::Text => plain,
            Kind::Button | Kind::Toggle(_) | Kind::Slider(_) => Self {
                background: Some(theme.control),
                radius: length(theme.control_radius),
                padding: length(theme.control_padding),
                takes_keys: true,
                ..plain
            },
            Kind::Progress(_) => Self { radius: length(theme.control_radius), ..plain },
            Kind::Image(_) => Self { color: Color::WHITE, ..plain },
        }
    }

    pub(super) fn panel(theme: &Theme) -> Self {
        Self {
            background: Some(theme.panel),
            edge: Some(theme.panel_edge),
            radius: length(theme.panel_radius),
            padding: length(theme.panel_padding),
            ..Self::of(&Kind::Column, theme)
        }
    }
}

impl Node {
    /// Whether the player operates it.
    pub(super) fn is_control(&self) -> bool {
        matches!(self.kind, Kind::Button | Kind::Toggle(_) | Kind::Slider(_))
    }

    pub(super) fn takes_focus(&self) -> bool {
        self.style.takes_keys && !self.style.disabled
    }

    pub(super) fn parent(&self) -> Option<usize> {
        if let Place::Inside(parent) = self.place { Some(parent) } else { None }
    }

    /// On each side.
    pub(super) fn padding(&self) -> Vec2 {
        vec2(if self.is_control() { 2.0 } else { 1.0 }, 1.0) * self.style.padding
    }

    /// What is left of its rectangle inside the padding.
    pub(super) fn inner(&self, rect: Rect) -> Rect {
        Rect::around(rect.center(), (rect.size() - 2.0 * self.padding()).max(Vec2::ZERO))
    }
}

pub(super) fn length(pixels: f32) -> f32 {
    if pixels.is_finite() { pixels.clamp(0.0, LONGEST) } else { 0.0 }
}

fn handle<H: Handle>(path: &str) -> H {
    H::from_path(path)
}
