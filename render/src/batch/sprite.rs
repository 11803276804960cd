//! Sprites, and the runs of instances whose textures one draw call can bind.

use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2};
use greenroom_protocol::Rect;
use greenroom_protocol::draw::{Bitmap, Filter};

use super::instance::{Instance, Kind};
use super::{Batch, Brush, is_length};
use crate::sheets::{Page, Sheets};
use crate::viewport::intersection;

/// As many as the shader has bindings for.
pub(crate) const PAGES_IN_RUN: usize = 8;

/// The instances up to the next run's first.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) first: usize,
    pub(crate) pages: Vec<Page>,
}

pub(super) fn add(
    batch: &mut Batch,
    brush: &Brush<'_>,
    (bitmap, source): (&Arc<Bitmap>, Rect),
    size: Vec2,
    filter: Filter,
    sheets: &mut Sheets,
) -> Option<()> {
    let texel = size / source.size();
    if !(is_length(texel.x) && is_length(texel.y)) {
        return None;
    }
    // Past the bitmap's edge lie other bitmaps, so that part of the sprite is left clear.
    let cell = intersection(source, Rect { min: Vec2::ZERO, max: bitmap.size.as_vec2() })?;
    let transform = Affine2::from_mat2_translation(
        brush.transform.matrix2 * Mat2::from_diagonal(texel),
        brush.transform.transform_point2((cell.center() - source.center()) * texel),
    );
    let kind = if filter == Filter::Nearest { Kind::NearestSprite } else { Kind::LinearSprite };
    let mut instance = Instance::around(brush, transform, cell.size() / 2.0, kind, [0.0; 4])?;

    let place = batch.places.entry(bitmap.serial).or_insert_with(|| sheets.place(bitmap));
    let (page, position) = place.as_ref().map(|place| (place.page, place.position))?;
    let corner = position.as_vec2() + cell.min;
    instance.shape = [corner.x, corner.y, cell.size().x, cell.size().y];
    instance.page = binding(batch, page)?;
    batch.instances.push(instance);
    Some(())
}

/// The page's index in the last run, which is a new one if the one before had no room.
fn binding(batch: &mut Batch, page: Page) -> Option<u16> {
    let run = batch.runs.last_mut()?;
    let index = run.pages.iter().position(|&bound| bound == page).unwrap_or(run.pages.len());
    if index == PAGES_IN_RUN {
        batch.runs.push(Run { first: batch.instances.len(), pages: vec![page] });
        return Some(0);
    }
    if index == run.pages.len() {
        run.pages.push(page);
    }
    index.try_into().ok()
}
