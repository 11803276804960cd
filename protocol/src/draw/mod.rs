//! What a scene draws, and what the renderer is given.

mod item;
mod lighting;
mod media;
mod shader;
mod sheet;
mod style;

use std::{ops::Range, sync::Arc};

use glam::{UVec2, Vec2};

pub use self::{
    item::{Edges, Figure, Glyph, GlyphRun, Item, Paint, TextLayout},
    lighting::{DrawLight, Lighting},
    media::{Bitmap, Face, Filter, FontFile, TextureRegion},
    shader::{ParameterKind, ShaderFile, ShaderProgram, ShaderWarnings},
    sheet::{SheetSlice, SheetTag, SpriteSheet},
    style::{Argument, Blend, DrawMaterial, DrawStyle, ScreenEffect},
};
use crate::{Color, Effects, Rect, Scaling, TouchControl};

/// Everything on screen at one moment. It refers to no earlier frame, so any frame may be dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// The game's logical size. Whatever is drawn outside it is cut off.
    pub size: UVec2,
    /// How that size is fitted into the window.
    pub scaling: Scaling,
    /// Fills the logical size under the pictures. The bars around it are black.
    pub background: Color,
    /// The layers, from bottom to top.
    pub layers: Vec<Layer>,
}

impl Frame {
    /// Every picture, bottom to top.
    pub fn pictures(&self) -> Vec<&Picture> {
        fn gather<'a>(layers: &'a [Layer], all: &mut Vec<&'a Picture>) {
            for layer in layers {
                match layer {
                    Layer::Picture(picture) => all.push(picture),
                    Layer::Group { layers, .. } | Layer::Shaded { layers, .. } => {
                        gather(layers, all)
                    }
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
    /// Layers that are drawn together onto a transparent image, which is then given the effects,
    /// and then moved. What lay outside the logical size before the move is cut off.
    Group {
        /// The group's layers, from bottom to top.
        layers: Vec<Layer>,
        /// The effects to apply. All of their numbers are finite and in range.
        effects: Effects,
        /// How far the group is moved, in logical pixels.
        offset: Vec2,
    },
    /// Layers that are drawn together onto a transparent image, which is then drawn with a material.
    Shaded {
        /// The layers, from bottom to top.
        layers: Vec<Layer>,
        /// The function of each of the image's pixels.
        material: DrawMaterial,
    },
}

/// Pictures of more than one item are compared by address, since an unchanged picture keeps its
/// `Arc`. Smaller ones are compared by value, since the single fills that lie under effects are
/// made anew for each frame.
impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Picture(one), Self::Picture(other)) => {
                Arc::ptr_eq(one, other) || one.items.len() <= 1 && one == other
            }
            (
                Self::Group { layers, effects, offset },
                Self::Group { layers: other_layers, effects: other_effects, offset: other_offset },
            ) => (effects, offset, layers) == (other_effects, other_offset, other_layers),
            (
                Self::Shaded { layers, material },
                Self::Shaded { layers: other_layers, material: other_material },
            ) => (material, layers) == (other_material, other_layers),
            _ => false,
        }
    }
}

/// One scene's draw list.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// The items, in the order that they were painted. `order` says how they are drawn.
    pub items: Vec<Item>,
    /// The indices of the first `order.len()` items, from back to front, so that sorting never
    /// moves an item. The remaining items are drawn after those, in the order of `items`.
    pub order: Vec<u32>,
    /// The parts of bitmaps that its sprites show. A sprite holds an index into this list, and so
    /// needs no reference count of its own.
    pub texture_regions: Vec<TextureRegion>,
    /// The parts of the UI that block the pointer, from back to front.
    pub hit_regions: Vec<HitRegion>,
    /// What the UI does with the keyboard.
    pub keyboard: KeyboardUse,
    /// Ranges of positions in drawing order, each with the rectangle that its items are cut to.
    /// They are in order, and do not overlap.
    pub clips: Vec<(Range<usize>, Rect)>,
    /// For a split screen, the pictures that lie under the items, each with the rectangle that it
    /// is cut to. They become layers of their own when a frame is composed.
    pub below: Vec<(Rect, Arc<Picture>)>,
    /// `None` if every item is drawn plainly, and the scene has no screen effects.
    pub shading: Option<Box<Shading>>,
}

/// The part of a picture that only games with lights, blending or materials have.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shading {
    /// The styles that `runs` refers to.
    pub styles: Vec<DrawStyle>,
    /// Ranges of positions in drawing order, each with the index of its items' style. They are in
    /// order and do not overlap. Other items are drawn plainly.
    pub runs: Vec<(Range<usize>, usize)>,
    /// The light on the items whose style is lit.
    pub lighting: Option<Arc<Lighting>>,
    /// The scene's functions over finished pictures, in the order that they apply.
    pub screen_effects: Vec<(ScreenEffect, DrawMaterial)>,
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        let Self { items, order, texture_regions, hit_regions, keyboard, clips, below, shading } =
            other;
        // `order` is not compared with `==`, which calls `memcmp`: on an empty list's dangling
        // pointer, that can take 100 ns.
        self.items == *items
            && self.order.iter().eq(order)
            && self.texture_regions == *texture_regions
            && self.hit_regions == *hit_regions
            && self.keyboard == *keyboard
            && self.clips == *clips
            && self.shading == *shading
            && self.below.len() == below.len()
            && self.below.iter().zip(below).all(|(a, b)| a.0 == b.0 && Arc::ptr_eq(&a.1, &b.1))
    }
}

impl Picture {
    /// The light that falls on it, if it has any.
    pub fn lighting(&self) -> Option<&Arc<Lighting>> {
        self.shading.as_ref()?.lighting.as_ref()
    }

    /// The item at this position in drawing order, where 0 is the furthest back.
    #[inline]
    pub fn at_depth(&self, depth: usize) -> &Item {
        &self.items[self.order.get(depth).map_or(depth, |&index| index as usize)]
    }

    /// Splits the positions in drawing order into ranges whose items share a clip, or have none.
    pub fn sections(&self) -> Vec<(Range<usize>, Option<Rect>)> {
        let (mut sections, mut next) = (Vec::new(), 0);
        for (depths, clip) in &self.clips {
            sections.extend([(next..depths.start, None), (depths.clone(), Some(*clip))]);
            next = depths.end;
        }
        sections.push((next..self.items.len(), None));
        sections.retain(|(depths, _)| !depths.is_empty());
        sections
    }
}

/// The area of a panel or a control on the screen, for deciding what the pointer is over.
#[derive(Clone, Debug, PartialEq)]
pub struct HitRegion {
    /// Where it is on the screen, in logical pixels.
    pub rect: Rect,
    /// A button's label; a panel has none.
    pub label: Option<String>,
    /// Whether the keyboard can move the focus here.
    pub takes_keys: bool,
    /// Whether it takes a click and does nothing.
    pub disabled: bool,
    /// Whether it is a scroll area with more than it can show, which takes the wheel.
    pub scrolls: bool,
    /// Set if it is an on-screen stick or button, which takes fingers and lets the mouse through.
    pub touch_control: Option<Box<TouchControl>>,
}

/// What a scene's UI does with the keyboard, when it is the topmost one that takes keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeyboardUse {
    /// Whether a direction that is held moves the focus again and again.
    pub repeats: bool,
    /// Whether the keys that work the menu are hidden from `cx.input`.
    pub keeps_menu_keys: bool,
    /// Where the caret is, while a text field has the focus.
    pub caret: Option<Rect>,
}
