//! Loading textures, fonts, sounds, maps and data files, away from the frame.

#[cfg(feature = "aseprite")]
mod aseprite;
mod decode;
mod files;
mod images;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod import;
#[cfg(feature = "ldtk")]
mod ldtk;
mod live;
mod loader;
mod maps;
mod preload;
mod texture;
#[cfg(feature = "tiled")]
mod tiled;

pub(crate) use self::{
    files::{Source, Sources},
    live::LiveAssets,
    loader::{LoadTime, Loader},
    preload::{Preload, Preloads},
};
