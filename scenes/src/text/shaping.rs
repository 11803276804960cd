//! Shapes a string into placed glyphs, with cosmic-text.

use std::{collections::BTreeSet, ops::Range, sync::Arc};

use cosmic_text::{Attrs, AttrsList, Buffer, LayoutGlyph, LayoutRun, Metrics, Shaping, Wrap};
use glam::{Vec2, vec2};
use greenroom_protocol::{
    Rect,
    draw::{Face, Glyph, GlyphRun, TextLayout},
};

use super::{
    built_in_font::built_in_face,
    font_system::{Fonts, OpenFont},
    shaped::{GlyphSource, InlinePicture, LINE_HEIGHT, ShapedText},
    spans::SpanStyle,
};
use crate::looks::Align;

/// Text is shaped at this size and divided by it, so one layout serves every size.
const EM: f32 = 64.0;
/// A bold span in a loaded font is grown by this many ems.
const BOLD_THICKENING: f32 = 0.025;
/// The middle of an inline picture is this many ems above the baseline.
const PICTURE_RISE: f32 = 0.35;

/// All that a layout depends on, besides its text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct LayoutOptions {
    pub(super) face: Face,
    /// The fonts to try, in order, for what `face` lacks.
    pub(super) fallbacks: Vec<Face>,
    pub(super) spans: Vec<SpanStyle>,
    pub(super) align: Align,
    /// The bits of the wrap width in ems, or `None` for no wrapping.
    pub(super) width: Option<u32>,
}

/// A part of the text in one span and one font.
struct Segment {
    bytes: Range<usize>,
    span: usize,
    style: SpanStyle,
    font: OpenFont,
}

/// Shapes the text in its own font, and then again in the next one wherever glyphs are missing.
/// None if a font cannot be read.
pub(super) fn shape(fonts: &mut Fonts, text: &str, options: &LayoutOptions) -> Option<ShapedText> {
    // For each byte: 0 for the text's own font, or else one more than the index of its fallback.
    let mut choices = vec![0; text.len()];
    let mut shaped = shape_with(fonts, text, options, &choices)?;
    // What no font has goes back to the text's own, which shows its box.
    for next in (1..=options.fallbacks.len()).chain((!options.fallbacks.is_empty()).then_some(0)) {
        if shaped.missing.is_empty() {
            break;
        }
        let glyphs = shaped.layout.glyphs.iter().zip(&shaped.sources);
        let missing: BTreeSet<_> = glyphs
            .filter(|(glyph, _)| glyph.id == 0)
            .map(|(_, source)| (source.bytes.start, source.bytes.end))
            .collect();
        missing.into_iter().for_each(|(start, end)| choices[start..end].fill(next));
        shaped = shape_with(fonts, text, options, &choices)?;
    }
    Some(shaped)
}

fn shape_with(
    fonts: &mut Fonts,
    text: &str,
    options: &LayoutOptions,
    choices: &[usize],
) -> Option<ShapedText> {
    let (own_font, segments) =
        (fonts.open(&options.face)?, segments(fonts, text, options, choices)?);
    let mut buffer = Buffer::new_empty(Metrics::new(EM, EM * LINE_HEIGHT));
    buffer.set_wrap(Wrap::Word);
    buffer.set_size(options.width.map(|bits| f32::from_bits(bits) * EM), None);
    buffer.set_text(
        &without_paragraph_separators(text),
        &own_font.attrs(),
        Shaping::Advanced,
        None,
    );
    let (mut line_starts, mut start) = (Vec::new(), 0);
    for line in &mut buffer.lines {
        let (end, mut list) = (start + line.text().len(), AttrsList::new(&own_font.attrs()));
        let first = segments.partition_point(|it| it.bytes.end <= start);
        for (index, segment) in
            (first..).zip(&segments[first..]).take_while(|it| it.1.bytes.start < end)
        {
            let in_line =
                segment.bytes.start.max(start) - start..segment.bytes.end.min(end) - start;
            list.add_span(in_line, &attrs(segment).metadata(index));
        }
        line.set_attrs_list(list);
        line_starts.push(start);
        start = end + line.ending().as_str().len();
    }
    buffer.shape_until_scroll(&mut fonts.system, false);
    Some(collect(&buffer, (text, &line_starts), &segments, options))
}

/// cosmic-text panics if one line holds paragraphs that run in different directions. Each separator
/// becomes a space of as many bytes, so that offsets stay the same.
fn without_paragraph_separators(text: &str) -> String {
    let replace = |character| match character {
        '\u{1c}'..='\u{1e}' => ' ',
        '\u{85}' => '\u{a0}',
        '\u{2029}' => '\u{2002}',
        other => other,
    };
    text.chars().map(replace).collect()
}

fn segments(
    fonts: &mut Fonts,
    text: &str,
    options: &LayoutOptions,
    choices: &[usize],
) -> Option<Vec<Segment>> {
    let plain = [SpanStyle::plain(text)];
    let styles = if options.spans.is_empty() { &plain[..] } else { &options.spans };
    let (mut segments, mut start) = (Vec::new(), 0);
    for (span, &style) in styles.iter().enumerate() {
        for same in choices[start..style.end].chunk_by(usize::eq) {
            let chosen = same[0].checked_sub(1).map_or(&options.face, |it| &options.fallbacks[it]);
            let face = match chosen {
                // The built-in font has a glyph of no width for the character that stands for it.
                _ if style.aspect.is_some() => built_in_face(false),
                Face::Embedded(_) if style.is_bold => built_in_face(true),
                chosen => chosen.clone(),
            };
            let bytes = start..start + same.len();
            start = bytes.end;
            segments.push(Segment { bytes, span, style, font: fonts.open(&face)? });
        }
    }
    Some(segments)
}

fn attrs(Segment { style, font, .. }: &Segment) -> Attrs<'_> {
    let attrs = font.attrs().metrics(Metrics::new(EM, EM * LINE_HEIGHT).scale(style.scale));
    match style.aspect {
        Some(aspect) => attrs.letter_spacing(aspect),
        None => attrs,
    }
}

/// Reads the glyphs out of the buffer, and aligns its lines with each other.
fn collect(
    buffer: &Buffer,
    (text, line_starts): (&str, &[usize]),
    segments: &[Segment],
    options: &LayoutOptions,
) -> ShapedText {
    let lines: Vec<_> =
        buffer.layout_runs().map(|it| Line::new(it, options.width.is_some())).collect();
    let extent = lines.iter().map(Line::corner).fold(vec2(0.0, LINE_HEIGHT), Vec2::max);
    let mut layout = TextLayout { text: text.into(), extent, glyphs: Vec::new(), runs: Vec::new() };
    let (mut sources, mut pictures, mut missing) = (Vec::new(), Vec::new(), BTreeSet::new());
    for line in &lines {
        let indent = Vec2::X * (extent.x - line.corner().x) * options.align.share();
        for glyph in line.run.glyphs {
            let Segment { span, style, font, .. } = &segments[glyph.metadata];
            let line_start = line_starts[line.run.line_i];
            let (bytes, pen) = (line_start + glyph.start..line_start + glyph.end, line.pen(glyph));
            let (left, width) = (pen.x + indent.x, glyph.w / EM);
            if style.aspect.is_some() {
                let center = vec2(left + width / 2.0, pen.y - PICTURE_RISE * style.scale);
                let rect = Rect::around(center, vec2(width, style.scale));
                pictures.push(InlinePicture { span: *span, offset: bytes.start, rect });
                continue;
            }
            if glyph.glyph_id == 0 {
                // In a letter with an accent, it is the accent that is missing.
                let cluster = text.get(bytes.clone()).unwrap_or_default();
                missing.extend(cluster.chars().filter(|it| cluster.len() == 1 || !it.is_ascii()));
            }
            let origin = pen + vec2(glyph.x_offset, -glyph.y_offset) * style.scale + indent;
            add_glyph(&mut layout, Glyph { id: glyph.glyph_id, origin }, &font.face, style);
            let is_right_to_left = glyph.level.is_rtl();
            sources.push(GlyphSource { bytes, left, right: left + width, is_right_to_left });
        }
    }
    ShapedText {
        layout: Arc::new(layout),
        sources,
        pictures,
        is_right_to_left: lines.first().is_some_and(|line| line.run.rtl),
        missing: missing.into_iter().collect(),
        has_damaged_font: false,
    }
}

fn add_glyph(layout: &mut TextLayout, glyph: Glyph, face: &Face, style: &SpanStyle) {
    let is_thickened = style.is_bold && matches!(face, Face::Loaded(_));
    let thickening = if is_thickened { BOLD_THICKENING * style.scale } else { 0.0 };
    let (index, scale, color) = (layout.glyphs.len(), style.scale, style.color);
    layout.glyphs.push(glyph);
    match layout.runs.last_mut() {
        Some(run)
            if (&run.face, run.scale, run.color, run.thickening)
                == (face, scale, color, thickening) =>
        {
            run.glyphs.end += 1;
        }
        _ => {
            let (glyphs, face) = (index..index + 1, face.clone());
            layout.runs.push(GlyphRun { glyphs, face, scale, color, thickening });
        }
    }
}

/// One line of the buffer, moved to start at the left edge.
struct Line<'a> {
    run: LayoutRun<'a>,
    /// Where cosmic-text put its left end. A right-to-left line starts at the right.
    left: f32,
    /// The position and the width of a last space that hangs past the wrap width, and so is not
    /// counted. In text of mixed directions, it can be anywhere in the line.
    hanging_space: (f32, f32),
}

impl<'a> Line<'a> {
    fn new(run: LayoutRun<'a>, wraps: bool) -> Self {
        let is_blank = |glyph: &&LayoutGlyph| run.text.get(glyph.start..glyph.end) == Some(" ");
        let last = run.glyphs.iter().max_by_key(|glyph| glyph.start);
        let hanging_space =
            last.filter(|it| wraps && is_blank(it)).map_or((0.0, 0.0), |it| (it.x, it.w));
        let left = run.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
        Self { run, left, hanging_space }
    }

    /// Its bottom right corner, in ems.
    fn corner(&self) -> Vec2 {
        vec2(self.run.line_w - self.hanging_space.1, self.run.line_top + self.run.line_height) / EM
    }

    /// The left end of a glyph's room on the baseline, in ems.
    fn pen(&self, glyph: &LayoutGlyph) -> Vec2 {
        let (space_x, space_width) = self.hanging_space;
        let x = glyph.x - self.left - if glyph.x > space_x { space_width } else { 0.0 };
        vec2(x, self.run.line_y + glyph.y) / EM
    }
}
