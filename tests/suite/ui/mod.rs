//! Widgets, layout, themes and text.

mod appearance;
mod bad_numbers;
mod controls;
mod fonts;
mod harness;
mod identity;
mod images;
mod layout;
mod saves;
mod wrapping;
