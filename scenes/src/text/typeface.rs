//! Which fonts a text is laid out in.

use std::sync::Arc;

use greenroom_protocol::{FaultKind, draw::Face, fault};

use super::{
    built_in_font::built_in_face, shaped::ShapedText, shaper_cache::shaped, shaping::LayoutOptions,
    spans::ResolvedSpans,
};
use crate::{
    assets::{AssetState, Assets, Font, Handle},
    looks::Align,
};

/// The face that a font resolves to in this frame: the loaded one, or else the built-in one.
#[derive(Clone, PartialEq)]
pub(crate) struct Typeface {
    face: Face,
    loaded_from: Option<Font>,
    /// Whether the built-in font only stands in for one that is loading.
    is_temporary: bool,
}

impl Typeface {
    pub(crate) fn find(font: Option<&Font>, bold: bool, assets: &Assets) -> Self {
        match font.and_then(|font| assets.face(font)) {
            Some(face) => Self { face, loaded_from: font.cloned(), is_temporary: false },
            None => Self {
                face: built_in_face(bold),
                loaded_from: None,
                is_temporary: font.is_some_and(|it| assets.state(it) == AssetState::Loading),
            },
        }
    }

    /// Lays out text, with lines broken to fit `width` ems. Reports a font that cannot shape it, and
    /// the characters that no font has.
    pub(crate) fn lay_out(
        &self,
        (text, spans): (&str, &ResolvedSpans),
        align: Align,
        width: f32,
        assets: &Assets,
    ) -> Arc<ShapedText> {
        let (face, spans) = (self.face.clone(), spans.styles.clone());
        let mut options = LayoutOptions { face, fallbacks: Vec::new(), spans, align, width: None };
        let mut result = shaped(text, &options);
        if let Some(font) = self.loaded_from.as_ref().filter(|_| result.has_damaged_font) {
            report_damage(font, assets);
            options.face = built_in_face(false);
        }
        // Most text needs no other font, and so never looks them up.
        if !result.missing.is_empty() {
            options.fallbacks = usable_fallbacks(assets);
            options.fallbacks.extend(self.loaded_from.as_ref().map(|_| built_in_face(false)));
            result = shaped(text, &options);
            if !self.is_temporary {
                assets.runtime.outbox.note_missing_characters(&result.missing);
            }
        }
        if result.layout.extent.x > width {
            result = shaped(text, &LayoutOptions { width: Some(width.to_bits()), ..options });
        }
        result
    }
}

/// A damaged font is left out, or it would take the others down with it.
fn usable_fallbacks(assets: &Assets) -> Vec<Face> {
    let usable = assets.fallback_fonts().filter_map(|font| {
        let (face, fallbacks, spans) = (assets.face(&font)?, Vec::new(), Vec::new());
        let options = LayoutOptions { face, fallbacks, spans, align: Align::Left, width: None };
        if shaped("a", &options).has_damaged_font {
            report_damage(&font, assets);
            return None;
        }
        Some(options.face)
    });
    usable.collect()
}

fn report_damage(font: &Font, assets: &Assets) {
    let message = format!(
        "cannot lay text out in \"{}\", so the built-in font is used: the file is damaged. Export \
         it again.",
        font.path()
    );
    assets.runtime.outbox.fault(fault::new(FaultKind::Asset, message, None));
}
