//! Hitstop: each bounce freezes the scene for a moment, while the camera shakes in real time.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Bounce;

#[derive(Serialize, Deserialize)]
struct Ball;

impl Scene for Bounce {
    const NAME: &str = "bounce";

    fn wire(wire: &mut Wire<Self>) {
        wire.tagged::<Ball>().on(|_, cx, _, _: &Collided| {
            cx.time.freeze_for(0.25);
            cx.camera.shake(8.0, 0.25);
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        let (shape, solid) = (Shape::circle(24.0).color(Color::GOLD), Collider::circle(24.0));
        cx.world.spawn((Ball, Transform::at(480.0, 120.0), shape, Body::dynamic(), solid));
        let (shape, solid) = (Shape::rect(400.0, 20.0), Collider::rect(400.0, 20.0).bounce(1.0));
        cx.world.spawn((Transform::at(480.0, 460.0), shape, Body::fixed(), solid));
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        view.text(if cx.time.is_frozen() { "Frozen" } else { "Running" });
    }
}

fn main() -> std::process::ExitCode {
    Game::new("hitstop").standard_flags().run(Bounce)
}
