//! Reads the chunks of an Aseprite file, with aseprite-loader's parsers.
//!
//! Its own walk over a file would also parse user data, which it follows to any depth, and would
//! refuse a sprite whose unused palette has more than 256 colours.

use std::collections::BTreeMap;

use aseprite_loader::binary::{
    chunk::{Chunk, parse_chunk},
    chunks::{
        cel::CelChunk,
        layer::LayerChunk,
        slice::SliceChunk,
        tags::{AnimationDirection, Tag},
        tileset::TilesetChunk,
    },
    color_depth::ColorDepth,
    header::{Header, parse_header},
};
use glam::vec2;
use greenroom_protocol::{
    Rect,
    draw::{SheetSlice, SheetTag, SpriteSheet},
};

use super::atlas::Pixel;

const FRAME_MAGIC: u16 = 0xf1fa;
const FRAME_HEADER_LEN: usize = 16;
/// The types of chunk that are read: layers, cels, tags, slices and tilesets.
const CHUNKS: [u16; 5] = [0x2004, 0x2005, 0x2018, 0x2022, 0x2023];
const PALETTE_CHUNKS: [u16; 3] = [0x0004, 0x0011, 0x2019];

pub(super) const DAMAGED: &str = "the Aseprite file is damaged or cut short. Save it again";

pub(super) struct Document<'a> {
    pub(super) header: Header,
    /// From the bottom, with each group before what is in it.
    pub(super) layers: Vec<LayerChunk<'a>>,
    pub(super) frames: Vec<Frame<'a>>,
    pub(super) tilesets: BTreeMap<u32, TilesetChunk<'a>>,
    pub(super) sheet: SpriteSheet,
    has_new_palette: bool,
}

#[derive(Default)]
pub(super) struct Frame<'a> {
    /// By the indices of their layers.
    pub(super) cels: BTreeMap<usize, CelChunk<'a>>,
    /// The colours that change in this frame, by their indices.
    pub(super) palette: Vec<(usize, Pixel)>,
}

impl<'a> Document<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let (mut rest, header) = parse_header(bytes)
            .map_err(|_| "it is not an Aseprite file, or is cut short. Check the path")?;
        let mut sheet = SpriteSheet::default();
        sheet.size = vec2(header.width.into(), header.height.into());
        let mut document = Self {
            header,
            layers: Vec::new(),
            frames: Vec::new(),
            tilesets: BTreeMap::new(),
            sheet,
            has_new_palette: false,
        };
        for _ in 0..header.frames {
            let frame = take_block(&mut rest)
                .filter(|it| word(it, 4) == Some(FRAME_MAGIC))
                .ok_or(DAMAGED)?;
            let mut chunks = frame.get(FRAME_HEADER_LEN..).ok_or(DAMAGED)?;
            document.sheet.seconds.extend(word(frame, 8).map(|it| f32::from(it) / 1000.0));
            let mut read = Frame::default();
            while !chunks.is_empty() {
                let chunk = take_block(&mut chunks).ok_or(DAMAGED)?;
                let kind = word(chunk, 4).ok_or(DAMAGED)?;
                if CHUNKS.contains(&kind)
                    || header.color_depth == ColorDepth::Indexed && PALETTE_CHUNKS.contains(&kind)
                {
                    document.add(parse_chunk(chunk).map_err(|_| DAMAGED)?.1, &mut read)?;
                }
            }
            document.frames.push(read);
        }
        Ok(document)
    }

    fn add(&mut self, chunk: Chunk<'a>, frame: &mut Frame<'a>) -> Result<(), String> {
        let has_six_bits = matches!(chunk, Chunk::Palette0011(_));
        match chunk {
            Chunk::Layer(layer) => self.layers.push(layer),
            Chunk::Cel(cel) => _ = frame.cels.insert(cel.layer_index.into(), cel),
            Chunk::Tileset(tileset) => _ = self.tilesets.insert(tileset.id, tileset),
            Chunk::Tags(all) => {
                self.sheet.tags = all.tags.iter().map(tag).collect::<Result<_, _>>()?
            }
            Chunk::Slice(slice) => self.add_slice(&slice)?,
            Chunk::Palette(palette) => {
                self.has_new_palette = true;
                let colors = palette
                    .entries
                    .iter()
                    .map(|it| [it.color.red, it.color.green, it.color.blue, it.color.alpha]);
                frame.palette.extend(palette.indices.map(usize::from).zip(colors));
            }
            Chunk::Palette0004(old) | Chunk::Palette0011(old) if !self.has_new_palette => {
                let (widen, mut index) =
                    (|it: u8| if has_six_bits { it << 2 | it >> 4 } else { it }, 0);
                for packet in old.packets {
                    index += usize::from(packet.entries_to_skip);
                    let colors = packet
                        .colors
                        .iter()
                        .map(|it| [widen(it.red), widen(it.green), widen(it.blue), u8::MAX]);
                    frame.palette.extend((index..).zip(colors));
                    index += packet.colors.len();
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_slice(&mut self, chunk: &SliceChunk<'_>) -> Result<(), String> {
        // Each key gets a copy of the name.
        if chunk.name.len().saturating_mul(chunk.slice_keys.len()) > 1 << 20 {
            return Err(DAMAGED.into());
        }
        let rect = |x: i32, y: i32, width: u32, height: u32| {
            Rect::new(x as f32, y as f32, width as f32, height as f32)
        };
        for key in &chunk.slice_keys {
            let mut slice = SheetSlice::default();
            (slice.name, slice.frame) = (chunk.name.into(), key.frame_number);
            slice.bounds = rect(key.x, key.y, key.width, key.height);
            slice.center = key.nine_patch.map(|it| rect(it.x, it.y, it.width, it.height));
            slice.pivot = key.pivot.map(|it| vec2(it.x as f32, it.y as f32));
            self.sheet.slices.push(slice);
        }
        Ok(())
    }
}

fn tag(read: &Tag<'_>) -> Result<SheetTag, String> {
    let mut tag = SheetTag::default();
    (tag.name, tag.repeats) = (read.name.into(), read.animation_repeat.into());
    (tag.first, tag.last) = ((*read.frames.start()).into(), (*read.frames.end()).into());
    (tag.reversed, tag.ping_pong) = match read.animation_direction {
        AnimationDirection::Forward => (false, false),
        AnimationDirection::Reverse => (true, false),
        AnimationDirection::PingPong => (false, true),
        AnimationDirection::PingPongReverse => (true, true),
        AnimationDirection::Unknown(_) => {
            return Err(too_new(&format!("the direction of its tag \"{}\"", read.name)));
        }
    };
    Ok(tag)
}

pub(super) fn too_new(what: &str) -> String {
    format!("{what} is from a newer Aseprite, and is not supported. Change it, or export a sheet")
}

/// Takes a frame or a chunk, each of which starts with its own length.
fn take_block<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(*rest.first_chunk()?);
    rest.split_off(..usize::try_from(length).ok()?)
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    bytes.get(at..)?.first_chunk().map(|&it| u16::from_le_bytes(it))
}
