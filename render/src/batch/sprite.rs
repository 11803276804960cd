//! Sprites, and the runs of instances whose textures one draw call can bind.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use greenroom_protocol::Rect;
use greenroom_protocol::draw::{Cut, Filter};
use rustc_hash::FxHashMap;

use super::instance::{Instance, Kind, stretched};
use super::{Batch, Brush, is_length};
use crate::sheets::{Page, Place, Sheets};
use crate::viewport::intersection;

/// As many as the shader has bindings for.
pub(crate) const PAGES_IN_RUN: usize = 8;

/// The instances up to the next run's first.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) first: usize,
    pub(crate) pages: Vec<Page>,
}

/// Where a picture's cuts are on the GPU. Each is found when a sprite first shows it.
#[derive(Default)]
pub(crate) struct Cells {
    by_cut: Vec<Option<Cell>>,
    places: Places,
}

/// Of a batch's bitmaps, by serial.
type Places = FxHashMap<u64, Option<Arc<Place>>>;

#[derive(Clone, Copy)]
struct Cell {
    source_size: Vec2,
    /// From the source's centre to that of its part inside the bitmap. Past the bitmap's edge lie
    /// other bitmaps, so the rest of the sprite is left clear.
    off_center: Vec2,
    /// That part's position and size in its page.
    shape: [f32; 4],
    kind: Kind,
    page: Page,
    /// How many runs there were when it was last bound, and its page's index in the last of them.
    bound: (usize, u16),
}

impl Cells {
    pub(super) fn begin(&mut self, cuts: usize) {
        self.by_cut.clear();
        self.by_cut.resize(cuts, None);
        self.places.clear();
    }

    pub(crate) fn take_places(&mut self) -> impl Iterator<Item = Arc<Place>> {
        self.places.drain().filter_map(|(_, place)| place)
    }
}

#[cold]
fn find(
    Cut { bitmap, source, filter }: &Cut,
    places: &mut Places,
    sheets: &mut Sheets,
) -> Option<Cell> {
    let part = intersection(*source, Rect { min: Vec2::ZERO, max: bitmap.size.as_vec2() })?;
    let place = places.entry(bitmap.serial).or_insert_with(|| sheets.place(bitmap));
    let (page, position) = place.as_ref().map(|place| (place.page, place.position))?;
    let corner = position.as_vec2() + part.min;
    Some(Cell {
        source_size: source.size(),
        off_center: part.center() - source.center(),
        shape: [corner.x, corner.y, part.size().x, part.size().y],
        kind: if *filter == Filter::Nearest { Kind::NearestSprite } else { Kind::LinearSprite },
        page,
        bound: (0, 0),
    })
}

#[inline(always)]
pub(super) fn add(
    batch: &mut Batch,
    brush: &Brush<'_>,
    (cuts, cut): (&[Cut], usize),
    size: Vec2,
    sheets: &mut Sheets,
) -> Option<()> {
    let Cells { by_cut, places } = &mut batch.cells;
    let cell = match by_cut.get_mut(cut)? {
        Some(cell) => cell,
        unknown => unknown.insert(find(&cuts[cut], places, sheets)?),
    };
    let texel = size / cell.source_size;
    if !(is_length(texel.x) && is_length(texel.y)) {
        return None;
    }
    let transform = Affine2::from_mat2_translation(
        stretched(brush.transform.matrix2, texel),
        brush.transform.transform_point2(cell.off_center * texel),
    );
    let half = Vec2::new(cell.shape[2], cell.shape[3]) / 2.0;
    let instance = Instance::around(brush, transform, half, cell.kind, cell.shape)?;
    if cell.bound.0 != batch.runs.len() {
        let index = bind(&mut batch.runs, cell.page, batch.spilled + batch.instances.len())?;
        cell.bound = (batch.runs.len(), index);
    }
    batch.instances.push(Instance { page: cell.bound.1, ..instance });
    Some(())
}

/// The page's index in the last run, which is a new one from `next` on if the one before is full.
#[inline(never)]
fn bind(runs: &mut Vec<Run>, page: Page, next: usize) -> Option<u16> {
    let run = runs.last_mut()?;
    let index = run.pages.iter().position(|&bound| bound == page).unwrap_or(run.pages.len());
    if index == PAGES_IN_RUN {
        runs.push(Run { first: next, pages: vec![page] });
        return Some(0);
    }
    if index == run.pages.len() {
        run.pages.push(page);
    }
    index.try_into().ok()
}
