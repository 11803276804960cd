//! The pickups, lanterns and doors that react to the hero's touch.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Bag,
    assets::{self, CREAM, TILE, cells},
    hero, position,
};
use crate::look::{self, AMBER, ROSE};

const PICKUP_SIZE: Vec2 = vec2(36.0, 40.0);

/// An item that the hero collects into the [`Bag`].
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Pickup {
    /// Money, to spend on the owl's feather.
    Coin,
    /// Restores one lost heart.
    Heart,
    /// Opens the door.
    Key,
}

impl Pickup {
    pub(super) fn spawn(self, cx: &mut Cx, at: Vec2) {
        let cell = [cells::COIN[0], cells::HEART, cells::KEY][self as usize];
        let sprite = assets::sprite(cx, cell);
        let me = cx.world.spawn((self, Transform::from(at).z(1.0), sprite));
        if self == Self::Coin {
            cx.animate(me, Animation::new(cells::COIN, 9.0));
        } else {
            let bob = cx.timers.tween(0.7).ease(Ease::InOutSine).yoyo().forever();
            bob.position(me, at, at - vec2(0.0, 9.0));
            look::glow(cx, me, Vec2::splat(20.0), CREAM, 30.0);
        }
    }
}

impl Behaviour for Pickup {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let (pickup, at) = (*self, position(cx, me));
        if !hero::touches(cx, at, PICKUP_SIZE) {
            return;
        }
        cx.world.destroy(me);
        cx.shared.update(move |bag: &mut Bag| match pickup {
            Self::Coin => (bag.coins, bag.score) = (bag.coins + 1, bag.score + 10),
            Self::Heart => bag.hearts_lost = bag.hearts_lost.saturating_sub(1),
            Self::Key => bag.has_key = true,
        });
        assets::play(cx, if pickup == Self::Coin { "coin" } else { "chime" });
        assets::spawn_puff(cx, at, if pickup == Self::Heart { ROSE } else { AMBER }, 10, 170.0);
    }
}

/// A checkpoint.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Lantern {
    is_lit: bool,
}

/// Sent to the scene with the position at which the hero respawns from now on.
#[derive(Serialize, Deserialize)]
pub(super) struct LanternLit(pub(super) Vec2);

impl Behaviour for Lantern {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let at = position(cx, me);
        // The trigger area is tall, so that jumping over the lantern also lights it.
        if !self.is_lit && hero::touches(cx, at, vec2(TILE, 8.0 * TILE)) {
            self.is_lit = true;
            cx.animate(me, Animation::new(cells::LANTERN_LIT, 5.0));
            cx.events.emit(LanternLit(at));
            look::glow(cx, me, Vec2::splat(24.0), AMBER, 50.0);
            assets::play(cx, "chime");
            assets::spawn_puff(cx, at, AMBER, 16, 200.0);
        }
    }
}

/// The exit of a level. The sprite sheet has the open door in the cell after the closed one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Door {
    is_open: bool,
    was_touched: bool,
}

/// Sent to the scene when the hero reaches the door with the key.
#[derive(Serialize, Deserialize)]
pub(super) struct DoorOpened;

impl Behaviour for Door {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let at = position(cx, me) - vec2(0.0, TILE);
        let is_touched = !self.is_open && hero::touches(cx, at, vec2(20.0, 2.0 * TILE));
        if is_touched && Bag::of(cx).has_key {
            self.is_open = true;
            if let Some(sprite) = cx.world.get_mut::<Sprite>(me) {
                sprite.cell += 1;
            }
            cx.events.emit(DoorOpened);
            assets::play(cx, "chime");
            assets::spawn_puff(cx, at, AMBER, 40, 380.0);
        } else if is_touched && !self.was_touched {
            look::float_text(cx, at - vec2(0.0, 64.0), "Find the key", CREAM);
        }
        self.was_touched = is_touched;
    }
}
