//! What a scene draws, and what the renderer is given.

mod item;
mod media;

use std::sync::Arc;

use glam::{UVec2, Vec2};

pub use self::{
    item::{Edges, Figure, Glyph, Item, Paint, TextLayout},
    media::{Bitmap, Face, Filter, FontFile},
};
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
    pub texture_regions: Vec<TextureRegion>,
    /// The UI that stops the pointer, back to front.
    pub hit_regions: Vec<HitRegion>,
}

impl PartialEq for Picture {
    fn eq(&self, Self { items, order, texture_regions, hit_regions }: &Self) -> bool {
        // Not `==`, which calls `memcmp`: on an empty list's dangling pointer, that can take 100 ns.
        self.items == *items
            && self.order.iter().eq(order)
            && self.texture_regions == *texture_regions
            && self.hit_regions == *hit_regions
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
pub struct TextureRegion {
    /// The pixels.
    pub bitmap: Arc<Bitmap>,
    /// In the bitmap's pixels. Nothing outside it may show, with either filter.
    pub source: Rect,
    /// How it is stretched.
    pub filter: Filter,
}

/// A panel or a button, as drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct HitRegion {
    /// In logical pixels.
    pub rect: Rect,
    /// A button's label; a panel has none.
    pub label: Option<String>,
    /// Whether the keyboard can move the focus here.
    pub takes_keys: bool,
    /// Whether it takes a click and does nothing.
    pub disabled: bool,
}
