//! Running each side in turn, and printing how they compare.

use std::{
    env,
    path::PathBuf,
    process::{Command, Stdio},
};

use crate::{
    job::{Job, OURS, Reach},
    method::median,
};

const MOST_GROWTH: f64 = 12.0;

pub(crate) struct Plan {
    pub(crate) rounds: usize,
    /// The folder that holds each peer's target folder. Without it, their rows say "not run".
    pub(crate) peers: Option<PathBuf>,
}

struct Figures {
    seconds: f64,
    bytes: f64,
}

/// A program, the side that it is asked for, and the size.
type Side = (PathBuf, &'static str, usize);

impl Default for Plan {
    fn default() -> Self {
        Self { rounds: 5, peers: env::var_os("PEERS_TARGET_DIR").map(Into::into) }
    }
}

impl Plan {
    pub(crate) fn print_comparison(&self, jobs: &[&Job]) -> Result<(), String> {
        row(["job", "size", OURS, "against", "its time", "greenroom is", "reach", ""]);
        jobs.iter().try_for_each(|job| self.compare(job))
    }

    fn compare(&self, job: &Job) -> Result<(), String> {
        let mut sides = vec![(this_program(), OURS, job.size)];
        for rival in job.rivals {
            let peer = self.peers.as_ref().map(|it| it.join(rival.name).join("release/speed"));
            let program = rival.run.map(|_| this_program()).or(peer);
            sides.extend(program.map(|program| (program, rival.name, job.size)));
        }
        let figures = self.take_turns(job, &sides)?;
        let (ours, size) = (&figures[0], job.size.to_string());
        let our_time = time(ours.seconds);
        let print = |[a, b, c, d, e]: [&str; 5]| row([job.name, &size, &our_time, a, b, c, d, e]);
        if job.rivals.is_empty() {
            print([""; 5]);
        }
        for rival in job.rivals {
            let Some(place) = sides.iter().position(|side| side.1 == rival.name) else {
                print([rival.name, "not run", "", "", ""]);
                continue;
            };
            let ratio = ours.seconds / figures[place].seconds;
            let (reach, verdict) = match rival.reach {
                Reach::None => (String::new(), ""),
                Reach::TimesFaster(least) => {
                    (format!("{least}x faster"), met(ratio * least <= 1.0))
                }
                Reach::Within(most) => (format!("within {most}x"), met(ratio <= most)),
            };
            let compared = match rival.reach {
                Reach::Within(_) => format!("{ratio:.2}x"),
                _ if ratio > 1.0 => format!("{ratio:.2}x"),
                _ => format!("{:.2}x faster", 1.0 / ratio),
            };
            print([rival.name, &time(figures[place].seconds), &compared, &reach, verdict]);
        }
        if let Some(most) = job.most_bytes_each {
            let each = ours.bytes / job.size as f64;
            let reach = format!("under {}", memory(most));
            row([job.name, &size, &memory(each), "memory each", "", "", &reach, met(each < most)]);
        }
        Ok(())
    }

    pub(crate) fn print_growth(&self, jobs: &[&Job]) -> Result<(), String> {
        row(["job", "size", "at that", "", "at tenfold", "growth", "reach", ""]);
        for job in jobs.iter().filter(|job| job.size > 1) {
            let sides = [job.size, job.size * 10].map(|size| (this_program(), OURS, size));
            let figures = self.take_turns(job, &sides)?;
            let print = |what, show: fn(f64) -> String, small: f64, large: f64| {
                let (size, growth) = (job.size.to_string(), format!("{:.1}x", large / small));
                let reach = format!("within {MOST_GROWTH}x");
                let verdict = met(large / small <= MOST_GROWTH);
                let (reach, verdict) = if job.linear { (&*reach, verdict) } else { ("", "") };
                row([job.name, &size, &show(small), what, &show(large), &growth, reach, verdict]);
            };
            print("time", time, figures[0].seconds, figures[1].seconds);
            print("peak memory", memory, figures[0].bytes, figures[1].bytes);
        }
        Ok(())
    }

    /// The median of each side. They alternate, so a busy spell of the machine falls on them all.
    fn take_turns(&self, job: &Job, sides: &[Side]) -> Result<Vec<Figures>, String> {
        let round = |_| sides.iter().map(|side| measure(job, side)).collect();
        let rounds: Vec<Vec<_>> = (0..self.rounds).map(round).collect::<Result<_, _>>()?;
        let of = |place: usize| Figures {
            seconds: median(rounds.iter().map(|round| round[place].seconds).collect()),
            bytes: median(rounds.iter().map(|round| round[place].bytes).collect()),
        };
        Ok((0..sides.len()).map(of).collect())
    }
}

fn measure(job: &Job, (program, side, size): &Side) -> Result<Figures, String> {
    let failed = |why: String| format!("cannot measure `{}` of {side}: {why}", job.name);
    let mut command = Command::new(program);
    command.args(["--measure", job.name, side, &size.to_string()]).stderr(Stdio::inherit());
    let output = command.output().map_err(|error| {
        failed(format!("{}: {error}. `tests/bench` builds it.", program.display()))
    })?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let figures = printed.lines().last().and_then(|line| {
        let (seconds, bytes) = line.split_once(' ')?;
        Some(Figures { seconds: seconds.parse().ok()?, bytes: bytes.parse().ok()? })
    });
    let figures = figures.filter(|_| output.status.success());
    figures.ok_or_else(|| failed(format!("it gave no figures ({}).", output.status)))
}

fn this_program() -> PathBuf {
    env::current_exe().expect("a running program has a path")
}

fn row([job, size, ours, rival, theirs, ratio, reach, verdict]: [&str; 8]) {
    let ours = format!("{job:<11} {size:>6} {ours:>10}");
    let line = format!("{ours}  {rival:<13} {theirs:>10} {ratio:>14}  {reach:<14} {verdict}");
    println!("{}", line.trim_end());
}

fn met(is_met: bool) -> &'static str {
    if is_met { "met" } else { "SHORT" }
}

fn time(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.0} ns", seconds * 1e9),
        1e-6..1e-3 => format!("{:.1} µs", seconds * 1e6),
        _ => format!("{:.2} ms", seconds * 1e3),
    }
}

fn memory(bytes: f64) -> String {
    match bytes / 1024.0 {
        kibibytes @ ..1024.0 => format!("{kibibytes:.1} KiB"),
        kibibytes => format!("{:.1} MiB", kibibytes / 1024.0),
    }
}
