//! Reads a sheet that Aseprite has exported: a JSON file, and the image that it names. Trimmed and
//! packed frames are put back into frames of one size.

use glam::{UVec2, Vec2, uvec2, vec2};
use greenroom_protocol::{
    Rect,
    draw::{Bitmap, SheetSlice, SheetTag, SpriteSheet},
    value::Json,
};
use serde::Deserialize;

use super::{atlas, document::too_new};
use crate::assets::{
    files::{Files, guarded, resolve},
    texture,
};

#[derive(Deserialize)]
struct Exported {
    /// An array, or an object in the order of the frames.
    frames: Json,
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meta {
    image: String,
    #[serde(default)]
    frame_tags: Vec<Tag>,
    #[serde(default)]
    slices: Vec<Slice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    frame: Area,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Area>,
    source_size: Option<Area>,
    duration: Option<u32>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Area {
    x: f32,
    y: f32,
    w: f32,
    h: f32,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: String,
    /// Aseprite writes the number as a string.
    #[serde(default)]
    repeat: Json,
}

#[derive(Deserialize)]
struct Slice {
    name: String,
    keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
struct SliceKey {
    frame: u32,
    bounds: Area,
    center: Option<Area>,
    pivot: Option<Area>,
}

impl Area {
    fn rect(self) -> Rect {
        Rect::new(self.x, self.y, self.w, self.h)
    }
}

pub(in crate::assets) async fn load_exported(
    files: &Files,
    path: &str,
    bytes: &[u8],
) -> Result<Bitmap, String> {
    let not_a_sheet = |cause| {
        format!("it is cut short, or is not a sheet from Aseprite ({cause}). Export it again")
    };
    let Exported { frames, meta } =
        serde_json::from_str(&crate::text::decode(bytes)?).map_err(not_a_sheet)?;
    let listed =
        frames.as_object().map_or(frames.clone(), |named| named.values().cloned().collect());
    let frames = Vec::<Frame>::deserialize(listed).map_err(not_a_sheet)?;
    // Older versions wrote the image's whole path on the artist's machine.
    let name = meta.image.rsplit(['/', '\\']).next().unwrap_or_default();
    let image = resolve(path, &meta.image).or_else(|_| resolve(path, name))?;
    let packed =
        files.read_nonempty(&image).await.and_then(|it| guarded(|| texture::decode(&image, &it)));
    let packed = packed.map_err(|why| format!("it needs \"{image}\": {why}"))?;
    guarded(|| unpack(&frames, &packed, sheet(&frames, &meta)?))
}

fn sheet(frames: &[Frame], meta: &Meta) -> Result<SpriteSheet, String> {
    let mut sheet = SpriteSheet::default();
    let sizes = frames.iter().map(|it| it.source_size.unwrap_or(it.frame).rect().size());
    sheet.size = sizes.fold(Vec2::ZERO, Vec2::max).floor();
    sheet.seconds = frames.iter().map(|it| it.duration.unwrap_or(100) as f32 / 1000.0).collect();
    for read in &meta.frame_tags {
        if !["", "forward", "reverse", "pingpong", "pingpong_reverse"].contains(&&*read.direction) {
            return Err(too_new(&format!("the direction of its tag \"{}\"", read.name)));
        }
        let mut tag = SheetTag::default();
        (tag.name, tag.first, tag.last) = (read.name.clone(), read.from, read.to);
        (tag.reversed, tag.ping_pong) =
            (read.direction.ends_with("reverse"), read.direction.starts_with("pingpong"));
        tag.repeats = read.repeat.to_string().trim_matches('"').parse().unwrap_or(0);
        sheet.tags.push(tag);
    }
    for (name, key) in meta.slices.iter().flat_map(|it| it.keys.iter().map(|key| (&it.name, key))) {
        let mut slice = SheetSlice::default();
        (slice.name, slice.frame, slice.bounds) =
            (name.chars().take(256).collect(), key.frame, key.bounds.rect());
        (slice.center, slice.pivot) =
            (key.center.map(Area::rect), key.pivot.map(|it| vec2(it.x, it.y)));
        sheet.slices.push(slice);
    }
    Ok(sheet)
}

fn unpack(frames: &[Frame], packed: &Bitmap, sheet: SpriteSheet) -> Result<Bitmap, String> {
    let (mut bitmap, pixels) = (atlas::new(sheet, 0)?, packed.rgba.as_chunks::<4>().0);
    for (index, frame) in (0..).zip(frames) {
        // Aseprite's "Inner Padding" is counted in the frame, and not in its source.
        let padded = frame.frame.rect();
        let unpadded =
            frame.sprite_source_size.map_or(padded, Area::rect).size().min(padded.size());
        let rect = Rect::around(padded.center(), unpadded);
        let (corner, size) = (rect.min.as_uvec2(), rect.size().as_uvec2());
        let taken = if frame.rotated { uvec2(size.y, size.x) } else { size };
        if corner.saturating_add(taken).cmpgt(packed.size).any() {
            return Err(format!("its frame {index} lies outside its image. Export both again"));
        }
        // A rotated frame is stored a quarter turn clockwise.
        let stored =
            |at: UVec2| corner + if frame.rotated { uvec2(size.y - 1 - at.y, at.x) } else { at };
        let inset = frame.sprite_source_size.unwrap_or_default().rect().min.as_usizevec2();
        for (y, row) in (0..size.y).zip(atlas::rows(&mut bitmap, index).skip(inset.y)) {
            for (x, pixel) in (0..size.x).zip(row.iter_mut().skip(inset.x)) {
                let at = stored(uvec2(x, y));
                *pixel = pixels[(at.y * packed.size.x + at.x) as usize];
            }
        }
    }
    Ok(bitmap)
}
