//! What hurts the hero.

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

/// Walks until it meets a wall or an edge, and turns.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Slime {
    heading: f32,
}

/// Flies a figure of eight around its roost.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Bat {
    roost: Vec2,
    phase: f32,
}

/// Cannot be stomped.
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
        let nose = at + vec2(self.heading * 20.0, 0.0);
        if Terrain::is_solid(cx, nose) || !Terrain::is_solid(cx, nose + vec2(0.0, TILE)) {
            self.heading = -self.heading;
        }
        go(cx, me, at + vec2(self.heading * 60.0 * cx.time.dt(), 0.0));
        fight(cx, me, at + vec2(0.0, 10.0), ROSE);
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
        go(cx, me, at);
        fight(cx, me, at, VIOLET);
    }
}

impl Behaviour for Spikes {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let at = position(cx, me) + vec2(0.0, 16.0);
        if hero::touches(cx, at, vec2(30.0, 16.0)) {
            hero::strike(cx, at);
        }
    }
}

/// Speeds up their clocks, and so their animations too.
pub(super) fn set_pace(cx: &mut Cx, pace: f32) {
    for hazard in cx.world.ids::<Hazard>() {
        cx.world.set_time_scale(hazard, pace);
    }
}

fn go(cx: &mut Cx, me: Entity, to: Vec2) {
    let Some(at) = cx.world.get_mut::<Transform>(me) else { return };
    let step = to.x - std::mem::replace(&mut at.pos, to).x;
    if let Some(sprite) = cx.world.get_mut::<Sprite>(me).filter(|_| step != 0.0) {
        sprite.flip_x = step < 0.0;
    }
}

/// A hero who comes from above wins, and any other loses.
fn fight(cx: &mut Cx, me: Entity, at: Vec2, color: Color) {
    if !hero::touches(cx, at, vec2(30.0, 24.0)) {
        return;
    }
    if hero::stomps(cx, at) {
        cx.world.destroy(me);
        cx.shared.update(|bag: &mut Bag| bag.score += REWARD);
        cx.time.freeze_for(0.05);
        cx.camera.shake(4.0, 0.15);
        assets::play(cx, "stomp");
        assets::puff(cx, at, color, 20, 300.0);
        look::float_text(cx, at - vec2(0.0, 30.0), format!("+{REWARD}"), CREAM);
    } else {
        hero::strike(cx, at);
    }
}
