//! Loading images, fonts and data files, good and bad.

mod bad_assets;
mod bloated_images;
pub(crate) mod fake_source;
mod groups;
pub(crate) mod live;
mod loading;
mod text_files;
