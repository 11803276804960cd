//! Paints what is in a text field.

use glam::{Vec2, vec2};
use greenroom_protocol::{Rect, draw::Figure};

use super::canvas::Canvas;
use crate::ui::{
    editor::{Editor, neighbour},
    layout::{FieldLayout, Layout},
};

const PLACEHOLDER_OPACITY: f32 = 0.45;
const SELECTION_OPACITY: f32 = 0.35;
const UNDERLINE_HEIGHT: f32 = 2.0;

/// Only the focused field has an editor.
pub(super) fn paint(
    layout: &Layout,
    index: usize,
    editor: Option<&Editor>,
    canvas: &mut Canvas<'_>,
) -> Option<()> {
    let (node, placed) = (&layout.nodes[index], &layout.placed[index]);
    let (style, size, inner) = (&node.style, node.style.text_size, node.inner(placed.rect));
    let (field, value) = (layout.field(index, editor, canvas.cx)?, &node.field()?.text);
    let (mut text, mut corner, mut color) = (field.text.clone(), field.corner, style.color);
    if text.layout.text.is_empty() {
        text = layout.contents[index].line(node.name().map_or("", |it| it), canvas.cx)?;
        corner.x =
            (inner.min.x + 1.0 + FieldLayout::indent(node, &text, inner.size().x - 2.0)).round();
        color.a *= PLACEHOLDER_OPACITY;
    }
    // A clip costs a draw call, so text that fits has none.
    if (text.layout.extent * size).cmpgt(vec2(inner.size().x, placed.rect.size().y)).any() {
        let shown = Rect::around(inner.center(), vec2(inner.size().x, placed.rect.size().y));
        canvas.clip = Some(placed.clipped(shown)?);
    }
    if let Some(editor) = editor.filter(|it| it.composing.is_empty()) {
        let last_letter = || neighbour(value, value.len(), false, false)..value.len();
        let marked = if editor.is_spelling { last_letter() } else { editor.selection(value) };
        for rect in field.rects(&marked) {
            canvas.rect(rect, 0.0, style.accent.alpha(style.accent.a * SELECTION_OPACITY), None);
        }
    }
    if !text.layout.text.is_empty() {
        canvas.add(corner, color, Figure::Text { layout: text.layout.clone(), size });
    }
    for Rect { min, max } in field.rects(&field.composing) {
        canvas.rect(
            Rect { min: min.with_y(max.y) - Vec2::Y * UNDERLINE_HEIGHT, max },
            0.0,
            style.color,
            None,
        );
    }
    if editor.is_some() {
        canvas.rect(field.caret(), 0.0, style.accent, None);
    }
    Some(())
}
