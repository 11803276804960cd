//! Loading textures, fonts, sounds and data files, away from the frame.

mod decode;
mod loader;
mod preload;
mod texture;

pub(crate) use self::{
    loader::{LoadTime, Loader, Source},
    preload::{Preload, Preloads},
};
