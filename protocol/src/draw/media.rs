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
    /// One that is part of the program. All scenes share it, so it has no reference count.
    Embedded(&'static FontFile),
    /// One that the game has loaded.
    Loaded(Arc<FontFile>),
}

impl Face {
    /// If the file is a collection, only its first font is used.
    pub fn file(&self) -> &FontFile {
        match self {
            Self::Embedded(file) => file,
            Self::Loaded(file) => file,
        }
    }
}

/// A TTF or OTF file. Two are equal only if they are the same one.
pub struct FontFile {
    /// No other file in this process has this number, so caches can use it as a key.
    pub serial: u64,
    /// Its contents.
    pub bytes: Cow<'static, [u8]>,
}

impl FontFile {
    /// Gives it a new serial number.
    pub fn new(bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { serial: next_serial(), bytes: bytes.into() }
    }
}

/// A decoded image. Two are equal only if they are the same one.
pub struct Bitmap {
    /// No other bitmap in this process has it, so caches can go by it.
    pub serial: u64,
    /// From 1 to [`Bitmap::MAX_SIDE`].
    pub size: UVec2,
    /// sRGB with straight alpha, row by row from the top.
    pub rgba: Vec<u8>,
}

impl Bitmap {
    /// What every desktop GPU can hold.
    pub const MAX_SIDE: u32 = 8192;

    /// Gives it a serial.
    pub fn new(size: UVec2, rgba: Vec<u8>) -> Self {
        Self { serial: next_serial(), size, rgba }
    }
}

fn next_serial() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

macro_rules! known_by_serial {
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

known_by_serial!(FontFile Bitmap);

/// How a texture is stretched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Filter {
    /// Smooth.
    #[default]
    Linear,
    /// Hard-edged, for pixel art.
    Nearest,
}
