use std::sync::Arc;

use glam::{Affine2, Vec2, vec2};
use greenroom_protocol::{
    Color, Rect,
    draw::{Bitmap, Figure, Filter},
};
use serde::{Deserialize, Serialize};

use crate::assets::{Assets, Handle, Texture};

/// A texture, or a part of one, drawn at an entity's `Transform` once it has loaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    /// The image.
    pub texture: Texture,
    /// Which cell of a sheet it shows, row by row from 0. An `Animation` overrides it.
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
    filter: Filter,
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
            filter: Filter::Linear,
        }
    }

    /// Cuts the texture into cells of this many pixels, and shows one.
    pub fn sheet(self, cell_width: f32, cell_height: f32) -> Self {
        Self { cell_size: Some(vec2(cell_width, cell_height)), ..self }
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

    /// [`Filter::Nearest`] keeps pixel art hard-edged. The default is [`Filter::Linear`].
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Its size, if that does not depend on the texture's.
    pub(super) fn known_size(&self) -> Option<Vec2> {
        self.size.or(self.cell_size).or(self.source.map(Rect::size))
    }

    pub(super) fn mirror(&self) -> Affine2 {
        let sign = |flipped| if flipped { -1.0 } else { 1.0 };
        Affine2::from_scale(vec2(sign(self.flip_x), sign(self.flip_y)))
    }

    /// One of its cells, or what is wrong, to follow an entity's name.
    #[inline]
    pub(super) fn figure(&self, (bitmap, failed): Pixels<'_>, cell: u32) -> Result<Figure, String> {
        let whole = Rect { min: Vec2::ZERO, max: bitmap.size.as_vec2() };
        let source = if failed { whole } else { self.cut(whole, cell)? };
        let size = self.known_size().unwrap_or(whole.max);
        if !(size.is_finite() && size.min_element() >= 0.0) {
            return Err(format!("has a sprite of size {size}. Give finite numbers, 0 or more."));
        }
        Ok(Figure::Sprite { bitmap: bitmap.clone(), source, size, filter: self.filter })
    }

    #[inline]
    fn cut(&self, whole: Rect, cell: u32) -> Result<Rect, String> {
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
        // A cell of a third of the width must fit three times, however that was rounded.
        let counts = (area.size() / size + 1.0e-3).as_uvec2();
        let count = counts.x.saturating_mul(counts.y);
        if cell >= count {
            return Err(format!(
                "shows cell {cell} of \"{path}\", which has {count} of size {size}. Cells count \
                 from 0: give a lower one, or check the size given to `sheet`."
            ));
        }
        let min = area.min + vec2((cell % counts.x) as f32, (cell / counts.x) as f32) * size;
        Ok(Rect { min, max: min + size })
    }
}

/// A bitmap, and whether it is the placeholder.
pub(super) type Pixels<'a> = (&'a Arc<Bitmap>, bool);

/// Remembers the last texture, since entities that are stored together mostly share one.
#[derive(Default)]
pub(super) struct LastTexture<'a>(Option<(&'a Texture, Option<Pixels<'a>>)>);

impl<'a> LastTexture<'a> {
    /// None while it loads.
    #[inline]
    pub(super) fn pixels(
        &mut self,
        assets: &'a Assets,
        texture: &'a Texture,
    ) -> Option<Pixels<'a>> {
        self.0.take_if(|(last, _)| *last != texture);
        self.0.get_or_insert_with(|| (texture, assets.bitmap(texture))).1
    }
}
