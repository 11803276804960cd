//! A game with a bug in it, which docs/inspector.md finds with the timeline.
//!
//! Each orb should shield the runner for two seconds, which is long enough to cross the fire.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

const GROUND: f32 = 330.0;

#[derive(Serialize, Deserialize)]
struct Runner {
    lives: u32,
    shielded: bool,
}

#[derive(Serialize, Deserialize)]
struct Orb;

#[derive(Serialize, Deserialize)]
struct Fire;

#[derive(Serialize, Deserialize)]
struct ShieldEnded;

#[derive(Serialize, Deserialize)]
pub(crate) struct Course;

impl Scene for Course {
    const NAME: &str = "course";

    fn wire(wire: &mut Wire<Self>) {
        wire.saves::<(Orb, Fire)>();
        wire.tagged::<Runner>().on(|_, cx, runner, hit: &Collided| {
            if cx.world.has::<Orb>(hit.other) {
                cx.world.destroy(hit.other);
                set_shield(cx, runner, true);
                cx.timers.timer().on(runner).after(2.0, ShieldEnded);
            } else if let Some(runner) = cx.world.get_mut::<Runner>(runner) {
                runner.lives -= u32::from(!runner.shielded);
            }
        });
        wire.on_entity(|_, cx, runner, _: &ShieldEnded| set_shield(cx, runner, false));
    }

    fn enter(&mut self, cx: &mut Cx) {
        let thing = |x, side, color| {
            let shape = Shape::rect(side, side).rounded(side / 3.0).color(color);
            (Transform::at(x, GROUND - 20.0), shape, Collider::rect(side, side).sensor())
        };
        for x in [130.0, 310.0] {
            let orb = cx.world.spawn(thing(x, 20.0, Color::CYAN));
            cx.world.insert(orb, Orb);
        }
        let fire = cx.world.spawn(thing(460.0, 40.0, Color::ORANGE));
        cx.world.insert(fire, Fire);
        cx.world.spawn((
            Transform::at(480.0, GROUND + 4.0),
            Shape::rect(960.0, 8.0).color(Color::GRAY),
        ));
        cx.world.spawn((
            Name::new("runner"),
            Runner { lives: 3, shielded: false },
            Transform::at(40.0, GROUND - 20.0).z(1.0),
            Shape::rect(28.0, 40.0).rounded(6.0),
            Body::dynamic().moving(vec2(120.0, 0.0)).gravity_scale(0.0),
            Collider::rect(28.0, 40.0),
        ));
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        for (_, runner) in cx.world.iter::<&Runner>() {
            view.text(format!("Lives: {}", runner.lives));
        }
    }
}

fn set_shield(cx: &mut Cx, runner: Entity, is_on: bool) {
    if let Some((runner, shape)) = cx.world.one::<(&mut Runner, &mut Shape)>(runner) {
        runner.shielded = is_on;
        shape.color = if is_on { Color::CYAN } else { Color::WHITE };
    }
}

fn main() -> std::process::ExitCode {
    Game::new("shield").standard_flags().history(60.0).scene::<Course>().run(Course)
}
