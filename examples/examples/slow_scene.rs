//! Profiling: one of these three scenes is slow. Run it with `--profile` or `--trace` to find which.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Pond;

impl Scene for Pond {
    const NAME: &str = "pond";

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(480.0, 270.0), Shape::circle(260.0).color(Color::NAVY)));
        cx.stack.launch(Shoal);
        cx.stack.launch(Counter(Crowded(0)));
    }
}

#[derive(Serialize, Deserialize)]
struct Shoal;

impl Scene for Shoal {
    const NAME: &str = "shoal";

    fn enter(&mut self, cx: &mut Cx) {
        for _ in 0..2000 {
            let at = vec2(480.0, 270.0) + cx.rng.direction() * cx.rng.range(0.0..100.0);
            cx.world.spawn((Transform::from(at), Shape::circle(1.5).color(Color::ORANGE)));
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        let all: Vec<_> = cx.world.iter::<&Transform>().map(|(_, fish)| fish.pos).collect();
        let mut crowded = 0;
        // The game's own span gets its own row in the profile. The loop is slow because it compares
        // every fish with every other.
        tracing::debug_span!("keep_apart").in_scope(|| {
            for (row, fish) in cx.world.each::<&mut Transform>() {
                let gaps = all.iter().map(|&other| fish.pos - other);
                let away: Vec2 = gaps.filter(|gap| gap.length_squared() < 64.0).sum();
                fish.pos += away * row.dt();
                crowded += u32::from(away != Vec2::ZERO);
            }
        });
        cx.stack.send(Counter::NAME, Crowded(crowded));
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Crowded(u32);

#[derive(Serialize, Deserialize)]
struct Counter(Crowded);

impl Scene for Counter {
    const NAME: &str = "counter";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|counter, _, crowded: &Crowded| counter.0 = *crowded);
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text(format!("{} fish are crowded", self.0.0));
    }
}

fn main() -> std::process::ExitCode {
    Game::new("slow scene").standard_flags().run(Pond)
}
