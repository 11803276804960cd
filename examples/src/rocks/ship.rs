use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    assets,
    controls::{self, LEFT, RIGHT, UP},
    look::{self, AMBER, CYAN, NIGHT, SNOW, Trail},
    screen::{CENTER, wrapped},
};

pub(super) const UPRIGHT: f32 = -std::f32::consts::FRAC_PI_2;
const TURN_SPEED: f32 = 4.2;
const THRUST: f32 = 460.0;
const DRAG: f32 = 1.2;
const SHOT_SPEED: f32 = 760.0;

/// The player's ship. It has no physics body, because a body would slow down with the rest of the
/// scene in slow motion.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ship {
    velocity: Vec2,
    reload: TimerId,
    /// Rocks pass through the ship while this timer runs.
    pub(super) shield: TimerId,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Shot;

impl Behaviour for Ship {
    fn added(&mut self, cx: &mut Cx, me: Entity) {
        self.shield = cx.timers.tween(0.2).yoyo().times(5).opacity(me, 1.0, 0.3);
    }

    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let (dt, is_thrusting) = (cx.time.dt(), cx.input.is_down(UP));
        let Some(at) = cx.world.get_mut::<Transform>(me) else { return };
        at.rotation += cx.input.axis(LEFT, RIGHT) * TURN_SPEED * dt;
        let forward = at.forward();
        self.velocity += (forward * THRUST * f32::from(is_thrusting) - self.velocity * DRAG) * dt;
        at.pos = wrapped(at.pos + self.velocity * dt, 16.0);
        let at = at.pos;

        if is_thrusting && dt > 0.0 {
            let exhaust = Vec2::from_angle(cx.rng.range(-0.3..0.3)).rotate(forward * -50.0);
            look::spark(cx, at - forward * 10.0, exhaust, AMBER);
        }
        if controls::is_firing(cx) && !cx.timers.is_running(self.reload) {
            self.reload = cx.timers.timer().on(me).after(0.2, ());
            fire(cx, at + forward * 18.0, forward);
        }
    }
}

pub(super) fn hull() -> Shape {
    Shape::polygon([vec2(19.0, 0.0), vec2(-13.0, 12.0), vec2(-7.0, 0.0), vec2(-13.0, -12.0)])
}

pub(super) fn spawn(cx: &mut Cx) {
    let ship = cx.world.spawn((
        Ship { velocity: Vec2::ZERO, reload: TimerId::default(), shield: TimerId::default() },
        Transform::from(CENTER).rotated(UPRIGHT).z(2.0),
        hull().color(CYAN.lerp(NIGHT, 0.55)).outline(2.0, CYAN.lerp(SNOW, 0.5)),
        Collider::circle(10.0).sensor(),
    ));
    look::glow(cx, ship, Vec2::splat(14.0), CYAN, 26.0);
    look::burst(cx, CENTER, CYAN, 70.0);
}

fn fire(cx: &mut Cx, from: Vec2, forward: Vec2) {
    assets::play(cx, assets::SHOT, 1.2);
    cx.world.spawn((
        Shot,
        Transform::from(from),
        Shape::circle(3.0).color(SNOW),
        Trail::new(CYAN, 4.0),
        Body::dynamic().moving(forward * SHOT_SPEED),
        Collider::circle(5.0).sensor(),
        WatchScreen::margin(30.0),
    ));
}
