//! Sprites, and the runs of instances whose textures one draw call can bind.

use std::sync::Arc;

use glam::{Mat2, Vec2, vec2};
use greenroom_protocol::Rect;
use greenroom_protocol::draw::{Filter, TextureRegion};

use super::instance::{Instance, Kind, RIM, stretched};
use super::{Batch, Brush};
use crate::mips::{Level, SizeRange};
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
    /// One for each mip level that the cut is drawn from.
    by_cut: Vec<Vec<Cell>>,
    places: Vec<Arc<Place>>,
}

/// A cut in its bitmap or in a mip level, measured in that one's texels.
struct Cell {
    drawn_at: SizeRange,
    source_size: Vec2,
    /// From the source's centre to that of its part inside the bitmap, if that is not all of it. Past
    /// the bitmap's edge lie other bitmaps, so the rest of the sprite is left clear.
    off_center: Option<Vec2>,
    /// That part's position and size in its page.
    shape: [f32; 4],
    kind: Kind,
    page: Page,
    /// How many runs there were when it was last bound, and its page's index in the last of them.
    bound: (usize, u16),
}

impl Cells {
    pub(super) fn begin(&mut self, cuts: usize) {
        self.by_cut.resize_with(cuts, Vec::new);
        self.by_cut.iter_mut().for_each(Vec::clear);
        self.places.clear();
    }

    pub(crate) fn take_places(&mut self) -> impl Iterator<Item = Arc<Place>> {
        self.places.drain(..)
    }
}

#[cold]
fn find(
    TextureRegion { bitmap, source, filter }: &TextureRegion,
    squared_size: Vec2,
    places: &mut Vec<Arc<Place>>,
    sheets: &mut Sheets,
) -> Option<Cell> {
    let part = intersection(*source, Rect { min: Vec2::ZERO, max: bitmap.size.as_vec2() })?;
    let (level, drawn_at) = Level::choose(part, source.size(), squared_size);
    if !drawn_at.contains(squared_size) {
        // The size is not finite.
        return None;
    }
    // The bitmap is kept on the GPU beside its levels, so that zooming in never waits for it.
    let mut place = sheets.place(bitmap, None)?;
    let mut texels = part;
    if level.is_some() {
        places.push(std::mem::replace(&mut place, sheets.place(bitmap, level)?));
        texels = Rect { min: Vec2::ZERO, max: place.size.as_vec2() };
    }
    let (page, corner) = (place.page, place.position.as_vec2() + texels.min);
    places.push(place);
    let scale = texels.size() / part.size();
    Some(Cell {
        drawn_at,
        source_size: source.size() * scale,
        off_center: (part != *source).then(|| (part.center() - source.center()) * scale),
        shape: [corner.x, corner.y, texels.size().x, texels.size().y],
        kind: if *filter == Filter::Nearest { Kind::NearestSprite } else { Kind::LinearSprite },
        page,
        bound: (0, 0),
    })
}

#[inline(always)]
pub(super) fn add(
    batch: &mut Batch,
    brush: &Brush<'_>,
    (cuts, cut): (&[TextureRegion], usize),
    size: Vec2,
    sheets: &mut Sheets,
) -> Option<()> {
    let Cells { by_cut, places } = &mut batch.cells;
    let Mat2 { x_axis, y_axis } = stretched(brush.transform.matrix2, size);
    let squared_size = vec2(x_axis.length_squared(), y_axis.length_squared());
    let cells = by_cut.get_mut(cut)?;
    let cell = match cells.iter_mut().find(|cell| cell.drawn_at.contains(squared_size)) {
        Some(cell) => cell,
        None => {
            cells.push(find(&cuts[cut], squared_size, places, sheets)?);
            cells.last_mut()?
        }
    };
    // Its sides are finite, since a cell serves their size. So this checks less than for a shape.
    let (center, reach) = (brush.transform.translation, (x_axis.abs() + y_axis.abs()) / 2.0 + RIM);
    let axes = Mat2::from_cols(x_axis / cell.source_size.x, y_axis / cell.source_size.y);
    let shows = Rect { min: center - reach, max: center + reach }.overlaps(brush.viewport.content)
        && size.cmpgt(Vec2::ZERO).all()
        && (f32::MIN_POSITIVE..=f32::MAX).contains(&axes.determinant().abs());
    if !shows {
        return None;
    }
    if cell.bound.0 != batch.runs.len() {
        let index = bind(&mut batch.runs, cell.page, batch.spilled + batch.instances.len())?;
        cell.bound = (batch.runs.len(), index);
    }
    batch.instances.push(Instance {
        axes: axes.to_cols_array(),
        shape: cell.shape,
        origin: cell.off_center.map_or(center, |off_center| center + axes * off_center).to_array(),
        color: brush.color,
        kind: cell.kind as u16,
        page: cell.bound.1,
    });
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
