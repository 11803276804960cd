//! Widgets, layout, themes and text.

mod bad_numbers;
mod controls;
mod fonts;
mod identity;
mod images;
mod layout;
mod looks;
mod page;
mod saves;
mod wrapping;
