//! A tile grid in rapier: a few boxes on one body, which all answer to the grid's entity.

use std::collections::BTreeMap;

use glam::{ivec2, vec2};
use hecs::Entity;
use rapier2d::prelude::{ActiveHooks, ColliderHandle};
use serde::{Deserialize, Serialize};

use super::{Collider, seams::Seams, sim::Sim};
use crate::looks::{Footing, Layout, TileGrid};

/// A grid as it was last seen, and the boxes that were made from it.
#[derive(Serialize, Deserialize)]
pub(super) struct Tiles {
    pub(super) layout: Layout,
    pub(super) boxes: Vec<(ColliderHandle, Collider)>,
    /// Where each of the boxes is.
    slabs: Vec<Slab>,
}

/// A rectangle of like tiles. The right and the bottom are just past it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Slab {
    top: i32,
    left: i32,
    bottom: i32,
    right: i32,
    footing: Footing,
    seams: Seams,
}

/// None for a grid that is only drawn.
pub(super) fn solid(grid: &TileGrid) -> Option<&Layout> {
    Some(&grid.layout).filter(|layout| layout.has_footing())
}

/// Each run along a row is in one slab, so no floor has a seam. Equal solid runs are stacked.
fn slabs(layout: &Layout) -> Vec<Slab> {
    let (columns, rows) = layout.dimensions();
    let (mut all, mut latest) = (Vec::<Slab>::new(), BTreeMap::<_, usize>::new());
    for top in 0..rows {
        let footings: Vec<_> = (0..columns).map(|column| layout.footing((column, top))).collect();
        let mut right = 0;
        for run in footings.chunk_by(|a, b| a == b) {
            let left = right;
            right += i32::try_from(run.len()).unwrap_or(0);
            let Some(footing) = run[0] else { continue };
            match latest.get(&(left, right, footing)).map(|&index| &mut all[index]) {
                Some(above) if above.bottom == top && footing == Footing::Solid => {
                    above.bottom += 1
                }
                _ => {
                    latest.insert((left, right, footing), all.len());
                    all.push(Slab {
                        top,
                        left,
                        bottom: top + 1,
                        right,
                        footing,
                        seams: Seams::default(),
                    });
                }
            }
        }
    }
    all.into_iter().map(|slab| Slab { seams: slab.find_seams(layout), ..slab }).collect()
}

impl Slab {
    fn find_seams(self, layout: &Layout) -> Seams {
        Seams::find(|corner, way| {
            let column = if corner.x < 0.0 { self.left } else { self.right - 1 };
            let row = if corner.y < 0.0 { self.top } else { self.bottom - 1 };
            let beyond = layout.footing((way.as_ivec2() + ivec2(column, row)).into());
            let is_wall = [Some(self.footing), beyond] == [Some(Footing::Solid); 2];
            if way.x == 0.0 { is_wall } else { beyond.is_some() }
        })
    }

    fn collider(self, layout: &Layout) -> Collider {
        let min = vec2(self.left as f32, self.top as f32) * layout.tile_size;
        let max = vec2(self.right as f32, self.bottom as f32) * layout.tile_size;
        let (size, center) = (max - min, min.midpoint(max));
        let collider = Collider::rect(size.x, size.y).offset(center.x, center.y);
        let collider = collider.friction(layout.friction).layers(layout.layers);
        if self.footing == Footing::OneWay { collider.one_way() } else { collider }
    }
}

impl Sim {
    /// Boxes that are the same as before stay, and so do the contacts with them.
    pub(super) fn replace_tiles(
        &mut self,
        entity: Entity,
        layout: Option<&Layout>,
        refitted: bool,
    ) -> Result<(), String> {
        let Some((link, rapier)) = self.link_mut(entity) else { return Ok(()) };
        let old = link.tiles.take().into_iter();
        let mut old: BTreeMap<_, _> =
            old.flat_map(|it| it.slabs.into_iter().zip(it.boxes)).collect();
        if let Some(layout) = layout {
            let (slabs, mut boxes) = (slabs(layout), Vec::new());
            for slab in &slabs {
                let collider = slab.collider(layout);
                if !refitted && old.get(slab).is_some_and(|(_, had)| *had == collider) {
                    boxes.extend(old.remove(slab));
                } else {
                    let mut built = collider.build(entity, link.role.owner, 0.0)?;
                    if slab.seams != Seams::default() {
                        built.user_data |= slab.seams.user_data();
                        built.active_hooks |=
                            ActiveHooks::MODIFY_SOLVER_CONTACTS | ActiveHooks::FILTER_CONTACT_PAIRS;
                    }
                    boxes.push((rapier.insert_collider(built, Some(link.handle)), collider));
                }
            }
            link.tiles = Some(Box::new(Tiles { layout: layout.clone(), boxes, slabs }));
        }
        old.values().for_each(|&(handle, _)| _ = rapier.remove_collider(handle));
        self.recheck.insert(entity);
        Ok(())
    }
}
