//! What an Aseprite file says besides its pixels.

use glam::Vec2;

use crate::Rect;

/// The frames, tags and slices of a texture from Aseprite.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SpriteSheet {
    /// The width and height of every frame.
    pub size: Vec2,
    /// How many seconds each frame shows for. Frames count from 0.
    pub seconds: Vec<f32>,
    /// The named animations.
    pub tags: Vec<SheetTag>,
    /// The named rectangles. One that moves is listed once for each frame in which it does.
    pub slices: Vec<SheetSlice>,
}

/// A named range of frames.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SheetTag {
    /// Its name.
    pub name: String,
    /// Its lowest frame.
    pub first: u32,
    /// Its highest frame.
    pub last: u32,
    /// Whether it starts at its highest frame.
    pub reversed: bool,
    /// Whether it turns round at each end.
    pub ping_pong: bool,
    /// How many times it goes from one end to the other, or 0 for ever.
    pub repeats: u32,
}

/// A named rectangle, from one frame on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SheetSlice {
    /// Its name.
    pub name: String,
    /// The first frame in which it is here.
    pub frame: u32,
    /// Where it is in the frame.
    pub bounds: Rect,
    /// The middle part of a nine-slice, from the corner of `bounds`.
    pub center: Option<Rect>,
    /// Its pivot, from the corner of `bounds`.
    pub pivot: Option<Vec2>,
}

impl SpriteSheet {
    /// The slice with this name as it is in this frame. None if the frame has no such slice.
    pub fn slice(&self, name: &str, frame: u32) -> Option<&SheetSlice> {
        let so_far = self.slices.iter().filter(|it| it.name == name && it.frame <= frame);
        so_far.max_by_key(|it| it.frame).filter(|it| it.bounds.size().min_element() > 0.0)
    }
}
