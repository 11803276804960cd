//! The map's objects that stand still: fires, columns, pots, gates and the ghost.

use greenroom::{Blend, CastsShadow, Light, Unlit, math, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    assets::{FLAME, FURNITURE, GATE, GHOST, PROPS, SPIRIT, standing},
    combat::{Struck, position, sparks},
    loot::drop_loot,
    quest::Item,
};
use crate::assets::{MARCH, POP, play};

/// Enemies walk round its cell.
#[derive(Serialize, Deserialize)]
pub(super) struct Obstacle;

/// Where the heroes begin.
#[derive(Serialize, Deserialize)]
pub(super) struct Start;

/// A hero that steps on it goes to another room.
#[derive(Serialize, Deserialize)]
pub(super) struct Door {
    pub(super) to: String,
}

/// The faint light over a pool.
#[derive(Serialize, Deserialize)]
struct Shimmer;

/// A pillar or a statue.
#[derive(Serialize, Deserialize)]
struct Column {
    look: String,
}

/// A torch or a brazier.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fire {
    on_wall: bool,
}

#[derive(Serialize, Deserialize)]
struct Pot {
    holds: Option<Item>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Gate {
    /// If not, the ghost opens it.
    pub(super) needs_key: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ghost;

pub(super) fn wire<S: Scene>(wire: &mut Wire<S>) {
    wire.saves::<(Obstacle,)>();
    wire.object::<Start>("Start");
    wire.object::<Door>("Door");
    wire.object::<Shimmer>("Shimmer");
    wire.object::<Column>("Column");
    wire.object::<Fire>("Fire");
    wire.object::<Pot>("Pot");
    wire.object::<Gate>("Gate");
    wire.object::<Ghost>("Ghost");
    wire.behaviour::<Fire>();

    wire.tagged::<Shimmer>().on(|_, cx, me, _: &Added| {
        cx.world.insert(me, Light::point(80.0).color(SPIRIT));
        cx.timers.tween(2.0).ease(Ease::InOutSine).yoyo().forever().intensity(me, 0.35, 0.6);
    });
    wire.tagged::<Column>().on(|_, cx, me, _: &Added| {
        let look = cx.world.get::<Column>(me).map(|it| it.look.clone()).unwrap_or_default();
        make_obstacle(cx, me, FURNITURE, &look);
        cx.world.insert(me, CastsShadow);
    });
    wire.tagged::<Pot>().on(|_, cx, me, _: &Added| make_obstacle(cx, me, PROPS, "pot"));
    wire.tagged::<Pot>().on(|_, cx, me, _: &Struck| {
        play(cx, POP, 0.7);
        sparks(cx, position(cx, me) - vec2(0.0, 5.0), Color::hex(0xc97a4a), 14);
        drop_loot(cx, me, cx.world.get::<Pot>(me).and_then(|it| it.holds));
        cx.world.destroy(me);
    });
    wire.tagged::<Gate>().on(|_, cx, me, _: &Added| {
        let bars = Sprite::new(cx.assets.texture(GATE));
        cx.world.insert(me, bars);
    });
    wire.tagged::<Ghost>().on(|_, cx, me, _: &Added| {
        standing(cx, me, GHOST, "idle");
        cx.world.insert_all(
            me,
            (
                Collider::circle(10.0).sensor(),
                Light::point(80.0).color(SPIRIT).intensity(0.55).shadows(4.0),
                Opacity(0.75),
                Unlit,
            ),
        );
    });
}

fn make_obstacle(cx: &mut Cx, me: Entity, file: &str, tag: &str) {
    standing(cx, me, file, tag);
    cx.world.insert_all(me, (Collider::capsule(11.0, 9.0).offset(0.0, -2.0), Obstacle));
}

pub(super) fn open_gate(cx: &mut Cx, gate: Entity) {
    play(cx, MARCH, 0.8);
    // That keeps it open when the heroes come back.
    drop_loot(cx, gate, None);
    cx.world.remove::<Collider>(gate);
    cx.world.remove::<Gate>(gate);
    cx.animate(gate, Animation::tag("opening").once());
}

impl Behaviour for Fire {
    fn added(&mut self, cx: &mut Cx, me: Entity) {
        match self.on_wall {
            true => standing(cx, me, PROPS, "torch"),
            false => make_obstacle(cx, me, FURNITURE, "brazier"),
        }
        cx.world.insert(
            me,
            Light::point(if self.on_wall { 105.0 } else { 150.0 }).color(FLAME).shadows(3.0),
        );
        let embers = Emitter::new(4.0)
            .direction(Vec2::NEG_Y.to_angle(), 0.7)
            .speed(6.0, 16.0)
            .size(1.5, 0.5);
        let above = Transform::at(0.0, if self.on_wall { -11.0 } else { -10.0 }).z(4.0);
        let embers = cx.world.spawn((above, embers.color(FLAME), Blend::Add, Unlit));
        cx.world.set_parent(embers, me);
    }

    #[expect(clippy::cast_possible_truncation, reason = "a flicker needs no precision")]
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let phase = cx.time.elapsed() as f32 + position(cx, me).x;
        let flicker = 0.06 * math::sin(phase * 9.0) + 0.04 * math::sin(phase * 23.0);
        cx.world.get_mut::<Light>(me).into_iter().for_each(|light| {
            light.intensity = if self.on_wall { 0.5 } else { 0.62 } * (1.0 + flicker)
        });
    }
}
