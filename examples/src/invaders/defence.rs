//! The cannon, its shots and the bunkers.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    art,
    motion::{Flight, Hitbox, filled_cells},
};
use crate::{
    assets,
    controls::{self, LEFT, RIGHT},
    look::{self, AMBER, CYAN, MIST},
    screen::{CENTER, SCREEN},
};

/// The y coordinate along which the cannon moves.
pub(super) const CANNON_Y: f32 = 482.0;
const SPEED: f32 = 340.0;
const RELOAD_SECONDS: f32 = 0.38;
const SHOT_SPEED: f32 = 680.0;
const BUNKER: &[&str] = &[".####.", "######", "##..##"];
const BRICK_SIDE: f32 = 4.0 * art::PIXEL_SCALE;

/// The player's cannon.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cannon {
    reload: TimerId,
    /// Bombs pass through the cannon while this timer runs.
    pub(super) shield: TimerId,
    /// The cannon fires two shots at once while this timer runs.
    pub(super) twin_shots: TimerId,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Shot;

/// The power-up that the saucer drops. It gives the cannon twin shots.
#[derive(Serialize, Deserialize)]
pub(super) struct Gift;

#[derive(Serialize, Deserialize)]
pub(super) struct Brick;

impl Behaviour for Cannon {
    fn added(&mut self, cx: &mut Cx, me: Entity) {
        self.shield = cx.timers.tween(0.15).yoyo().times(5).opacity(me, 1.0, 0.3);
    }

    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let Some(at) = cx.world.get_mut::<Transform>(me) else { return };
        let x = at.pos.x + cx.input.axis(LEFT, RIGHT) * SPEED * cx.time.dt();
        at.pos.x = x.clamp(30.0, SCREEN.x - 30.0);
        let muzzle = at.pos - vec2(0.0, 20.0);
        if controls::is_firing(cx) && !cx.timers.is_running(self.reload) {
            self.reload = cx.timers.timer().on(me).after(RELOAD_SECONDS, ());
            cx.timers.tween(0.18).scale(me, vec2(1.15, 0.8), Vec2::ONE);
            fire(cx, muzzle, cx.timers.is_running(self.twin_shots));
        }
    }
}

pub(super) fn spawn_cannon(cx: &mut Cx) {
    let at = Transform::at(CENTER.x, CANNON_Y).z(2.0);
    let cannon = cx.world.spawn((Cannon::default(), at, Hitbox(vec2(32.0, 20.0))));
    art::animate(cx, cannon, art::CANNON, 14.0);
    look::glow(cx, cannon, Vec2::splat(16.0), CYAN, 24.0);
}

fn fire(cx: &mut Cx, muzzle: Vec2, is_twin: bool) {
    let (barrels, cell, color, pitch) = match is_twin {
        true => (&[-15.0, 15.0][..], art::TWIN_SHOT, AMBER, 0.8),
        false => (&[0.0][..], art::SHOT, CYAN, 1.0),
    };
    for &x in barrels {
        let (at, size) = (Transform::from(muzzle + vec2(x, 0.0)), vec2(6.0, 21.0));
        let sprite = art::sprite(cx, cell);
        let shot =
            cx.world.spawn((Shot, at, sprite, Hitbox(size), Flight(Vec2::NEG_Y * SHOT_SPEED)));
        look::glow(cx, shot, size, color, 10.0);
    }
    assets::play(cx, assets::SHOT, pitch);
}

pub(super) fn drop_gift(cx: &mut Cx, from: Vec2) {
    let (at, size) = (Transform::from(from).z(2.0), Vec2::splat(30.0));
    let gift = cx.world.spawn((Gift, at, Hitbox(size), Flight(vec2(0.0, 150.0))));
    art::animate(cx, gift, art::GIFT, 10.0);
    look::glow(cx, gift, size * 0.8, AMBER, 18.0);
}

pub(super) fn build_bunkers(cx: &mut Cx) {
    for x in [-300.0, -100.0, 100.0, 300.0] {
        for (place, _) in filled_cells(BUNKER) {
            let at = Transform::from(vec2(CENTER.x + x, CANNON_Y - 72.0) + place * BRICK_SIDE);
            let sprite = art::sprite(cx, art::BRICK.start);
            cx.world.spawn((Brick, at, sprite, Hitbox(Vec2::splat(BRICK_SIDE))));
        }
    }
}

/// Destroys the shot or bomb that hit a brick, and moves the brick to its next stage of damage.
pub(super) fn damage_brick(cx: &mut Cx, missile: Entity, brick: Entity, at: Vec2) {
    cx.world.destroy(missile);
    match cx.world.get_mut::<Sprite>(brick) {
        Some(sprite) if art::BRICK.contains(&(sprite.cell + 1)) => sprite.cell += 1,
        _ => cx.world.destroy(brick),
    }
    art::spawn_debris(cx, at, MIST, 6);
    assets::play(cx, assets::BOUNCE, 0.4);
}
