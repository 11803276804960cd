//! Each entity's text as it was last laid out. The shaper's cache is bounded, and a scene with
//! more text than that holds would shape all of it in every frame.

use std::sync::Arc;

use greenroom_protocol::draw::TextLayout;
use hecs::Entity;
use rustc_hash::FxHashMap;

use super::{DrawContext, Typeface};
use crate::looks::Align;

#[derive(Default)]
pub(super) struct Labels(FxHashMap<Entity, Label>);

struct Label {
    layout: Arc<TextLayout>,
    align: Align,
    width: f32,
    /// Since the last picture.
    used: bool,
}

impl Labels {
    /// As [`Typeface::lay_out`].
    pub(super) fn lay_out(
        &mut self,
        entity: Entity,
        typeface: &Typeface,
        (text, align, width): (&str, Align, f32),
        cx: &DrawContext<'_>,
    ) -> Arc<TextLayout> {
        if let Some(label) = self.0.get_mut(&entity)
            && (label.align, label.width) == (align, width)
            && label.layout.face == typeface.face
            && label.layout.text == text
        {
            label.used = true;
            return label.layout.clone();
        }
        let layout = typeface.lay_out(text, align, width, cx);
        self.0.insert(entity, Label { layout: layout.clone(), align, width, used: true });
        layout
    }

    /// Forgets those that have gone.
    pub(super) fn age(&mut self) {
        if !self.0.is_empty() {
            self.0.retain(|_, label| std::mem::take(&mut label.used));
        }
    }
}
