//! Keeps recently shaped text, and guards against fonts that make the shaper panic.

use std::{cell::RefCell, sync::Arc};

use glam::vec2;
use greenroom_protocol::draw::TextLayout;
use rustc_hash::FxHashMap;

use super::{
    built_in_font::built_in_face,
    font_system::Fonts,
    shaped::{LINE_HEIGHT, ShapedText},
    shaping::{LayoutOptions, shape},
};
use crate::util::catch_panic;

/// About how much memory one generation of the cache holds.
const GENERATION_BYTES: usize = 4 * 1024 * 1024;
const BYTES_PER_ENTRY: usize = 512;
/// With more fonts than this open, all are closed.
const MAX_OPEN_FONTS: usize = 32;

thread_local! {
    // Each thread has its own, so that scenes share no lock. Layout is a pure function, so the
    // thread that a scene runs on cannot affect the result.
    static SHAPER: RefCell<Shaper> = RefCell::default();
}

/// Shapes the text, or finds it in the cache.
pub(super) fn shaped(text: &str, options: &LayoutOptions) -> Arc<ShapedText> {
    SHAPER.with_borrow_mut(|shaper| shaper.get(text, options))
}

type Generation = FxHashMap<LayoutOptions, FxHashMap<String, Arc<ShapedText>>>;

#[derive(Default)]
struct Shaper {
    fonts: Option<Fonts>,
    /// The cache has two generations. When `recent` is full it becomes `older`, and a hit in
    /// `older` moves back to `recent`. So text that is still in use is never shaped again.
    recent: Generation,
    older: Generation,
    recent_bytes: usize,
}

impl Shaper {
    fn get(&mut self, text: &str, options: &LayoutOptions) -> Arc<ShapedText> {
        if let Some(shaped) = self.recent.get(options).and_then(|texts| texts.get(text)) {
            return shaped.clone();
        }
        let known = self.older.get_mut(options).and_then(|texts| texts.remove(text));
        let shaped = known.unwrap_or_else(|| Arc::new(self.shape_or_fall_back(text, options)));
        if self.recent_bytes > GENERATION_BYTES {
            self.older = std::mem::take(&mut self.recent);
            self.recent_bytes = 0;
        }
        self.recent_bytes += BYTES_PER_ENTRY + 2 * text.len() + size_of_val(&*options.spans);
        self.recent_bytes += size_of_val(&*shaped.layout.glyphs) + size_of_val(&*shaped.sources);
        self.recent.entry(options.clone()).or_default().insert(text.into(), shaped.clone());
        shaped
    }

    fn shape_or_fall_back(&mut self, text: &str, options: &LayoutOptions) -> ShapedText {
        self.try_shape(text, options).unwrap_or_else(|| {
            let (face, fallbacks) = (built_in_face(false), Vec::new());
            let built_in =
                self.try_shape(text, &LayoutOptions { face, fallbacks, ..options.clone() });
            ShapedText { has_damaged_font: true, ..built_in.unwrap_or_else(|| blank(text)) }
        })
    }

    /// The fonts are taken out while they are used, so that a panic cannot leave broken ones here.
    fn try_shape(&mut self, text: &str, options: &LayoutOptions) -> Option<ShapedText> {
        let fonts = self.fonts.take().filter(|fonts| fonts.count() <= MAX_OPEN_FONTS);
        let attempt = catch_panic("shaping", || {
            let mut fonts = fonts.unwrap_or_else(Fonts::new);
            (shape(&mut fonts, text, options), fonts)
        });
        let (shaped, fonts) = attempt.ok()?;
        self.fonts = Some(fonts);
        shaped.filter(|shaped| shaped.layout.extent.is_finite())
    }
}

fn blank(text: &str) -> ShapedText {
    let (text, extent) = (text.into(), vec2(0.0, LINE_HEIGHT));
    ShapedText {
        layout: Arc::new(TextLayout { text, extent, glyphs: Vec::new(), runs: Vec::new() }),
        sources: Vec::new(),
        pictures: Vec::new(),
        is_right_to_left: false,
        missing: Vec::new(),
        has_damaged_font: false,
    }
}
