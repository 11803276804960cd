//! One game, from its start until nothing is left of it.

use std::time::Duration;

use greenroom::prelude::*;
use tokio::time::{Instant, sleep, timeout};

use super::{
    cast::{self, Actor, DIRECTOR},
    deeds::LOW_LIMITS,
    journal::journal,
    mind::Purse,
    outside::{Disk, Files},
    plan::{Pace, Plan, REMOVE_AFTER},
};

/// Only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) fn game_of(plan: &Plan, workers: usize, disk: &Disk) -> Game {
    let (mut dice, is_live) = (plan.dice, plan.mix.pace == Pace::Live);
    let mut game = cast::with_cast(Game::new("simulation"))
        .seed(dice.roll())
        .workers(workers)
        .collect_faults()
        .fixed_step(plan.step)
        .carry_steps(dice.pick(&[0, 3]))
        .pause_on_blur(dice.one_in(2))
        .patience(PATIENCE.as_secs_f32())
        .stall_limits(if is_live { 0.004 } else { 1.0 }, REMOVE_AFTER)
        .storage(disk.clone())
        .asset_source(Files { is_slow: is_live })
        .shared(Purse(dice.split()))
        .global(Actor::<DIRECTOR>::new(dice.split()));
    game = match dice.below(6) {
        0 => game.global(Actor::<2>::new(dice.split())),
        1 => game.global(Actor::<3>::new(dice.split())),
        2 => game.global(Actor::<6>::new(dice.split())),
        _ => game,
    };
    let limits = LOW_LIMITS.into_iter().filter(|_| plan.mix.has_low_limits);
    limits.fold(game, |game, (limit, _, most)| game.limit(limit, most))
}

/// Starts the game and has `play` take it to its end. Then no scene, task or thread may be left.
pub(super) async fn run<R>(
    plan: &Plan,
    game: Game,
    play: impl AsyncFnOnce(&mut Headless) -> Result<R, Error>,
) -> Result<R, String> {
    journal().start(&plan.mix);
    let threads_before = threads();
    let first = cast::scene(0, { plan.dice }.split());
    let mut game = game.headless(first).await.map_err(|error| format!("no start: {error}"))?;
    let played = timeout(PATIENCE * 10, play(&mut game)).await;
    let played = played.map_err(|_| format!("it hangs after frame {}", game.frames()))?;
    let played = played.map_err(|error| format!("an error after frame {}: {error}", game.frames()));
    let mut left = Ok(());
    if played.is_ok() {
        // Before the game is dropped, which would end them whatever the coordinator had done.
        left = left.and(until_none("scenes", || journal().lives.undropped()).await);
        left = left.and(until_none("tasks", || journal().running_tasks).await);
    }
    drop(game);
    left = left.and(until_none("threads", || threads().saturating_sub(threads_before)).await);
    played.and_then(|played| left.map(|()| played))
}

async fn until_none(what: &str, count: impl Fn() -> usize) -> Result<(), String> {
    let deadline = Instant::now() + PATIENCE;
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
