//! Behaviours: components with code of their own. Click a spinner to turn it the other way.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Spinner {
    radians_per_second: f32,
}

impl Behaviour for Spinner {
    fn wire(wire: &mut BehaviourWire<Self>) {
        wire.on(|spinner, _, _, _: &Clicked| spinner.radians_per_second *= -1.0);
    }

    fn added(&mut self, cx: &mut Cx, me: Entity) {
        cx.world.insert(me, Shape::rect(120.0, 120.0).rounded(16.0).color(Color::SKY_BLUE));
    }

    fn update(&mut self, cx: &mut Cx, me: Entity) {
        if let Some(transform) = cx.world.get_mut::<Transform>(me) {
            transform.rotation += self.radians_per_second * cx.time.dt();
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Spinners;

impl Scene for Spinners {
    const NAME: &str = "spinners";

    fn wire(wire: &mut Wire<Self>) {
        wire.behaviour::<Spinner>();
    }

    fn enter(&mut self, cx: &mut Cx) {
        for (x, radians_per_second) in [(240.0, 0.5), (480.0, 1.0), (720.0, 2.0)] {
            cx.world.spawn((Transform::at(x, 270.0), Spinner { radians_per_second }));
        }
    }
}

fn main() -> std::process::ExitCode {
    Game::new("behaviours").standard_flags().run(Spinners)
}
