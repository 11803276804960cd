//! Unpacks the pixels of cels, in each colour mode.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    io::Read,
};

use aseprite_loader::binary::{
    chunks::{
        cel::{CelChunk, CelContent},
        layer::LayerFlags,
        tileset::TilesetChunk,
    },
    color_depth::ColorDepth,
};
use flate2::read::ZlibDecoder;
use glam::{USizeVec2, usizevec2};

use super::{
    atlas::Pixel,
    document::{DAMAGED, Document, too_new},
};

pub(super) struct CelReader<'a> {
    document: &'a Document<'a>,
    palette: [Pixel; 256],
    /// The unpacked bytes of the tilesets that have been needed, by their ids.
    tilesets: BTreeMap<u32, Vec<u8>>,
}

/// The cel whose pixels a linked one shows. Any other cel shows its own.
pub(super) fn unlinked<'a>(
    document: &'a Document<'a>,
    cel: &'a CelChunk<'a>,
) -> Result<&'a CelChunk<'a>, String> {
    let CelContent::LinkedCel { frame_position } = cel.content else { return Ok(cel) };
    let frame = document.frames.get(usize::from(frame_position));
    Ok(frame.and_then(|it| it.cels.get(&cel.layer_index.into())).ok_or(DAMAGED)?)
}

/// The width and height in pixels of a cel that is not linked.
pub(super) fn size(document: &Document<'_>, cel: &CelChunk<'_>) -> Result<[u64; 2], String> {
    match cel.content {
        CelContent::Image(ref image) => Ok([image.width, image.height].map(u64::from)),
        CelContent::CompressedTilemap { width, height, .. } => {
            let tileset = tileset(document, cel)?;
            Ok([(width, tileset.width), (height, tileset.height)]
                .map(|(a, b)| u64::from(a) * u64::from(b)))
        }
        CelContent::LinkedCel { .. } => Err(DAMAGED.into()),
        CelContent::Unknown { .. } => Err(too_new("a kind of cel in it")),
    }
}

fn tileset<'a>(
    document: &'a Document<'a>,
    cel: &CelChunk<'_>,
) -> Result<&'a TilesetChunk<'a>, String> {
    let id = document.layers.get(usize::from(cel.layer_index)).and_then(|it| it.tileset_index);
    Ok(id
        .and_then(|id| document.tilesets.get(&id))
        .filter(|it| it.width.min(it.height) > 0)
        .ok_or(DAMAGED)?)
}

impl<'a> CelReader<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        Self { document, palette: [[0; 4]; 256], tilesets: BTreeMap::new() }
    }

    pub(super) fn change_palette(&mut self, colors: &[(usize, Pixel)]) {
        colors
            .iter()
            .filter(|it| it.0 < 256)
            .for_each(|&(index, color)| self.palette[index] = color);
    }

    /// The pixels of a cel that is not linked, row by row. Its size must have been checked.
    pub(super) fn pixels(&mut self, cel: &CelChunk<'_>) -> Result<Vec<Pixel>, String> {
        let depth = self.document.header.color_depth;
        let pixel_len = depth.pixel_size().ok_or_else(|| too_new("its colour mode"))?;
        let layer = self.document.layers.get(usize::from(cel.layer_index)).ok_or(DAMAGED)?;
        let mut palette = self.palette;
        if !layer.flags.contains(LayerFlags::BACKGROUND) {
            palette[usize::from(self.document.header.transparent_index)] = [0; 4];
        }
        let color = |bytes: &[u8]| match depth {
            ColorDepth::Rgba => [bytes[0], bytes[1], bytes[2], bytes[3]],
            ColorDepth::Grayscale => [bytes[0], bytes[0], bytes[0], bytes[1]],
            _ => palette[usize::from(bytes[0])],
        };
        let CelContent::Image(image) = &cel.content else {
            return self.tilemap_pixels(cel, pixel_len, color);
        };
        let length = usize::from(image.width) * usize::from(image.height) * pixel_len;
        let bytes = if image.compressed {
            inflate(image.data, length)?
        } else {
            image.data.get(..length).ok_or(DAMAGED)?.into()
        };
        Ok(bytes.chunks_exact(pixel_len).map(color).collect())
    }

    fn tilemap_pixels(
        &mut self,
        cel: &CelChunk<'_>,
        pixel_len: usize,
        color: impl Fn(&[u8]) -> Pixel,
    ) -> Result<Vec<Pixel>, String> {
        // The parser has the names of the first two masks the wrong way round.
        let CelContent::CompressedTilemap {
            width,
            height,
            bits_per_tile: 32,
            bitmask_tile_id: id_mask,
            bitmask_y_flip: x_flip,
            bitmask_x_flip: y_flip,
            bitmask_diagonal_flip: diagonal_flip,
            data,
        } = cel.content
        else {
            return Err(too_new("a tilemap in it"));
        };
        let tileset = tileset(self.document, cel)?;
        let (tile_size, counts) = (
            usizevec2(tileset.width.into(), tileset.height.into()),
            usizevec2(width.into(), height.into()),
        );
        if let Entry::Vacant(entry) = self.tilesets.entry(tileset.id) {
            let packed = tileset
                .tiles
                .as_ref()
                .ok_or("its tileset is in another file. Embed it in Aseprite")?;
            let length = tile_size.element_product() * tileset.number_of_tiles as usize * pixel_len;
            entry.insert(inflate(packed.data, length)?);
        }
        let (tiles, values) =
            (&self.tilesets[&tileset.id], inflate(data, 4 * counts.element_product())?);
        let size = counts * tile_size;
        let pixel = |at: USizeVec2| {
            let (cell, mut inside) = (at / tile_size, at % tile_size);
            let value = u32::from_le_bytes(values.as_chunks().0[cell.y * counts.x + cell.x]);
            let flipped = glam::BVec2::new(value & x_flip != 0, value & y_flip != 0);
            inside = USizeVec2::select(flipped, tile_size - 1 - inside, inside);
            inside =
                if value & diagonal_flip != 0 { usizevec2(inside.y, inside.x) } else { inside };
            let id = (value & id_mask) as usize;
            let is_there = id < tileset.number_of_tiles as usize && inside.cmplt(tile_size).all();
            if is_there {
                color(
                    &tiles[((id * tile_size.y + inside.y) * tile_size.x + inside.x) * pixel_len..],
                )
            } else {
                [0; 4]
            }
        };
        Ok((0..size.y).flat_map(|y| (0..size.x).map(move |x| usizevec2(x, y))).map(pixel).collect())
    }
}

/// It unpacks no more than `length` bytes, however many the data would give.
fn inflate(packed: &[u8], length: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = ZlibDecoder::new(packed).take(length as u64).read_to_end(&mut bytes);
    if read.is_ok_and(|it| it == length) { Ok(bytes) } else { Err(DAMAGED.into()) }
}
