//! What the history costs in the platformer, whose hero runs back and forth and jumps.

use greenroom::prelude::*;
use greenroom_examples::{Platformer, arcade};

use crate::{
    harness::BlockingGame,
    job::{Baseline, Goal, Job},
    method,
};

const TEN_MINUTES: usize = 36_000;
const FRAMES_EACH_WAY: u32 = 32;

pub(crate) const KEEPING: Job = Job {
    baselines: &[Baseline::in_process("no history", |_| frame(0.0), Goal::Within(1.15))],
    ..Job::new("history", 1, |_| frame(600.0))
};

pub(crate) const MEMORY: Job = Job {
    must_scale_linearly: false,
    max_bytes_each: Some(40e6 / TEN_MINUTES as f64),
    ..Job::new("ten-minutes", TEN_MINUTES, keep)
};

pub(crate) const HOLDING: Job = Job {
    baselines: &[Baseline::in_process("a frame", |_| frame(0.0), Goal::Within(20.0))],
    ..Job::new("rewind-key", 1, |_| worst_rewinding_frame())
};

fn start(seconds: f32) -> BlockingGame {
    BlockingGame::start(arcade().history(seconds).history_memory(usize::MAX), Platformer::default())
}

/// Returns the seconds of each frame of a run there and back.
fn run_and_jump(game: &mut BlockingGame) -> f64 {
    let seconds = method::seconds(|| {
        for keys in [[Key::Right, Key::Space], [Key::Left, Key::Left]] {
            keys.into_iter().for_each(|key| game.headless_mut().press(key));
            game.step(FRAMES_EACH_WAY);
            keys.into_iter().for_each(|key| game.headless_mut().release(key));
        }
    });
    assert_eq!(game.headless().stack(), ["platformer"]);
    seconds / f64::from(2 * FRAMES_EACH_WAY)
}

fn frame(seconds: f32) -> f64 {
    let mut game = start(seconds);
    (0..10).for_each(|_| _ = run_and_jump(&mut game));
    method::median_of(|| run_and_jump(&mut game))
}

fn keep(frames: usize) -> f64 {
    let (mut game, runs) = (start(600.0), frames.div_ceil(2 * FRAMES_EACH_WAY as usize));
    method::start_counting_memory();
    method::median((0..runs).map(|_| run_and_jump(&mut game)).collect())
}

/// Goes back through half a minute, three times. Each frame's least time counts, so that the worst is
/// the engine's and not the machine's.
fn worst_rewinding_frame() -> f64 {
    let (mut game, mut least) = (start(600.0), [f64::INFINITY; 900]);
    (0..30).for_each(|_| _ = run_and_jump(&mut game));
    let end = game.call(async |game| game.snapshot().await);
    for _ in 0..3 {
        game.call(async |game| game.restore(&end).await);
        game.headless_mut().press(Key::R);
        least.iter_mut().for_each(|least| *least = least.min(method::seconds(|| game.step(1))));
    }
    least.into_iter().fold(0.0, f64::max)
}
