//! A behaviour, on a ball that falls to a floor.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{dice::Dice, hook::Hook, journal::journal, lives::Life};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Critter {
    dice: Dice,
    may_fail: bool,
    #[serde(skip)]
    life: Option<Life>,
    #[serde(skip)]
    fails_to_restore: bool,
}

impl Critter {
    pub(super) fn spawn(life: Life, mut dice: Dice, may_fail: bool, cx: &mut Cx) {
        let has_body = dice.one_in(3);
        let critter = Self { dice, may_fail, life: Some(life), fails_to_restore: false };
        let place = Transform::at(cx.rng.range(0.0..20.0), 0.0);
        let critter = cx.world.spawn((place, critter));
        if has_body {
            cx.world.insert(critter, Body::dynamic());
            cx.world.insert(critter, Collider::circle(8.0).bounce(0.5));
            if cx.world.find("floor").is_none() {
                cx.world.spawn((
                    Name::new("floor"),
                    Transform::at(0.0, 20.0),
                    Collider::rect(99.0, 9.0),
                ));
            }
        }
    }

    pub(super) fn adopt(&mut self, life: Life, fails_to_restore: bool) {
        (self.life, self.fails_to_restore) = (Some(life), fails_to_restore);
    }

    fn on(&mut self, hook: Hook) {
        let mix = journal().ran(self.life.expect("its scene has adopted it"), hook);
        let odds = mix.filter(|_| self.may_fail).map(|mix| mix.panic_odds);
        if odds.is_some_and(|odds| self.dice.below(odds) < hook.eagerness().pow(2)) {
            hook.panic(self.life);
        }
    }
}

impl Behaviour for Critter {
    fn added(&mut self, _: &mut Cx, _: Entity) {
        self.on(Hook::Added);
    }

    fn restored(&mut self, _: &mut Cx, _: Entity) {
        journal().ran(self.life.expect("its scene has adopted it"), Hook::BehaviourRestored);
        if self.fails_to_restore {
            Hook::BehaviourRestored.panic(self.life);
        }
    }

    fn fixed_update(&mut self, cx: &mut Cx, _: Entity) {
        self.dice.stir(cx.time.game_elapsed().to_bits());
        self.on(Hook::BehaviourFixedUpdate);
    }

    fn update(&mut self, cx: &mut Cx, me: Entity) {
        self.dice.stir(cx.time.game_elapsed().to_bits());
        self.on(Hook::BehaviourUpdate);
        if self.dice.one_in(25) {
            cx.world.destroy(me);
        }
    }

    fn destroyed(&mut self, _: &mut Cx, _: Entity) {
        self.on(Hook::Destroyed);
    }
}
