//! Checks on the repository itself: its dependencies, its imports and its manual.

mod dependencies;
mod imports;
mod manual;
mod modules;
mod tutorial;
