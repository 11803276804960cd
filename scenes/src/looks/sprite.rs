use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2, vec2};
use greenroom_protocol::{
    Color, Rect,
    draw::{Bitmap, Figure, Filter, Item, TextureRegion},
};
use serde::{Deserialize, Serialize};

use crate::assets::{Assets, Handle, Texture};

/// A texture, or a part of one, drawn at an entity's `Transform` once it has loaded.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// # let game = Game::new("art").asset_dir("../examples/assets/platformer");
/// let mut game = game.headless(Level).await?;
/// game.with(|_: &mut Level, cx| {
///     let hero = Sprite::new(cx.assets.texture("sprites.png")).sheet(16.0, 16.0);
///     cx.world.spawn((Transform::at(480.0, 270.0), hero, Animation::new(0..4, 12.0)));
/// })
/// .await?;
/// game.step(1).await?;
/// assert_eq!(game.drawn()[0].bounds.size(), vec2(16.0, 16.0));
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    /// The image.
    pub texture: Texture,
    /// Which cell of a sheet it shows, row by row from 0, or which frame from Aseprite. An
    /// `Animation` overrides it.
    pub cell: u32,
    /// Mirrors the picture from left to right, where it stands.
    pub flip_x: bool,
    /// Mirrors it from top to bottom.
    pub flip_y: bool,
    /// Multiplies every pixel. White leaves them as they are.
    pub color: Color,
    source: Option<Rect>,
    cell_size: Option<Vec2>,
    size: Option<Vec2>,
    filter: FilterChoice,
    #[serde(default, skip_serializing_if = "Gaps::are_none")]
    gaps: Gaps,
}

/// The unused pixels of a sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Gaps {
    spacing: u16,
    margin: u16,
}

impl Gaps {
    fn are_none(&self) -> bool {
        *self == Self::default()
    }
}

#[expect(clippy::cast_possible_truncation, reason = "it is rounded, and the cast saturates")]
fn whole_pixels(pixels: f32) -> u16 {
    pixels.round() as u16
}

/// A sprite's filter. In format 1, `Linear` stands for one that was not chosen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum FilterChoice {
    #[serde(rename = "Linear")]
    GameDefault,
    Nearest,
    #[serde(rename = "AlwaysLinear")]
    Linear,
}

impl Sprite {
    /// The whole texture, at its own size.
    pub fn new(texture: Texture) -> Self {
        Self {
            texture,
            cell: 0,
            flip_x: false,
            flip_y: false,
            color: Color::WHITE,
            source: None,
            cell_size: None,
            size: None,
            filter: FilterChoice::GameDefault,
            gaps: Gaps::default(),
        }
    }

    /// Cuts the texture into cells of this many pixels, and shows one.
    pub fn sheet(self, cell_width: f32, cell_height: f32) -> Self {
        Self { cell_size: Some(vec2(cell_width, cell_height)), ..self }
    }

    /// The sheet has this many pixels between its cells. It is rounded to a whole number, from 0.
    pub fn spacing(self, pixels: f32) -> Self {
        Self { gaps: Gaps { spacing: whole_pixels(pixels), ..self.gaps }, ..self }
    }

    /// The sheet has this many pixels above and to the left of its cells. It is rounded likewise.
    pub fn margin(self, pixels: f32) -> Self {
        Self { gaps: Gaps { margin: whole_pixels(pixels), ..self.gaps }, ..self }
    }

    /// Shows this cell of the sheet.
    pub fn cell(self, cell: u32) -> Self {
        Self { cell, ..self }
    }

    /// Uses only this part of the texture, in its pixels. A sheet is then cut from that part.
    pub fn source(self, source: Rect) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Stretched to this size. The default is the size of what it shows.
    pub fn size(self, width: f32, height: f32) -> Self {
        Self { size: Some(vec2(width, height)), ..self }
    }

    /// Mirrored from left to right, or not.
    pub fn flip_x(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// Mirrored from top to bottom, or not.
    pub fn flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// With this tint.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// [`Filter::Nearest`] keeps pixel art hard-edged. The default is that of `Game::filter`.
    pub fn filter(self, filter: Filter) -> Self {
        let filter =
            if filter == Filter::Nearest { FilterChoice::Nearest } else { FilterChoice::Linear };
        Self { filter, ..self }
    }

    /// Its size, if that does not depend on the texture's.
    #[inline(always)]
    pub(crate) fn known_size(&self) -> Option<Vec2> {
        self.size.or(self.cell_size).or_else(|| self.source.map(Rect::size))
    }

    /// The transform `at`, with the sprite's flips applied.
    #[inline(always)]
    pub(crate) fn mirrored(&self, at: Affine2) -> Affine2 {
        if !(self.flip_x | self.flip_y) {
            return at;
        }
        // Adding 0 turns -0 into 0, which keeps the angle of a mirrored sprite positive.
        let flip = |axis: Vec2, flipped| if flipped { -axis + 0.0 } else { axis };
        let (x, y) = (flip(at.matrix2.x_axis, self.flip_x), flip(at.matrix2.y_axis, self.flip_y));
        Affine2::from_mat2_translation(Mat2::from_cols(x, y), at.translation)
    }

    /// A cache key that holds everything that [`Self::region`] reads from the sprite.
    pub(crate) fn region_key(&self, cell: u32) -> RegionKey<'_> {
        let bits =
            |vector: Vec2| u64::from(vector.x.to_bits()) << 32 | u64::from(vector.y.to_bits());
        let source = self.source.map(|Rect { min, max }| (bits(min), bits(max)));
        (self.texture.path(), source, self.cell_size.map(bits), self.filter as u8, self.gaps, cell)
    }

    /// Whether the two sprites have the same region for every cell. For speed it compares their
    /// paths by address, so it may be false for sprites that do.
    #[inline(always)]
    pub(crate) fn has_same_regions(&self, other: &Self) -> bool {
        std::ptr::eq(self.texture.path(), other.texture.path())
            && (self.source, self.cell_size) == (other.source, other.cell_size)
            && (self.filter, self.gaps) == (other.filter, other.gaps)
    }

    /// A hash that is equal for two sprites if [`Self::has_same_regions`] is true. It depends on an
    /// address, and so differs between runs: use it only for cache lookups, never for an order.
    #[inline(always)]
    pub(crate) fn quick_hash(&self) -> usize {
        let corner = self.source.map_or(0, |it| it.min.x.to_bits() ^ it.min.y.to_bits() >> 11);
        let mixed = self.texture.path().as_ptr().addr() as u64 ^ u64::from(corner) << 24;
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize
    }

    /// The part of the bitmap that shows one cell. A placeholder is always shown whole. An error
    /// continues a sentence that starts with the entity's name.
    pub(crate) fn region(
        &self,
        (bitmap, is_placeholder): (&Arc<Bitmap>, bool),
        cell: u32,
        default_filter: Filter,
    ) -> Result<TextureRegion, String> {
        let filter = match self.filter {
            FilterChoice::GameDefault => default_filter,
            FilterChoice::Nearest => Filter::Nearest,
            FilterChoice::Linear => Filter::Linear,
        };
        let source = match &bitmap.sheet {
            _ if is_placeholder => bitmap.whole(),
            Some(sheet) if self.cell_size.is_none() => {
                let frame = bitmap.frame(cell).ok_or_else(|| {
                    let (path, count) = (self.texture.path(), sheet.seconds.len());
                    format!(
                        "shows frame {cell} of \"{path}\", which has {count}. Frames count from 0."
                    )
                })?;
                let Rect { min, max } = self.source_in(bitmap.whole(), 0)?;
                Rect { min: frame.min + min, max: frame.min + max }
            }
            _ => self.source_in(bitmap.whole(), cell)?,
        };
        Ok(TextureRegion { bitmap: bitmap.clone(), source, filter })
    }

    /// Looks up what it shows, for a widget or a line of text. None while its texture loads.
    pub(crate) fn resolve(
        &self,
        assets: &Assets,
        default_filter: Filter,
    ) -> Result<Option<ResolvedSprite>, String> {
        let Some(pixels) = assets.bitmap(&self.texture) else { return Ok(None) };
        let region = self.region(pixels, self.cell, default_filter)?;
        Ok(Some(ResolvedSprite {
            region,
            color: self.color,
            flips: self.mirrored(Affine2::IDENTITY),
        }))
    }

    fn source_in(&self, whole: Rect, cell: u32) -> Result<Rect, String> {
        let (area, path) = (self.source.unwrap_or(whole), self.texture.path());
        let inside = whole.contains(area.min) && whole.contains(area.max);
        if !(inside && area.min.cmplt(area.max).all()) {
            return Err(format!(
                "shows the part from {} to {} of \"{path}\", which measures {}. Give a source \
                 rectangle that is inside it and not empty.",
                area.min, area.max, whole.max
            ));
        }
        let size = self.cell_size.unwrap_or(area.size());
        if !(size.is_finite() && size.min_element() > 0.0) {
            return Err(format!("cuts \"{path}\" into cells of {size}. Give a size above 0."));
        }
        let gaps = self.cell_size.map_or_else(Gaps::default, |_| self.gaps);
        let (spacing, margin) = (f32::from(gaps.spacing), f32::from(gaps.margin));
        // A cell of a third of the width must fit three times, however that was rounded.
        let counts = ((area.size() - margin + spacing) / (size + spacing) + 1.0e-3).as_uvec2();
        let count = counts.x.saturating_mul(counts.y);
        if cell >= count {
            return Err(format!(
                "shows cell {cell} of \"{path}\", which has {count} of size {size}. Cells count \
                 from 0: give a lower one, or check the size given to `sheet`."
            ));
        }
        let place = vec2((cell % counts.x) as f32, (cell / counts.x) as f32);
        let min = area.min + margin + place * (size + spacing);
        Ok(Rect { min, max: min + size })
    }
}

/// Identifies a texture region: the texture's path, the bits of the source rectangle, the bits of
/// the cell size, the filter, the gaps and the cell.
pub(crate) type RegionKey<'a> = (&'a str, Option<(u64, u64)>, Option<u64>, u8, Gaps, u32);

/// What a sprite shows in this frame.
#[derive(Clone, PartialEq)]
pub(crate) struct ResolvedSprite {
    pub(crate) region: TextureRegion,
    pub(crate) color: Color,
    pub(crate) flips: Affine2,
}

impl ResolvedSprite {
    /// Its item, centred at `at`. This adds its region to the picture's.
    pub(crate) fn item(&self, at: Affine2, size: Vec2, regions: &mut Vec<TextureRegion>) -> Item {
        let figure = Figure::Sprite { region: regions.len(), size };
        regions.push(self.region.clone());
        Item { transform: at * self.flips, color: self.color, figure }
    }
}
