use glam::{Affine2, Vec2, uvec2, vec2};
use greenroom_protocol::draw::Bitmap;
use greenroom_protocol::draw::Filter::{Linear, Nearest};

use super::figures::{bitmap, cell, rect, sprite, swatch, text, warped};
use super::*;
use crate::atlas::bitmaps::{IDLE_FRAMES, MAX_SHARING_SIDE};

const GREEN: [u8; 4] = [0, 255, 0, 255];
const MAGENTA: [u8; 4] = [255, 0, 255, 255];

fn quarters() -> Arc<Bitmap> {
    bitmap([2, 2], |x, y| [[RED, GREEN], [BLUE, WHITE]][y as usize][x as usize])
}

#[test]
fn a_sprite_at_its_own_size_shows_every_texel_with_either_filter() {
    let texel = |x: u32, y: u32| [x * 2, y * 2, x * y, 255].map(|level| level.to_le_bytes()[0]);
    for filter in [Linear, Nearest] {
        for image in draw_on_each([sprite(&bitmap([100, 100], texel), SCREEN, filter)]) {
            assert!((0..100).all(|x| (0..100).all(|y| image.pixel(x, y) == texel(x, y))));
        }
    }
}

#[test]
fn nearest_keeps_texels_apart_and_linear_blends_them() {
    let ramp = bitmap([2, 1], |x, _| [BLACK, WHITE][x as usize]);
    for (filter, levels) in [(Nearest, [0, 0, 255, 255]), (Linear, [0, 64, 191, 255])] {
        for image in draw_on_each([sprite(&ramp, [0.0, 0.0, 4.0, 1.0], filter)]) {
            assert_eq!([0, 1, 2, 3].map(|x| image.pixel(x, 0)[0]), levels);
        }
    }
}

#[test]
fn a_sprite_mirrors_and_turns() {
    for (change, expected) in [
        (Affine2::from_scale(vec2(-1.0, 1.0)), [GREEN, RED, WHITE]),
        (Affine2::from_scale(vec2(1.0, -1.0)), [BLUE, WHITE, RED]),
        (Affine2::from_angle(std::f32::consts::FRAC_PI_2), [BLUE, RED, WHITE]),
    ] {
        for image in draw_on_each([warped(sprite(&quarters(), SCREEN, Nearest), change)]) {
            assert_eq!([(9, 9), (90, 9), (9, 90)].map(|(x, y)| image.pixel(x, y)), expected);
        }
    }
}

#[test]
fn clear_texels_leave_no_dark_fringe() {
    let dot = bitmap([3, 3], |x, y| if (x, y) == (1, 1) { WHITE } else { [0; 4] });
    let item = sprite(&dot, SCREEN, Linear);
    assert!(ink(&draw([item.clone()])) > 1000.0);
    for image in render_on_each(&frame([100, 100], Color::WHITE, [item])) {
        assert!(image.pixels().iter().all(|&pixel| pixel == WHITE));
    }
}

#[test]
fn sprites_of_many_textures_keep_their_order_among_shapes_and_text() {
    // Each item starts two pixels right of the one before, and covers the rest of it.
    let level = |index: u8| [index * 2, 255 - index, 7, 255];
    let wide = |texel| bitmap([MAX_SHARING_SIDE + 1, 1], |_, _| texel);
    let items = (0..100u8).map(|index| {
        let (area, texel) = ([f32::from(index) * 2.0, 0.0, 100.0, 100.0], level(index));
        let color = Color::hex(u32::from_be_bytes(texel) >> 8);
        match index % 4 {
            0 => swatch(area, texel),
            1 => rect(area, color),
            2 => cell(&wide(texel), [0.0, 0.0, 1.0, 1.0], area, Nearest),
            _ => text("\u{2588}", [area[0] + 1.0, 10.0], 60.0, color),
        }
    });
    for image in render_on_each(&frame([200, 100], Color::BLACK, items.collect::<Vec<_>>())) {
        for index in 0..100 {
            assert_eq!(image.pixel(u32::from(index) * 2 + 1, 50), level(index));
        }
    }
}

#[test]
fn a_tiled_cell_neither_bleeds_nor_leaves_gaps() {
    let sheet = bitmap([24, 24], |x, y| if (x / 8, y / 8) == (1, 1) { GREEN } else { MAGENTA });
    let zooms = [0.37, 0.5, 1.0, 1.1, 1.5, 2.0, 3.3, 7.0];
    // One offset puts the edges on pixel centres, and one on the point that the shader tests.
    let offsets = [0.0, 0.1, 1.0 / 3.0, 0.5, 0.5119, 0.5137, 0.75];
    for (zoom, offset) in zooms.into_iter().flat_map(|zoom| offsets.map(|offset| (zoom, offset))) {
        for (filter, angle) in [(Linear, 0.0), (Nearest, 0.0), (Linear, 0.3), (Nearest, 0.3)] {
            let middle = Vec2::splat(12.0 + offset);
            let camera = Affine2::from_scale_angle_translation(Vec2::splat(zoom), angle, middle);
            let tiles = (0..196u8).map(|index| {
                let [x, y] = [index % 14, index / 14].map(|step| f32::from(step) * 8.0 - 56.0);
                let tile = cell(&sheet, [8.0; 4], [x, y, 8.0, 8.0], filter);
                Item { transform: camera * tile.transform, ..tile }
            });
            for image in render_on_each(&frame([24, 24], Color::RED, tiles.collect::<Vec<_>>())) {
                let flaw = image.pixels().iter().find(|&&pixel| pixel != GREEN);
                assert_eq!(flaw, None, "{filter:?}, zoom {zoom}, offset {offset}, angle {angle}");
            }
        }
    }
}

#[test]
fn translucent_tiles_that_meet_on_pixel_centres_do_not_overlap() {
    let tiles = [-9.5, 50.5].map(|x| swatch([x, 0.0, 60.0, 100.0], [255, 255, 255, 128]));
    for image in draw_on_each(tiles) {
        assert!(image.pixels().iter().all(|&pixel| pixel == [128, 128, 128, 255]));
    }
}

#[test]
fn the_part_of_a_source_outside_its_bitmap_is_clear() {
    let item = cell(&bitmap([2, 2], |_, _| WHITE), [-1.0, 0.0, 4.0, 4.0], SCREEN, Linear);
    let expected = draw([rect([25.0, 0.0, 50.0, 50.0], Color::WHITE)]);
    assert_eq!(difference(&draw([item]), &expected), 0);
}

#[test]
fn a_sprite_that_cannot_be_drawn_is_left_out() {
    let too_wide = bitmap([Offscreen::new().unwrap().gpu.texture_limit() + 1, 1], |_, _| WHITE);
    let cut_short = Arc::new(Bitmap::new(uvec2(4, 4), vec![255; 7]));
    let mut items = [too_wide, cut_short].map(|it| sprite(&it, SCREEN, Linear)).to_vec();
    for bad in [f32::NAN, f32::INFINITY, 0.0, -1.0] {
        items.push(cell(&quarters(), [0.0, 0.0, bad, 2.0], SCREEN, Linear));
        items.push(sprite(&quarters(), [50.0, 0.0, bad, 50.0], Linear));
    }
    items.push(swatch([0.0, 0.0, 3.0, 3.0], WHITE));
    assert_eq!(ink(&draw(items)), 9.0);
}

#[test]
fn a_bitmap_stays_while_it_shows_is_freed_when_idle_and_comes_back() {
    let mut offscreen = Offscreen::new().unwrap();
    let mut pages_after = |frames: u32, scene: &Frame, corner| {
        for _ in 0..frames {
            assert_eq!(offscreen.render(scene, uvec2(2, 2)).unwrap().pixel(0, 0), corner);
        }
        offscreen.renderer.pipeline.pages.len()
    };
    let large = bitmap([MAX_SHARING_SIDE + 1, 1], |_, _| BLUE);
    let items = [large, quarters()].map(|it| sprite(&it, SCREEN, Nearest));
    let (shown, empty) = (frame([100, 100], Color::BLACK, items), frame([9, 9], Color::BLACK, []));
    assert_eq!(pages_after(IDLE_FRAMES + 1, &shown, RED), 2);
    assert_eq!(pages_after(2, &empty, BLACK), 2);
    assert_eq!(pages_after(IDLE_FRAMES, &empty, BLACK), 0);
    assert_eq!(pages_after(1, &shown, RED), 2);
    drop(shown);
    assert_eq!(pages_after(1, &empty, BLACK), 0, "a bitmap that is gone was kept");
}

#[test]
fn bitmaps_are_uploaded_again_to_a_new_device() {
    let mut offscreen = Offscreen::new().unwrap();
    let scene = frame([100, 100], Color::BLACK, [swatch(SCREEN, RED)]);
    for _ in 0..2 {
        assert_eq!(offscreen.render(&scene, uvec2(8, 8)).unwrap().pixel(4, 4), RED);
        offscreen.gpu.device.destroy();
    }
}
