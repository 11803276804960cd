//! A light with a shadow, blending, a material, a screen effect, and shaders that do not compile.

use greenroom::{Blend, CastsShadow, Flash, Light, Material, ScreenEffect, Unlit, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Shading;

impl Scene for Shading {
    const NAME: &str = "shading";

    fn enter(&mut self, cx: &mut Cx) {
        cx.effects.ambient = Color::BLACK;
        cx.effects.scene.bloom = 0.001;
        cx.world
            .spawn((Transform::at(10.0, 150.0), Light::point(5_000.0).intensity(2.0).shadows(1.0)));
        cx.world.spawn((Transform::at(100.0, 150.0), Collider::rect(10.0, 20.0), CastsShadow));

        let square =
            |x: f32| (Transform::at(x, 20.0), Shape::rect(30.0, 30.0).color(Color::RED), Unlit);
        let [added, flashed, textured, misspelt, refused] =
            [20.0, 60.0, 100.0, 140.0, 180.0].map(|x| cx.world.spawn(square(x)));
        let mut material =
            |name: &str| Material::new(cx.assets.shader(&format!("shaders/{name}.wgsl")));
        let [pattern, bad, strict, corner] =
            ["pattern", "misspelt", "refused", "corner"].map(&mut material);
        cx.world.insert(added, Blend::Add);
        cx.world.insert(flashed, Flash(Color::WHITE));
        cx.world.insert(textured, pattern.with("image", cx.assets.texture("green square.png")));
        cx.world.insert(misspelt, bad);
        cx.world.insert(refused, strict);
        cx.world.spawn((ScreenEffect::Screen, corner));
    }
}
