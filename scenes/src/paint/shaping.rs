//! Shapes a string into positioned glyphs, and caches the result.

use std::{cell::RefCell, sync::Arc};

use cosmic_text::{
    Attrs, Buffer, Family, FontSystem, LayoutGlyph, LayoutRun, Metrics, Shaping, Wrap, fontdb,
};
use glam::{Vec2, vec2};
use greenroom_protocol::draw::{Face, Glyph, TextLayout};
use rustc_hash::FxHashMap;

use super::built_in_font::built_in_face;
use crate::{looks::Align, util::catch_panic};

/// Text is shaped at this size and divided by it, so one layout serves every size.
const EM: f32 = 64.0;
const LINE_HEIGHT: f32 = 1.2;
/// About how much memory one generation of the cache holds.
const GENERATION_BYTES: usize = 2 * 1024 * 1024;
const BYTES_PER_ENTRY: usize = 256;
const MAX_OPEN_FONTS: usize = 16;

thread_local! {
    // Each thread has its own, so that scenes share no lock. Layout is a pure function, so the
    // thread that a scene runs on cannot affect the result.
    static SHAPER: RefCell<Shaper> = RefCell::default();
}

/// Shapes the text, or finds it in the cache. Lines break between words to fit `width` ems.
///
/// If the font cannot shape it, the layout is in the built-in font.
pub(crate) fn lay_out(text: &str, face: &Face, align: Align, width: f32) -> Arc<TextLayout> {
    SHAPER.with_borrow_mut(|shaper| {
        let options = |width| LayoutOptions { face: face.clone(), align, width };
        let unbroken = shaper.get(text, options(None));
        if unbroken.extent.x > width {
            shaper.get(text, options(Some(width.to_bits())))
        } else {
            unbroken
        }
    })
}

/// All that a layout depends on, besides its text.
#[derive(Clone, PartialEq, Eq, Hash)]
struct LayoutOptions {
    face: Face,
    align: Align,
    /// The bits of the wrap width in ems, or `None` for no wrapping.
    width: Option<u32>,
}

type Generation = FxHashMap<LayoutOptions, FxHashMap<String, Arc<TextLayout>>>;

#[derive(Default)]
struct Shaper {
    /// The open fonts, the most recently used last. Each `FontSystem` knows only one font, so text
    /// never falls back to another.
    open: Vec<(Face, FontSystem)>,
    /// The cache has two generations. When `recent` is full it becomes `older`, and a hit in
    /// `older` moves back to `recent`. So text that is still in use is never shaped again.
    recent: Generation,
    older: Generation,
    recent_bytes: usize,
}

impl Shaper {
    fn get(&mut self, text: &str, options: LayoutOptions) -> Arc<TextLayout> {
        if let Some(layout) = self.recent.get(&options).and_then(|texts| texts.get(text)) {
            return layout.clone();
        }
        let known = self.older.get_mut(&options).and_then(|texts| texts.remove(text));
        let layout = known.unwrap_or_else(|| Arc::new(self.shape_or_fall_back(text, &options)));
        if self.recent_bytes > GENERATION_BYTES {
            self.older = std::mem::take(&mut self.recent);
            self.recent_bytes = 0;
        }
        self.recent_bytes += BYTES_PER_ENTRY + 2 * text.len() + size_of_val(&*layout.glyphs);
        self.recent.entry(options).or_default().insert(text.into(), layout.clone());
        layout
    }

    fn shape_or_fall_back(&mut self, text: &str, options: &LayoutOptions) -> TextLayout {
        let built_in = LayoutOptions { face: built_in_face(false), ..options.clone() };
        let layout = self.try_shape(text, options).or_else(|| self.try_shape(text, &built_in));
        layout.unwrap_or_else(|| TextLayout {
            text: text.into(),
            face: options.face.clone(),
            extent: vec2(0.0, LINE_HEIGHT),
            glyphs: Vec::new(),
        })
    }

    /// The font is taken out of `open` while it is used, so that a panic cannot leave a broken one
    /// there.
    fn try_shape(&mut self, text: &str, options: &LayoutOptions) -> Option<TextLayout> {
        let known = self.open.iter().position(|(face, _)| *face == options.face);
        let known = known.map(|index| self.open.remove(index).1);
        let shaped = catch_panic("shaping", || {
            let mut system = known.unwrap_or_else(|| open(&options.face));
            (shape(&mut system, text, options), system)
        });
        let (layout, system) = shaped.ok()?;
        if self.open.len() == MAX_OPEN_FONTS {
            self.open.remove(0);
        }
        self.open.push((options.face.clone(), system));
        layout.filter(|layout| layout.extent.is_finite())
    }
}

/// Lets `fontdb` read a font's bytes without copying them.
struct FontBytes(Face);

impl AsRef<[u8]> for FontBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0.file().bytes
    }
}

fn open(face: &Face) -> FontSystem {
    let mut fonts = fontdb::Database::new();
    let loaded = fonts.load_font_source(fontdb::Source::Binary(Arc::new(FontBytes(face.clone()))));
    // The renderer draws only the first font of a collection.
    loaded.into_iter().skip(1).for_each(|id| fonts.remove_face(id));
    FontSystem::new_with_locale_and_db("en-US".into(), fonts)
}

fn shape(system: &mut FontSystem, text: &str, options: &LayoutOptions) -> Option<TextLayout> {
    let font = system.db().faces().next()?;
    let family = font.families.first()?.0.clone();
    let attrs = Attrs::new().family(Family::Name(&family));
    let attrs = attrs.weight(font.weight).style(font.style).stretch(font.stretch);
    let mut buffer = Buffer::new_empty(Metrics::new(EM, EM * LINE_HEIGHT));
    buffer.set_wrap(Wrap::Word);
    buffer.set_size(options.width.map(|bits| f32::from_bits(bits) * EM), None);
    buffer.set_text(text, &attrs, Shaping::Advanced, None);
    buffer.shape_until_scroll(system, false);

    let lines: Vec<_> = buffer.layout_runs().map(|it| line(&it, options.width.is_some())).collect();
    let extent = lines.iter().map(|(corner, _)| *corner).fold(vec2(0.0, LINE_HEIGHT), Vec2::max);
    let aligned = lines.into_iter().flat_map(|(corner, glyphs)| {
        let indent = Vec2::X * (extent.x - corner.x) * options.align.share();
        glyphs.into_iter().map(move |glyph| Glyph { origin: glyph.origin + indent, ..glyph })
    });
    let glyphs = aligned.collect();
    Some(TextLayout { text: text.into(), face: options.face.clone(), extent, glyphs })
}

/// A line's bottom right corner and its glyphs, in ems, when it starts at the left edge.
fn line(run: &LayoutRun<'_>, wraps: bool) -> (Vec2, Vec<Glyph>) {
    // Wrapping lets a line's last space hang past the width, so it is not counted. In text of mixed
    // directions, that space can be anywhere in the line.
    let is_blank = |glyph: &&LayoutGlyph| run.text.get(glyph.start..glyph.end) == Some(" ");
    let hanging =
        run.glyphs.iter().max_by_key(|glyph| glyph.start).filter(|it| wraps && is_blank(it));
    let (blank_x, blank_width) = hanging.map_or((0.0, 0.0), |blank| (blank.x, blank.w));
    // A right-to-left line starts at its right end.
    let left = run.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
    let glyphs = run.glyphs.iter().map(|glyph| {
        let x = glyph.x - left - if glyph.x > blank_x { blank_width } else { 0.0 };
        let origin = vec2(x, run.line_y + glyph.y) / EM + vec2(glyph.x_offset, -glyph.y_offset);
        Glyph { id: glyph.glyph_id, origin }
    });
    (vec2(run.line_w - blank_width, run.line_top + run.line_height) / EM, glyphs.collect())
}
