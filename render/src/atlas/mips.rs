//! Mip levels: smaller copies of one region of a bitmap, for sprites that are drawn shrunk.
//!
//! A level is made from a region and not from its whole bitmap or page, so neighbouring regions
//! never bleed into it. Its width and height are halved separately, so a sprite that is squeezed
//! one way stays sharp the other way.

use glam::{UVec2, Vec2, Vec4, vec2};
use greenroom_protocol::Rect;
use greenroom_protocol::draw::Bitmap;

/// The shader averages up to two texels a pixel each way. The rest allows for rounding, so that a
/// sprite at exactly half size does not switch between two levels.
const MAX_TEXELS_PER_PIXEL: f32 = 2.004;

/// A part of a bitmap, scaled down to a size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct MipLevel {
    /// The bits of the part's corners, since floats cannot be hashed.
    corners: [[u32; 2]; 2],
    pub(crate) size: UVec2,
}

/// The range of sizes on the screen that one level is used for. The sizes are squared, which saves
/// each sprite two square roots.
#[derive(Clone, Copy)]
pub(crate) struct SizeRange {
    from: Vec2,
    below: Vec2,
}

impl SizeRange {
    #[inline(always)]
    pub(crate) fn contains(&self, squared_size: Vec2) -> bool {
        (squared_size.cmpge(self.from) & squared_size.cmplt(self.below)).all()
    }
}

impl MipLevel {
    /// Chooses the level for a sprite whose source is `source_size` texels, of which `part` lies
    /// inside the bitmap. `squared_size` is the square of the sprite's size in pixels. The level is
    /// `None` where the bitmap itself will do.
    pub(crate) fn choose(
        part: Rect,
        source_size: Vec2,
        squared_size: Vec2,
    ) -> (Option<Self>, SizeRange) {
        let whole_to_part = source_size / part.size();
        let [x, y] = [0, 1].map(|axis| {
            let (mut texels, mut below) = (part.size()[axis], f32::INFINITY);
            while texels > 1.0 {
                let pixels = texels / MAX_TEXELS_PER_PIXEL * whole_to_part[axis];
                if squared_size[axis] >= pixels * pixels {
                    return [texels, pixels * pixels, below];
                }
                (texels, below) = ((texels / 2.0).ceil(), pixels * pixels);
            }
            [texels, 0.0, below]
        });
        let [size, from, below] = [0, 1, 2].map(|index| vec2(x[index], y[index]));
        let corners = [part.min, part.max].map(|corner| corner.to_array().map(f32::to_bits));
        let level = (size != part.size()).then(|| Self { corners, size: size.ceil().as_uvec2() });
        (level, SizeRange { from, below })
    }

    /// Computes the level's texels, row by row. Each is the average of the area of the bitmap that
    /// it covers. Alpha is premultiplied first, so that transparent texels add no colour.
    pub(crate) fn texels(&self, bitmap: &Bitmap) -> Vec<u8> {
        let [min, max] = self.corners.map(|corner| Vec2::from(corner.map(f32::from_bits)));
        let (left, right) = (min.as_uvec2().x as usize, max.ceil().as_uvec2().x as usize);
        let source: &[[u8; 4]] = bitmap.rgba.as_chunks().0;
        let mut columns = vec![[0.0; 4]; right - left];
        let mut texels = Vec::with_capacity(self.size.element_product() as usize * 4);
        for y in 0..self.size.y {
            columns.fill([0.0; 4]);
            for (row, weight) in weights(min.y, max.y, self.size.y, y) {
                let row = &source[row * bitmap.size.x as usize..][left..right];
                for (sum, &[r, g, b, a]) in columns.iter_mut().zip(row) {
                    let opacity = f32::from(a) * (weight / 255.0);
                    add(sum, [f32::from(r), f32::from(g), f32::from(b), 255.0], opacity);
                }
            }
            for x in 0..self.size.x {
                // The sum starts at a half, so that the cast rounds to the nearest.
                let mut sum = [0.5; 4];
                for (column, weight) in weights(min.x, max.x, self.size.x, x) {
                    add(&mut sum, columns[column - left], weight);
                }
                texels.extend(Vec4::from(sum).as_u8vec4().to_array());
            }
        }
        texels
    }
}

/// Divides the span from `start` to `end` into `count` equal pieces, and returns the texels under
/// one piece, each with the fraction of the piece that it covers.
#[expect(clippy::cast_possible_truncation, reason = "whole texels are wanted")]
fn weights(start: f32, end: f32, count: u32, piece: u32) -> impl Iterator<Item = (usize, f32)> {
    let border = |piece: u32| (start + (end - start) * (piece as f32 / count as f32)).min(end);
    let (low, high) = (border(piece), border(piece + 1));
    (low as usize..high.ceil() as usize).map(move |texel| {
        (texel, (high.min(texel as f32 + 1.0) - low.max(texel as f32)) / (high - low))
    })
}

/// Adds a weighted texel. It has no loop, since it runs for every texel and an iterator is many
/// times slower in a debug build.
#[inline(always)]
fn add(sum: &mut [f32; 4], [r, g, b, a]: [f32; 4], weight: f32) {
    *sum = [sum[0] + r * weight, sum[1] + g * weight, sum[2] + b * weight, sum[3] + a * weight];
}
