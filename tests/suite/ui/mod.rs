//! Widgets, layout, themes and text.
