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

use glam::{UVec2, Vec2, uvec2};
use serde::{Deserialize, Serialize};

use super::sheet::SpriteSheet;
use crate::Rect;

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
    /// Set if the pixels are the frames of an animation, row by row.
    pub sheet: Option<SpriteSheet>,
}

impl Bitmap {
    /// The largest width or height, which is one that every desktop GPU supports.
    pub const MAX_SIDE: u32 = 8192;

    /// Wraps an image's pixels, and gives them a new serial number.
    pub fn new(size: UVec2, rgba: Vec<u8>) -> Self {
        Self { serial: next_serial(), size, rgba, sheet: None }
    }

    /// Where a frame is. A plain image has one, which is all of it.
    pub fn frame(&self, index: u32) -> Option<Rect> {
        let (size, count) =
            self.sheet.as_ref().map_or((self.size, 1), |it| (it.size.as_uvec2(), it.seconds.len()));
        let columns = (self.size.x / size.x.max(1)).max(1);
        let min = (uvec2(index % columns, index / columns).saturating_mul(size)).as_vec2();
        ((index as usize) < count).then(|| Rect { min, max: min + size.as_vec2() })
    }

    /// What counts as the whole image: all of it, or its first frame.
    pub fn whole(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: self.sheet.as_ref().map_or(self.size.as_vec2(), |it| it.size) }
    }
}

pub(super) fn next_serial() -> u64 {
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
///
/// ```
#[doc = in_a_hook!()]
/// let pixel_art = Sprite::new(cx.assets.texture("icon.png")).filter(Filter::Nearest);
/// cx.world.spawn((Transform::at(480.0, 270.0).scaled(4.0), pixel_art));
/// # });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Filter {
    /// Blends neighbouring pixels, which looks smooth.
    #[default]
    Linear,
    /// Takes the nearest pixel, which keeps pixel art hard-edged.
    Nearest,
}

/// A part of a bitmap.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureRegion {
    /// The pixels.
    pub bitmap: Arc<Bitmap>,
    /// The part to show, in the bitmap's pixels. Nothing outside it may show, with either filter.
    pub source: Rect,
    /// How it is sampled when it is scaled.
    pub filter: Filter,
}
