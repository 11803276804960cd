//! Times greenroom against the bare libraries and against other engines. The script `tests/bench`
//! builds and runs this program.
#![expect(clippy::disallowed_methods, reason = "it measures the wall clock")]

mod actors;
mod bare_pile;
mod behaviours;
mod bodies;
mod drawing;
mod each;
mod effects;
mod empty;
mod ground;
mod harness;
mod heavy;
mod hierarchy;
mod history;
mod job;
mod keyed_data;
mod layout;
mod lights;
mod live;
mod maps;
mod menus;
mod method;
mod pile;
mod push_pop;
mod quicksave;
mod report;
mod rollback;
mod scenes;
mod snapshots;
mod spans;
mod sprites;

use std::{env, process::ExitCode};

use crate::job::Job;

const JOBS: &[Job] = &[
    empty::JOB,
    each::JOB,
    pile::ONE_PILE,
    pile::EIGHT_PILES,
    heavy::JOB,
    bodies::CHAIN,
    bodies::SPOKES,
    bodies::DEEP_TREE,
    bodies::TERRAIN,
    bodies::STAR,
    bodies::ONE_TILE,
    bodies::RAGGED_TILES,
    scenes::RUNNING,
    scenes::PAUSED,
    scenes::STARTING,
    scenes::CLOSING,
    keyed_data::JOB,
    behaviours::JOB,
    sprites::JOB,
    sprites::MATERIAL,
    lights::JOB,
    maps::FRAME,
    maps::CHANGE,
    maps::LOAD,
    menus::MENU,
    menus::LIST,
    drawing::CHANGING_CONTROLS,
    drawing::TELEPORTED_EMITTERS,
    quicksave::JOB,
    snapshots::SNAPSHOT,
    snapshots::RESTORE,
    snapshots::HASH,
    rollback::JOB,
    history::KEEPING,
    history::MEMORY,
    history::HOLDING,
    live::OPEN,
    live::CLOSED,
    live::RELOAD,
    push_pop::JOB,
    spans::JOB,
    hierarchy::DESTROY,
    hierarchy::CLEAR,
    hierarchy::MOVE,
    hierarchy::CHAIN,
    effects::EXCEPT,
    effects::MASKED,
    effects::ONLY,
    ground::GROUND,
    ground::LANDED,
    ground::TOUCHING,
    ground::POLYGON,
    ground::CROWD,
];

const USAGE: &str = "usage: tests/bench [--no-peers] [--tenfold] [--rounds N] [JOB]...";

fn main() -> ExitCode {
    let find = |job: &str, side: &str| JOBS.iter().find(|it| it.name == job)?.side(side);
    // `cargo test --all-targets` also runs this program, unoptimised and without `--bench`.
    if method::answer(find) || !env::args().any(|it| it == "--bench") {
        return ExitCode::SUCCESS;
    }
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("{problem}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), String> {
    let (mut options, mut tenfold, mut jobs) = (report::Options::default(), false, Vec::new());
    let mut arguments = env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--bench" => {}
            "--no-peers" => options.peers = None,
            "--tenfold" => tenfold = true,
            "--rounds" => {
                let rounds = arguments.next().and_then(|it| it.parse().ok());
                options.rounds =
                    rounds.filter(|&it| it > 0).ok_or("`--rounds` takes 1 or more.")?;
            }
            name => jobs.push(JOBS.iter().find(|job| job.name == name).ok_or_else(|| {
                let names: Vec<_> = JOBS.iter().map(|job| job.name).collect();
                format!("there is no job `{name}`. The jobs are {}.\n{USAGE}", names.join(", "))
            })?),
        }
    }
    if jobs.is_empty() {
        jobs.extend(JOBS);
    }
    if tenfold { options.print_growth(&jobs) } else { options.print_comparison(&jobs) }
}
