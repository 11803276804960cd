//! Batches sprites, and starts a new draw call when the current one can bind no more atlas pages.

use std::sync::Arc;

use glam::{Mat2, Vec2, vec2};
use greenroom_protocol::Rect;
use greenroom_protocol::draw::{Filter, TextureRegion};

use super::data::{Batch, DrawCall, PAGES_PER_DRAW};
use super::instance::{ANTIALIAS_MARGIN, Instance, Kind, scaled};
use super::params::DrawParams;
use crate::atlas::bitmaps::{Allocation, BitmapAtlas, Page};
use crate::atlas::mips::{MipLevel, SizeRange};
use crate::viewport::intersection;

/// Where a picture's texture regions are in the atlas. Each is looked up when a sprite first shows
/// it.
#[derive(Default)]
pub(super) struct RegionCache {
    /// For each of the picture's texture regions, one entry for each mip level that it is drawn
    /// from.
    by_region: Vec<Vec<ResolvedRegion>>,
}

/// A texture region's place in the atlas at one mip level. Lengths are in that level's texels.
struct ResolvedRegion {
    /// The sizes on the screen that this mip level is used for.
    size_range: SizeRange,
    source_size: Vec2,
    /// If the source reaches past the bitmap's edge, the offset from its centre to the centre of
    /// the part inside. The rest of the sprite is left transparent, since other bitmaps lie there.
    off_center: Option<Vec2>,
    /// The position and size, in the page, of the part of the source that is inside the bitmap.
    shape: [f32; 4],
    kind: Kind,
    page: Page,
    /// The number of draw calls when the page was last bound, and the page's index in the last of
    /// those calls.
    bound: (usize, u16),
}

impl RegionCache {
    pub(super) fn begin(&mut self, region_count: usize) {
        self.by_region.resize_with(region_count, Vec::new);
        self.by_region.iter_mut().for_each(Vec::clear);
    }
}

#[cold]
fn resolve(
    TextureRegion { bitmap, source, filter }: &TextureRegion,
    squared_size: Vec2,
    allocations: &mut Vec<Arc<Allocation>>,
    bitmaps: &mut BitmapAtlas,
) -> Option<ResolvedRegion> {
    let part = intersection(*source, Rect { min: Vec2::ZERO, max: bitmap.size.as_vec2() })?;
    let (level, size_range) = MipLevel::choose(part, source.size(), squared_size);
    if !size_range.contains(squared_size) {
        // The size is not finite.
        return None;
    }
    // The bitmap is kept on the GPU beside its levels, so that zooming in never waits for it.
    let mut allocation = bitmaps.allocation(bitmap, None)?;
    let mut texels = part;
    if level.is_some() {
        allocations.push(std::mem::replace(&mut allocation, bitmaps.allocation(bitmap, level)?));
        texels = Rect { min: Vec2::ZERO, max: allocation.size.as_vec2() };
    }
    let (page, corner) = (allocation.page, allocation.position.as_vec2() + texels.min);
    allocations.push(allocation);
    let scale = texels.size() / part.size();
    Some(ResolvedRegion {
        size_range,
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
    cache: &mut RegionCache,
    params: &DrawParams<'_>,
    (regions, index): (&[TextureRegion], usize),
    size: Vec2,
    bitmaps: &mut BitmapAtlas,
) -> Option<()> {
    let Mat2 { x_axis, y_axis } = scaled(params.transform.matrix2, size);
    let squared_size = vec2(x_axis.length_squared(), y_axis.length_squared());
    let levels = cache.by_region.get_mut(index)?;
    let resolved = match levels
        .iter_mut()
        .find(|resolved| resolved.size_range.contains(squared_size))
    {
        Some(resolved) => resolved,
        None => {
            levels.push(resolve(&regions[index], squared_size, &mut batch.allocations, bitmaps)?);
            levels.last_mut()?
        }
    };
    // The sprite's sides are finite, since they are within a mip level's size range. So this needs
    // fewer checks than `Instance::around`.
    let (center, reach) =
        (params.transform.translation, (x_axis.abs() + y_axis.abs()) / 2.0 + ANTIALIAS_MARGIN);
    let axes = Mat2::from_cols(x_axis / resolved.source_size.x, y_axis / resolved.source_size.y);
    let is_visible = Rect { min: center - reach, max: center + reach }
        .overlaps(params.viewport.content)
        && size.cmpgt(Vec2::ZERO).all()
        && (f32::MIN_POSITIVE..=f32::MAX).contains(&axes.determinant().abs());
    if !is_visible {
        return None;
    }
    if resolved.bound.0 != batch.draw_calls.len() {
        let next = batch.len();
        let page_index = bind_page(&mut batch.draw_calls, resolved.page, next)?;
        resolved.bound = (batch.draw_calls.len(), page_index);
    }
    batch.instances.push(Instance {
        axes: axes.to_cols_array(),
        shape: resolved.shape,
        origin: resolved
            .off_center
            .map_or(center, |off_center| center + axes * off_center)
            .to_array(),
        color: params.color,
        kind: resolved.kind as u16,
        page: resolved.bound.1,
    });
    Some(())
}

/// Binds the page in the last draw call, and returns its index there. If that call is full, a new
/// one starts at the instance `next`.
#[inline(never)]
fn bind_page(draw_calls: &mut Vec<DrawCall>, page: Page, next: usize) -> Option<u16> {
    let call = draw_calls.last_mut()?;
    let index = call.pages.iter().position(|&bound| bound == page).unwrap_or(call.pages.len());
    if index == PAGES_PER_DRAW {
        let style = call.style;
        draw_calls.push(DrawCall { first: next, pages: vec![page], style });
        return Some(0);
    }
    if index == call.pages.len() {
        call.pages.push(page);
    }
    index.try_into().ok()
}
