//! Scenes run side by side, on threads of the game's own.

use std::{
    sync::{Arc, Condvar, Mutex},
    time::Duration,
};

use crate::{
    probes::*,
    support::{Outcome, game},
};

#[derive(Default)]
pub(super) struct Rendezvous {
    arrived: Mutex<usize>,
    on_arrival: Condvar,
}

impl Rendezvous {
    /// Blocks until `all` threads have called this, and returns whether they did. That never
    /// happens if scenes run one at a time, so the timeout only ends a failing test.
    pub(super) fn wait_for(&self, all: usize) -> bool {
        let mut arrived = self.arrived.lock().unwrap();
        *arrived += 1;
        self.on_arrival.notify_all();
        let timeout = Duration::from_secs(20);
        !self.on_arrival.wait_timeout_while(arrived, timeout, |it| *it < all).unwrap().1.timed_out()
    }
}

#[tokio::test]
async fn two_scenes_are_inside_their_updates_at_the_same_moment() -> Outcome {
    for workers in [2, 4] {
        let mut game = ProbeGame::stacked(game().workers(workers), &["hud"]).await?;
        let rendezvous = Arc::new(Rendezvous::default());
        let met = ["level", "hud"].map(|scene| {
            let rendezvous = rendezvous.clone();
            game.always(scene, Hook::Update, move |_| rendezvous.wait_for(2))
        });
        game.step(1).await?;
        assert_eq!(met.map(|it| it.take()), [[true], [true]], "on {workers} workers");
    }
    Ok(())
}

#[tokio::test]
async fn requests_apply_in_stack_order_whichever_scene_finishes_first() -> Outcome {
    let mut game = ProbeGame::stacked(game().workers(4), &["hud"]).await?;
    game.once("hud", Hook::Update, |cx| cx.stack.push(Music));
    game.once("level", Hook::Update, |_| std::thread::sleep(Duration::from_millis(50)));
    game.step_with("level", |cx| cx.stack.push(Banner)).await?;
    assert_eq!(game.stack(), ["level", "hud", "banner", "music"]);
    Ok(())
}

#[tokio::test]
async fn one_worker_runs_hundreds_of_scenes() -> Outcome {
    let mut game = ProbeGame::stacked(game().workers(1), &[]).await?;
    game.in_level(|cx| (0..300).for_each(|_| _ = cx.stack.push(Banner))).await?;
    game.step(1).await?;
    assert_eq!(game.take_callers(Hook::Update).len(), 301);
    Ok(())
}
