//! How a measurement is taken, and reported to the process that asked for it.
//!
//! The programs in `tests/peers` include this file, so that every engine is timed alike.
#![allow(dead_code, reason = "each program uses a part")]

use std::{
    env, fs,
    sync::Mutex,
    time::{Duration, Instant},
};

/// A batch of repeats is long enough that starting it costs nothing, and short enough that few
/// batches are interrupted.
const MIN_BATCH_TIME: Duration = Duration::from_millis(4);
const MIN_TOTAL_TIME: Duration = Duration::from_millis(300);
const MIN_SAMPLES: usize = 7;

static EARLIER_PEAK: Mutex<f64> = Mutex::new(0.0);

/// Runs one side of a job at the given size, and returns the seconds that it measured.
pub(crate) type Run = fn(usize) -> f64;

/// Returns the median seconds of one repeat. The argument of `run` is how many repeats to do.
pub(crate) fn per_repeat(mut run: impl FnMut(u32)) -> f64 {
    run(3);
    let mut repeats = 1;
    while seconds(|| run(repeats)) < MIN_BATCH_TIME.as_secs_f64() {
        repeats *= 2;
    }
    median_of(|| seconds(|| run(repeats)) / f64::from(repeats))
}

/// Returns the median seconds of a frame over exactly `frames` frames, for work that changes as it
/// goes on.
pub(crate) fn per_frame(frames: u32, mut step: impl FnMut(u32)) -> f64 {
    const FRAMES_PER_BATCH: u32 = 4;
    let batches = (0..frames / FRAMES_PER_BATCH)
        .map(|_| seconds(|| step(FRAMES_PER_BATCH)) / f64::from(FRAMES_PER_BATCH));
    median(batches.collect())
}

/// Returns the median of many calls of `sample`, which times a part of its own work and returns the
/// seconds.
pub(crate) fn median_of(mut sample: impl FnMut() -> f64) -> f64 {
    let (start, mut samples) = (Instant::now(), Vec::new());
    while samples.len() < MIN_SAMPLES || start.elapsed() < MIN_TOTAL_TIME {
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

/// If the arguments are `--measure JOB SIDE SIZE`, runs that side and prints its seconds and bytes
/// as the last line. Otherwise returns false.
///
/// Each measurement has a process of its own, since peak memory only grows.
pub(crate) fn answer(find: impl FnOnce(&str, &str) -> Option<Run>) -> bool {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [flag, job, side, size] = &arguments[..] else { return false };
    if flag != "--measure" {
        return false;
    }
    let run = find(job, side).unwrap_or_else(|| panic!("there is no side `{side}` of `{job}`"));
    start_counting_memory();
    let seconds = run(size.parse().expect("the size is a whole number"));
    println!("{seconds} {}", peak_memory() - *EARLIER_PEAK.lock().unwrap());
    true
}

/// Leaves the memory that has been taken so far out of the measurement.
pub(crate) fn start_counting_memory() {
    // This lowers Linux's record of the peak to the present size.
    fs::write("/proc/self/clear_refs", "5").ok();
    *EARLIER_PEAK.lock().unwrap() = peak_memory();
}

/// Returns the peak resident size in bytes. Only Linux reports it; elsewhere it is NaN.
fn peak_memory() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = line.and_then(|line| line.split_whitespace().next()?.parse::<f64>().ok());
    kibibytes.map_or(f64::NAN, |it| it * 1024.0)
}
