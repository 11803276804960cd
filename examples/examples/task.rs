//! An async task: primes are counted while the square keeps turning.

use greenroom::{JobId, prelude::*};
use serde::{Deserialize, Serialize};

const LIMIT: u32 = 200_000;
const SLICE: u32 = 10_000;

#[derive(Serialize, Deserialize)]
struct Counted(usize);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Primes {
    task: Option<JobId>,
    count: Option<usize>,
}

async fn count_primes() -> Counted {
    let is_prime = |number: &u32| (2..=number.isqrt()).all(|it| !number.is_multiple_of(it));
    let mut count = 0;
    for start in (0..LIMIT).step_by(SLICE as usize) {
        count += (start.max(2)..start + SLICE).filter(is_prime).count();
        // A browser has one thread, so frames are drawn only while the task waits.
        greenroom::sleep(0.0).await;
    }
    Counted(count)
}

impl Scene for Primes {
    const NAME: &str = "primes";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|primes, _, Counted(count): &Counted| primes.count = Some(*count));
    }

    fn enter(&mut self, cx: &mut Cx) {
        let square = Shape::rect(60.0, 60.0).color(Color::GOLD);
        let square = cx.world.spawn((Transform::at(480.0, 130.0), square));
        cx.timers.tween(2.0).forever().rotation(square, 0.0, std::f32::consts::TAU);
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            if self.task.is_some_and(|task| cx.tasks.is_running(task)) {
                view.text("Counting…");
                return;
            }
            if let Some(count) = self.count {
                view.text(format!("{count} primes below {LIMIT}"));
            }
            view.button("Count", |primes, cx| primes.task = Some(cx.tasks.spawn(count_primes())));
        });
    }
}

fn main() -> std::process::ExitCode {
    Game::new("task").standard_flags().run(Primes::default())
}
