//! What a scene draws, and what the renderer is given.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use glam::{Affine2, UVec2, Vec2};

use serde::{Deserialize, Serialize};

use crate::{Color, Effects, Rect};

/// Everything on screen at one moment. It refers to no earlier frame, so any frame may be dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// The game's logical size. Whatever is drawn outside it is cut off.
    pub size: UVec2,
    /// Fills the logical size under the pictures. The bars around it are black.
    pub background: Color,
    /// Bottom to top.
    pub layers: Vec<Layer>,
}

impl Frame {
    /// Every picture, bottom to top.
    pub fn pictures(&self) -> Vec<&Picture> {
        fn gather<'a>(layers: &'a [Layer], all: &mut Vec<&'a Picture>) {
            for layer in layers {
                match layer {
                    Layer::Picture(picture) => all.push(picture),
                    Layer::Group { layers, .. } => gather(layers, all),
                }
            }
        }
        let mut all = Vec::new();
        gather(&self.layers, &mut all);
        all
    }
}

/// One part of a frame.
#[derive(Clone, Debug)]
pub enum Layer {
    /// A scene's draw list, or a transition's cover. An unchanged picture keeps its `Arc`.
    Picture(Arc<Picture>),
    /// Layers that are drawn together onto nothing, then given the effects, and then moved.
    /// What lay outside the logical size before the move is cut off.
    Group {
        /// Bottom to top.
        layers: Vec<Layer>,
        /// All of its numbers are finite and in range.
        effects: Effects,
        /// In logical pixels.
        offset: Vec2,
    },
}

/// It never reads a large picture: one that has not changed keeps its `Arc`. Only the fills that
/// lie under effects are made anew for each frame.
impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Picture(one), Self::Picture(other)) => {
                Arc::ptr_eq(one, other) || one.items.len() <= 1 && one == other
            }
            (
                Self::Group { layers, effects, offset },
                Self::Group { layers: its_layers, effects: its_effects, offset: its_offset },
            ) => (effects, offset, layers) == (its_effects, its_offset, its_layers),
            _ => false,
        }
    }
}

/// One scene's draw list.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// As they were painted.
    pub items: Vec<Item>,
    /// The indices of the first items, back to front. Any others follow as they stand, so sorting
    /// never moves an item.
    pub order: Vec<u32>,
    /// What its sprites show. They share these, and so count no references of their own.
    pub cuts: Vec<Cut>,
    /// The UI that stops the pointer, back to front.
    pub regions: Vec<Region>,
}

impl PartialEq for Picture {
    fn eq(&self, Self { items, order, cuts, regions }: &Self) -> bool {
        // Not `==`, which calls `memcmp`: on an empty list's dangling pointer, that can take 100 ns.
        self.items == *items
            && self.order.iter().eq(order)
            && self.cuts == *cuts
            && self.regions == *regions
    }
}

impl Picture {
    /// The item that has this many behind it.
    #[inline]
    pub fn at_depth(&self, behind: usize) -> &Item {
        &self.items[self.order.get(behind).map_or(behind, |&index| index as usize)]
    }

    /// Its items, in the order that they are drawn.
    pub fn back_to_front(&self) -> impl Iterator<Item = &Item> {
        (0..self.items.len()).map(|behind| self.at_depth(behind))
    }
}

/// A part of a bitmap.
#[derive(Clone, Debug, PartialEq)]
pub struct Cut {
    /// The pixels.
    pub bitmap: Arc<Bitmap>,
    /// In the bitmap's pixels. Nothing outside it may show, with either filter.
    pub source: Rect,
    /// How it is stretched.
    pub filter: Filter,
}

/// A panel or a button, as drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// In logical pixels.
    pub rect: Rect,
    /// A button's label; a panel has none.
    pub label: Option<String>,
    /// Whether the keyboard can move the focus here.
    pub takes_keys: bool,
}

/// One figure in one colour.
#[derive(Clone, Debug, PartialEq)]
// One cache line, since the renderer jumps from item to item.
#[repr(align(64))]
pub struct Item {
    /// From the figure's own space to logical pixels. It may mirror and shear.
    pub transform: Affine2,
    /// Of the fill, or of the stroke if the figure has one.
    pub color: Color,
    /// What to draw.
    pub figure: Figure,
}

const _: () = assert!(size_of::<Item>() == 64);

impl Item {
    /// A rectangle of the screen in one colour.
    pub fn filling(rect: Rect, color: Color) -> Self {
        let figure = Figure::Rect { size: rect.size(), radius: 0.0, stroke: None };
        Self { transform: Affine2::from_translation(rect.center()), color, figure }
    }

    /// The smallest rectangle on the screen that holds the figure's own bounds.
    pub fn bounds(&self) -> Rect {
        let Rect { min, max } = self.figure.bounds();
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
        Rect::enclosing(corners.map(|corner| self.transform.transform_point2(corner)))
    }

    /// Whether this point of the screen is inside the figure, filled or not.
    pub fn covers(&self, point: Vec2) -> bool {
        let point = self.transform.inverse().transform_point2(point);
        match &self.figure {
            Figure::Rect { size, radius, .. } => {
                let radius = radius.min(size.min_element() / 2.0).max(0.0);
                let past_corner = (point.abs() - *size / 2.0 + radius).max(Vec2::ZERO);
                point.is_finite() && past_corner.length() <= radius
            }
            Figure::Polygon { points, .. } => {
                let edges = points.iter().zip(points.iter().cycle().skip(1));
                let crossed = edges.filter(|&(&a, &b)| {
                    (a.y > point.y) != (b.y > point.y)
                        && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
                });
                crossed.count() % 2 == 1
            }
            Figure::Text { .. } | Figure::Sprite { .. } => self.figure.bounds().contains(point),
        }
    }
}

/// An item's geometry, in its own space, with y down.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// Centred on the origin. Circles, capsules and lines are rectangles with full rounding.
    Rect {
        /// Width and height.
        size: Vec2,
        /// Of the corners; at most half of the shorter side counts.
        radius: f32,
        /// Draws only a band of this width inside the edge.
        stroke: Option<f32>,
    },
    /// A closed polygon that does not cross itself, convex or not, wound either way.
    Polygon {
        /// Its corners.
        points: Arc<[Vec2]>,
        /// Draws only a line of this width, centred on the edge.
        stroke: Option<f32>,
    },
    /// Part of a bitmap, centred on the origin and multiplied by the item's colour.
    Sprite {
        /// An index into [`Picture::cuts`].
        cut: usize,
        /// The width and height that it is stretched to.
        size: Vec2,
    },
    /// Its top left corner is the origin.
    Text {
        /// The glyphs and their places.
        layout: Arc<TextLayout>,
        /// The font size: what one em of the layout measures.
        size: f32,
    },
}

impl Figure {
    /// In its own space.
    #[inline]
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Rect { size, .. } | Self::Sprite { size, .. } => Rect::around(Vec2::ZERO, *size),
            Self::Polygon { points, .. } => Rect::enclosing(points.iter().copied()),
            Self::Text { layout, size } => Rect { min: Vec2::ZERO, max: layout.extent * *size },
        }
    }
}

/// Shaped text, measured in ems so that one layout serves every font size.
#[derive(Clone, Debug, PartialEq)]
pub struct TextLayout {
    /// What it says.
    pub text: String,
    /// The font of every glyph.
    pub face: Face,
    /// Its width and height.
    pub extent: Vec2,
    /// In drawing order.
    pub glyphs: Vec<Glyph>,
}

/// One glyph of a [`TextLayout`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// Its index in the font.
    pub id: u16,
    /// Its origin on the baseline, in ems.
    pub origin: Vec2,
}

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
