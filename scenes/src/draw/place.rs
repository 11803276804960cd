//! Where each entity is drawn: through its ancestors, and between two physics steps.

use glam::Vec2;
use hecs::{Entity, Satisfies};
use rustc_hash::FxHashMap;

use super::{Hidden, Opacity, ScreenSpace};
use crate::{cx::Cx, physics::Body, world::Transform};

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

pub(super) struct Placer<'a> {
    cx: &'a Cx,
    /// The placements of every entity that has a parent or a child.
    families: FxHashMap<Entity, Placement>,
}

impl<'a> Placer<'a> {
    pub(super) fn new(cx: &'a Cx) -> Self {
        let mut families = FxHashMap::default();
        for entity in cx.world.families() {
            let parent = cx.world.parent(entity).and_then(|parent| families.get(&parent));
            families.insert(entity, place(cx, entity, looks(cx, entity), parent.copied()));
        }
        Self { cx, families }
    }

    #[inline]
    pub(super) fn place(&self, entity: Entity, looks: LooksRow<'_>) -> Placement {
        let known = if self.families.is_empty() { None } else { self.families.get(&entity) };
        known.copied().unwrap_or_else(|| place(self.cx, entity, looks, None))
    }
}

/// Where in the world the entity is drawn, if it is alive.
pub(crate) fn drawn_position(cx: &Cx, entity: Entity) -> Option<Vec2> {
    placement(cx, entity).map(|placement| placement.transform.pos)
}

/// The same on the screen.
pub(crate) fn screen_position(cx: &Cx, entity: Entity) -> Option<Vec2> {
    let Placement { transform, on_screen, .. } = placement(cx, entity)?;
    Some(if on_screen { transform.pos } else { cx.camera.to_screen(transform.pos) })
}

fn placement(cx: &Cx, entity: Entity) -> Option<Placement> {
    let alive = cx.world.is_alive(entity).then_some(entity);
    let lineage: Vec<_> = std::iter::successors(alive, |&child| cx.world.parent(child)).collect();
    let under = |parent, entity| Some(place(cx, entity, looks(cx, entity), parent));
    lineage.into_iter().rev().fold(None, under)
}

fn looks(cx: &Cx, entity: Entity) -> LooksRow<'_> {
    let world = &cx.world;
    let (hidden, on_screen) = (world.has::<Hidden>(entity), world.has::<ScreenSpace>(entity));
    (world.get(entity), world.get(entity), hidden, on_screen, world.has::<Body>(entity))
}

#[inline]
fn place(cx: &Cx, entity: Entity, looks: LooksRow<'_>, parent: Option<Placement>) -> Placement {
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
        own.transform = parent.transform.then(own.transform);
        own.opacity *= parent.opacity;
        own.hidden |= parent.hidden;
        own.on_screen |= parent.on_screen;
    }
    if has_body {
        let behind = cx.physics.drawn_behind(entity);
        own.transform.pos -= behind.pos;
        own.transform.rotation -= behind.angle;
    }
    own
}
