//! A split screen: two scenes, each with its own world and camera, clipped to half of the screen.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Race;

impl Scene for Race {
    const NAME: &str = "race";

    fn enter(&mut self, cx: &mut Cx) {
        let players =
            [(0.0, [Key::A, Key::D], "A and D"), (480.0, [Key::Left, Key::Right], "← and →")];
        for (x, keys, hint) in players {
            let half = Rect::new(x + 2.0, 0.0, 476.0, 540.0);
            cx.stack.push(Lane { half, keys, hint: hint.into(), distance: 0.0 });
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Lane {
    half: Rect,
    keys: [Key; 2],
    hint: String,
    distance: f32,
}

impl Scene for Lane {
    const NAME: &str = "lane";
    const POLICY: Policy = Policy::ALONGSIDE;

    fn enter(&mut self, cx: &mut Cx) {
        cx.effects.scene.clip = Some(self.half);
        cx.camera.set_viewport(self.half);
        for post in -20..100_i16 {
            let at = Transform::at(f32::from(post) * 90.0, 40.0);
            cx.world.spawn((at, Shape::rect(8.0, 60.0).color(Color::SKY_BLUE)));
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        self.distance += cx.input.axis(self.keys[0], self.keys[1]) * 300.0 * cx.time.dt();
        cx.camera.set_position(vec2(self.distance, 0.0));
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.backdrop(Color::hex(0x1d2547));
        view.shape(
            Transform::at(self.distance, 40.0).z(1.0),
            Shape::circle(20.0).color(Color::GOLD),
        );
        view.text(format!("{}: {:.0} m", self.hint, self.distance / 10.0));
    }
}

fn main() -> std::process::ExitCode {
    Game::new("split screen").standard_flags().run(Race)
}
