//! What a widget looks like.

use glam::Vec2;
use greenroom_protocol::{Color, Skin, Theme};

use crate::{
    assets::{Font, Handle},
    looks::Align,
};

/// The largest length. It is far past any screen, and small enough that no sum of lengths
/// overflows.
const MAX_LENGTH: f32 = 1e6;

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
    /// A picture in place of the background and the border, once it has loaded.
    pub(super) skin: Option<Box<Skin>>,
    pub(super) radius: f32,
    pub(super) padding: f32,
    pub(super) gap: f32,
    pub(super) margin: f32,
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) wrap: Option<f32>,
    /// Its share of its container's free space.
    pub(super) grow: f32,
    pub(super) align: Option<Align>,
    /// The vertical alignment, where `Left` means the top and `Right` the bottom.
    pub(super) vertical_align: Align,
    pub(super) offset: Vec2,
    pub(super) takes_keys: bool,
    pub(super) focus_first: bool,
    pub(super) disabled: bool,
}

impl Style {
    pub(super) fn plain(theme: &Theme) -> Self {
        Self {
            text_size: clamp_length(theme.text_size),
            font: theme.font.as_deref().map(handle),
            bold: false,
            color: theme.text,
            accent: theme.accent,
            highlight: theme.accent,
            track: theme.track,
            background: None,
            border: None,
            skin: None,
            radius: 0.0,
            padding: 0.0,
            gap: clamp_length(theme.gap),
            margin: clamp_length(theme.margin),
            width: None,
            height: None,
            wrap: None,
            grow: 0.0,
            align: None,
            vertical_align: Align::Center,
            offset: Vec2::ZERO,
            takes_keys: false,
            focus_first: false,
            disabled: false,
        }
    }

    pub(super) fn control(theme: &Theme) -> Self {
        Self {
            background: Some(theme.control),
            skin: theme.control_skin.clone().map(Box::new),
            radius: clamp_length(theme.control_radius),
            padding: clamp_length(theme.control_padding),
            takes_keys: true,
            ..Self::plain(theme)
        }
    }

    /// An on-screen stick or button is round, and translucent because it lies over the game.
    pub(super) fn touch_control(theme: &Theme) -> Self {
        Self {
            background: Some(theme.control.alpha(theme.control.a * 0.4)),
            border: Some(theme.text.alpha(theme.text.a * 0.4)),
            radius: MAX_LENGTH,
            padding: clamp_length(theme.control_padding) / 2.0,
            ..Self::plain(theme)
        }
    }

    pub(super) fn tooltip(theme: &Theme) -> Self {
        Self {
            text_size: clamp_length(theme.text_size * 0.8),
            radius: clamp_length(theme.control_radius),
            padding: clamp_length(theme.control_padding),
            ..Self::panel(theme)
        }
    }

    pub(super) fn panel(theme: &Theme) -> Self {
        Self {
            background: Some(theme.panel),
            border: Some(theme.panel_edge),
            skin: theme.panel_skin.clone().map(Box::new),
            radius: clamp_length(theme.panel_radius),
            padding: clamp_length(theme.panel_padding),
            ..Self::plain(theme)
        }
    }
}

/// Clamps a length to the allowed range. One that is not finite becomes 0.
pub(super) fn clamp_length(pixels: f32) -> f32 {
    if pixels.is_finite() { pixels.clamp(0.0, MAX_LENGTH) } else { 0.0 }
}

/// Makes a handle without asking for its file. The trait that has `from_path` is sealed.
pub(super) fn handle<H: Handle>(path: &str) -> H {
    H::from_path(path)
}
