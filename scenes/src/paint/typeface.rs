//! Which font a text is laid out in.

use std::sync::Arc;

use greenroom_protocol::{
    FaultKind,
    draw::{Face, TextLayout},
    fault,
};

use super::{built_in_font::built_in_face, shaping::lay_out};
use crate::{
    assets::{Assets, Font, Handle},
    looks::Align,
    outbox::Outbox,
};

/// The face that a font resolves to in this frame: the loaded one, or else the built-in one.
#[derive(Clone, PartialEq)]
pub(crate) struct Typeface {
    pub(super) face: Face,
    loaded_from: Option<Font>,
}

impl Typeface {
    pub(crate) fn find(font: Option<&Font>, bold: bool, assets: &Assets) -> Self {
        match font.and_then(|font| assets.face(font)) {
            Some(face) => Self { face, loaded_from: font.cloned() },
            None => Self { face: built_in_face(bold), loaded_from: None },
        }
    }

    /// Lays out text wrapped to `width` ems. Reports a fault if the font cannot shape the text.
    pub(crate) fn lay_out(
        &self,
        text: &str,
        align: Align,
        width: f32,
        outbox: &Outbox,
    ) -> Arc<TextLayout> {
        let layout = lay_out(text, &self.face, align, width);
        if let Some(font) = self.loaded_from.as_ref().filter(|_| layout.face != self.face) {
            let message = format!(
                "cannot lay text out in \"{}\", so the built-in font is used: the file is damaged. \
                 Export it again.",
                font.path()
            );
            outbox.fault(fault::new(FaultKind::Asset, message, None));
        }
        layout
    }
}
