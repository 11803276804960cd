use glam::{Vec2, vec2};
use greenroom_protocol::{Color, Rect, Theme, TouchBinding, draw::Filter};

use super::slider::Slider;
use crate::{
    assets::{Font, Handle, Texture},
    looks::Align,
};

/// The largest length. It is far past any screen, and small enough that no sum of lengths
/// overflows.
const MAX_LENGTH: f32 = 1e6;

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

/// One declared widget. In a list of nodes, parents come before their children.
#[derive(Clone, PartialEq)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) label: Option<String>,
    /// The key that was given to [`Widget::id`](super::Widget::id).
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
    /// The fraction that is filled, from 0 to 1.
    Progress(f32),
    Image(Image),
    /// An on-screen stick or button.
    Touch(Box<TouchBinding>),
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

#[derive(Clone, PartialEq)]
pub(super) struct Style {
    pub(super) text_size: f32,
    pub(super) font: Option<Font>,
    pub(super) bold: bool,
    pub(super) color: Color,
    pub(super) accent: Color,
    /// The colour that the background is blended towards when it is hovered or focused.
    pub(super) highlight: Color,
    pub(super) track: Color,
    pub(super) background: Option<Color>,
    pub(super) border: Option<Color>,
    pub(super) radius: f32,
    pub(super) padding: f32,
    pub(super) gap: f32,
    pub(super) margin: f32,
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) wrap: Option<f32>,
    pub(super) align: Option<Align>,
    /// The vertical alignment, where `Left` means the top and `Right` the bottom.
    pub(super) vertical_align: Align,
    pub(super) offset: Vec2,
    pub(super) takes_keys: bool,
    pub(super) focus_first: bool,
    pub(super) disabled: bool,
}

impl Style {
    pub(super) fn of(kind: &Kind, theme: &Theme) -> Self {
        let plain = Self {
            text_size: clamp_length(theme.text_size),
            font: theme.font.as_deref().map(handle),
            bold: false,
            color: theme.text,
            accent: theme.accent,
            highlight: theme.accent,
            track: theme.track,
            background: None,
            border: None,
            radius: 0.0,
            padding: 0.0,
            gap: clamp_length(theme.gap),
            margin: clamp_length(theme.margin),
            width: None,
            height: None,
            wrap: None,
            align: None,
            vertical_align: Align::Center,
            offset: Vec2::ZERO,
            takes_keys: false,
            focus_first: false,
            disabled: false,
        };
        match kind {
            Kind::Column | Kind::Row | Kind::Text => plain,
            Kind::Button | Kind::Toggle(_) | Kind::Slider(_) => Self {
                background: Some(theme.control),
                radius: clamp_length(theme.control_radius),
                padding: clamp_length(theme.control_padding),
                takes_keys: true,
                ..plain
            },
            Kind::Progress(_) => Self { radius: clamp_length(theme.control_radius), ..plain },
            Kind::Image(_) => Self { color: Color::WHITE, ..plain },
            // It is round, and translucent because it lies over the game.
            Kind::Touch(_) => Self {
                background: Some(theme.control.alpha(theme.control.a * 0.4)),
                border: Some(theme.text.alpha(theme.text.a * 0.4)),
                radius: MAX_LENGTH,
                padding: clamp_length(theme.control_padding) / 2.0,
                ..plain
            },
        }
    }

    pub(super) fn panel(theme: &Theme) -> Self {
        Self {
            background: Some(theme.panel),
            border: Some(theme.panel_edge),
            radius: clamp_length(theme.panel_radius),
            padding: clamp_length(theme.panel_padding),
            ..Self::of(&Kind::Column, theme)
        }
    }
}

impl Node {
    /// Whether it is a button, a toggle or a slider, which the pointer and the focus operate.
    pub(super) fn is_control(&self) -> bool {
        matches!(self.kind, Kind::Button | Kind::Toggle(_) | Kind::Slider(_))
    }

    /// What it holds down, if it is an on-screen stick or button.
    pub(super) fn touch_binding(&self) -> Option<&TouchBinding> {
        if let Kind::Touch(binding) = &self.kind { Some(binding) } else { None }
    }

    pub(super) fn takes_focus(&self) -> bool {
        self.style.takes_keys && !self.style.disabled
    }

    pub(super) fn parent(&self) -> Option<usize> {
        if let Place::Inside(parent) = self.place { Some(parent) } else { None }
    }

    /// The horizontal and the vertical padding on each side.
    pub(super) fn padding(&self) -> Vec2 {
        vec2(if self.is_control() { 2.0 } else { 1.0 }, 1.0) * self.style.padding
    }

    /// The part of the widget's rectangle that is inside its padding.
    pub(super) fn inner(&self, rect: Rect) -> Rect {
        Rect::around(rect.center(), (rect.size() - 2.0 * self.padding()).max(Vec2::ZERO))
    }
}

/// Clamps a length to the allowed range. One that is not finite becomes 0.
pub(super) fn clamp_length(pixels: f32) -> f32 {
    if pixels.is_finite() { pixels.clamp(0.0, MAX_LENGTH) } else { 0.0 }
}

fn handle<H: Handle>(path: &str) -> H {
    H::from_path(path)
}
