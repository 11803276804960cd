//! The fonts and bitmaps that a frame carries.

use std::{
    borrow::Cow,
    fmt,
    hash::{Hash, Hasher},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use glam::UVec2;
use serde::{Deserialize, Serialize};

/// A font, as a text layout refers to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// A font that is compiled into the program. All scenes share it, so it has no reference count.
    Embedded(&'static FontFile),
    /// A font that the game has loaded.
    Loaded(Arc<FontFile>),
}

impl Face {
    /// The font's file. If that is a collection, only its first font is used.
    pub fn file(&self) -> &FontFile {
        match self {
            Self::Embedded(file) => file,
            Self::Loaded(file) => file,
        }
    }
}

/// A TTF or OTF file. Equality compares serial numbers, not contents.
pub struct FontFile {
    /// No other file in this process has this number, so caches can use it as a key.
    pub serial: u64,
    /// Its contents.
    pub bytes: Cow<'static, [u8]>,
}

impl FontFile {
    /// Wraps a file's bytes, and gives them a new serial number.
    pub fn new(bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { serial: next_serial(), bytes: bytes.into() }
    }
}

/// A decoded image. Equality compares serial numbers, not pixels.
pub struct Bitmap {
    /// No other bitmap in this process has this number, so caches can use it as a key.
    pub serial: u64,
    /// The width and height in pixels, each from 1 to [`Bitmap::MAX_SIDE`].
    pub size: UVec2,
    /// The pixels, in sRGB with straight alpha, row by row from the top.
    pub rgba: Vec<u8>,
}

impl Bitmap {
    /// The largest width or height, which is one that every desktop GPU supports.
    pub const MAX_SIDE: u32 = 8192;

    /// Wraps an image's pixels, and gives them a new serial number.
    pub fn new(size: UVec2, rgba: Vec<u8>) -> Self {
        Self { serial: next_serial(), size, rgba }
    }
}

fn next_serial() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

macro_rules! impl_identity_by_serial {
    ($($kind:ident)*) => {$(
        impl PartialEq for $kind {
            fn eq(&self, other: &Self) -> bool {
                self.serial == other.serial
            }
        }

        impl Eq for $kind {}

        impl Hash for $kind {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.serial.hash(state);
            }
        }

        impl fmt::Debug for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($kind), self.serial)
            }
        }
    )*};
}

impl_identity_by_serial!(FontFile Bitmap);

/// How a texture is sampled when it is scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Filter {
    /// Blends neighbouring pixels, which looks smooth.
    #[default]
    Linear,
    /// Takes the nearest pixel, which keeps pixel art hard-edged.
    Nearest,
}
