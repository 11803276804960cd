//! Plays one seed several times, on both executors and from its replays, and compares the runs.

use std::{fmt::Debug, fs, path::Path};

use greenroom::prelude::*;

use super::{
    actions::LOW_LIMITS,
    checker::{checker, is_removal},
    faulty_io::FaultyStorage,
    plan::{Plan, Timing},
    player::{Player, RunResult},
    run::{build_game, run},
};

/// How many frames have really been played.
#[derive(Default)]
pub(super) struct FrameCounts {
    /// The frames of each seed's first run.
    pub(super) generated: u64,
    /// The frames of each seed's other runs and replays.
    pub(super) repeated: u64,
}

pub(super) async fn try_seed(
    seed: u64,
    length: u32,
    frames: &mut FrameCounts,
) -> Result<(), String> {
    let plan = Plan::generate(seed, length);
    let earlier_counts =
        (plan.settings.timing == Timing::RealTime).then(|| checker().counts.clone());
    try_plan(&plan, seed, frames).await?;
    // What happens in real time differs from run to run, so only the events that need real time are
    // counted.
    if let Some(mut counts) = earlier_counts {
        let live = std::mem::take(&mut checker().counts).into_iter();
        counts.extend(live.filter(|((_, name), _)| ["slow", "a live replay"].contains(name)));
        checker().counts = counts;
    }
    Ok(())
}

async fn try_plan(plan: &Plan, seed: u64, frames: &mut FrameCounts) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let (folder, timing) = (folder.path(), plan.settings.timing);
    checker().trace(format_args!("{:?}", plan.settings));

    // Every seed compares the inline executor, which has no workers, with the tokio one. In real
    // time, a slow scene is late only if there are workers to go on without it.
    let (workers, other_workers) = match seed % 4 {
        _ if timing == Timing::RealTime => (4, 0),
        0 => (4, 0),
        1 => (0, 1),
        _ => (0, 4),
    };
    let first = play(plan, workers, timing != Timing::Steady, folder).await?;
    frames.generated += first.frames;
    first.faults.iter().for_each(|(_, fault)| count_fault(fault));

    if plan.records {
        let again = replay(plan, other_workers, &folder.join("recording"), first.frames).await?;
        frames.repeated += again.frames;
        check_same("a replay's fault", &fault_texts(&first, ..), &fault_texts(&again, ..))?;
        // With no workers, a replay does not run an `exit` that was recorded as never returning. A
        // planned stall only pretends not to, so there the first run has more exits.
        let may_skip_exits = timing == Timing::Stalling && other_workers == 0;
        let end =
            |it: &RunResult| if may_skip_exits { (it.frames, it.quit_hash) } else { end_of(it) };
        check_same("a replay's end", &[end(&first)], &[end(&again)])?;
        checker().count(
            "compared",
            if timing == Timing::RealTime { "a live replay" } else { "a replay" },
        );
    }
    if plan.settings.reports_crashes {
        frames.repeated +=
            check_crash_reports(plan, other_workers, &folder.join("crashes"), &first).await?;
    }
    if timing != Timing::RealTime {
        let what = if timing == Timing::Steady {
            "the other executor and loads"
        } else {
            "the other executor"
        };
        let second = play(plan, other_workers, true, folder)
            .await
            .map_err(|it| format!("with {what}, {it}"))?;
        frames.repeated += second.frames;
        check_same(&format!("with {what}, a frame's hash"), &first.hashes, &second.hashes)?;
        check_same(
            &format!("with {what}, a fault"),
            &fault_texts(&first, ..),
            &fault_texts(&second, ..),
        )?;
        check_same(&format!("with {what}, the end"), &[end_of(&first)], &[end_of(&second)])?;
        checker().count("compared", what);
    }
    Ok(())
}

async fn play(
    plan: &Plan,
    workers: usize,
    reloads: bool,
    folder: &Path,
) -> Result<RunResult, String> {
    checker().trace(format_args!("RUN on {workers} workers"));
    let storage = FaultyStorage::default();
    let mut game = build_game(plan, workers, &storage);
    if plan.settings.timing == Timing::RealTime {
        game = game.real_time();
    }
    // Both runs record and report crashes, since either makes background scenes skip the frames
    // whose state is hashed or saved.
    if plan.records {
        game = game.record(folder.join("recording"));
    }
    if plan.settings.reports_crashes {
        game = game.crash_reports(folder.join("crashes")).crash_history(plan.step * 15.0);
    }
    let result = RunResult::default();
    let result =
        run(plan, game, async |game| Player { game, plan, storage, reloads, result }.play().await)
            .await;
    let mut checker = checker();
    checker.first_violation.take().map_or(Ok(()), Err)?;
    let result = result?;
    checker.check_faults(&Vec::from_iter(result.faults.iter().map(|(_, fault)| fault.clone())))?;
    Ok(RunResult { exit_hash: checker.exit_hash, quit_hash: checker.quit_hash, ..result })
}

/// Plays the replay up to frame `last`, and quits. The replay itself checks the hashes that it
/// holds.
async fn replay(plan: &Plan, workers: usize, file: &Path, last: u64) -> Result<RunResult, String> {
    checker().trace(format_args!("REPLAY of {}", file.display()));
    let game = build_game(plan, workers, &FaultyStorage::default()).replay(file);
    let played = run(plan, game, async |game| {
        let (mut result, start) = (RunResult::default(), game.frames());
        let mut collect_faults = |game: &mut Headless, frame| {
            result.faults.extend(game.take_faults().into_iter().map(|fault| (frame, fault)));
        };
        collect_faults(game, start);
        for stop in [last.saturating_sub(1), last] {
            if game.frames() < stop && !game.has_quit() {
                game.step(u32::try_from(stop - game.frames()).unwrap()).await?;
                collect_faults(game, stop);
            }
        }
        if !game.has_quit() {
            game.quit().await?;
            collect_faults(game, last + 1);
        }
        if start > 0 {
            checker().count("compared", "a crash report that begins with a save");
        }
        Ok(RunResult { frames: game.frames() - start, ..result })
    });
    let result = played.await.map_err(|why| format!("in a replay, {why}"))?;
    let checker = checker();
    Ok(RunResult { exit_hash: checker.exit_hash, quit_hash: checker.quit_hash, ..result })
}

/// Replays each crash report, which must give the faults of its frame again. Returns how many
/// frames were played.
async fn check_crash_reports(
    plan: &Plan,
    workers: usize,
    folder: &Path,
    first: &RunResult,
) -> Result<u64, String> {
    let frame_of =
        |file: &Path| file.file_stem()?.to_str()?.rsplit('-').next()?.parse::<u64>().ok();
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let mut reports: Vec<_> = files.map(|file| (frame_of(&file).unwrap(), file)).collect();
    reports.sort();
    if let Some(frame) =
        first.first_faulty_frame.filter(|it| reports.iter().all(|(of, _)| of != it))
    {
        return Err(format!("the fault of frame {frame} has no crash report"));
    }
    let mut played = 0;
    for (frame, file) in reports {
        let again = replay(plan, workers, &file, frame).await;
        let again = again.map_err(|why| format!("the crash report of frame {frame}: {why}"))?;
        played += again.frames;
        let mut found = fault_texts(&again, frame..=frame);
        if found.is_empty() && frame == first.frames {
            found = fault_texts(&again, frame..);
        }
        // What the player did after that frame is not in the report, and may have had faults too.
        let wanted = fault_texts(first, frame..=frame);
        if found.is_empty() || !wanted.starts_with(&found) {
            return Err(format!(
                "the crash report of frame {frame} gives {found:#?}, not {wanted:#?}"
            ));
        }
        checker().count("compared", "a crash report");
    }
    Ok(played)
}

fn fault_texts(result: &RunResult, frames: impl std::ops::RangeBounds<u64>) -> Vec<String> {
    let faults = result.faults.iter().filter(|(frame, _)| frames.contains(frame));
    faults.map(|(_, fault)| fault.to_string()).collect()
}

fn end_of(result: &RunResult) -> (u64, u64) {
    (result.frames, result.exit_hash)
}

pub(super) fn check_same<T: PartialEq + Debug>(
    what: &str,
    first: &[T],
    second: &[T],
) -> Result<(), String> {
    match (0..first.len().max(second.len())).find(|&at| first.get(at) != second.get(at)) {
        Some(at) => Err(format!("{what} is {:?}, and was {:?}", second.get(at), first.get(at))),
        None => Ok(()),
    }
}

fn count_fault(fault: &Fault) {
    let limit =
        LOW_LIMITS.iter().find(|(_, name, _)| fault.message.contains(&format!("::{name}`")));
    let name = match fault.kind {
        FaultKind::Limit => limit.map_or("another limit", |(_, name, _)| name),
        FaultKind::Stall if is_removal(fault) => "removed",
        FaultKind::Stall => "late",
        FaultKind::Asset => "asset",
        FaultKind::Misuse => "misuse",
        _ => "panic",
    };
    checker().count("fault", name);
}
