//! Short ways to write items.

use std::sync::LazyLock;

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine2, Vec2, vec2};
use greenroom_protocol::draw::{
    self, Bitmap, Edges, Face, Figure, Filter, FontFile, Glyph, GlyphRun, Paint, Picture,
    TextLayout, TextureRegion,
};
use greenroom_protocol::{Color, Rect};
use skrifa::{
    MetadataProvider,
    instance::{LocationRef, Size},
};

/// An item that carries its own texture region, until it is put into a picture.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub(crate) transform: Affine2,
    pub(crate) color: Color,
    pub(crate) figure: Figure,
    pub(crate) region: Option<TextureRegion>,
}

pub(crate) fn picture_of(items: impl Into<Vec<Item>>) -> Picture {
    let mut picture = Picture::default();
    for Item { transform, color, mut figure, region } in items.into() {
        if let (Figure::Sprite { region: index, .. }, Some(region)) = (&mut figure, region) {
            *index = picture
                .texture_regions
                .iter()
                .position(|it| *it == region)
                .unwrap_or(picture.texture_regions.len());
            picture
                .texture_regions
                .extend((*index == picture.texture_regions.len()).then_some(region));
        }
        picture.items.push(draw::Item { transform, color, figure });
    }
    picture
}

/// The rectangle is given as its top left corner and its size.
pub(crate) fn rect(area: [f32; 4], color: Color) -> Item {
    rounded(area, 0.0, None, color)
}

pub(crate) fn rounded(area: [f32; 4], radius: f32, stroke: Option<f32>, color: Color) -> Item {
    let [x, y, width, height] = area;
    let size = vec2(width, height);
    let transform = Affine2::from_translation(vec2(x, y) + size / 2.0);
    let paint = stroke.map_or(Paint::FILL, Paint::stroke);
    Item { transform, color, figure: Figure::Rect { size, radius, paint }, region: None }
}

pub(crate) fn polygon(points: &[[f32; 2]], stroke: Option<f32>, color: Color) -> Item {
    let points = points.iter().copied().map(Vec2::from).collect();
    Item {
        transform: Affine2::IDENTITY,
        color,
        figure: Figure::Polygon { points, paint: stroke.map_or(Paint::FILL, Paint::stroke) },
        region: None,
    }
}

pub(crate) fn hard_edged(mut item: Item) -> Item {
    let (Figure::Rect { paint, .. } | Figure::Polygon { paint, .. }) = &mut item.figure else {
        panic!("{item:?} is not a shape")
    };
    let (Paint::Fill(edges) | Paint::Stroke(_, edges)) = paint;
    *edges = Edges::Hard;
    item
}

/// Evenly spaced corners that take the radii in turn.
pub(crate) fn ring(center: [f32; 2], radii: &[f32], corners: u16) -> Vec<[f32; 2]> {
    let corner = |(index, &radius): (u16, &f32)| {
        let direction = Vec2::from_angle(TAU * f32::from(index) / f32::from(corners));
        (Vec2::from(center) + direction * radius).to_array()
    };
    (0..corners).zip(radii.iter().cycle()).map(corner).collect()
}

pub(crate) static REGULAR: LazyLock<FontFile> =
    LazyLock::new(|| FontFile::new(dejavu::sans::regular()));
pub(crate) static BOLD: LazyLock<FontFile> = LazyLock::new(|| FontFile::new(dejavu::sans::bold()));

/// One line, whose baseline is one em below `corner`.
pub(crate) fn text(text: &str, corner: [f32; 2], size: f32, color: Color) -> Item {
    text_in(Face::Embedded(&REGULAR), text, corner, size, color)
}

pub(crate) fn text_in(face: Face, text: &str, corner: [f32; 2], size: f32, color: Color) -> Item {
    let font = skrifa::FontRef::from_index(&face.file().bytes, 0).unwrap();
    let metrics = font.glyph_metrics(Size::unscaled(), LocationRef::default());
    let em = f32::from(font.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
    let mut pen = vec2(0.0, 1.0);
    let place = |letter: char| {
        let id = font.charmap().map(letter).unwrap_or_default();
        let glyph = Glyph { id: id.to_u32().try_into().unwrap(), origin: pen };
        pen.x += metrics.advance_width(id).unwrap() / em;
        glyph
    };
    let glyphs: Vec<_> = text.chars().map(place).collect();
    let run = GlyphRun { glyphs: 0..glyphs.len(), face, scale: 1.0, color: None, thickening: 0.0 };
    let layout =
        Arc::new(TextLayout { text: text.to_owned(), extent: pen, glyphs, runs: vec![run] });
    let transform = Affine2::from_translation(corner.into());
    Item { transform, color, figure: Figure::Text { layout, size }, region: None }
}

/// Applies `change` about the item's origin.
pub(crate) fn warped(item: Item, change: Affine2) -> Item {
    Item { transform: item.transform * change, ..item }
}

/// Some of everything, for a logical size of 320 by 200.
pub(crate) fn sampler() -> Vec<Item> {
    let shear = Affine2::from_cols_array(&[-1.0, 0.2, 0.7, 0.6, 0.0, 0.0]);
    let arrow = bitmap([8, 8], |x, y| match x.checked_sub(y.abs_diff(4)) {
        Some(depth) if depth < 4 => [255, [60, 120, 180, 240][depth as usize], 40, 255],
        _ => [0; 4],
    });
    vec![
        sprite(&arrow, [284.0, 56.0, 32.0, 32.0], Filter::Nearest),
        warped(sprite(&arrow, [284.0, 100.0, 24.0, 24.0], Filter::Linear), shear),
        rect([10.0, 10.0, 40.0, 30.0], Color::TOMATO),
        rounded([60.0, 10.0, 40.0, 30.0], 8.0, None, Color::GOLD),
        rounded([110.0, 10.0, 40.0, 30.0], 8.0, Some(3.0), Color::CYAN),
        rounded([160.0, 10.0, 30.0, 30.0], 99.0, Some(0.5), Color::WHITE),
        warped(rounded([210.0, 10.0, 40.0, 30.0], 15.0, Some(5.0), Color::LIME), shear),
        warped(rounded([260.0, 25.0, 70.0, 2.0], 1.0, None, Color::PINK), Affine2::from_angle(0.6)),
        polygon(&ring([45.0, 90.0], &[38.0, 15.0], 10), None, Color::ORANGE),
        polygon(&ring([75.0, 90.0], &[38.0, 20.0], 14), None, Color::SKY_BLUE.alpha(0.5)),
        polygon(&ring([165.0, 90.0], &[32.0, 14.0], 10), Some(6.0), Color::WHITE.alpha(0.5)),
        polygon(&ring([250.0, 90.0], &[32.0, 28.0, 30.0], 90), Some(1.0), Color::VIOLET),
        text("Sphinx of black quartz, judge my vow", [10.3, 132.0], 11.0, Color::WHITE),
        text_in(Face::Embedded(&BOLD), "Paused", [10.0, 150.0], 32.0, Color::GOLD),
        warped(text("Turned", [160.0, 170.0], 20.0, Color::WHITE), Affine2::from_angle(-0.4)),
        warped(text("Mirror", [300.0, 160.0], 20.0, Color::LIME), shear),
    ]
}

pub(crate) fn bitmap(size: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) -> Arc<Bitmap> {
    let [width, height] = size;
    let rgba = (0..width * height).flat_map(|index| texel(index % width, index / width));
    Arc::new(Bitmap::new(size.into(), rgba.collect()))
}

/// `source` and `area` are each a top left corner and a size.
pub(crate) fn cell(bitmap: &Arc<Bitmap>, source: [f32; 4], area: [f32; 4], filter: Filter) -> Item {
    let [x, y, width, height] = source;
    let (source, size) = (Rect::new(x, y, width, height), vec2(area[2], area[3]));
    let region = Some(TextureRegion { bitmap: bitmap.clone(), source, filter });
    Item { figure: Figure::Sprite { region: 0, size }, region, ..rect(area, Color::WHITE) }
}

/// A sprite that shows the whole bitmap.
pub(crate) fn sprite(bitmap: &Arc<Bitmap>, area: [f32; 4], filter: Filter) -> Item {
    let size = bitmap.size.as_vec2();
    cell(bitmap, [0.0, 0.0, size.x, size.y], area, filter)
}

/// A sprite of one texel.
pub(crate) fn swatch(area: [f32; 4], texel: [u8; 4]) -> Item {
    sprite(&bitmap([1, 1], |_, _| texel), area, Filter::Linear)
}
