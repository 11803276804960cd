//! The fox that the player steers.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Bag,
    assets::{self, CREAM, cells},
};
use crate::{
    controls::{FIRE, LEFT, RIGHT},
    look::CYAN,
};

pub(super) const GRAVITY: f32 = 2300.0;
const SIZE: Vec2 = vec2(26.0, 40.0);
const FEET: Vec2 = vec2(0.0, SIZE.y / 2.0);
const RUN_SPEED: f32 = 300.0;
const GROUND_ACCELERATION: f32 = 3000.0;
const AIR_ACCELERATION: f32 = 2000.0;
const JUMP_SPEED: f32 = 880.0;
const MAX_FALL_SPEED: f32 = 950.0;
/// A jump still works this long after running off an edge.
const COYOTE_SECONDS: f32 = 0.1;
/// A jump that is pressed up to this long before landing happens on landing.
const BUFFER_SECONDS: f32 = 0.12;

/// The platformer's player.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hero {
    /// The sprite is a child entity, so that it can squash and stretch while the collider keeps its
    /// size.
    picture: Entity,
    coyote_left: f32,
    buffer_left: f32,
    has_flapped: bool,
    /// The hero cannot be hurt while this timer runs.
    blinking: TimerId,
}

/// Sent to the hero when it has landed on an enemy.
#[derive(Serialize, Deserialize)]
struct Stomped;

/// Sent to the hero when it has touched a hazard. It holds the hazard's x coordinate.
#[derive(Serialize, Deserialize)]
struct Struck(f32);

/// Sent to the scene when the hero must lose a heart.
#[derive(Serialize, Deserialize)]
pub(super) struct Wounded;

impl Hero {
    pub(super) fn spawn(cx: &mut Cx, at: Vec2) {
        let sprite = assets::sprite(cx, cells::STANDING[0]);
        let picture = cx.world.spawn((Transform::from(FEET), sprite, Pivot::BOTTOM));
        let blinking = TimerId::default();
        let hero = cx.world.spawn((
            Self { picture, coyote_left: 0.0, buffer_left: 0.0, has_flapped: false, blinking },
            Transform::from(at).z(3.0),
            Body::character(),
            Collider::rect(SIZE.x, SIZE.y),
        ));
        cx.world.set_parent(picture, hero);
        cx.camera.follow(hero);
        assets::spawn_puff(cx, at, CREAM, 14, 180.0);
    }

    /// Updates the coyote time and the jump buffer, and returns whether a jump starts in this step.
    fn try_jump(&mut self, cx: &mut Cx, me: Entity, is_grounded: bool) -> bool {
        let (dt, pressed) = (cx.time.dt(), cx.input.just_pressed(FIRE));
        self.coyote_left =
            if is_grounded { COYOTE_SECONDS } else { (self.coyote_left - dt).max(0.0) };
        self.buffer_left = if pressed { BUFFER_SECONDS } else { (self.buffer_left - dt).max(0.0) };
        self.has_flapped &= !is_grounded;
        let is_ground_jump = self.buffer_left > 0.0 && self.coyote_left > 0.0;
        let is_air_jump =
            !is_ground_jump && pressed && !self.has_flapped && Bag::of(cx).has_feather;
        if is_ground_jump || is_air_jump {
            (self.coyote_left, self.buffer_left, self.has_flapped) = (0.0, 0.0, is_air_jump);
            assets::play(cx, "jump");
            self.squash_and_stretch(cx, me, vec2(0.7, 1.3), if is_air_jump { CYAN } else { CREAM });
        }
        is_ground_jump || is_air_jump
    }

    /// Scales the sprite to `from`, lets it spring back, and kicks up dust.
    fn squash_and_stretch(&self, cx: &mut Cx, me: Entity, from: Vec2, dust: Color) {
        cx.timers.tween(0.2).ease(Ease::OutCubic).scale(self.picture, from, Vec2::ONE);
        assets::spawn_puff(cx, super::position(cx, me) + FEET, dust, 6, 90.0);
    }
}

impl Behaviour for Hero {
    fn wire(wire: &mut BehaviourWire<Self>) {
        wire.on(|hero, cx, me, _: &Landed| hero.squash_and_stretch(cx, me, vec2(1.3, 0.7), CREAM));
        wire.on(|hero, cx, me, _: &Stomped| {
            hero.has_flapped = false;
            set_velocity(cx, me, velocity(cx, me).with_y(-JUMP_SPEED));
        });
        wire.on(|hero, cx, me, Struck(from_x): &Struck| {
            if !cx.timers.is_running(hero.blinking) {
                hero.blinking = cx.timers.tween(0.1).yoyo().times(7).opacity(me, 1.0, 0.25);
                let away = (super::position(cx, me).x - from_x).signum();
                set_velocity(cx, me, vec2(away * 380.0, -700.0));
                cx.events.emit(Wounded);
            }
        });
    }

    fn fixed_update(&mut self, cx: &mut Cx, me: Entity) {
        let (dt, mut velocity) = (cx.time.dt(), velocity(cx, me));
        let is_grounded = cx.physics.ground(me).is_some() && velocity.y >= 0.0;
        let max_change = dt * if is_grounded { GROUND_ACCELERATION } else { AIR_ACCELERATION };
        let wanted = cx.input.axis(LEFT, RIGHT) * RUN_SPEED;
        velocity.x += (wanted - velocity.x).clamp(-max_change, max_change);
        if self.try_jump(cx, me, is_grounded) {
            velocity.y = -JUMP_SPEED;
        } else if velocity.y < 0.0 && !cx.input.is_down(FIRE) {
            // Releasing the button cuts a jump short.
            velocity.y += 2.0 * GRAVITY * dt;
        }
        set_velocity(cx, me, velocity.with_y(velocity.y.min(MAX_FALL_SPEED)));
    }

    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let (velocity, steering) = (velocity(cx, me), cx.input.axis(LEFT, RIGHT));
        let clip = match cx.physics.ground(me) {
            Some(_) if velocity.x.abs() > 20.0 => Animation::new(cells::RUNNING, 12.0),
            Some(_) => Animation::new(cells::STANDING, 2.5),
            None if velocity.y < 0.0 => Animation::new([cells::RISING], 0.0),
            None => Animation::new([cells::FALLING], 0.0),
        };
        cx.animate(self.picture, clip);
        if let Some(sprite) = cx.world.get_mut::<Sprite>(self.picture).filter(|_| steering != 0.0) {
            sprite.flip_x = steering < 0.0;
        }
    }
}

/// Whether there is a hero, and it overlaps this box.
pub(super) fn touches(cx: &Cx, center: Vec2, size: Vec2) -> bool {
    let hero = cx.world.single::<Hero>().map(|hero| super::position(cx, hero));
    hero.is_some_and(|at| Rect::around(at, SIZE).overlaps(Rect::around(center, size)))
}

/// Bounces the hero if it is falling onto this point from above, and returns whether it did.
pub(super) fn try_stomp(cx: &mut Cx, target: Vec2) -> bool {
    let from_above =
        |&it: &Entity| velocity(cx, it).y > 0.0 && super::position(cx, it).y < target.y;
    let hero = cx.world.single::<Hero>().filter(from_above);
    hero.inspect(|&hero| cx.events.emit_on(hero, Stomped)).is_some()
}

pub(super) fn hurt(cx: &mut Cx, from: Vec2) {
    if let Some(hero) = cx.world.single::<Hero>() {
        cx.events.emit_on(hero, Struck(from.x));
    }
}

fn velocity(cx: &Cx, hero: Entity) -> Vec2 {
    cx.world.get::<Body>(hero).map_or(Vec2::ZERO, |body| body.velocity)
}

fn set_velocity(cx: &mut Cx, hero: Entity, velocity: Vec2) {
    if let Some(body) = cx.world.get_mut::<Body>(hero) {
        body.velocity = velocity;
    }
}
