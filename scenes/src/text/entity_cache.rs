//! Lays out the `Text` of entities, and keeps the last layout of each. The shaper's own cache is
//! bounded, so without this a scene with a great deal of text would shape all of it in every frame.

use std::sync::Arc;

use glam::Vec2;
use greenroom_protocol::draw::Filter;
use hecs::Entity;
use rustc_hash::FxHashMap;

use super::{shaped::ShapedText, spans::ResolvedSpans, typeface::Typeface};
use crate::{
    assets::Assets,
    looks::{Align, Text},
};

#[derive(Default)]
pub(crate) struct TextCache(FxHashMap<Entity, CachedText>);

struct CachedText {
    shaped: Arc<ShapedText>,
    /// The typeface, the spans, the alignment and the width that it was laid out with.
    options: (Typeface, ResolvedSpans, Align, f32),
    /// Whether the layout has been asked for since the last picture.
    is_used: bool,
}

impl TextCache {
    /// Drops the layouts that have not been used since the last picture.
    pub(crate) fn evict_unused(&mut self) {
        if !self.0.is_empty() {
            self.0.retain(|_, cached| std::mem::take(&mut cached.is_used));
        }
    }
}

/// `report` gets each problem, worded to follow the entity's name.
pub(crate) fn lay_out_entity_text(
    text: &Text,
    cache: Option<(&mut TextCache, Entity)>,
    (assets, filter): (&Assets, Filter),
    report: impl Fn(String),
) -> (Arc<ShapedText>, ResolvedSpans) {
    let width = text.wrap.filter(|&width| width >= 0.0);
    if text.wrap.is_some() && width.is_none() {
        let problem = "has a `Text` whose wrap width is negative or NaN, and is not wrapped. Give it \
                       0 or more.";
        report(problem.into());
    }
    let parsed =
        text.rich.as_ref().map(|rich| rich.parse(|why| report(format!("has a `Text` {why}"))));
    let (string, spans) = match &parsed {
        Some((string, spans)) => (string, ResolvedSpans::new(spans, (assets, filter), &report)),
        None => (&text.text, ResolvedSpans::default()),
    };
    let ems = width.filter(|_| text.size > 0.0).map_or(f32::INFINITY, |it| it / text.size);
    let typeface = Typeface::find(text.font.as_ref(), text.bold, assets);
    let options = (typeface, spans, text.align.unwrap_or(Align::Left), ems);
    let lay_out = || options.0.lay_out((string, &options.1), options.2, ems, assets);
    let Some((cache, entity)) = cache else { return (lay_out(), options.1) };
    if let Some(cached) = cache.0.get_mut(&entity)
        && cached.options == options
        && cached.shaped.layout.text == *string
    {
        cached.is_used = true;
        return (cached.shaped.clone(), options.1);
    }
    let (shaped, spans) = (lay_out(), options.1.clone());
    cache.0.insert(entity, CachedText { shaped: shaped.clone(), options, is_used: true });
    (shaped, spans)
}

impl Text {
    /// Its width and height in pixels, once it is wrapped. They leave out an outline and a shadow,
    /// and include what is not revealed yet.
    pub fn measure(&self, assets: &Assets) -> Vec2 {
        // Its problems are reported where it is drawn.
        lay_out_entity_text(self, None, (assets, Filter::Linear), drop).0.layout.extent * self.size
    }
}
