//! A game's own WGSL functions on entities.

use greenroom::{Flash, Material, MaterialValue, TileMap, prelude::*};

use super::{assert_pixels, material, quad_sprite, square, start};
use crate::support::{Image, InScene, Outcome};

const UV: &str = "fn shade(pixel: Pixel) -> vec4f { return vec4f(pixel.uv, 0.0, 1.0); }";

/// Its names are also those of things in the engine's own shader.
const VALUES: &str = "
    var<private> area: f32 = 0.25;
    var<private> edges: vec2f;
    var<private> style: vec4f = vec4f(1.0);
    fn blend(color: vec4f) -> vec4f { return color * style; }
    fn shade(pixel: Pixel) -> vec4f { return blend(vec4f(area, edges, 1.0)); }";

#[tokio::test]
async fn uv_runs_across_a_sprite_a_rectangle_and_a_polygon_and_nothing_shows_outside_them()
-> Outcome {
    let mut game = start(&[("uv.wgsl", UV)], |cx| {
        let (uv, sprite) = (material(cx, "uv.wgsl"), quad_sprite(cx, 80.0).flip_x(true));
        cx.world.spawn((Transform::at(50.0, 50.0), sprite, uv.clone()));
        cx.world.spawn((Transform::at(150.0, 50.0), Shape::circle(40.0), uv.clone()));
        let triangle = Shape::polygon([Vec2::ZERO, vec2(40.0, 0.0), vec2(0.0, 40.0)]);
        cx.world.spawn((Transform::at(10.0, 110.0).scaled(2.0), triangle, uv));
    })
    .await?;
    let image = Image::of(&mut game).await?;
    assert_pixels(
        &image,
        &[(69, 50), (130, 50), (30, 140)]
            .map(|(x, y)| ((x, y), [65, if y == 50 { 129 } else { 97 }, 0])),
    );
    assert_pixels(&image, &[(9, 50), (90, 50), (113, 13), (80, 180)].map(|at| (at, [128; 3])));
    Ok(())
}

#[tokio::test]
async fn each_entity_has_its_own_values_which_are_saved_and_the_file_gives_the_rest() -> Outcome {
    let mut game = start(&[("values.wgsl", VALUES)], |cx| {
        let plain = material(cx, "values.wgsl");
        let set =
            plain.clone().with("edges", vec2(1.0, 0.5)).with("style", Color::rgb(1.0, 0.5, 1.0));
        cx.world.spawn((Transform::at(50.0, 100.0), square(40.0, Color::WHITE), plain));
        let tweened =
            cx.world.spawn((Transform::at(150.0, 100.0), square(40.0, Color::WHITE), set));
        cx.timers.tween(0.5).material(tweened, "area", 0.0, 1.0);
    })
    .await?;
    let before = game.state_hash().await?;
    game.save("early").await?;
    game.cx(|cx| cx.world.each::<&mut Material>().for_each(|(_, it)| it.set("edges", Vec2::ZERO)))
        .await?;
    assert_ne!(game.state_hash().await?, before);
    game.load("early").await?;
    game.step(40).await?;
    assert_pixels(
        &Image::of(&mut game).await?,
        &[((50, 100), [64, 0, 0]), ((150, 100), [255, 128, 128])],
    );
    let areas = game.cx(|cx| {
        Vec::from_iter(cx.world.iter::<&Material>().filter_map(|it| it.1.get("area").cloned()))
    });
    assert_eq!(areas.await?, [MaterialValue::Number(1.0)]);
    assert_eq!(game.take_warnings(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_shader_reads_its_own_sprite_elsewhere_and_textures_that_repeat() -> Outcome {
    const READS: &str = "
        var<private> unset: Texture;
        var<private> pattern: Texture;
        fn shade(pixel: Pixel) -> vec4f {
            if pixel.uv.y < 0.5 { return source(vec2f(1.0 - pixel.uv.x, 0.25)); }
            return sample(pattern, vec2f(pixel.uv.x * 2.0 - 3.0, 0.25)) * sample(unset, pixel.uv);
        }";
    let mut game = start(&[("reads.wgsl", READS)], |cx| {
        let reads = material(cx, "reads.wgsl").with("pattern", cx.assets.texture("quad.png"));
        let sprite = quad_sprite(cx, 200.0);
        cx.world.spawn((Transform::at(100.0, 100.0), sprite, reads));
    })
    .await?;
    let (red, green) = ([255, 0, 0], [0, 255, 0]);
    let image = Image::of(&mut game).await?;
    assert_pixels(&image, &[((50, 50), green), ((150, 50), red)]);
    assert_pixels(
        &image,
        &[(25, red), (75, green), (125, red), (175, green)].map(|(x, it)| ((x, 150), it)),
    );
    Ok(())
}

#[tokio::test]
async fn a_shaders_time_obeys_slow_motion_and_pause() -> Outcome {
    const CLOCK: &str = "fn shade(pixel: Pixel) -> vec4f { return vec4f(vec3f(pixel.time), 1.0); }";
    let mut game = start(&[("clock.wgsl", CLOCK)], |cx| {
        let clock = material(cx, "clock.wgsl");
        cx.world.spawn((Transform::at(100.0, 100.0), square(40.0, Color::WHITE), clock));
        cx.time.set_scale(0.25);
    })
    .await?;
    game.step(59).await?;
    assert_pixels(&Image::of(&mut game).await?, &[((100, 100), [64; 3])]);
    game.cx(|cx| cx.game.set_paused(true)).await?;
    game.step(60).await?;
    assert_pixels(&Image::of(&mut game).await?, &[((100, 100), [64; 3])]);
    Ok(())
}

#[tokio::test]
async fn a_materials_colour_is_then_lit_and_then_flashed() -> Outcome {
    let mut game = start(&[("values.wgsl", VALUES)], |cx| {
        cx.effects.ambient = Color::rgb(0.5, 0.5, 0.5);
        let red = material(cx, "values.wgsl").with("area", 1.0);
        cx.world.spawn((
            Transform::at(100.0, 100.0),
            square(40.0, Color::WHITE),
            red,
            Flash(Color::BLUE.alpha(0.5)),
        ));
    })
    .await?;
    assert_pixels(&Image::of(&mut game).await?, &[((100, 100), [64, 0, 128])]);
    Ok(())
}

#[tokio::test]
async fn one_layer_of_a_map_has_a_material_that_knows_where_it_is_in_the_world() -> Outcome {
    const WORLD: &str = "
        var<private> blue: f32;
        fn shade(pixel: Pixel) -> vec4f { return vec4f(pixel.world.x / 100.0, pixel.screen.y / 200.0, blue, 1.0); }";
    const MAP: &str = r#"{"width":2,"height":1,"tilewidth":1,"tileheight":1,"orientation":"orthogonal",
        "tilesets":[{"firstgid":1,"name":"t","image":"quad.png","imagewidth":2,"imageheight":2,
            "tilewidth":1,"tileheight":1,"columns":2,"tilecount":4}],
        "layers":[{"type":"tilelayer","name":"Water","width":2,"height":1,"data":[1,0]},
            {"type":"tilelayer","name":"Land","width":2,"height":1,"data":[0,2]}]}"#;
    let mut game = start(&[("world.wgsl", WORLD), ("lake.tmj", MAP)], |cx| {
        let lake =
            TileMap::new(cx.assets.map("lake.tmj")).material("Water", material(cx, "world.wgsl"));
        cx.world.spawn((Transform::default().scaled(50.0), lake));
        cx.camera.set_zoom(2.0);
        cx.camera.set_position(vec2(50.0, 50.0));
    })
    .await?;
    game.cx(|cx| {
        cx.world
            .each::<&mut TileMap>()
            .for_each(|(_, it)| it.material_mut("Water").unwrap().set("blue", 1.0))
    })
    .await?;
    game.save("lake").await?;
    game.load("lake").await?;
    assert_pixels(
        &Image::of(&mut game).await?,
        &[((50, 50), [64, 64, 255]), ((150, 50), [0, 255, 0])],
    );
    Ok(())
}

#[tokio::test]
async fn thousands_of_different_materials_each_keep_their_value() -> Outcome {
    let mut game = start(&[("values.wgsl", VALUES)], |cx| {
        let base = material(cx, "values.wgsl");
        for (x, y) in (0..50u8).flat_map(|y| (0..100u8).map(move |x| (f32::from(x), f32::from(y))))
        {
            let own = base.clone().with("edges", vec2(x / 100.0, y / 50.0));
            cx.world.spawn((
                Transform::at(x * 2.0 + 1.0, y * 4.0 + 2.0),
                Shape::rect(2.0, 4.0).hard_edges(),
                own,
            ));
        }
    })
    .await?;
    assert_pixels(
        &Image::of(&mut game).await?,
        &[((40, 40), [64, 51, 51]), ((160, 196), [64, 204, 250])],
    );
    Ok(())
}
