//! A small game with one of everything that a save holds. The fixtures were made from it, so its
//! names, its data and its rules must stay as they are.
//!
//! Right walks, Escape opens a menu, B writes the best score, F5 saves, F9 loads, and holding S
//! saves on every frame. Counters saturate, because tests load saves with any number in them.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) fn game() -> Game {
    Game::new("yard").shared(Purse(0)).global(Ledger::default()).scene::<Yard>().scene::<Rest>()
}

/// Four crates fall on a floor while a flag goes up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Yard {
    pub(crate) dropped: u32,
    pub(crate) landed: u32,
    /// How many replies the ledger has sent, one for each `Landing`.
    pub(crate) receipts: u32,
    pub(crate) flag_is_up: bool,
    pub(crate) steps_walked: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    pub(crate) entries: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Purse(pub(crate) u32);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Crate {
    pub(crate) number: u32,
    pub(crate) has_landed: bool,
}

#[derive(Serialize, Deserialize)]
struct Rest;
#[derive(Serialize, Deserialize)]
struct DropCrate;
#[derive(Serialize, Deserialize)]
struct FlagRaised;
#[derive(Serialize, Deserialize)]
struct Landing(u32);
#[derive(Serialize, Deserialize)]
struct Receipt;

fn increment(number: &mut u32) {
    *number = number.saturating_add(1);
}

impl Scene for Yard {
    const NAME: &str = "yard";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::Escape, |_, cx| cx.stack.push(Rest));
        wire.on_press(Key::B, |yard, cx| cx.saves.set_data("best", &(yard.landed, f32::INFINITY)));
        wire.on(|yard, cx, _: &DropCrate| {
            increment(&mut yard.dropped);
            let at = Transform::at(yard.dropped as f32 * 60.0 + cx.rng.range(0.0..10.0), 270.0);
            let body = Body::dynamic().moving(vec2(0.0, 100.0)).spinning(2.0);
            let cargo = Crate { number: yard.dropped, has_landed: false };
            cx.world.spawn((cargo, at, body, Collider::rect(20.0, 20.0), Shape::rect(20.0, 20.0)));
        });
        wire.tagged::<Crate>().on(|yard, cx, me, _: &Collided| {
            let Some(cargo) = cx.world.get_mut::<Crate>(me) else { return };
            if !std::mem::replace(&mut cargo.has_landed, true) {
                increment(&mut yard.landed);
                cx.stack.send(Ledger::NAME, Landing(cargo.number));
                cx.time.freeze_for(0.06);
                cx.camera.shake(4.0, 0.2);
            }
        });
        wire.on(|yard, _, _: &Receipt| increment(&mut yard.receipts));
        wire.on_entity(|yard, _, _, _: &FlagRaised| yard.flag_is_up = true);
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(480.0, 310.0), Body::fixed(), Collider::rect(960.0, 20.0)));
        let rope = cx.world.spawn((Transform::at(800.0, 300.0),));
        let flag = (Name::new("flag"), Transform::at(15.0, 0.0), Shape::rect(30.0, 20.0));
        let flag = cx.world.spawn(flag);
        cx.world.set_parent(flag, rope);
        let hoist = cx.timers.tween(1.0).then(FlagRaised);
        hoist.position(rope, vec2(800.0, 300.0), vec2(800.0, 100.0));
        cx.timers.timer().starting_now().times(4).every(0.25, DropCrate);
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        if cx.input.is_down(Key::Right) {
            increment(&mut self.steps_walked);
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        if cx.input.is_down(Key::S) {
            cx.saves.save("quick");
        }
    }
}

impl Scene for Rest {
    const NAME: &str = "rest";
    const POLICY: Policy = Policy::MODAL;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::Escape, |_, cx| cx.stack.close());
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.button("Go on", |_, cx| cx.stack.close());
    }
}

impl Scene for Ledger {
    const NAME: &str = "ledger";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::F5, |_, cx| cx.saves.with_label("in the yard").save("quick"));
        wire.on_press(Key::F9, |_, cx| cx.saves.load("quick"));
        wire.on(|ledger, cx, &Landing(number)| {
            increment(&mut ledger.entries);
            cx.shared.update(move |purse: &mut Purse| purse.0 = purse.0.saturating_add(number));
            cx.stack.send(Yard::NAME, Receipt);
        });
    }
}
