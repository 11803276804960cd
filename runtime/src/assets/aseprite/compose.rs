//! Blends the layers of each frame of an Aseprite file.

use aseprite_loader::binary::{
    blend_mode::BlendMode,
    chunks::{
        cel::CelChunk,
        layer::{LayerFlags, LayerType},
    },
};
use glam::{IVec2, ivec2};
use greenroom_protocol::draw::Bitmap;

use super::{
    atlas::{self, Pixel},
    blend::{blend, multiply},
    cels::{self, CelReader},
    document::{DAMAGED, Document, too_new},
};

/// The bits of the header's flags which say that the opacities of layers count, and that groups have
/// opacities and blend modes of their own.
const HAS_LAYER_OPACITY: u32 = 1;
const HAS_GROUP_BLENDING: u32 = 2;
/// The parser's own constant for this flag has other bits set too.
const REFERENCE_LAYER: u16 = 64;
/// Groups that are blended as a whole may nest this deep.
const DEEPEST: usize = 16;

/// How one layer is drawn.
#[derive(Clone, Copy)]
struct Placement {
    is_shown: bool,
    /// The nearest group around it that is blended as a whole, and how many of those there are.
    group: Option<usize>,
    depth: usize,
    /// Whether it is such a group itself.
    is_blended_group: bool,
    mode: BlendMode,
    opacity: u8,
}

/// Decodes every visible layer, or only the layer or the group with this name.
pub(in crate::assets) fn decode(bytes: &[u8], only: Option<&str>) -> Result<Bitmap, String> {
    let document = Document::parse(bytes)?;
    let placements = placements(&document, only)?;
    let mut bitmap = atlas::new(document.sheet.clone(), work(&document, &placements)?)?;
    let groups = (0..placements.len()).filter(|&it| placements[it].is_blended_group).collect();
    let mut composer =
        Composer { document: &document, placements, groups, reader: CelReader::new(&document) };
    for (index, frame) in (0..).zip(&document.frames) {
        composer.reader.change_palette(&frame.palette);
        let pixels = composer.compose(index as usize, None)?;
        atlas::rows(&mut bitmap, index)
            .zip(pixels.chunks(document.header.width.into()))
            .for_each(|(row, pixels)| row.copy_from_slice(pixels));
    }
    Ok(bitmap)
}

fn placements(document: &Document<'_>, only: Option<&str>) -> Result<Vec<Placement>, String> {
    let (flags, mut placements, mut open) =
        (document.header.flags, Vec::<Placement>::new(), Vec::<usize>::new());
    for (index, layer) in document.layers.iter().enumerate() {
        open.truncate(layer.child_level.into());
        let parent = open.last().map(|&it| (it, placements[it]));
        let is_named = only == Some(layer.name);
        let is_visible =
            layer.flags.contains(LayerFlags::VISIBLE) && layer.flags.bits() & REFERENCE_LAYER == 0;
        let is_shown = is_named || is_visible && parent.map_or(only.is_none(), |it| it.1.is_shown);
        let (mode, opacity) = (
            layer.blend_mode,
            if flags & HAS_LAYER_OPACITY == 0 { u8::MAX } else { layer.opacity },
        );
        if is_shown
            && (matches!(mode, BlendMode::Unknown(_))
                || matches!(layer.layer_type, LayerType::Unknown(_)))
        {
            return Err(too_new(&format!(
                "the kind or the blend mode of its layer \"{}\"",
                layer.name
            )));
        }
        let is_plain = mode == BlendMode::Normal && opacity == u8::MAX;
        let is_blended_group = is_shown
            && layer.layer_type == LayerType::Group
            && flags & HAS_GROUP_BLENDING != 0
            && !is_plain;
        let (group, depth) = match parent {
            Some((parent, above)) if above.is_blended_group => (Some(parent), above.depth + 1),
            Some((_, above)) => (above.group, above.depth),
            None => (None, 0),
        };
        if depth > DEEPEST {
            return Err(format!(
                "its translucent groups nest deeper than the limit of {DEEPEST}. Flatten some"
            ));
        }
        placements.push(Placement { is_shown, group, depth, is_blended_group, mode, opacity });
        open.push(index);
    }
    if let Some(name) = only.filter(|&name| !document.layers.iter().any(|it| it.name == name)) {
        let names = Vec::from_iter(document.layers.iter().take(20).map(|it| it.name));
        return Err(format!("it has no layer \"{name}\". Give one of {names:?}"));
    }
    Ok(placements)
}

/// How many pixels will be unpacked and blended.
fn work(document: &Document<'_>, placements: &[Placement]) -> Result<u64, String> {
    let product = |numbers: &[u64]| numbers.iter().fold(1, |all: u64, &it| all.saturating_mul(it));
    let groups = placements.iter().filter(|it| it.is_blended_group).count() as u64;
    let header = document.header;
    // Each group is a whole frame of pixels, and looks through all the others.
    let each_group = product(&[header.width.into(), header.height.into()])
        .saturating_add(placements.len() as u64);
    let mut total = product(&[groups, header.frames.into(), each_group]);
    for tileset in document.tilesets.values() {
        total = total.saturating_add(product(&[
            tileset.number_of_tiles.into(),
            tileset.width.into(),
            tileset.height.into(),
        ]));
    }
    for (&layer, cel) in document.frames.iter().flat_map(|frame| &frame.cels) {
        if placements.get(layer).ok_or(DAMAGED)?.is_shown {
            total = total
                .saturating_add(product(&cels::size(document, cels::unlinked(document, cel)?)?));
        }
    }
    Ok(total)
}

struct Composer<'a> {
    document: &'a Document<'a>,
    placements: Vec<Placement>,
    /// The layers that are groups which are blended as a whole.
    groups: Vec<usize>,
    reader: CelReader<'a>,
}

impl Composer<'_> {
    /// The pixels of a frame, or of one blended group in it.
    fn compose(&mut self, frame: usize, group: Option<usize>) -> Result<Vec<Pixel>, String> {
        let document = self.document;
        let size = ivec2(document.header.width.into(), document.header.height.into());
        let cels = document.frames[frame].cels.iter().map(|(&layer, cel)| (layer, Some(cel)));
        let mut parts: Vec<(usize, Option<&CelChunk<'_>>)> =
            cels.chain(self.groups.iter().map(|&it| (it, None))).collect();
        parts.retain(|&(layer, _)| {
            self.placements[layer].is_shown && self.placements[layer].group == group
        });
        // A cel's z-index moves it by that many layers.
        parts.sort_by_key(|&(layer, cel)| {
            let z = cel.map_or(0, |it| isize::from(it.z_index));
            (layer.cast_signed() + z, z)
        });
        let mut canvas = vec![[0; 4]; size.element_product() as usize];
        for (layer, cel) in parts {
            let Placement { mode, mut opacity, .. } = self.placements[layer];
            let (pixels, corner, width) = match cel
                .map(|it| cels::unlinked(document, it))
                .transpose()?
            {
                Some(cel) => {
                    opacity =
                        multiply(opacity.into(), cel.opacity.into()).try_into().unwrap_or(u8::MAX);
                    (
                        self.reader.pixels(cel)?,
                        ivec2(cel.x.into(), cel.y.into()),
                        cels::size(document, cel)?[0],
                    )
                }
                None => {
                    (self.compose(frame, Some(layer))?, IVec2::ZERO, document.header.width.into())
                }
            };
            let rows =
                (corner.y..).zip(pixels.chunks(width.max(1).try_into().unwrap_or(usize::MAX)));
            for (y, row) in rows.filter(|(y, _)| (0..size.y).contains(y)) {
                let under = canvas[(y * size.x) as usize..][..size.x as usize]
                    .iter_mut()
                    .skip(corner.x.max(0) as usize);
                let over = row.iter().skip((-corner.x).max(0) as usize);
                under
                    .zip(over)
                    .for_each(|(under, &over)| *under = blend(mode, *under, over, opacity));
            }
        }
        Ok(canvas)
    }
}
