//! Where each entity is drawn: through its ancestors, and between two physics steps.

use std::cell::RefMut;

use glam::Vec2;
use greenroom_protocol::Data;
use hecs::{Entity, Satisfies};
use rustc_hash::FxHashMap;

use super::DrawContext;
use crate::looks::{Hidden, Opacity, ScreenSpace};
use crate::{physics::Body, world::Transform};

#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) transform: Transform,
    pub(super) opacity: f32,
    pub(super) hidden: bool,
    pub(super) on_screen: bool,
}

/// The components that a placement is made from.
pub(super) type Looks<'a> = (
    Option<&'a Transform>,
    Option<&'a Opacity>,
    Satisfies<&'a Hidden>,
    Satisfies<&'a ScreenSpace>,
    Satisfies<&'a Body>,
);

type LooksRow<'a> = (Option<&'a Transform>, Option<&'a Opacity>, bool, bool, bool);

/// The parents that one painting has placed so far.
#[derive(Default)]
pub(super) struct Ancestors {
    placed: FxHashMap<Entity, Placement>,
    /// A line of them that waits to be placed, the eldest last.
    waiting: Vec<Entity>,
}

pub(super) struct Placer<'a> {
    cx: &'a DrawContext<'a>,
    /// None if no entity has a parent.
    ancestors: Option<RefMut<'a, Ancestors>>,
}

impl<'a> Placer<'a> {
    pub(super) fn new(cx: &'a DrawContext<'a>) -> Self {
        let mut ancestors = cx.world.has_hierarchy().then(|| cx.draw_cache.ancestors.borrow_mut());
        ancestors.iter_mut().for_each(|ancestors| ancestors.placed.clear());
        Self { cx, ancestors }
    }

    #[inline(always)]
    pub(super) fn place(&mut self, entity: Entity, looks: LooksRow<'_>) -> Placement {
        match &mut self.ancestors {
            None => place(self.cx, entity, looks, None),
            Some(ancestors) => place(self.cx, entity, looks, ancestors.parent_of(entity, self.cx)),
        }
    }
}

impl Ancestors {
    fn parent_of(&mut self, child: Entity, cx: &DrawContext<'_>) -> Option<Placement> {
        let (mut eldest, mut above) = (child, None);
        while let Some(parent) = cx.world.parent(eldest) {
            above = self.placed.get(&parent).copied();
            if above.is_some() {
                break;
            }
            self.waiting.push(parent);
            eldest = parent;
        }
        while let Some(entity) = self.waiting.pop() {
            let placement = place(cx, entity, looks(cx, entity), above);
            self.placed.insert(entity, placement);
            above = Some(placement);
        }
        above
    }
}

/// Where in the world each entity with a `wanted` component is drawn.
pub(crate) fn drawn_transforms<T: Data>(
    cx: &DrawContext<'_>,
    wanted: impl Fn(&T) -> bool,
) -> Vec<(Entity, Transform)> {
    let mut placer = Placer::new(cx);
    let rows = cx.world.iter::<(&T, Looks)>().filter(|(_, (component, _))| wanted(component));
    rows.map(|(entity, (_, looks))| (entity, placer.place(entity, looks).transform)).collect()
}

/// Where in the world the entity is drawn, if it is alive.
pub(crate) fn drawn_position(cx: &DrawContext<'_>, entity: Entity) -> Option<Vec2> {
    placement(cx, entity).map(|placement| placement.transform.pos)
}

/// The same on the screen.
pub(crate) fn screen_position(cx: &DrawContext<'_>, entity: Entity) -> Option<Vec2> {
    let Placement { transform, on_screen, .. } = placement(cx, entity)?;
    Some(if on_screen { transform.pos } else { cx.camera.to_screen(transform.pos) })
}

fn placement(cx: &DrawContext<'_>, entity: Entity) -> Option<Placement> {
    if !cx.world.is_alive(entity) {
        return None;
    }
    let parent = cx.world.parent(entity);
    let lineage: Vec<_> = std::iter::successors(parent, |&child| cx.world.parent(child)).collect();
    let under = |parent, entity| Some(place(cx, entity, looks(cx, entity), parent));
    under(lineage.into_iter().rev().fold(None, under), entity)
}

fn looks<'a>(cx: &DrawContext<'a>, entity: Entity) -> LooksRow<'a> {
    let world = cx.world;
    let (hidden, on_screen) = (world.has::<Hidden>(entity), world.has::<ScreenSpace>(entity));
    (world.get(entity), world.get(entity), hidden, on_screen, world.has::<Body>(entity))
}

#[inline(always)]
fn place(
    cx: &DrawContext<'_>,
    entity: Entity,
    looks: LooksRow<'_>,
    parent: Option<Placement>,
) -> Placement {
    let (transform, opacity, hidden, on_screen, has_body) = looks;
    let mut own = Placement {
        transform: transform.copied().unwrap_or_default(),
        opacity: match opacity {
            Some(Opacity(amount)) if amount.is_finite() => amount.clamp(0.0, 1.0),
            // Left as it is, for the painter to report.
            Some(Opacity(bad)) => *bad,
            None => 1.0,
        },
        hidden,
        on_screen,
    };
    if let Some(parent) = parent {
        own.transform = parent.transform.mul_transform(own.transform);
        own.opacity *= parent.opacity;
        own.hidden |= parent.hidden;
        own.on_screen |= parent.on_screen;
    }
    if has_body {
        let behind = cx.physics.interpolation_lag(entity);
        own.transform.pos -= behind.pos;
        own.transform.rotation -= behind.angle;
    }
    own
}
