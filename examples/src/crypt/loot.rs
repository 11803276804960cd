//! Items that lie on the floor.

use greenroom::{Glow, Light, MapObject, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    assets::{FLAME, PROPS, standing},
    combat::{position, sparks},
    hero::Adventurer,
    quest::Item,
};
use crate::assets::{REWARD, play};

/// An item that waits to be picked up.
#[derive(Clone, Serialize, Deserialize)]
pub struct Loot {
    used_up: UsedUp,
    /// It cannot be picked up until this ends, so that it is seen first.
    falling: TimerId,
}

/// Emitted on the scene when one of the map's objects is used up, with the item that it held.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct UsedUp {
    pub(super) object: String,
    pub(super) item: Option<Item>,
}

/// An object counts as gone only when its item is picked up, so a key cannot be left behind for good.
pub(super) fn drop_loot(cx: &mut Cx, holder: Entity, item: Option<Item>) {
    let object = cx.world.get::<MapObject>(holder).map(|it| it.id.clone()).unwrap_or_default();
    let used_up = UsedUp { object, item };
    let Some(item) = item else { return cx.events.emit(used_up) };
    let (at, falling) = (position(cx, holder), cx.timers.after(0.5, ()));
    let light =
        Light::point(if item == Item::Ember { 110.0 } else { 26.0 }).color(FLAME).intensity(0.5);
    let loot =
        cx.world.spawn((Loot { used_up, falling }, Transform::from(at), light, Glow(Color::GRAY)));
    standing(cx, loot, PROPS, &item.tag());
    cx.timers.tween(0.5).ease(Ease::OutBounce).position(loot, at - vec2(0.0, 12.0), at);
}

impl Behaviour for Loot {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let at = position(cx, me);
        let is_reached = Adventurer::all(cx).iter().any(|(_, hero)| hero.distance(at) < 12.0);
        if is_reached && !cx.timers.is_running(self.falling) {
            play(cx, REWARD, 1.0);
            sparks(cx, at - vec2(0.0, 6.0), Color::GOLD, 10);
            cx.events.emit(self.used_up.clone());
            cx.world.destroy(me);
        }
    }
}
