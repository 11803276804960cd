//! Rocks: a ship among splitting asteroids.

mod hud;
mod rock;
mod ship;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::hud::Hud;
use self::ship::Shot;
pub use self::{rock::Rock, ship::Ship};
use crate::{
    Difficulty, GameOver, assets,
    controls::DOWN,
    look::{self, CYAN, SNOW, VIOLET},
    menus::Pause,
    screen::{CENTER, SCREEN},
};

const WAVES: u8 = 3;
const LIVES: u8 = 3;
const SLOW_MOTION_SECONDS: f32 = 3.0;
const RECHARGE_SECONDS: f32 = 8.0;

/// A game of three waves of rocks, with three lives.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rocks {
    /// The score so far. Smaller rocks are worth more.
    pub score: u32,
    /// Sets the rocks' speed.
    pub difficulty: Difficulty,
    ships_lost: u8,
    wave: u8,
    slow_motion: Option<EffectId>,
    recharge: TimerId,
    on_hud: Hud,
}

#[derive(Serialize, Deserialize)]
struct WaveCleared;

#[derive(Serialize, Deserialize)]
struct ShipLost;

impl Scene for Rocks {
    const NAME: &str = "rocks";

    fn wire(wire: &mut Wire<Self>) {
        Pause::on_escape(wire);
        wire.saves::<(Rock,)>();
        wire.behaviour::<Ship>();
        wire.on_press(DOWN, Self::slow_down);
        wire.on(|rocks, cx, difficulty: &Difficulty| {
            rocks.difficulty = *difficulty;
            rocks.update_hud(cx);
        });
        wire.tagged::<Shot>().on(|_, cx, shot, _: &LeftScreen| cx.world.destroy(shot));
        wire.tagged::<Shot>().on(|rocks, cx, shot, hit: &Collided| rocks.hit(cx, shot, hit.other));
        wire.on(|rocks, cx, _: &WaveCleared| match rocks.wave {
            WAVES.. => GameOver::show(cx, "All clear", rocks.score),
            _ => rocks.next_wave(cx),
        });
        wire.on(|rocks, cx, _: &ShipLost| match rocks.ships_lost {
            LIVES.. => GameOver::show(cx, "Out of ships", rocks.score),
            _ => ship::spawn(cx),
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        self.difficulty = Difficulty::chosen(cx);
        cx.physics.set_gravity(Vec2::ZERO);
        ship::spawn(cx);
        self.next_wave(cx);
        self.on_hud = self.hud(cx);
        cx.stack.launch(self.on_hud.clone());
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        rock::drift(cx, self.difficulty);
        self.check_for_crash(cx);
    }

    fn update(&mut self, cx: &mut Cx) {
        self.update_hud(cx);
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        look::sky(cx, view);
        look::trails(cx, view);
        if self.slow_motion.is_some_and(|effect| cx.time.is_running(effect)) {
            let tint = Shape::rect(SCREEN.x, SCREEN.y).color(VIOLET.alpha(0.1));
            view.screen_shape(CENTER.into(), tint);
        }
    }
}

impl Rocks {
    fn next_wave(&mut self, cx: &mut Cx) {
        self.wave += 1;
        look::float_text(cx, CENTER - vec2(0.0, 70.0), format!("WAVE {}", self.wave), SNOW);
        let ship = cx.world.iter::<(&Ship, &Transform)>().next().map_or(CENTER, |(_, it)| it.1.pos);
        let (count, first) = (self.wave + 3, cx.rng.direction());
        for share in (0..count).map(|index| f32::from(index) / f32::from(count)) {
            let outward = Vec2::from_angle(share * std::f32::consts::TAU).rotate(first);
            let heading = Vec2::from_angle(cx.rng.range(-1.0..1.0)).rotate(-outward);
            let at = (ship + outward * vec2(400.0, 250.0)).rem_euclid(SCREEN);
            Rock::LARGE.spawn(cx, at, heading);
        }
    }

    /// If `target` is a rock, splits it and destroys `striker`.
    fn hit(&mut self, cx: &mut Cx, striker: Entity, target: Entity) {
        let Some((&rock, &at)) = cx.world.one::<(&Rock, &Transform)>(target) else { return };
        self.score += rock.reward();
        cx.world.destroy(striker);
        cx.world.destroy(target);
        rock.split(cx, at.pos);
        assets::play(cx, assets::HIT, 1.5 - rock.radius() / 55.0);
        cx.time.freeze_for(0.04);
        cx.camera.shake(rock.radius() / 7.0, 0.25);
        look::burst(cx, at.pos, rock.color(), 50.0 + rock.radius() * 2.0);
        look::float_text(cx, at.pos, format!("+{}", rock.reward()), rock.color());
        if cx.world.count::<Rock>() == 0 {
            assets::play(cx, assets::FANFARE, 1.0);
            cx.timers.after(1.2, WaveCleared);
        }
    }

    fn check_for_crash(&mut self, cx: &mut Cx) {
        let ships = cx.world.iter::<(&Ship, &Transform)>();
        let mut exposed = ships.filter(|(_, (ship, _))| !cx.timers.is_running(ship.shield));
        let crash = exposed.find_map(|(ship, (_, at))| {
            Some((ship, at.pos, cx.physics.contacts(ship).find(|&it| cx.world.has::<Rock>(it))?))
        });
        drop(exposed);
        let Some((ship, at, rock)) = crash else { return };
        self.ships_lost += 1;
        self.hit(cx, ship, rock);
        cx.time.freeze_for(0.25);
        cx.camera.shake(14.0, 0.6);
        look::burst(cx, at, CYAN, 220.0);
        assets::play(cx, assets::BLAST, 1.0);
        cx.timers.after(1.2, ShipLost);
    }

    fn slow_down(&mut self, cx: &mut Cx) {
        let ship = cx.world.single::<Ship>().filter(|_| !cx.timers.is_running(self.recharge));
        if let Some(ship) = ship {
            let effect = cx.time.effect().lasting(SLOW_MOTION_SECONDS).except(ship);
            self.slow_motion = Some(effect.scale_by(0.35));
            self.recharge = cx.timers.after(RECHARGE_SECONDS, ());
            assets::play(cx, assets::SLOW, 1.0);
        }
    }

    fn hud(&self, cx: &Cx) -> Hud {
        Hud {
            score: self.score,
            lives: LIVES.saturating_sub(self.ships_lost),
            wave: self.wave,
            charge: 1.0 - cx.timers.time_left(self.recharge).unwrap_or(0.0) / RECHARGE_SECONDS,
            difficulty: self.difficulty,
        }
    }

    fn update_hud(&mut self, cx: &mut Cx) {
        let latest = self.hud(cx);
        if latest != self.on_hud {
            self.on_hud = latest.clone();
            cx.stack.send(Hud::NAME, latest);
        }
    }
}
