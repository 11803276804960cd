//! From a string to placed glyphs.

use std::{cell::RefCell, sync::Arc};

use cosmic_text::{Attrs, Buffer, Family, FontSystem, Metrics, Shaping, fontdb};
use glam::{Vec2, vec2};
use greenroom_protocol::draw::{Face, Glyph, TextLayout};
use rustc_hash::FxHashMap;

/// Text is shaped at this size and divided by it, so one layout serves every size.
const EM: f32 = 64.0;
const LINE_HEIGHT: f32 = 1.2;
/// How many bytes of text one generation of the cache holds.
const GENERATION_BYTES: usize = 64 * 1024;

thread_local! {
    // Per thread, so that actors share no lock. Layout is a pure function, so this cannot show.
    static SHAPERS: RefCell<FxHashMap<Face, Shaper>> = RefCell::default();
}

/// Shapes the text, or finds that it has been.
pub(crate) fn lay_out(text: &str, font: Face) -> Arc<TextLayout> {
    SHAPERS.with_borrow_mut(|all| {
        all.entry(font.clone()).or_insert_with(|| Shaper::new(font)).get(text)
    })
}

/// Knows one font, so nothing falls back to a font of the system.
struct Shaper {
    font: Face,
    system: FontSystem,
    /// When `recent` is full it becomes `older`, so what is still in use is never shaped again.
    recent: FxHashMap<String, Arc<TextLayout>>,
    older: FxHashMap<String, Arc<TextLayout>>,
    recent_bytes: usize,
}

impl Shaper {
    fn new(font: Face) -> Self {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(font.bytes().to_vec())));
        let system = FontSystem::new_with_locale_and_db("en-US".into(), fonts);
        Self {
            font,
            system,
            recent: FxHashMap::default(),
            older: FxHashMap::default(),
            recent_bytes: 0,
        }
    }

    fn get(&mut self, text: &str) -> Arc<TextLayout> {
        if let Some(layout) = self.recent.get(text) {
            return layout.clone();
        }
        let layout = self.older.remove(text).unwrap_or_else(|| Arc::new(self.shape(text)));
        if self.recent_bytes > GENERATION_BYTES {
            self.older = std::mem::take(&mut self.recent);
            self.recent_bytes = 0;
        }
        self.recent_bytes += text.len();
        self.recent.insert(text.into(), layout.clone());
        layout
    }

    fn shape(&mut self, text: &str) -> TextLayout {
        let face = self.system.db().faces().next();
        let family = face.and_then(|face| face.families.first()).map(|(name, _)| name.clone());
        let (family, weight) = (family.unwrap_or_default(), face.map(|face| face.weight));
        let attrs = Attrs::new().family(Family::Name(&family)).weight(weight.unwrap_or_default());
        let mut buffer = Buffer::new_empty(Metrics::new(EM, EM * LINE_HEIGHT));
        buffer.set_text(text, &attrs, Shaping::Advanced, None);
        buffer.shape_until_scroll(&mut self.system, false);

        let (mut extent, mut glyphs) = (vec2(0.0, LINE_HEIGHT), Vec::new());
        for line in buffer.layout_runs() {
            extent = extent.max(vec2(line.line_w, line.line_top + line.line_height) / EM);
            // A right-to-left line starts at its right end.
            let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
            glyphs.extend(line.glyphs.iter().map(|glyph| Glyph {
                id: glyph.glyph_id,
                origin: vec2(glyph.x - left, line.line_y + glyph.y) / EM
                    + Vec2::new(glyph.x_offset, -glyph.y_offset),
            }));
        }
        TextLayout { text: text.into(), face: self.font.clone(), extent, glyphs }
    }
}
