//! The simulation's tests: which seeds they try, and the process that they run in.

use std::{env, ops::Range, process::Command};

use super::{
    actions::{Action, LOW_LIMITS},
    checker::{Counts, checker},
    compare::{FrameCounts, try_seed},
    faulty_io::StorageFault,
    hook::Hook,
    online, rewinds,
};

const DEFAULT_SEEDS: Range<u64> = 0..64;
/// A seed whose game quits by itself. Few do, and none of the default seeds does.
const SEED_THAT_QUITS: u64 = 104;
const FRAMES: u32 = 500;
/// Seeds that once failed, each with the number of frames to play.
const REGRESSION_SEEDS: &[(u64, u32)] = &[
    (1022, 2_000),
    (2312, 1_000),
    (2406, 1_000),
    (2528, 1_000),
    (2726, 1_000),
    (2745, 1_000),
    (3559, 1_000),
    (10007, 1_000),
    (17041, 1_000),
    (17919, 1_000),
    (20390, 1_000),
    (52852, 1_000),
    (60052, 1_000),
    (64857, 1_000),
    (67293, 1_000),
    (70014, 1_000),
    (83356, 1_000),
    (91294, 1_000),
];
const REWINDING_SEEDS: Range<u64> = 16..28;
/// Seeds that once failed while they rewound.
const REWINDING_REGRESSIONS: &[(u64, u32)] =
    &[(72, 250), (75, 250), (2810, 1_000), (2955, 1_000), (3507, 1_000)];
const INSPECTED_SEEDS: Range<u64> = 0..4;
const ONLINE_SEEDS: Range<u64> = 0..8;
const IN_OWN_PROCESS: &str = "GREENROOM_SIMULATION_IS_ALONE";

#[test]
fn generated_games_keep_every_rule() {
    in_own_process("generated_games_keep_every_rule", || match chosen_seeds() {
        Some(seeds) => drop(try_seeds(seeds, try_seed, "generated_games")),
        None => {
            let seeds = DEFAULT_SEEDS.chain([SEED_THAT_QUITS]).map(|seed| (seed, FRAMES));
            assert_everything_happened(&try_seeds(seeds, try_seed, "generated_games"));
        }
    });
}

#[test]
fn rewinding_games_go_back_exactly() {
    in_own_process("rewinding_games_go_back_exactly", || match chosen_seeds() {
        Some(seeds) => drop(try_seeds(seeds, rewinds::try_seed, "rewinding_games")),
        None => {
            let seeds = REWINDING_SEEDS.map(|seed| (seed, FRAMES / 2));
            let counts = try_seeds(
                seeds.chain(REWINDING_REGRESSIONS.iter().copied()),
                rewinds::try_seed,
                "rewinding_games",
            );
            for wanted in [
                ("compared", "a rewind and its past"),
                ("compared", "a restored snapshot"),
                ("compared", "a replay with rewinds"),
                ("seen", "a snapshot in a transition"),
                ("seen", "a refused restore"),
            ] {
                assert!(counts.contains_key(&wanted), "{wanted:?} never happened");
            }
        }
    });
}

#[test]
fn inspected_games_go_on_as_they_would_have() {
    in_own_process("inspected_games_go_on_as_they_would_have", || {
        let seeds = chosen_seeds().map_or_else(
            || INSPECTED_SEEDS.map(|it| (it, FRAMES / 2)).chain([(154, 1_000)]).collect(),
            Vec::from_iter,
        );
        let counts = try_seeds(seeds.clone(), rewinds::try_inspected_seed, "inspected_games");
        for wanted in ["a frame of the past", "playing on from the past"] {
            assert!(
                seeds.len() < 4 || counts.contains_key(&("seen", wanted)),
                "{wanted:?} never happened"
            );
        }
    });
}

#[test]
fn online_games_never_desync() {
    in_own_process("online_games_never_desync", || {
        let default = || ONLINE_SEEDS.map(|it| (it, FRAMES / 2)).collect();
        let counts = try_seeds(
            chosen_seeds().map_or_else(default, Vec::from_iter),
            online::try_seed,
            "online_games",
        );
        assert!(counts.contains_key(&("seen", "a rollback")), "no match ever went back");
    });
}

#[test]
fn seeds_that_once_failed_keep_every_rule() {
    in_own_process("seeds_that_once_failed_keep_every_rule", || {
        drop(try_seeds(REGRESSION_SEEDS.iter().copied(), try_seed, "generated_games"))
    });
}

/// The seeds that `SEEDS` names, each with the length that `FRAMES` gives. A single seed is traced.
fn chosen_seeds() -> Option<impl Iterator<Item = (u64, u32)>> {
    let seeds = env::var("SEEDS").ok()?;
    let (first, end) = seeds.split_once("..").map_or((&*seeds, None), |(a, b)| (a, Some(b)));
    let seeds = number(first)..end.map_or(number::<u64>(first) + 1, number);
    assert!(!seeds.is_empty(), "SEEDS is an empty range");
    checker().is_traced = end.is_none();
    let length = env::var("FRAMES").map_or(FRAMES, |frames| number(&frames));
    Some(seeds.map(move |seed| (seed, length)))
}

fn try_seeds(
    seeds: impl IntoIterator<Item = (u64, u32)>,
    try_seed: impl AsyncFn(u64, u32, &mut FrameCounts) -> Result<(), String>,
    test: &str,
) -> Counts {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    let (mut frames, mut failed) = (FrameCounts::default(), Vec::new());
    for (seed, length) in seeds {
        if let Err(why) = runtime.block_on(try_seed(seed, length, &mut frames)) {
            println!(
                "seed {seed} fails: {why}\n  SEEDS={seed} FRAMES={length} tests/run --test suite -- \
                 {test}"
            );
            failed.push(seed);
        }
    }
    let (counts, FrameCounts { generated, repeated }) =
        (std::mem::take(&mut checker().counts), frames);
    counts.iter().for_each(|((category, name), count)| println!("{count:>10} {category}: {name}"));
    println!("{generated} frames in first runs, and {repeated} in repeats and replays");
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    counts
}

/// Checks that each kind of event really happened, so that a change cannot leave the simulation
/// passing with nothing to check.
fn assert_everything_happened(counts: &Counts) {
    let compared = [
        "the other executor",
        "the other executor and loads",
        "a save and its load",
        "a replay",
        "a live replay",
        "a crash report",
        "a crash report that begins with a save",
    ];
    let heard = ["restarted", "failed", "focus", "saved", "loaded", "save failed", "quitting"];
    let wanted = [
        ("panic", Hook::ALL.map(Hook::name).to_vec()),
        ("deed", Action::SOMETIMES.map(Action::name).to_vec()),
        ("storage", StorageFault::ALL.map(StorageFault::name).to_vec()),
        ("fault", LOW_LIMITS.map(|(_, name, _)| name).to_vec()),
        ("fault", vec!["late", "removed", "asset", "misuse", "panic"]),
        ("asset", vec!["loaded", "failed", "slow"]),
        ("letter", vec!["read", "read from a save"]),
        ("player", vec!["saved", "not saved", "loaded", "not loaded"]),
        ("seen", vec!["a late scene", "a transition"]),
        ("heard", heard.to_vec()),
        ("compared", compared.to_vec()),
    ];
    let wanted = wanted
        .into_iter()
        .flat_map(|(category, all)| all.into_iter().map(move |it| (category, it)));
    let missing: Vec<_> = wanted.filter(|it| !counts.contains_key(it)).collect();
    assert!(missing.is_empty(), "these never happened: {missing:?}");
}

/// Has the test binary run this test again by itself, since the simulation counts the process's
/// threads and its checker is a static.
fn in_own_process(test: &str, body: impl FnOnce()) {
    if env::var_os(IN_OWN_PROCESS).is_some() {
        return body();
    }
    let (_, module) = module_path!().split_once("::").unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([&format!("{module}::{test}"), "--exact", "--nocapture"]).env(IN_OWN_PROCESS, "1");
    if env::var_os("SEEDS").is_some() {
        return assert!(command.status().unwrap().success(), "the simulation failed");
    }
    let output = command.output().unwrap();
    let [printed, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    println!("{printed}");
    assert!(output.status.success() && printed.contains("1 passed"), "{errors}");
}

fn number<T: std::str::FromStr>(text: &str) -> T {
    let wrong =
        |_| panic!("\"{text}\" is not a number. Give SEEDS=7 or SEEDS=0..100, and FRAMES=500.");
    text.parse().unwrap_or_else(wrong)
}
