//! Shapes without anti-aliasing.

use glam::Affine2;

use super::figures::{hard_edged, polygon, rect, ring, rounded};
use super::*;

#[test]
fn rectangles_and_triangles_that_meet_leave_no_line_and_overlap_nowhere() {
    let color = Color::WHITE.alpha(0.5);
    let squares: fn(f32, f32, Color) -> Vec<Item> = |x, y, it| vec![rect([x, y, 8.0, 8.0], it)];
    let triangles = |x: f32, y: f32, color| {
        let halves = [[x + 8.0, y], [x, y + 8.0]].map(|tip| [[x, y], tip, [x + 8.0, y + 8.0]]);
        halves.map(|corners| polygon(&corners, None, color)).to_vec()
    };
    let floor = |piece: fn(f32, f32, Color) -> Vec<Item>, color, camera: Affine2| {
        let corners = (0..196u8).map(|it| [it % 14, it / 14].map(|n| f32::from(n) * 8.0 - 56.0));
        let pieces = corners.flat_map(|[x, y]| piece(x, y, color)).map(hard_edged);
        let items = pieces.map(|item| Item { transform: camera * item.transform, ..item });
        render_on_each(&frame([24, 24], Color::BLACK, items.collect::<Vec<_>>()))
    };
    let camera = |zoom, angle, offset: f32| {
        Affine2::from_scale_angle_translation(Vec2::splat(zoom), angle, Vec2::splat(12.0 + offset))
    };
    // One offset puts the edges on pixel centres, and one on the point that the shader tests.
    for offset in [0.0, 0.3, 0.5, 0.5119, 0.5137] {
        for (zoom, angle) in [(0.37, 0.0), (1.0, 0.0), (1.3, 0.0), (1.3, 0.4)] {
            for piece in [squares, triangles] {
                for image in floor(piece, Color::WHITE, camera(zoom, angle, offset)) {
                    assert_eq!(ink(&image), 576.0, "zoom {zoom}, offset {offset}, angle {angle}");
                }
            }
        }
    }
    for image in floor(squares, color, camera(1.0, 0.0, 0.5)) {
        assert!(image.pixels().iter().all(|&pixel| pixel == [128, 128, 128, 255]));
    }
}

#[test]
fn every_shape_keeps_its_area_in_whole_pixels() {
    let (area, star) = ([10.3, 20.6, 70.0, 50.0], ring([50.0, 50.0], &[40.0, 20.0], 10));
    for stroke in [None, Some(4.0)] {
        for item in
            [rounded(area, 20.0, stroke, Color::WHITE), polygon(&star, stroke, Color::WHITE)]
        {
            let smooth = ink(&draw([item.clone()]));
            for image in draw_on_each([hard_edged(item)]) {
                assert!(image.pixels().iter().all(|pixel| [BLACK, WHITE].contains(pixel)));
                assert_near(ink(&image), smooth, 0.03);
            }
        }
    }
}
