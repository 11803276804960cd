//! Sprites that are drawn smaller than their texels.

use glam::{Affine2, uvec2, vec2};
use greenroom_protocol::draw::Filter::{Linear, Nearest};

use super::figures::{bitmap, cell, sprite, warped};
use super::*;

const GREEN: [u8; 4] = [0, 255, 0, 255];
const OFFSETS: [f32; 5] = [0.0, 0.2, 0.45, 0.5, 0.8];

fn white_if(white: bool) -> [u8; 4] {
    if white { WHITE } else { BLACK }
}

#[test]
fn fine_detail_shows_as_its_average_wherever_the_sprite_is() {
    let checks = bitmap([250, 250], |x, y| white_if((x + y) % 2 == 0));
    for (side, angle) in [(125.0, 0.0), (61.0, 0.0), (43.0, 0.7), (17.3, 0.0), (5.0, 0.0)] {
        for (filter, offset) in [Linear, Nearest].into_iter().cycle().zip(OFFSETS) {
            let corner = 50.0 + offset - side / 2.0;
            let item = sprite(&checks, [corner, corner, side, side], filter);
            for image in draw_on_each([warped(item, Affine2::from_angle(angle))]) {
                let greys = [49, 50, 51].map(|x| image.pixel(x, 50)[0]);
                assert!(greys.iter().all(|it| it.abs_diff(128) <= 2), "{greys:?} at size {side}");
            }
        }
    }
}

#[test]
fn a_thin_line_keeps_its_weight_as_it_moves() {
    let line = bitmap([96, 96], |x, _| white_if(x == 41));
    for side in [80.0, 50.0, 47.0, 30.0, 13.0] {
        for (filter, offset) in [Linear, Nearest].into_iter().cycle().zip(OFFSETS) {
            for image in draw_on_each([sprite(&line, [offset, 0.0, side, side], filter)]) {
                assert_near(ink(&image), side * side / 96.0, 0.04);
            }
        }
    }
}

#[test]
fn a_line_along_the_edge_of_a_tile_never_vanishes() {
    let tile = bitmap([16, 16], |x, _| white_if(x == 0));
    for side in [13.0, 8.0, 5.0, 4.0] {
        for offset in [0.0, 0.3, 0.49, 0.53, 0.8] {
            for image in draw_on_each([sprite(&tile, [offset, 0.0, side, side], Linear)]) {
                assert_near(ink(&image), side * side / 16.0, 0.5);
            }
        }
    }
}

#[test]
fn neither_another_cell_nor_another_bitmap_shows_at_any_size() {
    let inside = |x, y| (13..54).contains(&x) && (7..30).contains(&y);
    let sheet = bitmap([67, 37], |x, y| if inside(x, y) { GREEN } else { RED });
    let neighbour = bitmap([41, 23], |_, _| BLUE);
    let sizes = [[30.0, 20.0], [19.0, 9.0], [9.0, 90.0], [90.0, 4.0], [3.0, 2.0], [1.0, 1.0]];
    for ([width, height], offset) in sizes.into_iter().flat_map(|it| OFFSETS.map(|by| (it, by))) {
        let area = [offset, offset, width, height];
        let items = [
            sprite(&neighbour, area, Linear),
            cell(&sheet, [13.0, 7.0, 41.0, 23.0], area, Linear),
            cell(&sheet, [13.5, 7.25, 40.25, 22.5], area, Nearest),
        ];
        for shown in [&items[..2], &items[..]] {
            for image in draw_on_each(shown) {
                assert!(image.pixels().contains(&GREEN));
                let stray = image.pixels().iter().find(|it| ![GREEN, BLACK].contains(it));
                assert_eq!(stray, None, "at {area:?}");
            }
        }
    }
}

#[test]
fn clear_texels_neither_darken_nor_colour_their_neighbours() {
    let hidden = [[0; 4], [255, 0, 0, 0]];
    let dots = bitmap([60, 60], |x, y| if x % 3 == 0 { WHITE } else { hidden[y as usize % 2] });
    for side in [40.0, 20.0, 7.0] {
        let item = sprite(&dots, [0.0, 0.0, side, side], Linear);
        assert_near(ink(&draw([item.clone()])), side * side / 3.0, 0.03);
        for image in render_on_each(&frame([100, 100], Color::WHITE, [item])) {
            assert!(image.pixels().iter().all(|&pixel| pixel == WHITE));
        }
    }
}

#[test]
fn a_sprite_that_is_squeezed_one_way_keeps_its_filter_the_other_way() {
    let rows = bitmap([64, 2], |_, y| white_if(y == 1));
    for (filter, levels) in [(Nearest, [0, 0, 255, 255]), (Linear, [0, 64, 191, 255])] {
        for image in draw_on_each([sprite(&rows, [0.0, 0.0, 5.0, 4.0], filter)]) {
            assert_eq!([0, 1, 2, 3].map(|y| image.pixel(2, y)[0]), levels);
        }
    }
}

#[test]
fn pixel_art_that_is_only_turned_stays_hard() {
    let checks = bitmap([40, 40], |x, y| white_if((x + y) % 2 == 0));
    for angle in [0.1, 0.3, 0.7, 2.0] {
        let item = sprite(&checks, [30.3, 30.6, 40.0, 40.0], Nearest);
        for image in draw_on_each([warped(item, Affine2::from_angle(angle))]) {
            assert!(image.pixels().iter().all(|pixel| [BLACK, WHITE].contains(pixel)));
        }
    }
}

#[test]
fn one_cut_is_drawn_at_several_sizes_in_one_picture() {
    let stripes = bitmap([32, 32], |x, _| white_if(x % 2 == 0));
    let areas = [[0.0, 0.0, 4.0, 4.0], [0.0, 10.0, 32.0, 32.0], [0.0, 50.0, 8.0, 8.0]];
    for image in draw_on_each(areas.map(|area| sprite(&stripes, area, Nearest))) {
        assert_eq!([1, 11, 51].map(|y| image.pixel(2, y)[0]), [128, 255, 128]);
    }
}

#[test]
fn a_shrunk_source_that_reaches_past_its_bitmap_is_clear_there() {
    let white = bitmap([200, 200], |_, _| WHITE);
    let image = draw([cell(&white, [-200.0, 0.0, 1000.0, 1000.0], SCREEN, Linear)]);
    let lit = [vec2(20.0, 0.0), vec2(39.0, 19.0)].map(Vec2::as_uvec2);
    assert_eq!((ink(&image), lit.map(|at| image.pixel(at.x, at.y))), (400.0, [WHITE; 2]));
}

#[test]
fn a_source_that_moves_does_not_fill_the_gpu_with_levels() {
    // Too wide to share a page, so that each level that is kept can be counted.
    let strip = bitmap([2048, 16], |_, _| WHITE);
    let mut offscreen = Offscreen::new().unwrap();
    for step in 0..40u8 {
        let item = cell(&strip, [step.into(), 0.0, 1500.0, 16.0], [0.0, 0.0, 1500.0, 4.0], Linear);
        let image = offscreen.render(&frame([8, 8], Color::BLACK, [item]), uvec2(8, 8)).unwrap();
        assert_eq!(ink(&image), 32.0);
        let pages = offscreen.renderer.pipeline.pages.len();
        assert!((2..=4).contains(&pages), "{pages} pages after {step} steps");
    }
}
