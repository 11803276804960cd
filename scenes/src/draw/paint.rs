//! From entities to a sorted draw list.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2};
use greenroom_protocol::{
    Color, Rect,
    draw::{Figure, Item},
};
use hecs::Entity;

use super::{
    Pivot, Shape, Text,
    place::{Looks, Placement, Placer},
    sprite::LastTexture,
    textured::moved,
};
use crate::{cx::Cx, world::Transform};

/// A shape that a `view` declared, and no entity owns.
#[derive(Clone, PartialEq)]
pub(crate) struct Extra {
    pub(crate) transform: Transform,
    pub(crate) shape: Shape,
    pub(crate) on_screen: bool,
}

/// One item of the draw list, in screen pixels.
pub(crate) struct Painted {
    pub(crate) entity: Option<Entity>,
    pub(crate) item: Item,
    on_screen: bool,
    z: f32,
    birth_order: u64,
}

/// What is on the screen of the entities that pass `wanted`, and of the extras, back to front.
pub(crate) fn paint(cx: &Cx, extras: &[Extra], wanted: impl Fn(Entity) -> bool) -> Vec<Painted> {
    let screen = cx.camera.screen();
    // Soft edges reach a little past a figure.
    let view = Rect::around(screen.center(), screen.size() + 4.0);
    let mut painted = gather(cx, extras, wanted, Some(view));
    // Stable, so that an entity's outline and text stay above its fill.
    painted.sort_by(|a, b| {
        let by_layer = a.on_screen.cmp(&b.on_screen).then(a.z.total_cmp(&b.z));
        by_layer.then(a.birth_order.cmp(&b.birth_order))
    });
    painted
}

/// The bounds in screen pixels of all that each `wanted` entity draws, on the screen or off it.
pub(crate) fn extents(cx: &Cx, wanted: impl Fn(Entity) -> bool) -> BTreeMap<Entity, Rect> {
    let mut extents = BTreeMap::<_, Rect>::new();
    for Painted { entity, item, .. } in gather(cx, &[], wanted, None) {
        let (Some(entity), new) = (entity, item.bounds()) else { continue };
        let all = extents.entry(entity).or_insert(new);
        *all = Rect::enclosing([all.min, all.max, new.min, new.max]);
    }
    extents
}

fn gather(
    cx: &Cx,
    extras: &[Extra],
    wanted: impl Fn(Entity) -> bool,
    view: Option<Rect>,
) -> Vec<Painted> {
    let placer = Placer::new(cx);
    let mut painter = Painter {
        cx,
        camera: cx.camera.world_to_screen(),
        view,
        texture: LastTexture::default(),
        painted: Vec::new(),
    };
    for (entity, (shape, pivot, looks)) in cx.world.iter::<(&Shape, Option<&Pivot>, Looks)>() {
        if wanted(entity) {
            let origin = pivot.map_or(Vec2::ZERO, |pivot| pivot_in(shape.bounds(), *pivot));
            painter.shape(Some(entity), placer.place(entity, looks), origin, shape);
        }
    }
    painter.textured(&placer, &wanted);
    for (entity, (text, pivot, looks)) in cx.world.iter::<(&Text, Option<&Pivot>, Looks)>() {
        if wanted(entity) {
            painter.text(
                entity,
                placer.place(entity, looks),
                pivot.unwrap_or(&Pivot::CENTER),
                text,
            );
        }
    }
    for &Extra { transform, ref shape, on_screen } in extras {
        let placement = Placement { transform, opacity: 1.0, hidden: false, on_screen };
        painter.shape(None, placement, Vec2::ZERO, shape);
    }
    painter.painted
}

fn pivot_in(bounds: Rect, pivot: Pivot) -> Vec2 {
    bounds.min + bounds.size() * pivot.0
}

#[inline]
fn is_finite(figure: &Figure) -> bool {
    match figure {
        Figure::Rect { size, radius, stroke } => {
            size.is_finite() && radius.is_finite() && stroke.is_none_or(f32::is_finite)
        }
        Figure::Polygon { points, stroke } => {
            points.iter().all(|point| point.is_finite()) && stroke.is_none_or(f32::is_finite)
        }
        Figure::Text { size, .. } => size.is_finite(),
        Figure::Sprite { size, .. } => size.is_finite(),
    }
}

/// A figure's bounds, and what its outline or its glyphs may add to them.
#[inline]
fn reach(figure: &Figure) -> Rect {
    let overhang = match figure {
        Figure::Polygon { stroke: Some(width), .. } => width.abs(),
        Figure::Text { size, .. } => size.abs(),
        _ => 0.0,
    };
    let Rect { min, max } = figure.bounds();
    Rect { min: min - overhang, max: max + overhang }
}

pub(super) struct Painter<'a> {
    pub(super) cx: &'a Cx,
    pub(super) camera: Affine2,
    /// What lies outside it is left out. Without one, only bounds are wanted.
    pub(super) view: Option<Rect>,
    pub(super) texture: LastTexture<'a>,
    painted: Vec<Painted>,
}

impl Painter<'_> {
    #[inline]
    fn shape(&mut self, entity: Option<Entity>, placement: Placement, origin: Vec2, shape: &Shape) {
        if let Some(at) = self.to_screen(entity, placement, origin) {
            shape.figures(at, |at, color, figure| self.add(entity, placement, at, color, figure));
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
    #[inline]
    pub(super) fn to_screen(
        &self,
        entity: Option<Entity>,
        place: Placement,
        origin: Vec2,
    ) -> Option<Affine2> {
        let at = place.transform.affine() * Affine2::from_translation(-origin);
        let finite = at.is_finite() && (place.transform.z + place.opacity).is_finite();
        if !finite {
            self.reject(entity);
        }
        (finite && !place.hidden).then(|| if place.on_screen { at } else { self.camera * at })
    }

    #[cold]
    fn reject(&self, entity: Option<Entity>) {
        // Physics reports its own entities.
        if let Some(entity) = entity.filter(|&id| !self.cx.physics.rejects(id)) {
            let problem = "has a position, rotation, scale, size or colour that is NaN or \
                           infinite, and is not drawn. Give it finite numbers.";
            self.cx.world.report(entity, problem);
        }
    }

    #[inline]
    pub(super) fn add(
        &mut self,
        entity: Option<Entity>,
        placement: Placement,
        transform: Affine2,
        color: Color,
        figure: Figure,
    ) {
        let Color { r, g, b, a } = color;
        if !(transform.is_finite() && (r + g + b + a).is_finite() && is_finite(&figure)) {
            return self.reject(entity);
        }
        if self.view.is_some_and(|view| !moved(reach(&figure), transform).overlaps(view)) {
            return;
        }
        self.painted.push(Painted {
            entity,
            item: Item { transform, color: color.alpha(color.a * placement.opacity), figure },
            on_screen: placement.on_screen,
            // Adding 0 makes -0 and 0 one layer.
            z: placement.transform.z + 0.0,
            birth_order: entity.map_or(u64::MAX, |entity| self.cx.world.birth_order(entity)),
        });
    }
}
