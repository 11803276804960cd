use glam::{Vec2, vec2};
use greenroom_protocol::{Color, draw::Face};

use super::theme;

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
}

/// One declared widget. Parents come before their children.
#[derive(Clone, PartialEq)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) place: Place,
    pub(super) style: Style,
}

#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    Column,
    Row,
    Text(String),
    Button(String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Screen(Anchor),
    Inside(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Style {
    pub(super) text_size: f32,
    pub(super) bold: bool,
    pub(super) color: Color,
    pub(super) background: Option<Color>,
    pub(super) radius: f32,
    pub(super) padding: f32,
    pub(super) gap: f32,
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) offset: Vec2,
    pub(super) takes_keys: bool,
}

impl Style {
    pub(super) fn face(&self) -> Face {
        if self.bold { Face::Bold } else { Face::Regular }
    }

    pub(super) const PLAIN: Self = Self {
        text_size: theme::TEXT_SIZE,
        bold: false,
        color: theme::TEXT,
        background: None,
        radius: 0.0,
        padding: 0.0,
        gap: theme::GAP,
        width: None,
        height: None,
        offset: Vec2::ZERO,
        takes_keys: false,
    };

    pub(super) const PANEL: Self = Self {
        background: Some(theme::PANEL),
        radius: theme::PANEL_RADIUS,
        padding: theme::PANEL_PADDING,
        ..Self::PLAIN
    };

    pub(super) const BUTTON: Self = Self {
        background: Some(theme::BUTTON),
        radius: theme::BUTTON_RADIUS,
        padding: theme::BUTTON_PADDING,
        takes_keys: true,
        ..Self::PLAIN
    };
}

impl Node {
    pub(super) fn label(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(label) | Kind::Button(label) => Some(label),
            Kind::Column | Kind::Row => None,
        }
    }

    pub(super) fn is_button(&self) -> bool {
        matches!(self.kind, Kind::Button(_))
    }
}
