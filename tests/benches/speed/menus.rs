//! Frames of a menu, and of a list that scrolls.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    harness::{self, BlockingGame},
    job::{Baseline, Goal, Job},
    method,
};

pub(crate) const MENU: Job = Job::new("menu", 12, |controls| {
    BlockingGame::start(harness::game(), Menu(controls)).time_frames()
});

pub(crate) const LIST: Job = Job {
    baselines: &[Baseline::in_process("100 rows", |_| scrolling(100), Goal::Within(2.0))],
    ..Job::new("list", 10_000, scrolling)
};

#[derive(Serialize, Deserialize)]
struct Menu(usize);

impl Scene for Menu {
    const NAME: &str = "menu";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            view.text("Options").size(32.0);
            for index in 0..self.0 / 3 {
                view.button(format!("Button {index}"), |_, _| ());
                view.toggle(format!("Toggle {index}"), true, |_, _, _| ());
                view.slider(format!("Slider {index}"), 0.5, 0.0..=1.0, |_, _, _| ());
            }
        });
    }
}

#[derive(Serialize, Deserialize)]
struct List(usize);

impl Scene for List {
    const NAME: &str = "list";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        let row = |view: &mut View<Self>, index| _ = view.button(format!("Row {index}"), |_, _| ());
        view.list("rows", self.0, 50.0, row).height(500.0);
    }
}

/// Each frame scrolls by a notch of the wheel, from one end of the list to the other and back.
fn scrolling(rows: usize) -> f64 {
    let mut game = BlockingGame::start(harness::game(), List(rows));
    game.headless_mut().point_at(vec2(100.0, 100.0));
    let (notches_each_way, mut frame) = ((rows * 50 - 500) / 60, 0);
    method::per_repeat(|frames| {
        for _ in 0..frames {
            let is_going_down = (frame / notches_each_way).is_multiple_of(2);
            game.headless_mut().scroll(vec2(0.0, if is_going_down { -1.0 } else { 1.0 }));
            game.step(1);
            frame += 1;
        }
    })
}
