//! Ambient light, lights and shadows. The ground is the game's grey backdrop.

use std::f32::consts::FRAC_PI_2;

use greenroom::{CastsShadow, Glow, Light, TileMap, Unlit, prelude::*};
use serde::{Deserialize, Serialize};

use super::{assert_pixels, grey_game, square, start};
use crate::support::{Blank, Image, InScene, Outcome, assert_fails};

const DARK: [u8; 3] = [0; 3];
const LIT: [u8; 3] = [128; 3];

/// So large that it is at full strength all over the screen.
const FLOOD: Light = Light::point(5_000.0);

#[derive(Serialize, Deserialize)]
struct Hud;

impl Scene for Hud {
    const NAME: &str = "hud";

    fn enter(&mut self, cx: &mut Cx) {
        cx.effects.ambient = Color::rgb(0.5, 0.25, 0.0);
        let at = |x| Transform::at(x, 100.0);
        cx.world.spawn((at(20.0), square(30.0, Color::WHITE)));
        cx.world.spawn((at(60.0), square(30.0, Color::WHITE), Unlit));
        cx.world.spawn((at(100.0), square(30.0, Color::WHITE), Glow(Color::BLUE)));
        cx.world.spawn((at(140.0), square(30.0, Color::WHITE), ScreenSpace));
        cx.world.spawn((at(180.0), square(30.0, Color::WHITE), Unlit));
        cx.world.spawn((at(180.0).z(1.0), square(10.0, Color::WHITE)));
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::TopLeft, |_| ()).background(Color::WHITE).width(40.0).height(40.0);
    }
}

#[tokio::test]
async fn ambient_light_multiplies_the_world_and_not_the_ui_or_what_ignores_it() -> Outcome {
    let (dim, white) = ([128, 64, 0], [255; 3]);
    let mut game = grey_game(&[]).headless(Hud).await?;
    let image = Image::of(&mut game).await?;
    let row =
        [(20, dim), (60, white), (100, [128, 64, 255]), (140, white), (170, white), (180, dim)];
    assert_pixels(&image, &row.map(|(x, color)| ((x, 100), color)));
    assert_pixels(&image, &[((36, 36), white), ((100, 180), [64, 32, 0])]);
    Ok(())
}

#[tokio::test]
async fn a_scenes_darkness_leaves_the_scenes_under_it_alone() -> Outcome {
    let mut game = start(&[], |cx| _ = cx.stack.launch(Hud)).await?;
    assert_pixels(&Image::of(&mut game).await?, &[((20, 100), [128, 64, 0]), ((100, 180), LIT)]);
    Ok(())
}

#[tokio::test]
async fn lights_fade_to_their_radius_add_up_and_follow_the_camera() -> Outcome {
    let mut game = start(&[], |cx| {
        cx.effects.ambient = Color::BLACK;
        cx.camera.set_zoom(2.0);
        cx.camera.set_position(vec2(500.0, 500.0));
        let at = Transform::at(500.0, 500.0);
        cx.world.spawn((at, Light::point(40.0).color(Color::RED)));
        cx.world.spawn((at, Light::point(40.0).color(Color::BLUE).intensity(4.0), Opacity(0.5)));
        cx.world.spawn((at, FLOOD, Hidden));
    })
    .await?;
    // Half way out, the light is (1 - 1/4)² of the centre's.
    let expected = [((100, 100), [128, 0, 255]), ((139, 100), [73, 0, 146]), ((100, 182), DARK)];
    assert_pixels(&Image::of(&mut game).await?, &expected);
    Ok(())
}

#[tokio::test]
async fn a_cone_shines_the_way_that_its_entity_is_turned() -> Outcome {
    let mut game = start(&[], |cx| {
        cx.effects.ambient = Color::BLACK;
        cx.world.spawn((
            Transform::at(100.0, 100.0).rotated(FRAC_PI_2),
            Light::cone(5_000.0, FRAC_PI_2),
        ));
    })
    .await?;
    let expected = [((100, 180), LIT), ((130, 180), LIT), ((190, 170), DARK), ((100, 20), DARK)];
    assert_pixels(&Image::of(&mut game).await?, &expected);
    Ok(())
}

#[tokio::test]
async fn a_marked_collider_is_lit_and_its_shadow_has_the_penumbra_that_geometry_gives() -> Outcome {
    let triangle = || Collider::polygon([vec2(20.0, 20.0), vec2(20.0, -20.0), vec2(0.0, 0.0)]);
    let mut game = start(&[], move |cx| {
        cx.effects.ambient = Color::BLACK;
        cx.world.spawn((Transform::at(20.0, 80.0), FLOOD.shadows(10.0)));
        cx.world.spawn((Transform::at(80.0, 100.0), triangle(), CastsShadow));
        cx.world.spawn((Transform::at(60.0, 30.0), Collider::circle(12.0)));
    })
    .await?;
    // The corner at (100, 80) is half way to x = 180, so the penumbra there spans y from 70 to 90.
    let column = [
        (60, LIT),
        (74, [99; 3]),
        (79, [67; 3]),
        (85, [29; 3]),
        (100, DARK),
        (140, DARK),
        (190, LIT),
    ];
    let image = Image::of(&mut game).await?;
    assert_pixels(&image, &column.map(|(y, color)| ((180, y), color)));
    assert_pixels(&image, &[((92, 100), LIT), ((80, 5), LIT)]);
    Ok(())
}

#[tokio::test]
async fn a_light_with_no_shadows_or_inside_its_own_caster_is_not_blocked() -> Outcome {
    for (light, caster_x) in [(FLOOD, 100.0), (FLOOD.shadows(4.0), 22.0)] {
        let mut game = start(&[], move |cx| {
            cx.effects.ambient = Color::BLACK;
            cx.world.spawn((Transform::at(20.0, 100.0), light));
            cx.world.spawn((
                Transform::at(caster_x, 100.0),
                Collider::capsule(20.0, 30.0),
                CastsShadow,
            ));
        })
        .await?;
        assert_pixels(&Image::of(&mut game).await?, &[((180, 100), LIT), ((4, 100), LIT)]);
    }
    Ok(())
}

/// Cells of 5 pixels, and two walls from top to bottom. The thick one straddles two chunks.
fn wall_rows() -> Vec<String> {
    let row = String::from_iter((0..40).map(|x| if [2, 15, 16].contains(&x) { '1' } else { '0' }));
    vec![row; 40]
}

#[tokio::test]
async fn solid_tiles_cast_shadows_until_they_are_changed_and_a_torch_shines_out_of_its_wall()
-> Outcome {
    let cells = wall_rows().concat().chars().map(String::from).collect::<Vec<_>>().join(",");
    let map = format!(
        r#"{{"width":40,"height":40,"tilewidth":5,"tileheight":5,"orientation":"orthogonal",
        "tilesets":[{{"firstgid":1,"name":"t","image":"quad.png","imagewidth":2,"imageheight":2,
            "tilewidth":1,"tileheight":1,"columns":2,"tilecount":4}}],
        "layers":[{{"type":"tilelayer","name":"Walls","visible":false,"width":40,"height":40,"data":[{cells}]}}]}}"#
    );
    let map: &'static str = map.leak();
    for is_map in [false, true] {
        let mut game = start(&[("walls.tmj", map)], move |cx| {
            cx.effects.ambient = Color::BLACK;
            cx.world.spawn((Transform::at(12.0, 102.5), FLOOD.shadows(1.0)));
            let grid = TileGrid::new(cx.assets.texture("quad.png"), 1.0, 1.0).tile_size(5.0, 5.0);
            match is_map {
                true => cx.world.spawn((TileMap::new(cx.assets.map("walls.tmj")),)),
                false => {
                    cx.world.spawn((grid.tile('1', Tile::INVISIBLE.solid()).rows(wall_rows()),))
                }
            };
        })
        .await?;
        let expected = [
            ((40, 20), LIT),
            ((81, 60), LIT),
            ((81, 102), LIT),
            ((150, 102), DARK),
            ((150, 20), DARK),
        ];
        assert_pixels(&Image::of(&mut game).await?, &expected);

        game.cx(|cx| {
            for cell in [(15, 20), (16, 20)] {
                cx.world.each::<&mut TileMap>().for_each(|(_, map)| _ = map.set("Walls", cell, 0));
                cx.world.each::<&mut TileGrid>().for_each(|(_, grid)| _ = grid.set(cell, '0'));
            }
        })
        .await?;
        assert_pixels(&Image::of(&mut game).await?, &[((150, 102), LIT), ((150, 20), DARK)]);
    }
    let mut game = start(&[("walls.tmj", map)], |cx| {
        cx.effects.ambient = Color::BLACK;
        cx.world.spawn((Transform::at(40.0, 100.0), FLOOD.shadows(1.0)));
        cx.world.spawn((TileMap::new(cx.assets.map("walls.tmj")).no_shadow("Walls"),));
    })
    .await?;
    assert_pixels(&Image::of(&mut game).await?, &[((150, 20), LIT)]);
    Ok(())
}

#[tokio::test]
async fn each_camera_of_a_split_screen_has_its_own_light_and_a_load_brings_it_back() -> Outcome {
    let mut game = grey_game(&[]).headless(Blank).await?;
    game.cx(|cx| {
        cx.effects.ambient = Color::BLACK;
        let lamp = cx.world.spawn((Transform::at(0.0, 0.0), Light::point(300.0).intensity(0.0)));
        cx.timers.tween(0.1).intensity(lamp, 0.0, 1.0);
        cx.cameras.add(Rect::new(0.0, 0.0, 100.0, 200.0)).set_position(Vec2::ZERO);
        cx.cameras.add(Rect::new(100.0, 0.0, 100.0, 200.0)).set_position(vec2(900.0, 0.0));
    })
    .await?;
    game.save("dark").await?;
    game.cx(|cx| cx.effects.ambient = Color::WHITE).await?;
    game.load("dark").await?;
    game.step(10).await?;
    assert_pixels(&Image::of(&mut game).await?, &[((50, 100), LIT), ((110, 100), DARK)]);
    Ok(())
}

#[tokio::test]
async fn a_bad_light_or_ambient_colour_is_a_fault() {
    for light in [Light::point(-1.0), FLOOD.intensity(f32::NAN), FLOOD.shadows(f32::INFINITY)] {
        assert_fails(
            start(&[], move |cx| _ = cx.world.spawn((light,))).await,
            &["`Light`", "finite"],
        );
    }
    assert_fails(start(&[], |cx| cx.effects.ambient.r = f32::NAN).await, &["ambient", "finite"]);
}
