//! The bitmap that frames are put in.

use glam::UVec2;
use greenroom_protocol::draw::{Bitmap, SpriteSheet};

pub(super) type Pixel = [u8; 4];

/// The most pixels that making all the frames may read and write, which bounds its time.
const MOST_WORK: u64 = 1 << 27;

/// A clear bitmap with room for the sheet's frames. `work` is how many pixels will be drawn into them.
pub(super) fn new(mut sheet: SpriteSheet, work: u64) -> Result<Bitmap, String> {
    let (size, count, most) = (sheet.size.as_uvec2(), sheet.seconds.len(), Bitmap::MAX_SIDE);
    let frames = u32::try_from(count).unwrap_or(u32::MAX);
    let columns = (most / size.x.max(1)).min(frames);
    if size.min_element() == 0
        || columns == 0
        || frames.div_ceil(columns).saturating_mul(size.y) > most
    {
        return Err(format!(
            "it has {count} frames of {} × {} pixels, and together they must fit in {most} × {most}. Split it",
            size.x, size.y
        ));
    }
    if work > MOST_WORK {
        return Err(format!(
            "its cels have {work} pixels in all, and the limit is {MOST_WORK}. Merge layers, or split it"
        ));
    }
    if let Some(tag) = sheet.tags.iter().find(|tag| tag.first > tag.last || tag.first >= frames) {
        return Err(format!(
            "its tag \"{}\" starts past its last frame. Fix it in Aseprite, and export without \"Ignore Empty\"",
            tag.name
        ));
    }
    sheet.tags.iter_mut().for_each(|tag| tag.last = tag.last.min(frames - 1));
    let whole = UVec2::new(columns, frames.div_ceil(columns)) * size;
    let mut bitmap = Bitmap::new(whole, vec![0; 4 * whole.element_product() as usize]);
    bitmap.sheet = Some(sheet);
    Ok(bitmap)
}

/// The rows of pixels of one frame.
pub(super) fn rows(bitmap: &mut Bitmap, frame: u32) -> impl Iterator<Item = &mut [Pixel]> {
    let rect = bitmap.frame(frame).unwrap_or_default();
    let [min, max] = [rect.min, rect.max].map(|it| it.as_usizevec2());
    let all = bitmap.rgba.as_chunks_mut().0.chunks_exact_mut(bitmap.size.x as usize);
    all.take(max.y).skip(min.y).map(move |row| &mut row[min.x..max.x])
}
