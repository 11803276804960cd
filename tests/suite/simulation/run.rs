//! Builds and runs one game, and checks that it leaves nothing behind.

use std::time::Duration;

use greenroom::prelude::*;
use tokio::time::{Instant, sleep, timeout};

use super::{
    actions::LOW_LIMITS,
    checker::checker,
    faulty_io::{FaultyAssets, FaultyStorage},
    plan::{Plan, REMOVE_AFTER, Timing},
    scene_state::SharedRng,
    scenes::{self, DIRECTOR, SimScene},
};

/// Only a failure waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

pub(super) fn build_game(plan: &Plan, workers: usize, storage: &FaultyStorage) -> Game {
    let (mut rng, is_real_time) = (plan.rng, plan.settings.timing == Timing::RealTime);
    let mut game = scenes::with_scenes(Game::new("simulation"))
        .seed(rng.next_u64())
        .workers(workers)
        .collect_faults()
        .fixed_step(plan.step)
        .carry_steps(rng.pick(&[0, 3]))
        .pause_on_blur(rng.one_in(2))
        .patience(TIMEOUT.as_secs_f32())
        .stall_limits(if is_real_time { 0.004 } else { 1.0 }, REMOVE_AFTER)
        .storage(storage.clone())
        .asset_source(FaultyAssets { is_slow: is_real_time })
        .shared(SharedRng(rng.split()));
    let director = SimScene::<DIRECTOR>::new(rng.split());
    game = match rng.below(6) {
        _ if plan.settings.is_online => game,
        0 => game.global(director).global(SimScene::<2>::new(rng.split())),
        1 => game.global(director).global(SimScene::<3>::new(rng.split())),
        2 => game.global(director).global(SimScene::<6>::new(rng.split())),
        _ => game.global(director),
    };
    let limits = LOW_LIMITS.into_iter().filter(|_| plan.settings.has_low_limits);
    limits.fold(game, |game, (limit, _, most)| game.limit(limit, most))
}

/// Starts the game and has `play` take it to its end. Then no scene, task or thread may be left.
pub(super) async fn run<R>(
    plan: &Plan,
    game: Game,
    play: impl AsyncFnOnce(&mut Headless) -> Result<R, Error>,
) -> Result<R, String> {
    checker().start(&plan.settings);
    let threads_before = threads();
    let first = scenes::new_scene(0, { plan.rng }.split());
    let mut game = game.headless(first).await.map_err(|error| format!("no start: {error}"))?;
    let played = timeout(TIMEOUT * 10, play(&mut game)).await;
    let played = played.map_err(|_| format!("it hangs after frame {}", game.frames()))?;
    let played = played.map_err(|error| format!("an error after frame {}: {error}", game.frames()));
    let mut left = Ok(());
    if played.is_ok() {
        // These are checked before the game is dropped, since that would end scenes and tasks even
        // if quitting had not.
        left = left.and(wait_for_zero("scenes", || checker().lifecycles.undropped_count()).await);
        left = left.and(wait_for_zero("tasks", || checker().running_tasks).await);
    }
    drop(game);
    left = left.and(wait_for_zero("threads", || threads().saturating_sub(threads_before)).await);
    played.and_then(|played| left.map(|()| played))
}

async fn wait_for_zero(what: &str, count: impl Fn() -> usize) -> Result<(), String> {
    let deadline = Instant::now() + TIMEOUT;
    while count() > 0 {
        if Instant::now() > deadline {
            return Err(format!("{} {what} are left after the game has quit", count()));
        }
        sleep(Duration::from_millis(1)).await;
    }
    Ok(())
}

fn threads() -> usize {
    std::fs::read_dir("/proc/self/task").expect("Linux lists a process's threads").count()
}
