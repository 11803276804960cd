//! What heroes and enemies share: walking, being hit, and dissolving.

use greenroom::{Blend, Material, Unlit, YSort, prelude::*};
use serde::{Deserialize, Serialize};

use super::assets::{BONE, DISSOLVE, FLAME, INK, standing};
use crate::look::fade;

/// The radius of every walker's feet.
pub(super) const FOOT_RADIUS: f32 = 5.0;

/// Emitted on what a hero's sword reaches.
#[derive(Serialize, Deserialize)]
pub(super) struct Struck {
    pub(super) player: usize,
    pub(super) away: Vec2,
    /// False for the swings that follow while the button is held.
    pub(super) is_new_press: bool,
}

/// The velocity that a blow has added, which dies away.
#[derive(Serialize, Deserialize)]
pub(super) struct KnockBack(Vec2);

pub(super) fn position(cx: &Cx, entity: Entity) -> Vec2 {
    cx.world.get::<Transform>(entity).map_or(Vec2::ZERO, |it| it.pos)
}

/// Gives a character its sprite, its body and the dark patch under it.
pub(super) fn make_walker(cx: &mut Cx, me: Entity, sprite: &str) {
    standing(cx, me, sprite, "idle");
    cx.world.insert_all(
        me,
        (
            Body::character().gravity_scale(0.0),
            Collider::circle(FOOT_RADIUS),
            KnockBack(Vec2::ZERO),
        ),
    );
    let patch = Shape::capsule(12.0, 5.0).color(Color::GRAY);
    let patch = cx.world.spawn((Transform::default().z(-0.5), patch, Blend::Multiply, Unlit));
    cx.world.set_parent(patch, me);
}

/// Call it in each fixed step.
pub(super) fn walk(cx: &mut Cx, me: Entity, velocity: Vec2) {
    if let Some((body, knock, sprite)) =
        cx.world.one::<(&mut Body, &mut KnockBack, &mut Sprite)>(me)
    {
        body.velocity = if knock.0.length() > 30.0 { knock.0 } else { velocity };
        knock.0 *= 0.86;
        if velocity.x != 0.0 {
            sprite.flip_x = velocity.x < 0.0;
        }
    }
    cx.animate(me, Animation::tag(if velocity == Vec2::ZERO { "idle" } else { "walk" }));
}

/// Flashes, throws back, and shows the damage as a number that floats up.
pub(super) fn show_hit(cx: &mut Cx, me: Entity, knock: Vec2, damage: u8, color: Color) {
    cx.timers.tween(0.3).ease(Ease::InQuad).flash(me, BONE, BONE.alpha(0.0));
    cx.world.insert(me, KnockBack(knock));
    cx.camera.shake(4.0, 0.15);
    cx.time.freeze_for(0.04);

    let at = position(cx, me) - vec2(0.0, 20.0);
    let number = Text::new(damage.to_string()).size(9.0).bold().color(color).outline(1.0, INK);
    let number = cx.world.spawn((Transform::from(at).z(9.0), number, Unlit));
    cx.timers.tween(0.7).ease(Ease::OutCubic).position(number, at, at - vec2(0.0, 14.0));
    fade(cx, number, 0.7);
    sparks(cx, at + vec2(0.0, 12.0), FLAME, 8);
}

pub(super) fn sparks(cx: &mut Cx, at: Vec2, color: Color, count: u32) {
    let shower = Emitter::one_off(count).speed(20.0, 70.0).lifetime(0.2, 0.45).size(2.0, 1.0);
    cx.world.spawn((Transform::from(at).z(8.0), shower.color(color), Blend::Add, Unlit));
}

#[derive(Serialize, Deserialize)]
pub(super) struct Dissolved;

/// Destroys the entity, and leaves its picture to burn away.
pub(super) fn dissolve(cx: &mut Cx, me: Entity, edge: Color) {
    let remains = cx.world.one::<(&Transform, &Sprite, &Pivot)>(me);
    let Some((at, sprite, pivot)) = remains.map(|it| (*it.0, it.1.clone(), *it.2)) else { return };
    let burning = Material::new(cx.assets.shader(DISSOLVE)).with("edge", edge);
    let remains = cx.world.spawn((at, sprite, pivot, burning, Unlit, YSort(0.0)));
    cx.timers.tween(0.7).then(Dissolved).material(remains, "amount", 0.0, 1.0);
    cx.world.destroy(me);
}
