//! Where each character of a line is, for a caret and a selection.

use std::{collections::BTreeMap, ops::Range};

use unicode_segmentation::UnicodeSegmentation;

use super::shaped::ShapedText;

/// One character as people see it, which is a grapheme cluster. Positions are in ems.
#[derive(Clone)]
pub(crate) struct CharacterBox {
    pub(crate) bytes: Range<usize>,
    /// Where the caret is before it, and after it. `start` is the greater in right-to-left text.
    pub(crate) start: f32,
    pub(crate) end: f32,
}

/// The characters of a text of one line, in the order that they are read.
pub(crate) fn character_boxes(shaped: &ShapedText) -> Vec<CharacterBox> {
    // Glyphs that show the same bytes, such as a letter and its accent, share one box.
    let mut clusters = BTreeMap::<usize, CharacterBox>::new();
    for source in &shaped.sources {
        let (bytes, left, right) = (source.bytes.clone(), source.left, source.right);
        let cluster =
            clusters.entry(bytes.start).or_insert(CharacterBox { bytes, start: left, end: right });
        let left = left.min(cluster.start).min(cluster.end);
        let right = right.max(cluster.start).max(cluster.end);
        (cluster.start, cluster.end) =
            if source.is_right_to_left { (right, left) } else { (left, right) };
    }
    // A ligature's width is shared among its characters.
    let position = |inside: usize, offset: usize| {
        clusters.range(..=inside).next_back().map_or(0.0, |(_, it)| {
            let share = (offset - it.bytes.start) as f32 / it.bytes.len().max(1) as f32;
            it.start + (it.end - it.start) * share.min(1.0)
        })
    };
    let characters = shaped.layout.text.grapheme_indices(true).map(|(offset, character)| {
        let end = offset + character.len();
        CharacterBox {
            bytes: offset..end,
            start: position(offset, offset),
            end: position(end - 1, end),
        }
    });
    characters.collect()
}
