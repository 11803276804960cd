//! Jobs in which the engine has to match what a frame draws with what the frame before drew.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    harness::{self, BlockingGame},
    job::Job,
};

pub(crate) const CHANGING_CONTROLS: Job = Job::new("changing-controls", 200, changing_controls);
pub(crate) const TELEPORTED_EMITTERS: Job =
    Job::new("teleported-emitters", 1_000, teleported_emitters);

/// In every frame, each button moves up by one place.
#[derive(Serialize, Deserialize)]
struct Carousel {
    buttons: usize,
    first: usize,
}

impl Scene for Carousel {
    const NAME: &str = "carousel";

    fn update(&mut self, _: &mut Cx) {
        self.first += 1;
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        for place in 0..self.buttons {
            view.button(((self.first + place) % self.buttons).to_string(), |_, _| ());
        }
    }
}

fn changing_controls(buttons: usize) -> f64 {
    BlockingGame::start(harness::game(), Carousel { buttons, first: 0 }).time_frames()
}

/// Each emitter is a child of the one before it, and all are teleported in every frame.
#[derive(Serialize, Deserialize)]
struct Chain(Vec<Entity>);

impl Scene for Chain {
    const NAME: &str = "chain";

    fn update(&mut self, cx: &mut Cx) {
        self.0.iter().for_each(|&link| cx.world.teleport(link, Vec2::ZERO));
    }
}

fn teleported_emitters(count: usize) -> f64 {
    let mut game = BlockingGame::start(harness::game(), Chain(Vec::new()));
    game.with(move |chain: &mut Chain, cx| {
        for _ in 0..count {
            let link = cx.world.spawn((Emitter::new(60.0).lifetime(0.05, 0.05),));
            chain.0.last().into_iter().for_each(|&parent| cx.world.set_parent(link, parent));
            chain.0.push(link);
        }
    });
    game.time_frames()
}
