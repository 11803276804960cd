//! Turns one shape or text into items: transforms it to the screen, checks it, and culls it.
//!
//! The functions that run for every entity are always inlined, so that each loop is compiled for
//! its own kind of figure.

use std::mem::ManuallyDrop;

use glam::{Affine2, Vec2};
use greenroom_protocol::{
    Color, Rect,
    draw::{Figure, Item, Paint, TextureRegion},
};
use hecs::Entity;

use super::{
    context::{DrawContext, PaintContext},
    placement::Placement,
    sorting::SortKey,
};
use crate::{
    looks::{Material, Pivot, Shape, Text},
    text::{Decoration, lay_out_entity_text},
    world::WorldView,
};

pub(super) trait ItemSink<'a> {
    /// Receives an item, in screen pixels, with its entity and its sort key.
    fn add(&mut self, entity: Option<Entity>, key: SortKey, item: Item);

    /// Until the next call, the items belong to a layer of this map that has this material.
    fn set_layer(&mut self, _: Option<(Entity, &'a Material)>) {}
}

impl<F: FnMut(Option<Entity>, SortKey, Item)> ItemSink<'_> for F {
    #[inline(always)]
    fn add(&mut self, entity: Option<Entity>, key: SortKey, item: Item) {
        self(entity, key, item);
    }
}

pub(super) struct Painter<'a, S, C = &'a DrawContext<'a>> {
    pub(super) cx: C,
    pub(super) world: WorldView<'a>,
    /// The transform from the world to the screen.
    pub(super) camera: Affine2,
    /// Items outside this rectangle are culled. With `None`, the caller wants only bounds: nothing
    /// is culled, and a tile grid is a single rectangle.
    pub(super) cull_rect: Option<Rect>,
    pub(super) sink: S,
}

impl<'a, S: ItemSink<'a>> Painter<'a, S> {
    pub(super) fn text(
        &mut self,
        entity: Entity,
        placement: Placement,
        (text, pivot): (&Text, &Pivot),
        regions: &mut Vec<TextureRegion>,
    ) {
        let cx = self.cx;
        let report = |problem: String| cx.world.report(entity, &problem);
        let cache = &mut *cx.draw_cache.texts.borrow_mut();
        let (shaped, spans) =
            lay_out_entity_text(text, Some((cache, entity)), (cx.assets, cx.filter), report);
        let mut decoration =
            Decoration { outline: text.outline, shadow: text.shadow, revealed: text.revealed };
        if !decoration.is_valid() {
            let problem = "has a `Text` whose outline or shadow is not drawn. Give finite numbers, and a \
                           width of 0 or more.";
            report(problem.into());
            (decoration.outline, decoration.shadow) = (None, None);
        }
        let (origin, size) = (shaped.layout.extent * text.size * pivot.0, text.size);
        let Some(at) = self.to_screen(Some(entity), placement, origin) else { return };
        let layout = decoration.apply(&shaped, size);
        let pictures = spans.picture_items((&shaped, size, layout.text.len()), regions);
        self.add(Some(entity), placement, at, text.color, Figure::Text { layout, size });
        for Item { transform, color, figure } in pictures {
            self.add(
                Some(entity),
                placement,
                at * transform,
                color.alpha(color.a * text.color.a),
                figure,
            );
        }
    }
}

impl<'a, S: ItemSink<'a>, C: PaintContext<'a>> Painter<'a, S, C> {
    #[inline(always)]
    pub(super) fn shape(
        &mut self,
        entity: Option<Entity>,
        placement: Placement,
        origin: Vec2,
        shape: &Shape,
    ) {
        if let Some(at) = self.to_screen(entity, placement, origin) {
            shape.figures(
                at,
                #[inline(always)]
                |at, color, figure| self.add(entity, placement, at, color, figure),
            );
        }
    }

    /// The transform from a figure to the screen, with `origin` as the figure's pivot. `None` if
    /// the entity is hidden, or has numbers that are not finite.
    #[inline(always)]
    pub(super) fn to_screen(
        &self,
        entity: Option<Entity>,
        placement: Placement,
        origin: Vec2,
    ) -> Option<Affine2> {
        let mut at = placement.transform.affine();
        at.translation = at.transform_point2(-origin);
        let finite = are_finite(at, placement.transform.z + placement.opacity);
        if !finite {
            self.cx.report_not_finite(entity);
        }
        (finite && !placement.hidden)
            .then(|| if placement.on_screen { at } else { self.camera * at })
    }

    /// Sends an item to the sink, unless it is culled or has numbers that are not finite.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        entity: Option<Entity>,
        placement: Placement,
        transform: Affine2,
        color: Color,
        figure: Figure,
    ) {
        // `overwrite` says why.
        let figure = ManuallyDrop::new(figure);
        let Color { r, g, b, a } = color;
        let rest = (r + g) + (b + a) + (placement.transform.z + placement.opacity);
        if !(are_finite(transform, rest) && is_finite(&figure)) {
            drop(ManuallyDrop::into_inner(figure));
            return self.cx.report_not_finite(entity);
        }
        if let Some(cull_rect) = self.cull_rect
            && !screen_bounds(&figure, transform).overlaps(cull_rect)
        {
            return drop(ManuallyDrop::into_inner(figure));
        }
        let spawn_order = entity.map_or(u64::MAX, |entity| self.world.spawn_order(entity));
        let key =
            SortKey::new(placement.on_screen, placement.transform.z, placement.sort_y, spawn_order);
        let color = color.alpha(color.a * placement.opacity);
        let figure = ManuallyDrop::into_inner(figure);
        self.sink.add(entity, key, Item { transform, color, figure });
    }
}

/// Whether the transform and `rest` are finite. Testing one sum is quicker than testing each
/// number, and is enough unless the sum overflows.
#[inline(always)]
fn are_finite(at: Affine2, rest: f32) -> bool {
    ((at.matrix2.x_axis + at.matrix2.y_axis + at.translation).element_sum() + rest).is_finite()
        || at.is_finite() && rest.is_finite()
}

#[inline(always)]
fn is_finite(figure: &Figure) -> bool {
    match figure {
        Figure::Rect { size, radius, paint } => {
            size.is_finite()
                && radius.is_finite()
                && paint.stroke_width().is_none_or(f32::is_finite)
        }
        Figure::Polygon { points, paint } => {
            points.iter().all(|point| point.is_finite())
                && paint.stroke_width().is_none_or(f32::is_finite)
        }
        Figure::Text { size, .. } => size.is_finite(),
        Figure::Sprite { size, .. } => size.is_finite(),
    }
}

/// A figure's bounds on the screen, with a margin for a stroke or for overhanging glyphs.
#[inline(always)]
fn screen_bounds(figure: &Figure, at: Affine2) -> Rect {
    let overhang = match figure {
        Figure::Rect { size, .. } | Figure::Sprite { size, .. } => {
            let size = (at.matrix2.x_axis * size.x).abs() + (at.matrix2.y_axis * size.y).abs();
            return Rect::around(at.translation, size);
        }
        Figure::Polygon { paint: Paint::Stroke(width, _), .. } => width.abs(),
        Figure::Text { size, .. } => size.abs(),
        Figure::Polygon { .. } => 0.0,
    };
    let Rect { min, max } = figure.bounds();
    transformed_bounds(Rect { min: min - overhang, max: max + overhang }, at)
}

/// The smallest axis-aligned rectangle that holds `rect` after the transform.
#[inline(always)]
pub(super) fn transformed_bounds(rect: Rect, by: Affine2) -> Rect {
    let size = rect.size().abs();
    let size = by.matrix2.x_axis.abs() * size.x + by.matrix2.y_axis.abs() * size.y;
    Rect::around(by.transform_point2(rect.center()), size)
}
