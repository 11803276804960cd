//! Widgets, layout, themes and text.

mod appearance;
mod bad_numbers;
mod containers;
mod controls;
mod directions;
mod focus_keeping;
mod fonts;
mod harness;
mod hovering;
mod identity;
mod images;
mod languages;
mod layout;
mod random_use;
mod rich_text;
mod saves;
mod scrolling;
mod slots;
mod typing;
mod wrapping;
