//! Checking the theme that a game gives.

use greenroom_protocol::Theme;

/// Returns a message about the first of the theme's numbers that cannot be used, if there is one.
pub(super) fn theme_error(theme: &Theme) -> Option<String> {
    let lengths = [
        ("text_size", theme.text_size),
        ("panel_padding", theme.panel_padding),
        ("panel_radius", theme.panel_radius),
        ("control_padding", theme.control_padding),
        ("control_radius", theme.control_radius),
        ("gap", theme.gap),
        ("margin", theme.margin),
    ];
    let colors = [
        ("text", theme.text),
        ("accent", theme.accent),
        ("panel", theme.panel),
        ("panel_edge", theme.panel_edge),
        ("control", theme.control),
        ("track", theme.track),
    ];
    let length = lengths.into_iter().find(|(_, it)| !(it.is_finite() && *it >= 0.0));
    let color = colors.into_iter().find(|(_, it)| !(it.r + it.g + it.b + it.a).is_finite());
    let length = length.map(|(name, length)| {
        format!("the theme's `{name}` is {length}. Give a finite length, 0 or more.")
    });
    length.or(color.map(|(name, color)| {
        format!("the theme's `{name}` is {color:?}. Give channels from 0 to 1.")
    }))
}
