//! From entities to items.
//!
//! What runs for every entity is always inlined, so that each loop knows its kind of figure.

use glam::{Affine2, Vec2};
use greenroom_protocol::{
    Color, Rect,
    draw::{Figure, Item, Paint, TextureRegion},
};
use hecs::Entity;

use super::{
    DrawContext,
    cuts::Cuts,
    place::{Looks, Placement, Placer},
    ranks::Rank,
    textured::moved,
};
use crate::looks::{Emitter, ImmediateShape, Pivot, Shape, Sprite, Text, TileGrid};

/// Takes each item, in screen pixels, with its entity.
pub(super) trait Sink: FnMut(Option<Entity>, Rank, Item) {}

impl<F: FnMut(Option<Entity>, Rank, Item)> Sink for F {}

/// Paints the entities that pass `wanted`, and the extras, in no useful order.
pub(super) fn gather(
    cx: &DrawContext<'_>,
    extras: &[ImmediateShape],
    wanted: impl Fn(Entity) -> bool,
    view: Option<Rect>,
    cuts: &mut Vec<TextureRegion>,
    sink: impl FnMut(Option<Entity>, Rank, Item),
) {
    let world = cx.world;
    let (shapes, texts) = (world.may_contain::<Shape>(), world.may_contain::<Text>());
    let textured = world.may_contain::<TileGrid>()
        || world.may_contain::<Sprite>()
        || world.may_contain::<Emitter>();
    if !(shapes || textured || texts) && extras.is_empty() {
        return;
    }
    let mut placer = Placer::new(cx);
    let mut painter = Painter { cx, camera: cx.camera.world_to_screen(), view, sink };
    if shapes {
        for (entity, (shape, pivot, looks)) in cx.world.iter::<(&Shape, Option<&Pivot>, Looks)>() {
            if wanted(entity) {
                let origin = pivot.map_or(Vec2::ZERO, |pivot| pivot_in(shape.bounds(), *pivot));
                painter.shape(Some(entity), placer.place(entity, looks), origin, shape);
            }
        }
    }
    if textured {
        painter.textured(&mut placer, &mut Cuts::new(cx.assets, cuts), &wanted);
    }
    if texts {
        for (entity, (text, pivot, looks)) in cx.world.iter::<(&Text, Option<&Pivot>, Looks)>() {
            if wanted(entity) {
                let pivot = pivot.unwrap_or(&Pivot::CENTER);
                painter.text(entity, placer.place(entity, looks), pivot, text);
            }
        }
    }
    for &ImmediateShape { transform, ref shape, on_screen } in extras {
        let placement = Placement { transform, opacity: 1.0, hidden: false, on_screen };
        painter.shape(None, placement, Vec2::ZERO, shape);
    }
}

fn pivot_in(bounds: Rect, pivot: Pivot) -> Vec2 {
    bounds.min + bounds.size() * pivot.0
}

/// A finite sum settles it at once, and nearly every sum is.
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

/// A figure's bounds on the screen, and what its outline or its glyphs may add to them.
#[inline(always)]
fn reach(figure: &Figure, at: Affine2) -> Rect {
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
    moved(Rect { min: min - overhang, max: max + overhang }, at)
}

pub(super) struct Painter<'a, S> {
    pub(super) cx: &'a DrawContext<'a>,
    pub(super) camera: Affine2,
    /// What lies outside it is left out. Without one, only bounds are wanted.
    pub(super) view: Option<Rect>,
    sink: S,
}

impl<S: Sink> Painter<'_, S> {
    #[inline(always)]
    fn shape(&mut self, entity: Option<Entity>, placement: Placement, origin: Vec2, shape: &Shape) {
        if let Some(at) = self.to_screen(entity, placement, origin) {
            shape.figures(
                at,
                #[inline(always)]
                |at, color, figure| self.add(entity, placement, at, color, figure),
            );
        }
    }

    fn text(&mut self, entity: Entity, placement: Placement, pivot: &Pivot, text: &Text) {
        let layout = text.layout(entity, self.cx);
        let origin = layout.extent * text.size * pivot.0;
        if let Some(at) = self.to_screen(Some(entity), placement, origin) {
            let figure = Figure::Text { layout, size: text.size };
            self.add(Some(entity), placement, at, text.color, figure);
        }
    }

    /// None if there is nothing to draw.
    #[inline(always)]
    pub(super) fn to_screen(
        &self,
        entity: Option<Entity>,
        place: Placement,
        origin: Vec2,
    ) -> Option<Affine2> {
        let mut at = place.transform.affine();
        at.translation = at.transform_point2(-origin);
        let finite = are_finite(at, place.transform.z + place.opacity);
        if !finite {
            self.reject(entity);
        }
        (finite && !place.hidden).then(|| if place.on_screen { at } else { self.camera * at })
    }

    #[cold]
    fn reject(&self, entity: Option<Entity>) {
        // Physics reports its own entities.
        if let Some(entity) = entity.filter(|&id| !self.cx.physics.is_rejected(id)) {
            let problem = "has a position, rotation, scale, size or colour that is NaN or \
                           infinite, and is not drawn. Give it finite numbers.";
            self.cx.world.report(entity, problem);
        }
    }

    #[inline(always)]
    pub(super) fn add(
        &mut self,
        entity: Option<Entity>,
        placement: Placement,
        transform: Affine2,
        color: Color,
        figure: Figure,
    ) {
        let Color { r, g, b, a } = color;
        let rest = (r + g) + (b + a) + (placement.transform.z + placement.opacity);
        if !(are_finite(transform, rest) && is_finite(&figure)) {
            return self.reject(entity);
        }
        if let Some(view) = self.view
            && !reach(&figure, transform).overlaps(view)
        {
            return;
        }
        let spawn_order = entity.map_or(u64::MAX, |entity| self.cx.world.spawn_order(entity));
        let rank = Rank::new(placement.on_screen, placement.transform.z, spawn_order);
        let color = color.alpha(color.a * placement.opacity);
        (self.sink)(entity, rank, Item { transform, color, figure });
    }
}
