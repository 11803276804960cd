//! Works out where each entity is drawn, from its own transform, those of its ancestors, and the
//! interpolation between two physics steps.

use std::cell::{RefCell, RefMut};

use hecs::{Entity, Satisfies};
use rustc_hash::FxHashMap;

use super::sorting::SortY;
use crate::looks::{Hidden, Opacity, ScreenSpace, YSort};
use crate::{
    physics::{Body, Interpolation, Physics},
    world::{Transform, World, WorldView},
};

/// An entity's transform, opacity and flags, combined with those of its ancestors.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) transform: Transform,
    pub(super) opacity: f32,
    pub(super) hidden: bool,
    pub(super) on_screen: bool,
    pub(super) sort_y: SortY,
}

/// A query for the components that a [`Placement`] is made from.
pub(super) type PlacementQuery<'a> = (
    Option<&'a Transform>,
    Option<&'a Opacity>,
    Satisfies<&'a Hidden>,
    Satisfies<&'a ScreenSpace>,
    Satisfies<&'a Body>,
    Option<&'a YSort>,
);

type PlacementRow<'a> =
    (Option<&'a Transform>, Option<&'a Opacity>, bool, bool, bool, Option<&'a YSort>);

/// The placements of the parents that one pass over the entities has met so far.
#[derive(Default)]
pub(super) struct AncestorCache {
    placed: FxHashMap<Entity, Placement>,
    /// A chain of ancestors that are still to be placed, the one nearest the root last.
    pending: Vec<Entity>,
}

/// Computes placements during one pass over the entities.
pub(super) struct Placer<'a> {
    world: WorldView<'a>,
    physics: Interpolation<'a>,
    /// `None` if no entity has a parent.
    ancestors: Option<RefMut<'a, AncestorCache>>,
}

impl<'a> Placer<'a> {
    pub(super) fn new(
        world: WorldView<'a>,
        physics: Interpolation<'a>,
        cache: &'a RefCell<AncestorCache>,
    ) -> Self {
        let mut ancestors = world.has_hierarchy().then(|| cache.borrow_mut());
        ancestors.iter_mut().for_each(|ancestors| ancestors.placed.clear());
        Self { world, physics, ancestors }
    }

    /// The placement of any entity that is alive.
    pub(super) fn placed(&self, entity: Entity) -> Placement {
        let cached = self.ancestors.as_ref().and_then(|it| it.placed.get(&entity).copied());
        cached.unwrap_or_else(|| place_alone(self.world, self.physics, entity))
    }

    #[inline(always)]
    pub(super) fn place(&mut self, entity: Entity, row: PlacementRow<'_>) -> Placement {
        match &mut self.ancestors {
            None => place(self.physics, entity, row, None),
            Some(ancestors) => place(
                self.physics,
                entity,
                row,
                ancestors.parent_of(entity, self.world, self.physics),
            ),
        }
    }
}

impl AncestorCache {
    fn parent_of(
        &mut self,
        child: Entity,
        world: WorldView<'_>,
        physics: Interpolation<'_>,
    ) -> Option<Placement> {
        let (mut highest, mut parent_placement) = (child, None);
        while let Some(parent) = world.parent(highest) {
            parent_placement = self.placed.get(&parent).copied();
            if parent_placement.is_some() {
                break;
            }
            self.pending.push(parent);
            highest = parent;
        }
        while let Some(entity) = self.pending.pop() {
            let placement = place(physics, entity, fetch_row(world, entity), parent_placement);
            self.placed.insert(entity, placement);
            parent_placement = Some(placement);
        }
        parent_placement
    }
}

/// The placement of a single entity, or `None` if it is not alive.
pub(super) fn placement_of(world: &World, physics: &Physics, entity: Entity) -> Option<Placement> {
    world.is_alive(entity).then(|| place_alone(world.view(), physics.interpolation(), entity))
}

fn place_alone(world: WorldView<'_>, physics: Interpolation<'_>, entity: Entity) -> Placement {
    let parent = world.parent(entity);
    let ancestors: Vec<_> = std::iter::successors(parent, |&child| world.parent(child)).collect();
    let under = |parent, entity| place(physics, entity, fetch_row(world, entity), parent);
    under(ancestors.into_iter().rev().fold(None, |parent, it| Some(under(parent, it))), entity)
}

fn fetch_row(world: WorldView<'_>, entity: Entity) -> PlacementRow<'_> {
    let hidden = world.get::<Hidden>(entity).is_some();
    let on_screen = world.get::<ScreenSpace>(entity).is_some();
    (
        world.get(entity),
        world.get(entity),
        hidden,
        on_screen,
        world.get::<Body>(entity).is_some(),
        world.get(entity),
    )
}

#[inline(always)]
fn place(
    physics: Interpolation<'_>,
    entity: Entity,
    row: PlacementRow<'_>,
    parent: Option<Placement>,
) -> Placement {
    let (transform, opacity, hidden, on_screen, has_body, y_sort) = row;
    let mut own = Placement {
        transform: transform.copied().unwrap_or_default(),
        opacity: match opacity {
            Some(Opacity(amount)) if amount.is_finite() => amount.clamp(0.0, 1.0),
            // A value that is not finite is passed on, so that the painter reports it.
            Some(Opacity(bad)) => *bad,
            None => 1.0,
        },
        hidden,
        on_screen,
        sort_y: SortY::default(),
    };
    if let Some(parent) = parent {
        own.transform = parent.transform.mul_transform(own.transform);
        own.opacity *= parent.opacity;
        own.hidden |= parent.hidden;
        own.on_screen |= parent.on_screen;
        own.sort_y = parent.sort_y;
    }
    if has_body {
        let lag = physics.lag(entity);
        own.transform.pos -= lag.pos;
        own.transform.rotation -= lag.angle;
    }
    if let Some(YSort(offset)) = y_sort {
        own.sort_y = SortY::at(own.transform.pos.y + offset * own.transform.scale.y.abs());
    }
    own
}
