//! A blocking wrapper around `Headless`, and the moving entities that most jobs use.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};
use tokio::runtime::{Builder, Runtime};

use crate::{layout, method};

pub(crate) struct BlockingGame {
    game: Headless,
    runtime: Runtime,
}

impl BlockingGame {
    pub(crate) fn start(game: Game, first: impl Into<AnyScene>) -> Self {
        let runtime = Builder::new_current_thread().build().unwrap();
        Self { game: runtime.block_on(game.headless(first)).unwrap(), runtime }
    }

    pub(crate) fn step(&mut self, frames: u32) {
        self.runtime.block_on(self.game.step(frames)).unwrap();
    }

    pub(crate) fn with<S: Scene, R: Send + 'static>(
        &mut self,
        visit: impl FnOnce(&mut S, &mut Cx) -> R + Send + 'static,
    ) -> R {
        self.runtime.block_on(self.game.with(visit)).unwrap()
    }

    pub(crate) fn call<R>(
        &mut self,
        call: impl AsyncFnOnce(&mut Headless) -> Result<R, Error>,
    ) -> R {
        self.runtime.block_on(call(&mut self.game)).unwrap()
    }

    pub(crate) fn resize(&mut self, width: u32, height: u32) {
        self.game.resize(width, height, 1.0);
    }

    pub(crate) fn screenshot(&mut self, png: &std::path::Path) {
        self.runtime.block_on(self.game.screenshot(png)).unwrap();
    }

    pub(crate) fn headless(&self) -> &Headless {
        &self.game
    }

    pub(crate) fn headless_mut(&mut self) -> &mut Headless {
        &mut self.game
    }

    /// Returns the median seconds of a whole frame.
    pub(crate) fn time_frames(&mut self) -> f64 {
        method::per_repeat(|frames| self.step(frames))
    }
}

pub(crate) fn game() -> Game {
    Game::new("speed")
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Velocity(pub(crate) Vec2);

pub(crate) fn drifters(count: usize) -> impl Iterator<Item = (Transform, Velocity)> {
    let all = (0..count).map(layout::drifter);
    all.map(|([x, y], velocity)| (Transform::at(x, y), Velocity(velocity.into())))
}

pub(crate) fn spawn_drifters(cx: &mut Cx, count: usize) {
    for drifter in drifters(count) {
        cx.world.spawn(drifter);
    }
}

pub(crate) fn bare_drifters(count: usize) -> hecs::World {
    let mut world = hecs::World::new();
    for drifter in drifters(count) {
        world.spawn(drifter);
    }
    world
}
