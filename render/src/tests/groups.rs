use glam::{Vec2, uvec2, vec2};
use greenroom_protocol::Rect;

use super::figures::{rect, rounded, sampler, swatch, text};
use super::*;

const NONE: Effects = Effects::NONE;

fn moved(offset: Vec2, effects: Effects, layers: impl Into<Vec<Layer>>) -> Layer {
    Layer::Group { layers: layers.into(), effects, offset }
}

fn filled(color: Color) -> Layer {
    picture([rect([-50.0, -50.0, 200.0, 200.0], color)])
}

/// The image is 100 pixels square.
fn stack(background: Color, layers: impl Into<Vec<Layer>>) -> Frame {
    Frame { scaling: Default::default(), size: uvec2(100, 100), background, layers: layers.into() }
}

#[track_caller]
fn assert_all_near(image: &Image, expected: [u8; 4]) {
    let near = |pixel: &[u8; 4]| pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1);
    assert_eq!(image.pixels().iter().find(|pixel| !near(pixel)), None, "not {expected:?}");
}

#[test]
fn one_grey_reads_back_the_same_as_texture_sprite_tint_and_group_tint() {
    let (grey, level) = (Color::hex(0x606060), [0x60, 0x60, 0x60, 255]);
    for layer in [
        picture([swatch(SCREEN, level)]),
        picture([Item { color: grey, ..swatch(SCREEN, WHITE) }]),
        group(NONE.tint(grey), [filled(Color::WHITE)]),
        group(NONE.blur(20.0).desaturation(1.0), [filled(grey)]),
    ] {
        for image in render_on_each(&stack(Color::RED, [layer])) {
            assert_all_near(&image, level);
        }
    }
}

#[test]
fn white_text_on_white_has_no_rim_through_a_group() {
    for effects in [NONE.opacity(0.5), NONE.blur(1.0), NONE.blur(9.0).opacity(0.7)] {
        let word = picture([text("Rim", [10.3, 20.0], 40.0, Color::WHITE)]);
        let layers = [group(effects, [word])];
        assert!(ink(&render(&stack(Color::BLACK, layers.clone()))) > 100.0);
        for image in render_on_each(&stack(Color::WHITE, layers)) {
            assert_all_near(&image, WHITE);
        }
    }
}

#[test]
fn what_overlaps_inside_a_translucent_group_does_not_show_through() {
    let above = group(NONE.opacity(0.25), [filled(Color::WHITE), filled(Color::RED)]);
    for image in render_on_each(&stack(Color::BLACK, [filled(Color::BLUE), above])) {
        assert_all_near(&image, [64, 0, 191, 255]);
    }
}

#[test]
fn desaturation_comes_before_the_tint() {
    for (effects, expected) in [
        (NONE.desaturation(1.0), [54, 54, 54, 255]),
        (NONE.desaturation(0.5), [155, 27, 27, 255]),
        (NONE.desaturation(1.0).tint(Color::BLUE.alpha(0.5)), [0, 0, 27, 255]),
    ] {
        for image in render_on_each(&stack(Color::BLACK, [group(effects, [filled(Color::RED)])])) {
            assert_all_near(&image, expected);
        }
    }
}

#[test]
fn a_blurred_edge_follows_a_gaussian_at_any_radius_and_window_scale() {
    for (blur, scale) in [(2.0, 1u8), (2.0, 3), (4.0, 1), (5.0, 1), (10.0, 2), (16.0, 5)] {
        let half = picture([rect([50.0, 0.0, 50.0, 100.0], Color::WHITE)]);
        let scene = stack(Color::BLACK, [group(NONE.blur(blur), [half])]);
        let (side, deviation) = (100 * u16::from(scale), blur * f32::from(scale));
        for image in render_on_each_at(&scene, UVec2::splat(side.into())) {
            for x in 0..side {
                let t = (f32::from(x) + 0.5 - f32::from(side / 2)) / deviation;
                // The normal distribution, to a part in a thousand.
                let expected =
                    255.0 / (1.0 + Vec2::splat(-1.5976 * t - 0.070566 * t * t * t).exp().x);
                let seen = f32::from(image.pixel(x.into(), 0)[0]);
                assert!(
                    (seen - expected).abs() <= 3.0,
                    "{blur} by {scale} at {x}: {seen}, {expected}"
                );
            }
        }
    }
}

#[test]
fn a_blur_neither_darkens_the_border_nor_spills_into_the_bars() {
    for blur in [0.5, 3.0, 64.0] {
        let scene = stack(Color::BLUE, [group(NONE.blur(blur), [filled(Color::RED)])]);
        let expected = render_at(&stack(Color::RED, []), [191, 133]);
        for image in render_on_each_at(&scene, uvec2(191, 133)) {
            assert_eq!(difference(&image, &expected), 0);
        }
    }
}

#[test]
fn a_clip_cuts_the_blurred_picture_and_not_what_is_blurred() {
    let layers = [picture(sampler())];
    let whole = render(&stack(Color::BLACK, [group(NONE.blur(5.0), layers.clone())]));
    let clip = Rect::new(41.0, 33.0, 20.0, 30.0);
    let part = render(&stack(Color::BLACK, [group(NONE.blur(5.0).clip(clip), layers)]));
    for (x, y) in (0..100).flat_map(|x| (0..100).map(move |y| (x, y))) {
        let inside = (41..61).contains(&x) && (33..63).contains(&y);
        assert_eq!(part.pixel(x, y), if inside { whole.pixel(x, y) } else { BLACK });
    }
}

#[test]
fn a_blur_has_no_seam_between_the_tiles_of_a_large_image() {
    let stripes = [1000.0, 2040.0].map(|x| rect([x - x % 16.0, 0.0, 14.0, 8.0], Color::WHITE));
    let layers = vec![group(NONE.blur(9.0), [picture(stripes)])];
    let image = render(&Frame {
        scaling: Default::default(),
        size: uvec2(2200, 8),
        background: Color::BLACK,
        layers,
    });
    assert!(image.pixel(2048, 4)[0] > 50);
    assert!((960..1050).all(|x| image.pixel(x, 4)[0].abs_diff(image.pixel(x + 1040, 4)[0]) <= 1));
}

#[test]
fn a_group_is_clipped_and_cut_to_the_screen_before_it_moves() {
    let expected = draw([rect([30.0, 0.0, 40.0, 50.0], Color::RED)]);
    for effects in [NONE, NONE.tint(Color::RED)] {
        let effects = effects.clip(Rect::new(-20.0, 10.0, 60.0, 60.0));
        let inner = moved(vec2(20.0, 0.0), effects, [filled(Color::RED)]);
        for image in render_on_each(&stack(Color::BLACK, [moved(vec2(10.0, -20.0), NONE, [inner])]))
        {
            assert_eq!(difference(&image, &expected), 0);
        }
    }
}

#[test]
fn one_picture_twice_side_by_side_leaves_no_gap_as_it_slides() {
    let red = filled(Color::RED);
    for x in [0.0, 0.2, 12.5, 33.3, 50.0, 99.9, 100.0] {
        let layers = [x, x - 100.0].map(|x| moved(vec2(x, 0.0), NONE, [red.clone()]));
        assert_all_near(&render_at(&stack(Color::BLUE, layers), [133, 133]), RED);
    }
}

#[test]
fn groups_nest_deeply_and_keep_their_order() {
    let dot = |index: u8| rect([f32::from(index), 0.0, 1.0, 100.0], Color::WHITE);
    let nested = (0..100).fold(picture([]), |inner, index| {
        group(NONE.desaturation(1.0), [filled(Color::BLACK), inner, picture([dot(index)])])
    });
    assert_all_near(&render(&stack(Color::RED, [nested])), WHITE);
}

#[test]
fn only_blur_and_colour_need_a_texture_and_it_is_used_again() {
    let mut offscreen = Offscreen::new().unwrap();
    let mut textures_after = |frames: u32, effects| {
        let layer = moved(Vec2::ONE, effects, [filled(Color::RED)]);
        let scene = stack(Color::BLACK, vec![layer; 3]);
        for _ in 0..frames {
            offscreen.render(&scene, uvec2(20, 20)).unwrap();
        }
        offscreen.renderer.compositor.pool.len()
    };
    assert_eq!(textures_after(1, NONE.clip(Rect::new(0.0, 0.0, 50.0, 50.0))), 0);
    assert_eq!(textures_after(3, NONE.opacity(0.5)), 1);
    assert_eq!(textures_after(3, NONE.blur(64.0)), 2);
    assert_eq!(textures_after(200, NONE), 0);
}

#[test]
fn text_below_a_group_survives_the_group_filling_the_atlas() {
    let label = picture([text("Label", [2.0, 2.0], 14.0, Color::WHITE)]);
    let pile = (250..384u16).map(|size| text("W", [0.0, 30.0], size.into(), Color::BLACK));
    let above = group(NONE.opacity(0.5), [picture(pile.collect::<Vec<_>>())]);
    let alone = render(&stack(Color::BLACK, [label.clone()]));
    assert_eq!(difference(&render(&stack(Color::BLACK, [label, above])), &alone), 0);
}

#[test]
fn a_huge_ring_leaves_a_round_hole() {
    for radius in [0.0, 3.0, 40.0] {
        let area = [-1950.0, -1950.0, 4000.0, 4000.0];
        let ring = rounded(area, 2000.0, Some(2000.0 - radius), Color::BLACK);
        for image in render_on_each(&frame([100, 100], Color::WHITE, [ring])) {
            assert_near(ink(&image), std::f32::consts::PI * radius * radius, 0.03);
        }
    }
}
