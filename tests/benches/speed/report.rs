//! Runs the sides of each job in turn, and prints how they compare.

use std::{
    env,
    path::PathBuf,
    process::{Command, Stdio},
};

use crate::{
    job::{Goal, Job, OURS},
    method::median,
};

const MAX_GROWTH: f64 = 12.0;

pub(crate) struct Options {
    pub(crate) rounds: usize,
    /// The folder that holds each peer's target folder. Without it, the peers' rows say "not run".
    pub(crate) peers: Option<PathBuf>,
}

struct Measurement {
    seconds: f64,
    bytes: f64,
}

/// The program to run, the name of the side that it is asked to measure, and the size.
type Side = (PathBuf, &'static str, usize);

impl Default for Options {
    fn default() -> Self {
        Self { rounds: 5, peers: env::var_os("PEERS_TARGET_DIR").map(Into::into) }
    }
}

impl Options {
    pub(crate) fn print_comparison(&self, jobs: &[&Job]) -> Result<(), String> {
        print_row(["job", "size", OURS, "against", "its time", "greenroom is", "reach", ""]);
        jobs.iter().try_for_each(|job| self.compare(job))
    }

    fn compare(&self, job: &Job) -> Result<(), String> {
        let mut sides = vec![(this_program(), OURS, job.size)];
        for baseline in job.baselines {
            let peer = self.peers.as_ref().map(|it| it.join(baseline.name).join("release/speed"));
            let program = baseline.run.map(|_| this_program()).or(peer);
            sides.extend(program.map(|program| (program, baseline.name, job.size)));
        }
        let figures = self.measure_alternately(job, &sides)?;
        let (ours, size) = (&figures[0], job.size.to_string());
        let our_time = format_time(ours.seconds);
        let print =
            |[a, b, c, d, e]: [&str; 5]| print_row([job.name, &size, &our_time, a, b, c, d, e]);
        if job.baselines.is_empty() {
            print([""; 5]);
        }
        for baseline in job.baselines {
            let Some(index) = sides.iter().position(|side| side.1 == baseline.name) else {
                print([baseline.name, "not run", "", "", ""]);
                continue;
            };
            let ratio = ours.seconds / figures[index].seconds;
            let (goal, verdict) = match baseline.goal {
                Goal::None => (String::new(), ""),
                Goal::TimesFaster(least) => {
                    (format!("{least}x faster"), verdict_text(ratio * least <= 1.0))
                }
                Goal::Within(most) => (format!("within {most}x"), verdict_text(ratio <= most)),
            };
            let compared = match baseline.goal {
                Goal::Within(_) => format!("{ratio:.2}x"),
                _ if ratio > 1.0 => format!("{ratio:.2}x"),
                _ => format!("{:.2}x faster", 1.0 / ratio),
            };
            print([baseline.name, &format_time(figures[index].seconds), &compared, &goal, verdict]);
        }
        if let Some(most) = job.max_bytes_each {
            let each = ours.bytes / job.size as f64;
            let goal = format!("under {}", format_memory(most));
            print_row([
                job.name,
                &size,
                &format_memory(each),
                "memory each",
                "",
                "",
                &goal,
                verdict_text(each < most),
            ]);
        }
        Ok(())
    }

    pub(crate) fn print_growth(&self, jobs: &[&Job]) -> Result<(), String> {
        print_row(["job", "size", "at that", "", "at tenfold", "growth", "reach", ""]);
        for job in jobs.iter().filter(|job| job.size > 1) {
            let sides = [job.size, job.size * 10].map(|size| (this_program(), OURS, size));
            let figures = self.measure_alternately(job, &sides)?;
            let print = |what, show: fn(f64) -> String, small: f64, large: f64| {
                let (size, growth) = (job.size.to_string(), format!("{:.1}x", large / small));
                let goal = format!("within {MAX_GROWTH}x");
                let verdict = verdict_text(large / small <= MAX_GROWTH);
                let (goal, verdict) =
                    if job.must_scale_linearly { (&*goal, verdict) } else { ("", "") };
                print_row([
                    job.name,
                    &size,
                    &show(small),
                    what,
                    &show(large),
                    &growth,
                    goal,
                    verdict,
                ]);
            };
            print("time", format_time, figures[0].seconds, figures[1].seconds);
            print("peak memory", format_memory, figures[0].bytes, figures[1].bytes);
        }
        Ok(())
    }

    /// Returns the median measurement of each side. The sides alternate, so that a period in which
    /// the machine is busy slows them all.
    fn measure_alternately(&self, job: &Job, sides: &[Side]) -> Result<Vec<Measurement>, String> {
        let round = |_| sides.iter().map(|side| measure(job, side)).collect();
        let rounds: Vec<Vec<_>> = (0..self.rounds).map(round).collect::<Result<_, _>>()?;
        let median_at = |index: usize| Measurement {
            seconds: median(rounds.iter().map(|round| round[index].seconds).collect()),
            bytes: median(rounds.iter().map(|round| round[index].bytes).collect()),
        };
        Ok((0..sides.len()).map(median_at).collect())
    }
}

fn measure(job: &Job, (program, side, size): &Side) -> Result<Measurement, String> {
    let failed = |why: String| format!("cannot measure `{}` of {side}: {why}", job.name);
    let mut command = Command::new(program);
    command.args(["--measure", job.name, side, &size.to_string()]).stderr(Stdio::inherit());
    let output = command.output().map_err(|error| {
        failed(format!("{}: {error}. `tests/bench` builds it.", program.display()))
    })?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let figures = printed.lines().last().and_then(|line| {
        let (seconds, bytes) = line.split_once(' ')?;
        Some(Measurement { seconds: seconds.parse().ok()?, bytes: bytes.parse().ok()? })
    });
    let figures = figures.filter(|_| output.status.success());
    figures.ok_or_else(|| failed(format!("it gave no figures ({}).", output.status)))
}

fn this_program() -> PathBuf {
    env::current_exe().expect("a running program has a path")
}

fn print_row([job, size, ours, baseline, theirs, ratio, goal, verdict]: [&str; 8]) {
    let ours = format!("{job:<11} {size:>6} {ours:>10}");
    let line = format!("{ours}  {baseline:<13} {theirs:>10} {ratio:>14}  {goal:<14} {verdict}");
    println!("{}", line.trim_end());
}

fn verdict_text(is_met: bool) -> &'static str {
    if is_met { "met" } else { "SHORT" }
}

fn format_time(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.0} ns", seconds * 1e9),
        1e-6..1e-3 => format!("{:.1} µs", seconds * 1e6),
        _ => format!("{:.2} ms", seconds * 1e3),
    }
}

fn format_memory(bytes: f64) -> String {
    match bytes / 1024.0 {
        kibibytes @ ..1024.0 => format!("{kibibytes:.1} KiB"),
        kibibytes => format!("{:.1} MiB", kibibytes / 1024.0),
    }
}
