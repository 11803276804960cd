//! Where a text field's characters, caret and selection are.

use std::{ops::Range, sync::Arc};

use glam::{Vec2, vec2};
use greenroom_protocol::Rect;

use super::content::Content;
use crate::{
    cx::Cx,
    looks::Align,
    text::{CharacterBox, ShapedText, character_boxes},
    ui::{editor::Editor, node::Node},
};

const CARET_WIDTH: f32 = 2.0;

/// Offsets are into the text as it shows, which includes what an input method is composing.
pub(in crate::ui) struct FieldLayout {
    pub(in crate::ui) text: Arc<ShapedText>,
    /// Where the text's top left corner is.
    pub(in crate::ui) corner: Vec2,
    /// The scroll that keeps the caret in sight.
    pub(in crate::ui) scroll: f32,
    pub(in crate::ui) composing: Range<usize>,
    characters: Vec<CharacterBox>,
    size: f32,
}

impl FieldLayout {
    pub(super) fn new(
        node: &Node,
        content: &Content,
        rect: Rect,
        editor: Option<&Editor>,
        cx: &Cx,
    ) -> Option<Self> {
        let mut shown = node.field()?.text.clone();
        let (caret, composing) = editor.map_or((0, ""), |it| (it.caret(&shown), &it.composing));
        shown.insert_str(caret, composing);
        let (text, size, inner) =
            (content.line(&shown, cx)?, node.style.text_size, node.inner(rect));
        let (characters, composing) = (character_boxes(&text), caret..caret + composing.len());
        let mut field = Self { text, corner: Vec2::ZERO, scroll: 0.0, composing, characters, size };

        let (extent, room) =
            (field.text.layout.extent * size, (inner.size().x - CARET_WIDTH).max(0.0));
        let (caret, hidden) = (field.x_of(field.composing.end), (extent.x - room).max(0.0));
        field.scroll =
            editor.map_or(0.0, |it| it.scroll).min(caret).max(caret - room).min(hidden).max(0.0);
        let indent = Self::indent(node, &field.text, room);
        let corner = vec2(
            inner.min.x + CARET_WIDTH / 2.0 + indent - field.scroll,
            inner.center().y - extent.y / 2.0,
        );
        Some(Self { corner: corner.round(), ..field })
    }

    /// Text that leaves room is at the side that `align` gives, or else the one that it reads from.
    pub(in crate::ui) fn indent(node: &Node, text: &ShapedText, room: f32) -> f32 {
        let side = if text.is_right_to_left { Align::Right } else { Align::Left };
        let spare = (room - text.layout.extent.x * node.style.text_size).max(0.0);
        spare * node.style.align.unwrap_or(side).share()
    }

    pub(in crate::ui) fn caret(&self) -> Rect {
        let x = self.x_of(self.composing.end).round();
        self.rect_between(x - CARET_WIDTH / 2.0, x + CARET_WIDTH / 2.0)
    }

    /// The rectangles that cover these bytes. Text of mixed directions needs several.
    pub(in crate::ui) fn rects(&self, bytes: &Range<usize>) -> Vec<Rect> {
        let covered = self.characters.iter().filter(|it| bytes.contains(&it.bytes.start));
        let mut rects = Vec::from_iter(covered.map(|it| {
            self.rect_between(it.start.min(it.end) * self.size, it.start.max(it.end) * self.size)
        }));
        rects.sort_by(|a, b| a.min.x.total_cmp(&b.min.x));
        rects.dedup_by(|next, kept| {
            let touches = next.min.x <= kept.max.x + 0.5;
            kept.max.x = if touches { next.max.x.max(kept.max.x) } else { kept.max.x };
            touches
        });
        rects
    }

    /// The offset whose caret is nearest to this x on the screen.
    pub(in crate::ui) fn offset_at(&self, x: f32) -> usize {
        let distance = |&(at, _): &(f32, usize)| (self.corner.x + at - x).abs();
        self.stops().min_by(|a, b| distance(a).total_cmp(&distance(b))).map_or(0, |it| it.1)
    }

    /// The offset whose caret is next to the right or to the left, whichever way the text reads.
    pub(in crate::ui) fn offset_beside(&self, offset: usize, rightwards: bool) -> usize {
        let order = |a: &(f32, usize), b: &(f32, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        let here = (self.x_of(offset), offset);
        let next = match rightwards {
            true => self.stops().filter(|it| order(it, &here).is_gt()).min_by(order),
            false => self.stops().filter(|it| order(it, &here).is_lt()).max_by(order),
        };
        next.map_or(offset, |it| it.1)
    }

    /// How far the caret at this offset is from the text's left edge.
    pub(in crate::ui) fn x_of(&self, offset: usize) -> f32 {
        self.stops().find(|it| it.1 >= offset).map_or(0.0, |it| it.0)
    }

    /// Each place where the caret can be: its x from the text's left edge, and its offset.
    fn stops(&self) -> impl Iterator<Item = (f32, usize)> {
        let before_each = self.characters.iter().map(|it| (it.start * self.size, it.bytes.start));
        before_each.chain(self.characters.last().map(|it| (it.end * self.size, it.bytes.end)))
    }

    fn rect_between(&self, left: f32, right: f32) -> Rect {
        let height = self.text.layout.extent.y * self.size;
        Rect { min: self.corner + vec2(left, 0.0), max: self.corner + vec2(right, height) }
    }
}
