//! Opens fonts for cosmic-text.

use std::sync::Arc;

use cosmic_text::{Attrs, Fallback, Family, FontSystem, fontdb};
use greenroom_protocol::draw::Face;

/// A family that every font is put in, and that cosmic-text may not fall back to. Its own choice
/// would depend on the platform, and on which other fonts happen to be open.
const ANY_FAMILY: &str = "any";

pub(super) struct Fonts {
    pub(super) system: FontSystem,
    open: Vec<OpenFont>,
}

#[derive(Clone)]
pub(super) struct OpenFont {
    pub(super) face: Face,
    /// A name that no other font has.
    family: String,
    weight: fontdb::Weight,
    style: fontdb::Style,
    stretch: fontdb::Stretch,
}

impl OpenFont {
    pub(super) fn attrs(&self) -> Attrs<'_> {
        let attrs = Attrs::new().family(Family::Name(&self.family));
        attrs.weight(self.weight).style(self.style).stretch(self.stretch)
    }
}

impl Fonts {
    pub(super) fn new() -> Self {
        let (locale, empty) = ("en-US".into(), fontdb::Database::new());
        let system = FontSystem::new_with_locale_and_db_and_fallback(locale, empty, NoFallback);
        Self { system, open: Vec::new() }
    }

    pub(super) fn count(&self) -> usize {
        self.open.len()
    }

    /// None if the file holds no font that can be read.
    pub(super) fn open(&mut self, face: &Face) -> Option<OpenFont> {
        if let Some(open) = self.open.iter().find(|it| it.face == *face) {
            return Some(open.clone());
        }
        let mut parsed = fontdb::Database::new();
        parsed.load_font_source(fontdb::Source::Binary(Arc::new(FontBytes(face.clone()))));
        // The renderer draws only the first font of a collection.
        let mut info = parsed.faces().next()?.clone();
        let family = face.file().serial.to_string();
        let language = fontdb::Language::English_UnitedStates;
        info.families = vec![(family.clone(), language), (ANY_FAMILY.into(), language)];
        let fontdb::FaceInfo { weight, style, stretch, .. } = info;
        self.system.db_mut().push_face_info(info);
        self.open.push(OpenFont { face: face.clone(), family, weight, style, stretch });
        self.open.last().cloned()
    }
}

/// Lets `fontdb` read a font's bytes without copying them.
struct FontBytes(Face);

impl AsRef<[u8]> for FontBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0.file().bytes
    }
}

struct NoFallback;

impl Fallback for NoFallback {
    fn common_fallback(&self) -> &[&'static str] {
        &[]
    }

    fn forbidden_fallback(&self) -> &[&'static str] {
        &[ANY_FAMILY]
    }

    fn script_fallback(&self, _: unicode_script::Script, _: &str) -> &[&'static str] {
        &[]
    }
}
