//! The spans of rich text, once their pictures have been looked up.

use std::hash::{Hash, Hasher};

use glam::Affine2;
use greenroom_protocol::{
    Color,
    draw::{Filter, Item, TextureRegion},
};

use super::shaped::ShapedText;
use crate::{
    assets::Assets,
    looks::{ResolvedSprite, Span},
};

/// All of a span that a layout depends on.
#[derive(Clone, Copy)]
pub(super) struct SpanStyle {
    /// The offset in the text at which it ends, and the next begins.
    pub(super) end: usize,
    pub(super) is_bold: bool,
    pub(super) scale: f32,
    pub(super) color: Option<Color>,
    /// For a picture, its width over its height.
    pub(super) aspect: Option<f32>,
}

impl SpanStyle {
    pub(super) fn plain(text: &str) -> Self {
        Self { end: text.len(), is_bold: false, scale: 1.0, color: None, aspect: None }
    }

    fn bits(&self) -> impl Eq + Hash {
        let color = self.color.map(|Color { r, g, b, a }| [r, g, b, a].map(f32::to_bits));
        (self.end, self.is_bold, self.scale.to_bits(), color, self.aspect.map(f32::to_bits))
    }
}

impl PartialEq for SpanStyle {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for SpanStyle {}

impl Hash for SpanStyle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

/// Plain text has none.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct ResolvedSpans {
    pub(super) styles: Vec<SpanStyle>,
    /// For each span, the picture that it shows now, if any.
    sprites: Vec<Option<ResolvedSprite>>,
}

impl ResolvedSpans {
    /// `report` gets each problem with a picture, worded to follow the name of what shows it.
    pub(crate) fn new(
        spans: &[Span],
        (assets, filter): (&Assets, Filter),
        report: impl Fn(String),
    ) -> Self {
        let resolve = |&Span { end, is_bold, scale, color, ref picture }: &Span| {
            let sprite =
                picture.as_ref().and_then(|it| it.resolve(assets, filter).map_err(&report).ok()?);
            let aspect = picture.as_ref().map(|picture| {
                let size =
                    picture.known_size().or(sprite.as_ref().map(|it| it.region.source.size()));
                let aspect = size.map(|size| size.x / size.y).filter(|it| it.is_finite());
                aspect.map_or(1.0, |aspect| aspect.clamp(0.01, 100.0))
            });
            (SpanStyle { end, is_bold, scale, color, aspect }, sprite)
        };
        let (styles, sprites) = spans.iter().map(resolve).unzip();
        Self { styles, sprites }
    }

    /// The items of the pictures in the first `shown_bytes` of the text, in the text's own space at
    /// this font size.
    pub(crate) fn picture_items(
        &self,
        (text, size, shown_bytes): (&ShapedText, f32, usize),
        regions: &mut Vec<TextureRegion>,
    ) -> Vec<Item> {
        let shown = text.pictures.iter().filter(|it| it.offset < shown_bytes);
        let items = shown.filter_map(|picture| {
            let at = Affine2::from_translation(picture.rect.center() * size);
            Some(self.sprites.get(picture.span)?.as_ref()?.item(
                at,
                picture.rect.size() * size,
                regions,
            ))
        });
        items.collect()
    }
}
