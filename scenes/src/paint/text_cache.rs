//! Keeps the last layout of each entity's `Text`. The shaper's own cache is bounded, so without
//! this a scene with a great deal of text would shape all of it in every frame.

use std::sync::Arc;

use greenroom_protocol::draw::TextLayout;
use hecs::Entity;
use rustc_hash::FxHashMap;

use super::typeface::Typeface;
use crate::{looks::Align, outbox::Outbox};

#[derive(Default)]
pub(super) struct TextCache(FxHashMap<Entity, CachedText>);

struct CachedText {
    layout: Arc<TextLayout>,
    align: Align,
    width: f32,
    /// Whether the layout has been asked for since the last picture.
    is_used: bool,
}

impl TextCache {
    /// Returns the entity's cached layout if it still applies, or else calls [`Typeface::lay_out`].
    pub(super) fn lay_out(
        &mut self,
        entity: Entity,
        typeface: &Typeface,
        (text, align, width): (&str, Align, f32),
        outbox: &Outbox,
    ) -> Arc<TextLayout> {
        if let Some(cached) = self.0.get_mut(&entity)
            && (cached.align, cached.width) == (align, width)
            && cached.layout.face == typeface.face
            && cached.layout.text == text
        {
            cached.is_used = true;
            return cached.layout.clone();
        }
        let layout = typeface.lay_out(text, align, width, outbox);
        self.0.insert(entity, CachedText { layout: layout.clone(), align, width, is_used: true });
        layout
    }

    /// Drops the layouts that have not been used since the last picture.
    pub(super) fn evict_unused(&mut self) {
        if !self.0.is_empty() {
            self.0.retain(|_, cached| std::mem::take(&mut cached.is_used));
        }
    }
}
