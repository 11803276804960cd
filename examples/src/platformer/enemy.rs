//! The enemies and spikes that hurt the hero.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Bag,
    assets::{self, CREAM, TILE, cells},
    hero,
    level::Terrain,
    position,
};
use crate::look::{self, ROSE, VIOLET};

const REWARD: u32 = 50;

/// A tag for whatever in the platformer hurts to touch.
#[derive(Serialize, Deserialize)]
pub struct Hazard;

/// An enemy that walks until it meets a wall or an edge, and then turns around.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Slime {
    heading: f32,
}

/// An enemy that flies a figure of eight around its roost.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Bat {
    roost: Vec2,
    phase: f32,
}

/// A hazard that does not move, and that the hero cannot destroy by landing on it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Spikes;

impl Slime {
    pub(super) fn spawn(cx: &mut Cx, at: Vec2) {
        let looks = (assets::sprite(cx, cells::SLIME[0]), Animation::new(cells::SLIME, 8.0));
        let at = Transform::from(at).z(2.0);
        cx.world.spawn((Self { heading: -1.0 }, Hazard, at, looks.0, looks.1));
    }
}

impl Behaviour for Slime {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let at = position(cx, me);
        let ahead = at + vec2(self.heading * 20.0, 0.0);
        if Terrain::is_solid(cx, ahead) || !Terrain::is_solid(cx, ahead + vec2(0.0, TILE)) {
            self.heading = -self.heading;
        }
        move_to(cx, me, at + vec2(self.heading * 60.0 * cx.time.dt(), 0.0));
        resolve_hero_contact(cx, me, at + vec2(0.0, 10.0), ROSE);
    }
}

impl Bat {
    pub(super) fn spawn(cx: &mut Cx, roost: Vec2) {
        let (sprite, at) = (assets::sprite(cx, cells::BAT[0]), Transform::from(roost).z(2.0));
        let flapping = Animation::new(cells::BAT, 11.0);
        cx.world.spawn((Self { roost, phase: 0.0 }, Hazard, at, sprite, flapping));
    }
}

impl Behaviour for Bat {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        self.phase += 1.2 * cx.time.dt();
        let [x, y] = [self.phase, 2.0 * self.phase].map(|angle| Vec2::from_angle(angle).y);
        let at = self.roost + vec2(90.0 * x, 30.0 * y);
        move_to(cx, me, at);
        resolve_hero_contact(cx, me, at, VIOLET);
    }
}

impl Behaviour for Spikes {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let at = position(cx, me) + vec2(0.0, 16.0);
        if hero::touches(cx, at, vec2(30.0, 16.0)) {
            hero::hurt(cx, at);
        }
    }
}

/// Sets the time scale of every hazard, which changes the speed of its animation too.
pub(super) fn set_speed_factor(cx: &mut Cx, speed_factor: f32) {
    for hazard in cx.world.ids::<Hazard>() {
        cx.world.set_time_scale(hazard, speed_factor);
    }
}

/// Moves an enemy, and flips its sprite to face the way that it moved.
fn move_to(cx: &mut Cx, me: Entity, to: Vec2) {
    let Some(at) = cx.world.get_mut::<Transform>(me) else { return };
    let step = to.x - std::mem::replace(&mut at.pos, to).x;
    if let Some(sprite) = cx.world.get_mut::<Sprite>(me).filter(|_| step != 0.0) {
        sprite.flip_x = step < 0.0;
    }
}

/// If the hero touches this enemy from above, destroys the enemy. If the hero touches it from any
/// other side, hurts the hero.
fn resolve_hero_contact(cx: &mut Cx, me: Entity, at: Vec2, color: Color) {
    if !hero::touches(cx, at, vec2(30.0, 24.0)) {
        return;
    }
    if hero::try_stomp(cx, at) {
        cx.world.destroy(me);
        cx.shared.update(|bag: &mut Bag| bag.score += REWARD);
        cx.time.freeze_for(0.05);
        cx.camera.shake(4.0, 0.15);
        assets::play(cx, "stomp");
        assets::spawn_puff(cx, at, color, 20, 300.0);
        look::float_text(cx, at - vec2(0.0, 30.0), format!("+{REWARD}"), CREAM);
    } else {
        hero::hurt(cx, at);
    }
}
