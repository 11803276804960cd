use std::sync::Arc;

use greenroom_protocol::{
    Color, Fault, FaultKind,
    draw::{Face, TextLayout},
};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::shaping::lay_out;
use crate::{
    assets::{Font, Handle},
    cx::Cx,
};

/// Text drawn at an entity's `Transform`. For a menu or a HUD, `view` is simpler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// What it says. `\n` starts a new line.
    pub text: String,
    /// The font size in pixels.
    pub size: f32,
    /// Its colour.
    pub color: Color,
    bold: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    font: Option<Font>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wrap: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    align: Option<Align>,
}

/// The side that lines of text, or the contents of a container, line up with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is named for its side")]
pub enum Align {
    Left,
    Center,
    Right,
}

impl Align {
    /// How much of the spare width goes to the left.
    pub(crate) fn share(self) -> f32 {
        f32::from(self as u8) / 2.0
    }
}

impl Text {
    /// White, at size 20.
    pub fn new(text: impl Into<String>) -> Self {
        let (text, color) = (text.into(), Color::WHITE);
        Self { text, size: 20.0, color, bold: false, font: None, wrap: None, align: None }
    }

    /// With this font size.
    pub fn size(self, pixels: f32) -> Self {
        Self { size: pixels, ..self }
    }

    /// With this colour.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// In the bold built-in font. A loaded font has only its own weight.
    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// In a loaded font. The built-in one stands in while it loads, and if it fails.
    pub fn font(self, font: &Font) -> Self {
        Self { font: Some(font.clone()), ..self }
    }

    /// Breaks lines between words, to be at most this wide. A word that is wider stays whole.
    pub fn wrap(self, pixels: f32) -> Self {
        Self { wrap: Some(pixels), ..self }
    }

    /// Lines its lines up with each other. The default is left. `Pivot` places the whole block.
    pub fn align(self, align: Align) -> Self {
        Self { align: Some(align), ..self }
    }

    pub(super) fn layout(&self, entity: Entity, cx: &Cx) -> Arc<TextLayout> {
        let width = self.wrap.filter(|&width| width >= 0.0);
        if self.wrap.is_some() && width.is_none() {
            let problem = "has a `Text` whose wrap width is negative or NaN, and is not wrapped. \
                           Give it 0 or more.";
            cx.world.report(entity, problem);
        }
        let ems = width.filter(|_| self.size > 0.0).map_or(f32::INFINITY, |it| it / self.size);
        let typeface = Typeface::find(self.font.as_ref(), self.bold, cx);
        let setting = (&*self.text, self.align.unwrap_or(Align::Left), ems);
        cx.easel.labels.borrow_mut().lay_out(entity, &typeface, setting, cx)
    }
}

/// The face that a font stands for in this frame.
#[derive(Clone, PartialEq)]
pub(crate) struct Typeface {
    pub(super) face: Face,
    loaded_from: Option<Font>,
}

impl Typeface {
    pub(crate) fn find(font: Option<&Font>, bold: bool, cx: &Cx) -> Self {
        match font.and_then(|font| cx.assets.face(font)) {
            Some(face) => Self { face, loaded_from: font.cloned() },
            None => Self { face: if bold { Face::Bold } else { Face::Regular }, loaded_from: None },
        }
    }

    /// Wrapped to `width` ems. A font that cannot shape the text is a fault.
    pub(crate) fn lay_out(&self, text: &str, align: Align, width: f32, cx: &Cx) -> Arc<TextLayout> {
        let layout = lay_out(text, &self.face, align, width);
        if let Some(font) = self.loaded_from.as_ref().filter(|_| layout.face != self.face) {
            let message = format!(
                "cannot lay text out in \"{}\", so the built-in font is used: the file is damaged. \
                 Export it again.",
                font.path()
            );
            cx.outbox.fault(Fault::new(FaultKind::Asset, message, None));
        }
        layout
    }
}
