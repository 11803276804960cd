//! Sparks, rings, glows and bounces.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{SNOW, Trail};

/// The plugin that gives every scene the handlers that trails and fades need.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Effects;

impl Plugin for Effects {
    fn wire(wire: &mut Wire<Self>) {
        wire.behaviour::<Trail>();
        wire.on_entity(|_, cx, effect, _: &Faded| cx.world.destroy(effect));
    }
}

#[derive(Serialize, Deserialize)]
struct Faded;

/// Adds a soft glow around a circle or a capsule of this size, which extends `reach` pixels.
pub(crate) fn glow(cx: &mut Cx, entity: Entity, size: Vec2, color: Color, reach: f32) {
    add_glow_layers(cx, entity, |fraction, alpha| {
        let size = size + 2.0 * reach * fraction;
        Shape::capsule(size.x, size.y).color(color.alpha(alpha))
    });
}

/// Adds a soft glow along a polygon's edge.
pub(crate) fn glow_edge(cx: &mut Cx, entity: Entity, polygon: &Shape, color: Color) {
    let hollow = polygon.clone().color(Color::TRANSPARENT);
    add_glow_layers(cx, entity, |fraction, alpha| {
        hollow.clone().outline(26.0 * fraction, color.alpha(alpha))
    });
}

/// Adds faint shapes as children of the entity. `layer` makes each one from its fraction of the
/// glow's full reach, and its alpha.
fn add_glow_layers(cx: &mut Cx, entity: Entity, layer: impl Fn(f32, f32) -> Shape) {
    for fraction in [1.0, 0.84, 0.69, 0.55, 0.42, 0.3, 0.19, 0.09] {
        let layer = layer(fraction, 0.09 - 0.075 * fraction);
        let layer = cx.world.spawn((Transform::default().z(-0.5), layer));
        cx.world.set_parent(layer, entity);
    }
}

/// Spawns a streak that moves by `flight` and fades out.
pub(crate) fn spark(cx: &mut Cx, from: Vec2, flight: Vec2, color: Color) {
    let (seconds, hot) = (cx.rng.range(0.3..0.7), color.lerp(SNOW, cx.rng.range(0.0..0.5)));
    let streak = Shape::line(Vec2::ZERO, flight * 0.12, 2.5).color(hot);
    let spark = cx.world.spawn((Transform::from(from).z(5.0), streak));
    cx.timers.tween(seconds).ease(Ease::OutCubic).position(spark, from, from + flight);
    fade(cx, spark, seconds);
}

/// Spawns a ring and a shower of sparks, which spread to about this radius.
pub(crate) fn burst(cx: &mut Cx, at: Vec2, color: Color, radius: f32) {
    let ring = Shape::circle(radius * 0.6).color(color.alpha(0.1)).outline(2.5, color);
    let ring = cx.world.spawn((Transform::from(at).z(4.0), ring));
    cx.timers.tween(0.4).ease(Ease::OutCubic).scale(ring, Vec2::splat(0.2), Vec2::ONE);
    fade(cx, ring, 0.4);
    for _ in (0..40_u8).take_while(|&sparks| f32::from(sparks) < radius / 4.0) {
        let flight = cx.rng.direction() * radius * cx.rng.range(0.4..1.2);
        spark(cx, at, flight, color);
    }
}

/// Spawns text that rises and fades out.
pub(crate) fn float_text(cx: &mut Cx, at: Vec2, message: impl Into<String>, color: Color) {
    let text = Text::new(message).size(20.0).bold().color(color);
    let text = cx.world.spawn((Transform::from(at).z(6.0), text));
    cx.timers.tween(0.9).ease(Ease::OutCubic).position(text, at, at - vec2(0.0, 44.0));
    fade(cx, text, 0.9);
}

/// Enlarges the entity, and lets it spring back to its normal size.
pub(crate) fn bounce(cx: &mut Cx, entity: Entity) {
    cx.timers.tween(0.6).ease(Ease::OutElastic).scale(entity, Vec2::splat(1.4), Vec2::ONE);
}

/// Gives the entity's [`Text`] a new number, with a bounce.
pub(crate) fn set_number(cx: &mut Cx, entity: Entity, number: u32) {
    if let Some(text) = cx.world.get_mut::<Text>(entity) {
        text.text = number.to_string();
    }
    bounce(cx, entity);
}

/// Fades the entity out, and destroys it.
pub(crate) fn fade(cx: &mut Cx, entity: Entity, seconds: f32) {
    cx.timers.tween(seconds).ease(Ease::InQuad).then(Faded).opacity(entity, 1.0, 0.0);
}
