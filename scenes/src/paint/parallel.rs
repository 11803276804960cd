//! Shares a large pass between the scene's thread and its helpers.
//!
//! The scene's thread takes batches from the front, and paints them straight into the picture.
//! Helpers take batches from the back, and paint them into lists that it then copies in order. So
//! the picture is the same with any number of helpers.

use std::{
    cell::{Cell, RefCell},
    mem::ManuallyDrop,
    sync::{Arc, Mutex},
};

use glam::Affine2;
use greenroom_protocol::{
    Rect,
    draw::{Bitmap, Figure, Filter, Item},
};
use hecs::{Batch, Entity, Query};

use super::{
    context::PaintContext,
    draw_cache::PaintedBatch,
    overwrite::overwrite,
    painter::{ItemSink, Painter},
    passes::{All, Pass, Wanted},
    placement::Placer,
    sorting::SortKey,
    texture_regions::RegionTable,
};
use crate::{
    assets::{LoadedBitmaps, Texture},
    looks::Sprite,
    physics::Interpolation,
    util::{
        helpers::{has_helpers, with_helpers},
        lock,
    },
    world::WorldView,
};

const BATCH_LENGTH: u32 = 2048;
/// With fewer rows, a helper would wake about when the work is done.
const FEWEST_ROWS_TO_SHARE: usize = 4 * BATCH_LENGTH as usize;

/// What each of a helper's texture regions stands for: a sprite, and one of its cells.
type RegionKeys<'a> = Vec<(&'a Sprite, u32)>;

impl<'a, S: ItemSink<'a>> Painter<'a, S> {
    #[inline]
    pub(super) fn paint_all<P: Pass, W: Wanted>(
        &mut self,
        placer: &mut Placer<'_>,
        regions: &mut RegionTable<'a, '_>,
        wanted: &W,
    ) where
        for<'q> <P::Query as Query>::Item<'q>: Send,
    {
        if W::IS_ALL && self.cx.world.len() >= FEWEST_ROWS_TO_SHARE && has_helpers() {
            return self.paint_with_helpers::<P>(placer, regions);
        }
        for rows in self.world.batches(BATCH_LENGTH) {
            P::paint(self, placer, regions, rows, wanted);
        }
    }

    #[inline(never)]
    fn paint_with_helpers<P: Pass>(
        &mut self,
        placer: &mut Placer<'_>,
        regions: &mut RegionTable<'a, '_>,
    ) where
        for<'q> <P::Query as Query>::Item<'q>: Send,
    {
        let (cx, world) = (self.cx, self.world);
        let batches = Vec::from_iter(world.batches::<P::Query>(BATCH_LENGTH));
        let mut results = Vec::from_iter(batches.iter().map(|_| None));
        let most_helpers = batches.len() / 4;
        let queue = Mutex::new(batches.into_iter().zip(&mut results));
        let spare_lists = cx.draw_cache.spare_batches();
        let helper = Helper {
            world,
            physics: cx.physics.interpolation(),
            bitmaps: cx.assets.loaded_bitmaps(),
            filter: cx.filter,
            camera: self.camera,
            cull_rect: self.cull_rect,
        };
        let help = || {
            for (rows, result) in std::iter::from_fn(|| lock(&queue).next_back()) {
                let mut list = lock(spare_lists).pop().unwrap_or_default();
                let keys = helper.paint::<P>(rows, &mut list);
                *result = Some((list, keys));
            }
        };
        let mut own_count = 0;
        with_helpers(most_helpers, &help, &mut || {
            for (rows, _) in std::iter::from_fn(|| lock(&queue).next()) {
                P::paint(self, placer, regions, rows, &All);
                own_count += 1;
            }
        });
        drop(queue);

        for (rows, result) in world.batches(BATCH_LENGTH).zip(results).skip(own_count) {
            let (mut list, keys) = result.unwrap_or_default();
            match keys {
                Some(keys) => self.copy(&list, &keys, regions),
                None => P::paint(self, placer, regions, rows, &All),
            }
            list.keys.clear();
            lock(spare_lists).push(list);
        }
    }

    #[inline(never)]
    fn copy(
        &mut self,
        list: &PaintedBatch,
        keys: &RegionKeys<'a>,
        regions: &mut RegionTable<'a, '_>,
    ) {
        let find =
            |&(sprite, cell)| regions.find(sprite, cell).ok().flatten().expect("it has loaded").0;
        let indices = Vec::from_iter(keys.iter().map(find));
        for (item, &(entity, key)) in list.items.iter().zip(&list.keys) {
            match *item {
                Item { transform, color, figure: Figure::Sprite { region, size } } => {
                    let figure = Figure::Sprite { region: indices[region], size };
                    self.sink.add(entity, key, Item { transform, color, figure });
                }
                _ => self.sink.add(entity, key, item.clone()),
            }
        }
    }
}

/// What a helper thread reads.
struct Helper<'a> {
    world: WorldView<'a>,
    physics: Interpolation<'a>,
    bitmaps: LoadedBitmaps<'a>,
    filter: Filter,
    camera: Affine2,
    cull_rect: Option<Rect>,
}

impl<'a> Helper<'a> {
    /// Returns `None` if the batch has something to report or a texture to ask for. Only the
    /// scene's thread can do those, so it paints such a batch again.
    fn paint<P: Pass>(
        &self,
        rows: Batch<'a, P::Query>,
        list: &mut PaintedBatch,
    ) -> Option<RegionKeys<'a>> {
        let Self { world, physics, bitmaps, filter, camera, cull_rect } = *self;
        let (has_failed, ancestors, mut own_regions) =
            (Cell::new(false), RefCell::default(), Vec::new());
        let cx = HelperContext { bitmaps, has_failed: &has_failed };
        let mut regions = RegionTable::new(cx, filter, &mut own_regions);
        let mut painter = Painter { cx, world, camera, cull_rect, sink: list };
        P::paint(
            &mut painter,
            &mut Placer::new(world, physics, &ancestors),
            &mut regions,
            rows,
            &All,
        );
        (!has_failed.get()).then(|| regions.into_keys())
    }
}

impl ItemSink<'_> for &mut PaintedBatch {
    #[inline(always)]
    fn add(&mut self, entity: Option<Entity>, key: SortKey, item: Item) {
        overwrite(&mut self.items, self.keys.len(), ManuallyDrop::new(item));
        self.keys.push((entity, key));
    }
}

#[derive(Clone, Copy)]
struct HelperContext<'a, 'b> {
    bitmaps: LoadedBitmaps<'a>,
    has_failed: &'b Cell<bool>,
}

impl<'a> PaintContext<'a> for HelperContext<'a, '_> {
    fn bitmap(self, texture: &Texture) -> Option<(&'a Arc<Bitmap>, bool)> {
        let bitmap = self.bitmaps.get(texture);
        self.has_failed.update(|has_failed| has_failed || bitmap.is_none());
        Some((bitmap?, false))
    }

    fn report(self, _: Entity, _: &str) {
        self.has_failed.set(true);
    }

    fn report_not_finite(self, _: Option<Entity>) {
        self.has_failed.set(true);
    }
}
