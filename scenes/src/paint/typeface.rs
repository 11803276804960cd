//! Which font a text is laid out in.

use std::sync::Arc;

use greenroom_protocol::{
    FaultKind,
    draw::{Face, TextLayout},
    fault,
};
use hecs::Entity;

use super::{DrawContext, built_in_font::built_in_face, shaping::lay_out};
use crate::{
    assets::{Font, Handle},
    looks::{Align, Text},
};

/// The face that a font stands for in this frame.
#[derive(Clone, PartialEq)]
pub(crate) struct Typeface {
    pub(super) face: Face,
    loaded_from: Option<Font>,
}

impl Typeface {
    pub(crate) fn find(font: Option<&Font>, bold: bool, cx: &DrawContext<'_>) -> Self {
        match font.and_then(|font| cx.assets.face(font)) {
            Some(face) => Self { face, loaded_from: font.cloned() },
            None => Self { face: built_in_face(bold), loaded_from: None },
        }
    }

    /// Wrapped to `width` ems. A font that cannot shape the text is a fault.
    pub(crate) fn lay_out(
        &self,
        text: &str,
        align: Align,
        width: f32,
        cx: &DrawContext<'_>,
    ) -> Arc<TextLayout> {
        let layout = lay_out(text, &self.face, align, width);
        if let Some(font) = self.loaded_from.as_ref().filter(|_| layout.face != self.face) {
            let message = format!(
                "cannot lay text out in \"{}\", so the built-in font is used: the file is damaged. \
                 Export it again.",
                font.path()
            );
            cx.outbox.fault(fault::new(FaultKind::Asset, message, None));
        }
        layout
    }
}

impl Text {
    pub(super) fn layout(&self, entity: Entity, cx: &DrawContext<'_>) -> Arc<TextLayout> {
        let width = self.wrap.filter(|&width| width >= 0.0);
        if self.wrap.is_some() && width.is_none() {
            let problem = "has a `Text` whose wrap width is negative or NaN, and is not wrapped. \
                           Give it 0 or more.";
            cx.world.report(entity, problem);
        }
        let ems = width.filter(|_| self.size > 0.0).map_or(f32::INFINITY, |it| it / self.size);
        let typeface = Typeface::find(self.font.as_ref(), self.bold, cx);
        let setting = (&*self.text, self.align.unwrap_or(Align::Left), ems);
        cx.draw_cache.labels.borrow_mut().lay_out(entity, &typeface, setting, cx)
    }
}
