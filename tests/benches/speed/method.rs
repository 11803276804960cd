//! How a figure is taken and handed over. The peers include this file, so all are timed alike.
#![allow(dead_code, reason = "each program uses a part")]

use std::{
    env, fs,
    time::{Duration, Instant},
};

/// Long enough that starting a batch costs nothing, and short enough that few are interrupted.
const BATCH: Duration = Duration::from_millis(4);
const WHOLE: Duration = Duration::from_millis(300);
const FEWEST_BATCHES: usize = 7;

/// Does one side of a job at a size, and returns its seconds.
pub(crate) type Run = fn(usize) -> f64;

/// The median seconds of one repeat. `run` is told how many repeats to do.
pub(crate) fn per_repeat(mut run: impl FnMut(u32)) -> f64 {
    run(3);
    let mut repeats = 1;
    while seconds(|| run(repeats)) < BATCH.as_secs_f64() {
        repeats *= 2;
    }
    median_of(|| seconds(|| run(repeats)) / f64::from(repeats))
}

/// The median seconds of a frame over exactly these frames, for work that changes as it goes on.
pub(crate) fn per_frame(frames: u32, mut step: impl FnMut(u32)) -> f64 {
    const AT_ONCE: u32 = 4;
    let batches = (0..frames / AT_ONCE).map(|_| seconds(|| step(AT_ONCE)) / f64::from(AT_ONCE));
    median(batches.collect())
}

/// The median of many samples, for work that times a part of itself.
pub(crate) fn median_of(mut sample: impl FnMut() -> f64) -> f64 {
    let (start, mut samples) = (Instant::now(), Vec::new());
    while samples.len() < FEWEST_BATCHES || start.elapsed() < WHOLE {
        samples.push(sample());
    }
    median(samples)
}

pub(crate) fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub(crate) fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Answers `--measure JOB SIDE SIZE` with a last line of seconds and bytes. False without that flag.
///
/// Each figure has a process of its own, since peak memory only grows.
pub(crate) fn answer(find: impl FnOnce(&str, &str) -> Option<Run>) -> bool {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [flag, job, side, size] = &arguments[..] else { return false };
    if flag != "--measure" {
        return false;
    }
    let run = find(job, side).unwrap_or_else(|| panic!("there is no side `{side}` of `{job}`"));
    let before = peak_memory();
    let seconds = run(size.parse().expect("the size is a whole number"));
    println!("{seconds} {}", peak_memory() - before);
    true
}

/// In bytes. Only Linux reports it; elsewhere it is NaN.
fn peak_memory() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = line.and_then(|line| line.split_whitespace().next()?.parse::<f64>().ok());
    kibibytes.map_or(f64::NAN, |it| it * 1024.0)
}
