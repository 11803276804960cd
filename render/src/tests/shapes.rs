use std::f32::consts::PI;

use glam::{Affine2, vec2};

use super::figures::{polygon, rect, ring, rounded, warped};
use super::*;

const HALF_WHITE: Color = Color::WHITE.alpha(0.5);

fn brightest(image: &Image) -> u8 {
    image.pixels().iter().map(|pixel| pixel[0]).max().unwrap()
}

fn area(points: &[[f32; 2]]) -> f32 {
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    edges.map(|(from, to)| from[0] * to[1] - from[1] * to[0]).sum::<f32>().abs() / 2.0
}

#[test]
fn a_rect_on_whole_pixels_has_crisp_edges() {
    let image = draw([rect([10.0, 20.0, 31.0, 7.0], Color::WHITE)]);
    for (x, y) in (0..100).flat_map(|x| (0..100).map(move |y| (x, y))) {
        let inside = (10..41).contains(&x) && (20..27).contains(&y);
        assert_eq!(image.pixel(x, y), if inside { WHITE } else { BLACK }, "at ({x}, {y})");
    }
}

#[test]
fn an_edge_between_pixels_covers_them_in_part() {
    let square = [[10.75, 10.0], [30.0, 10.0], [30.0, 30.0], [10.75, 30.0]];
    for item in
        [rect([10.75, 10.0, 19.25, 20.0], Color::WHITE), polygon(&square, None, Color::WHITE)]
    {
        let image = draw([item]);
        assert_eq!([9, 10, 11].map(|x| image.pixel(x, 20)[0]), [0, 64, 255]);
    }
}

#[test]
fn a_circle_keeps_its_area_and_a_soft_rim_under_any_transform() {
    for change in [
        Affine2::IDENTITY,
        Affine2::from_scale(vec2(-4.0, 0.5)),
        Affine2::from_angle(0.7) * Affine2::from_scale(vec2(4.0, 1.0)),
        Affine2::from_cols_array(&[2.0, 0.0, 3.0, 2.0, 0.0, 0.0]),
    ] {
        let circle = rounded([40.0, 40.0, 20.0, 20.0], 10.0, None, Color::WHITE);
        let image = draw([warped(circle, change)]);
        assert_near(ink(&image), PI * 100.0 * change.matrix2.determinant().abs(), 0.02);
        let rim = image.pixels().iter().filter(|pixel| (1..255).contains(&pixel[0])).count();
        assert!((30..260).contains(&rim), "{rim} pixels in the rim under {change}");
    }
}

#[test]
fn a_line_thinner_than_a_pixel_keeps_its_weight() {
    for angle in [0.0, 0.3, PI / 4.0] {
        let line = rect([10.0, 50.2, 80.0, 0.25], Color::WHITE);
        assert_near(ink(&draw([warped(line, Affine2::from_angle(angle))])), 20.0, 0.03);
    }
}

#[test]
fn a_rects_stroke_lies_inside_its_edge() {
    let image = draw([rounded([10.0, 10.0, 50.0, 50.0], 8.0, Some(3.0), Color::WHITE)]);
    assert_eq!([9, 10, 12, 13].map(|x| image.pixel(x, 35)), [BLACK, WHITE, WHITE, BLACK]);
    assert_eq!(image.pixel(10, 10), BLACK);
    assert_near(ink(&image), 4.0 * 34.0 * 3.0 + PI * (64.0 - 25.0), 0.01);
}

#[test]
fn figures_far_larger_than_the_screen_still_cover_it() {
    let far = [[-1e7, -1e7], [1e7, -1e7], [0.0, 1e7]];
    for item in [rect([-1e9, -1e9, 2e9, 2e9], Color::WHITE), polygon(&far, None, Color::WHITE)] {
        assert!(draw([item]).pixels().iter().all(|&pixel| pixel == WHITE));
    }
}

#[test]
fn a_translucent_concave_polygon_has_no_seams_whichever_way_it_winds() {
    let mut star = ring([50.3, 49.6], &[48.0, 25.0], 26);
    for _ in 0..2 {
        let image = draw([polygon(&star, None, HALF_WHITE)]);
        assert_eq!(brightest(&image), 128);
        assert!((34..66).all(|x| (34..66).all(|y| image.pixel(x, y)[0] == 128)));
        assert_near(ink(&image), area(&star) * 128.0 / 255.0, 0.002);
        star.reverse();
    }
}

#[test]
fn a_polygon_partly_off_screen_fills_what_is_on_it() {
    let star = ring([0.0, 0.0], &[90.0, 50.0], 40);
    assert_near(ink(&draw([polygon(&star, None, Color::WHITE)])), area(&star) / 4.0, 0.002);
}

#[test]
fn a_polygons_stroke_is_centred_on_its_edge_with_square_corners() {
    let closed = [[20.0, 20.0], [80.0, 20.0], [80.0, 80.0], [20.0, 80.0], [20.0, 20.0]];
    let band = rounded([17.0, 17.0, 66.0, 66.0], 0.0, Some(6.0), HALF_WHITE);
    assert_eq!(difference(&draw([polygon(&closed, Some(6.0), HALF_WHITE)]), &draw([band])), 0);
}

#[test]
fn a_stroke_blends_once_where_it_overlaps_itself() {
    let spiky = ring([50.0, 50.0], &[35.0, 25.0], 60);
    let image = draw([polygon(&spiky, Some(12.0), HALF_WHITE)]);
    assert_eq!(brightest(&image), 128);
    for [x, y] in ring([50.0, 50.0], &[30.0], 100) {
        let pixel = vec2(x, y).as_uvec2();
        assert_eq!(image.pixel(pixel.x, pixel.y)[0], 128, "a hole at {pixel}");
    }
    assert_eq!(image.pixel(50, 50), BLACK);
}
