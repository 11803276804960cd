//! A player's character, with a sword and a lantern.

use greenroom::{Blend, Glow, Light, Unlit, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    assets::{BLOOD, HEROES, PROPS},
    combat::{Struck, make_walker, position, show_hit, walk},
};
use crate::{
    assets::{LOSS, SHOT, play},
    controls::{DOWN, FIRE, LEFT, RIGHT, UP},
    look::fade,
};

const SPEED: f32 = 78.0;
const SWORD_REACH: f32 = 12.0;
const LANTERN: Light = Light::point(105.0).color(Color::hex(0xffe2b0)).intensity(0.45).shadows(3.0);

/// One player's character in the crypt.
#[derive(Clone, Serialize, Deserialize)]
pub struct Adventurer {
    /// Counted from 0.
    pub player: usize,
    facing: Vec2,
    swinging: TimerId,
    /// Runs for as long as no enemy can hurt it again.
    recovering: TimerId,
}

/// Emitted on a hero that an enemy touches.
#[derive(Serialize, Deserialize)]
pub(super) struct Touched {
    pub(super) away: Vec2,
}

/// Emitted on the scene when a hero loses a heart.
#[derive(Serialize, Deserialize)]
pub(super) struct Wounded;

impl Adventurer {
    pub(super) fn spawn(cx: &mut Cx, player: usize, at: Vec2) {
        let (swinging, recovering) = Default::default();
        cx.world.spawn((
            Self { player, facing: Vec2::NEG_Y, swinging, recovering },
            Transform::from(at),
        ));
    }

    /// Each hero, with where it stands.
    pub(super) fn all(cx: &Cx) -> Vec<(Entity, Vec2)> {
        cx.world.iter::<(&Self, &Transform)>().map(|(hero, (_, at))| (hero, at.pos)).collect()
    }

    fn swing(&mut self, cx: &mut Cx, me: Entity) {
        self.swinging = cx.timers.after(0.3, ());
        play(cx, SHOT, 0.6);
        let center = position(cx, me) + self.facing * SWORD_REACH;
        let at = Transform::from(center - vec2(0.0, 6.0))
            .rotated(self.facing.to_angle())
            .scaled(1.3)
            .z(5.0);
        let arc = Sprite::new(cx.assets.texture(PROPS));
        let arc = cx.world.spawn((at, arc, Animation::tag("slash").once(), Blend::Screen, Unlit));
        fade(cx, arc, 0.2);
        let is_new_press = cx.input.player(self.player).just_pressed(FIRE);
        let blade = Collider::circle(SWORD_REACH - 1.0);
        for target in cx.physics.probe().sensors().except(me).overlapping(&blade, center) {
            cx.events
                .emit_on(target, Struck { player: self.player, away: self.facing, is_new_press });
        }
    }
}

impl Behaviour for Adventurer {
    fn wire(wire: &mut BehaviourWire<Self>) {
        wire.on(|hero, cx, me, touched: &Touched| {
            if !cx.timers.is_running(hero.recovering) {
                hero.recovering = cx.timers.after(1.1, ());
                show_hit(cx, me, touched.away * 220.0, 1, BLOOD);
                play(cx, LOSS, 1.6);
                cx.events.emit(Wounded);
            }
        });
    }

    fn added(&mut self, cx: &mut Cx, me: Entity) {
        make_walker(cx, me, HEROES[self.player]);
        cx.world.insert_all(me, (LANTERN, Glow(Color::hex(0x101010))));
    }

    fn fixed_update(&mut self, cx: &mut Cx, me: Entity) {
        let input = cx.input.player(self.player);
        let (way, swings) =
            (input.vector(LEFT, RIGHT, UP, DOWN), input.is_down(FIRE) || input.just_pressed(FIRE));
        self.facing = way.normalize_or(self.facing);
        let is_swinging = cx.timers.is_running(self.swinging);
        walk(cx, me, way * if is_swinging { SPEED * 0.6 } else { SPEED });
        if swings && !is_swinging {
            self.swing(cx, me);
        }
    }
}
