//! Writes an item over one of an earlier frame. Clearing the list first would be one more pass over
//! its memory.
//!
//! An item that is dropped if a call panics has to be built on the stack, and copying it from there
//! takes a third of the time of painting. So it travels as a `ManuallyDrop`, which stays in registers.

use std::mem::{self, ManuallyDrop};

use greenroom_protocol::{
    Color, Rect,
    draw::{Figure, Item},
};

use crate::util::prefetch;

/// An old item is prefetched this many items before it is overwritten.
const PREFETCH_DISTANCE: usize = 16;

/// `index` is at most the list's length.
#[inline(always)]
pub(super) fn overwrite(items: &mut Vec<Item>, index: usize, item: ManuallyDrop<Item>) {
    items.get(index + PREFETCH_DISTANCE).into_iter().for_each(prefetch);
    let old = match items.get_mut(index) {
        Some(old @ Item { figure: Figure::Rect { .. } | Figure::Sprite { .. }, .. }) => old,
        _ => make_blank(items, index),
    };
    // The old item holds nothing that needs dropping.
    mem::forget(mem::replace(old, ManuallyDrop::into_inner(item)));
}

#[cold]
#[inline(never)]
fn make_blank(items: &mut Vec<Item>, index: usize) -> &mut Item {
    let blank = Item::filling(Rect::new(0.0, 0.0, 0.0, 0.0), Color::BLACK);
    match items.get_mut(index) {
        Some(old) => *old = blank,
        None => items.push(blank),
    }
    &mut items[index]
}
