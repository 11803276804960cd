//! A plugin: in every scene, an entity with a `Lifespan` fades out and is then destroyed.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

/// The seconds until the entity is destroyed.
#[derive(Serialize, Deserialize)]
struct Lifespan(f32);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lifespans;

impl Plugin for Lifespans {
    fn wire(wire: &mut Wire<Self>) {
        wire.tagged::<Lifespan>().on(|_, cx, it, _: &Added| cx.world.insert(it, Opacity(1.0)));
        wire.at(Phase::AfterUpdate, |_, cx| {
            for (row, (left, opacity)) in cx.world.each::<(&mut Lifespan, &mut Opacity)>() {
                left.0 -= row.dt();
                opacity.0 = left.0.clamp(0.0, 1.0);
                if left.0 <= 0.0 {
                    row.destroy();
                }
            }
        });
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Candles;

impl Scene for Candles {
    const NAME: &str = "candles";

    fn enter(&mut self, cx: &mut Cx) {
        for seconds in [1.0, 2.0, 3.0] {
            let flame = Shape::circle(40.0).color(Color::ORANGE);
            cx.world.spawn((Transform::at(240.0 * seconds, 270.0), flame, Lifespan(seconds)));
        }
    }
}

fn main() -> std::process::ExitCode {
    Game::new("plugin").standard_flags().plugin(Lifespans).run(Candles)
}
