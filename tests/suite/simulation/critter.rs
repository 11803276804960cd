//! A behaviour whose hooks report to the checker and panic at random. One critter in three is also
//! a ball that falls to a floor, so that there are contacts.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{checker::checker, hook::Hook, lifecycles::InstanceId, rng::Rng};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Critter {
    rng: Rng,
    may_fail: bool,
    #[serde(skip)]
    instance: Option<InstanceId>,
    #[serde(skip)]
    fails_to_restore: bool,
}

impl Critter {
    pub(super) fn spawn(instance: InstanceId, mut rng: Rng, may_fail: bool, cx: &mut Cx) {
        let has_body = rng.one_in(3);
        let critter = Self { rng, may_fail, instance: Some(instance), fails_to_restore: false };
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

    /// Sets the fields that a save leaves out. The scene calls this from `restored`.
    pub(super) fn attach_to(&mut self, instance: InstanceId, fails_to_restore: bool) {
        (self.instance, self.fails_to_restore) = (Some(instance), fails_to_restore);
    }

    fn on(&mut self, hook: Hook) {
        let settings = checker().ran(self.instance.expect("its scene has adopted it"), hook);
        let odds = settings.filter(|_| self.may_fail).map(|settings| settings.panic_odds);
        if odds.is_some_and(|odds| self.rng.below(odds) < hook.weight().pow(2)) {
            hook.panic(self.instance);
        }
    }
}

impl Behaviour for Critter {
    fn added(&mut self, _: &mut Cx, _: Entity) {
        self.on(Hook::Added);
    }

    fn restored(&mut self, _: &mut Cx, _: Entity) {
        checker().ran(self.instance.expect("its scene has adopted it"), Hook::BehaviourRestored);
        if self.fails_to_restore {
            Hook::BehaviourRestored.panic(self.instance);
        }
    }

    fn fixed_update(&mut self, cx: &mut Cx, _: Entity) {
        self.rng.mix_in(cx.time.game_elapsed().to_bits());
        self.on(Hook::BehaviourFixedUpdate);
    }

    fn update(&mut self, cx: &mut Cx, me: Entity) {
        self.rng.mix_in(cx.time.game_elapsed().to_bits());
        self.on(Hook::BehaviourUpdate);
        if self.rng.one_in(25) {
            cx.world.destroy(me);
        }
    }

    fn destroyed(&mut self, _: &mut Cx, _: Entity) {
        self.on(Hook::Destroyed);
    }
}
