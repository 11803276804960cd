use glam::{Affine2, Vec2, uvec2};

use super::figures::{text, warped};
use super::*;

fn label() -> Item {
    text("Score 1234", [2.3, 2.0], 14.0, Color::WHITE)
}

fn top_rows(image: &Image) -> &[[u8; 4]] {
    &image.pixels()[..image.size().x as usize * 20]
}

#[test]
fn white_text_on_white_has_no_rim() {
    let turned = warped(text("Rim", [30.0, 30.0], 30.0, Color::WHITE), Affine2::from_angle(0.5));
    let faint = text("Rim", [0.0, 60.0], 30.0, Color::WHITE.alpha(0.4));
    let image = render(&frame([100, 100], Color::WHITE, [label(), turned, faint]));
    assert!(image.pixels().iter().all(|&pixel| pixel == WHITE));
}

#[test]
fn a_glyph_stands_upright_on_its_baseline() {
    let image = draw([text("L", [10.0, 10.0], 60.0, Color::WHITE)]);
    let [stem, foot, below, above] = [(18, 30), (38, 69), (38, 70), (38, 30)];
    let seen = [stem, foot, below, above].map(|(x, y)| image.pixel(x, y));
    assert_eq!(seen, [WHITE, WHITE, BLACK, BLACK]);
}

#[test]
fn text_is_rasterised_at_the_size_it_has_on_screen() {
    let small = frame([25, 25], Color::BLACK, [text("Ag", [1.0, 1.0], 12.0, Color::WHITE)]);
    let large = draw([text("Ag", [4.0, 4.0], 48.0, Color::WHITE)]);
    assert!(ink(&large) > 100.0);
    assert_eq!(difference(&render_at(&small, [100, 100]), &large), 0);
}

#[test]
fn text_moves_by_fractions_of_a_pixel() {
    let middle = |x: f32| {
        let image = draw([text("o", [x, 10.0], 16.0, Color::WHITE)]);
        let columns = (0..100u8).cycle().zip(image.pixels());
        columns.map(|(x, pixel)| f32::from(x) * f32::from(pixel[0]) / 255.0).sum::<f32>()
            / ink(&image)
    };
    assert_near(middle(10.25) - middle(10.0), 0.25, 0.2);
    assert_near(middle(10.75) - middle(10.0), 0.75, 0.1);
}

#[test]
fn turned_and_mirrored_text_keeps_its_weight() {
    let word = text("Hi", [50.0, 50.0], 24.0, Color::WHITE);
    let upright = draw([word.clone()]);
    for change in [Affine2::from_angle(2.0), Affine2::from_scale(Vec2::new(-1.0, 1.0))] {
        let image = draw([warped(word.clone(), change)]);
        assert_near(ink(&image), ink(&upright), 0.05);
        assert_eq!(difference(&image, &upright), 255);
    }
}

#[test]
fn text_too_large_for_the_atlas_is_scaled_up() {
    let image = draw([text("\u{2588}", [-2000.0, -4000.0], 6000.0, Color::WHITE)]);
    assert!(image.pixels().iter().all(|&pixel| pixel == WHITE));
}

#[test]
fn a_fixed_label_never_changes_while_other_text_grows_through_the_atlas() {
    let mut offscreen = Offscreen::new().unwrap();
    let size = uvec2(240, 280);
    let mut scene = frame(size.into(), Color::BLACK, [label()]);
    let alone = offscreen.render(&scene, size).unwrap();
    assert!(ink(&alone) > 50.0);
    let letters: Vec<_> = ('!'..='~').chain('\u{391}'..='\u{3c9}').map(String::from).collect();
    for font_size in (8..=200u8).step_by(8) {
        let pile = letters.iter().map(|one| text(one, [0.0, 30.0], font_size.into(), Color::RED));
        scene.layers.truncate(1);
        scene.layers.push(picture(pile.collect::<Vec<_>>()));
        let image = offscreen.render(&scene, size).unwrap();
        assert!(top_rows(&image) == top_rows(&alone), "the label changed at size {font_size}");
    }
}

#[test]
fn one_frame_may_hold_more_glyphs_than_the_atlas() {
    let pile = (250..384u16).map(|size| text("W", [0.0, 30.0], size.into(), Color::BLACK));
    let last = text("Last", [0.0, 200.0], 40.0, Color::WHITE);
    let mut scene = frame([100, 300], Color::BLACK, [label()]);
    scene.layers.push(picture([last.clone()]));
    let expected = render(&scene);
    scene.layers[1] = picture(pile.chain([last]).collect::<Vec<_>>());
    for _ in 0..2 {
        assert_eq!(difference(&render(&scene), &expected), 0);
    }
}
