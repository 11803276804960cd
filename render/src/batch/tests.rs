use glam::{Affine2, Vec2, uvec2, vec2};
use greenroom_protocol::Color;
use greenroom_protocol::draw::Filter;

use super::*;
use crate::atlas::bitmaps::MAX_SHARING_SIDE;
use crate::tests::figures::{Item, bitmap, picture_of, polygon, rect, ring, sprite, text};

fn viewport() -> Viewport {
    Viewport::new(uvec2(400, 400), uvec2(400, 400), Default::default())
}

fn batch_from(items: &[Item], start: Cursor, atlas: &mut GlyphAtlas) -> (Batch, Option<Cursor>) {
    let (mut batcher, mut staged) = (Batcher::default(), Vec::new());
    let atlases = (atlas, &mut BitmapAtlas::new(2048));
    let picture = picture_of(items);
    let rest =
        batcher.fill(&picture, (start, picture.items.len()), &viewport(), atlases, &mut |it| {
            staged.extend_from_slice(it)
        });
    let mut batch = batcher.batch;
    batch.instances.splice(..0, staged);
    (batch, rest)
}

fn batch(items: &[Item]) -> Batch {
    let (batch, rest) = batch_from(items, Cursor::default(), &mut GlyphAtlas::new());
    assert_eq!(rest, None);
    batch
}

const TRIANGLE: [[f32; 2]; 3] = [[0.0, 0.0], [20.0, 0.0], [0.0, 20.0]];

#[test]
fn every_kind_of_figure_shares_one_batch_in_draw_order() {
    let batch = batch(&[
        text("a b", [0.0, 0.0], 16.0, Color::RED),
        rect([0.0, 0.0, 9.0, 9.0], Color::RED),
        polygon(&TRIANGLE, None, Color::RED),
        rect([0.0, 0.0, 9.0, 9.0], Color::RED),
    ]);
    let kinds: Vec<_> = batch.instances.iter().map(|instance| instance.kind).collect();
    let expected = [Kind::Glyph, Kind::Glyph, Kind::Rect, Kind::Polygon, Kind::Rect];
    assert_eq!(kinds, expected.map(|kind| kind as u16));
}

#[test]
fn what_is_off_screen_is_neither_batched_nor_rasterised() {
    let items = [
        rect([500.0, 0.0, 9.0, 9.0], Color::RED),
        polygon(&TRIANGLE.map(|[x, y]| [x - 99.0, y]), Some(2.0), Color::RED),
        text("far away", [0.0, -200.0], 16.0, Color::RED),
    ];
    let mut atlas = GlyphAtlas::new();
    let (batch, _) = batch_from(&items, Cursor::default(), &mut atlas);
    assert!(batch.instances.is_empty() && atlas.take_uploads().is_empty());
}

#[test]
fn non_finite_and_degenerate_items_are_skipped() {
    let mut items = vec![polygon(&[], None, Color::RED), polygon(&[], Some(1.0), Color::RED)];
    items.push(polygon(&TRIANGLE[..2], None, Color::RED));
    items.push(polygon(&[[5.5, 5.5]; 4], Some(1.0), Color::RED));
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, -1.0] {
        items.push(rect([0.0, 0.0, bad, 9.0], Color::RED));
        items.push(polygon(&TRIANGLE, Some(bad), Color::RED));
        items.push(text("a", [50.0, 50.0], bad, Color::RED));
        items.push(rect([0.0, 0.0, 9.0, 9.0], Color::RED.alpha(bad)));
    }
    for bad in [f32::NAN, f32::INFINITY] {
        items.push(polygon(&[[0.0, 0.0], [9.0, 0.0], [bad, 9.0]], None, Color::RED));
    }
    for good in [
        rect([0.0, 0.0, 9.0, 9.0], Color::RED),
        polygon(&TRIANGLE, None, Color::RED),
        text("a", [0.0, 0.0], 16.0, Color::RED),
    ] {
        for transform in [
            Affine2::from_translation(Vec2::NAN),
            Affine2::from_scale(vec2(1.0, 0.0)),
            Affine2::from_scale(Vec2::MAX),
        ] {
            items.push(Item { transform, ..good.clone() });
        }
    }
    for item in items {
        assert_eq!(batch(std::slice::from_ref(&item)).instances, [], "{item:?}");
    }
}

#[test]
fn a_polygon_of_many_corners_costs_each_pixel_only_a_few_edges() {
    let batch = batch(&[polygon(&ring([200.0, 200.0], &[190.0], 1000), None, Color::RED)]);
    let work = |tile: &Instance| tile.axes[0] * tile.axes[3] * tile.shape[1];
    assert!(batch.instances.iter().map(work).sum::<f32>() < 400.0 * 400.0 * 8.0);
}

#[test]
fn a_repeated_glyph_is_rasterised_once() {
    let items = [0.0, 100.0].map(|x| text("a", [x, x], 16.0, Color::RED));
    let mut atlas = GlyphAtlas::new();
    let (batch, _) = batch_from(&items, Cursor::default(), &mut atlas);
    assert_eq!((batch.instances.len(), atlas.take_uploads().len()), (2, 1));
}

#[test]
fn a_full_atlas_stops_the_batch_where_the_next_can_go_on() {
    let items: Vec<_> =
        (300..384u16).map(|size| text("MW", [0.0, 0.0], size.into(), Color::RED)).collect();
    let mut atlas = GlyphAtlas::new();
    let (mut counts, mut start) = (Vec::new(), Some(Cursor::default()));
    while let Some(from) = start {
        let (batch, rest) = batch_from(&items, from, &mut atlas);
        counts.push(batch.instances.len());
        atlas.clear();
        start = rest;
    }
    assert!(counts.len() > 1, "the atlas never filled");
    assert_eq!(counts.iter().sum::<usize>(), items.len() * 2);
}

#[test]
fn a_batch_stops_before_it_outgrows_a_buffer() {
    let items = vec![rect([0.0, 0.0, 9.0, 9.0], Color::RED); CAPACITY + 1];
    let (batch, rest) = batch_from(&items, Cursor::default(), &mut GlyphAtlas::new());
    assert_eq!(batch.instances.len(), CAPACITY);
    assert_eq!(rest, Some(Cursor { item: CAPACITY, glyph: 0 }));
}

#[test]
fn sprites_of_alternating_textures_share_draw_calls() {
    let large = MAX_SHARING_SIDE + 1;
    for (textures, width, sprites, calls) in
        [(8, large, 100_000, 1), (200, 16, 1000, 1), (9, large, 18, 3)]
    {
        // At its own size, since a small mip level would share a page.
        let area = [0.0, 0.0, width as f32, 9.0];
        let one = |_| sprite(&bitmap([width, 2], |_, _| [255; 4]), area, Filter::Linear);
        let kinds: Vec<_> = (0..textures).map(one).collect();
        let batch = batch(&kinds.into_iter().cycle().take(sprites).collect::<Vec<_>>());
        assert_eq!((batch.instances.len(), batch.draw_calls.len()), (sprites, calls));
    }
}
