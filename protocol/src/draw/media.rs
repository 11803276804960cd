//! The fonts and bitmaps that a frame carries.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use glam::UVec2;
use serde::{Deserialize, Serialize};

/// A font file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// DejaVu Sans, which is embedded.
    Regular,
    /// DejaVu Sans Bold, which is embedded.
    Bold,
    /// One that the game has loaded.
    Loaded(Arc<FontFile>),
}

impl Face {
    /// The file. Only its first font is used.
    // Never inlined, so that a program holds each embedded file once.
    #[inline(never)]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Regular => dejavu::sans::regular(),
            Self::Bold => dejavu::sans::bold(),
            Self::Loaded(file) => &file.bytes,
        }
    }
}

/// A TTF or OTF file. Two are equal only if they are the same one.
pub struct FontFile {
    /// No other file in this process has it, so caches can go by it.
    pub serial: u64,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl FontFile {
    /// Gives it a serial.
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { serial: next_serial(), bytes }
    }
}

/// A decoded image. Two are equal only if they are the same one.
pub struct Bitmap {
    /// No other bitmap in this process has it, so caches can go by it.
    pub serial: u64,
    /// From 1 to [`Bitmap::LARGEST_SIDE`].
    pub size: UVec2,
    /// sRGB with straight alpha, row by row from the top.
    pub rgba: Vec<u8>,
}

impl Bitmap {
    /// What every desktop GPU can hold.
    pub const LARGEST_SIDE: u32 = 8192;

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
