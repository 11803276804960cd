//! All the runs of one seed, and what they must have in common.

use std::{fmt::Debug, fs, path::Path};

use greenroom::prelude::*;

use super::{
    deeds::LOW_LIMITS,
    journal::{is_removal, journal},
    outside::Disk,
    plan::{Pace, Plan},
    play::{Player, Seen},
    run::{game_of, run},
};

/// How many frames have really been played.
#[derive(Default)]
pub(super) struct Frames {
    /// In each seed's first run.
    pub(super) generated: u64,
    /// In its other runs and its replays.
    pub(super) repeated: u64,
}

pub(super) async fn try_seed(seed: u64, length: u32, frames: &mut Frames) -> Result<(), String> {
    let plan = Plan::of(seed, length);
    let counted = (plan.mix.pace == Pace::Live).then(|| journal().counts.clone());
    try_plan(&plan, seed, frames).await?;
    // What happens in real time differs from run to run, so only what needs it is counted.
    if let Some(mut counts) = counted {
        let live = std::mem::take(&mut journal().counts).into_iter();
        counts.extend(live.filter(|((_, name), _)| ["slow", "a live replay"].contains(name)));
        journal().counts = counts;
    }
    Ok(())
}

async fn try_plan(plan: &Plan, seed: u64, frames: &mut Frames) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let (folder, pace) = (folder.path(), plan.mix.pace);
    journal().trace(format_args!("{:?}", plan.mix));

    // Every seed compares the inline executor, which has no workers, with the tokio one. In real
    // time, a slow scene is late only if there are workers to go on without it.
    let (workers, others) = match seed % 4 {
        _ if pace == Pace::Live => (4, 0),
        0 => (4, 0),
        1 => (0, 1),
        _ => (0, 4),
    };
    let first = play(plan, workers, pace != Pace::Steady, folder).await?;
    frames.generated += first.frames;
    first.faults.iter().for_each(|(_, fault)| count(fault));

    if plan.records {
        let again = replay(plan, others, &folder.join("recording"), first.frames).await?;
        frames.repeated += again.frames;
        same("a replay's fault", &texts(&first, ..), &texts(&again, ..))?;
        same("a replay's end", &[end_of(&first)], &[end_of(&again)])?;
        journal().count("compared", if pace == Pace::Live { "a live replay" } else { "a replay" });
    }
    if plan.mix.reports_crashes {
        frames.repeated += check_reports(plan, others, &folder.join("crashes"), &first).await?;
    }
    if pace != Pace::Live {
        let what = if pace == Pace::Steady {
            "the other executor and loads"
        } else {
            "the other executor"
        };
        let second =
            play(plan, others, true, folder).await.map_err(|it| format!("with {what}, {it}"))?;
        frames.repeated += second.frames;
        same(&format!("with {what}, a frame's hash"), &first.hashes, &second.hashes)?;
        same(&format!("with {what}, a fault"), &texts(&first, ..), &texts(&second, ..))?;
        same(&format!("with {what}, the end"), &[end_of(&first)], &[end_of(&second)])?;
        journal().count("compared", what);
    }
    Ok(())
}

async fn play(plan: &Plan, workers: usize, reloads: bool, folder: &Path) -> Result<Seen, String> {
    journal().trace(format_args!("RUN on {workers} workers"));
    let disk = Disk::default();
    let mut game = game_of(plan, workers, &disk);
    if plan.mix.pace == Pace::Live {
        game = game.real_time();
    }
    // In both runs, since a background scene rests for either.
    if plan.records {
        game = game.record(folder.join("recording"));
    }
    if plan.mix.reports_crashes {
        game = game.crash_reports(folder.join("crashes")).crash_history(plan.step * 15.0);
    }
    let seen = Seen::default();
    let seen =
        run(plan, game, async |game| Player { game, plan, disk, reloads, seen }.play().await).await;
    let mut journal = journal();
    journal.first_breach.take().map_or(Ok(()), Err)?;
    let seen = seen?;
    journal.check_against(&Vec::from_iter(seen.faults.iter().map(|(_, fault)| fault.clone())))?;
    Ok(Seen { fingerprint: journal.fingerprint, ..seen })
}

/// Plays it up to this frame, and quits. The replay itself compares the hashes that it holds.
async fn replay(plan: &Plan, workers: usize, file: &Path, last: u64) -> Result<Seen, String> {
    journal().trace(format_args!("REPLAY of {}", file.display()));
    let game = game_of(plan, workers, &Disk::default()).replay(file);
    let played = run(plan, game, async |game| {
        let (mut seen, start) = (Seen::default(), game.frames());
        let mut look = |game: &mut Headless, frame| {
            seen.faults.extend(game.take_faults().into_iter().map(|fault| (frame, fault)));
        };
        look(game, start);
        for stop in [last.saturating_sub(1), last] {
            if game.frames() < stop && !game.has_quit() {
                game.step(u32::try_from(stop - game.frames()).unwrap()).await?;
                look(game, stop);
            }
        }
        if !game.has_quit() {
            game.quit().await?;
            look(game, last + 1);
        }
        if start > 0 {
            journal().count("compared", "a crash report that begins with a save");
        }
        Ok(Seen { frames: game.frames() - start, ..seen })
    });
    let seen = played.await.map_err(|why| format!("in a replay, {why}"))?;
    Ok(Seen { fingerprint: journal().fingerprint, ..seen })
}

/// Returns how many frames that took.
async fn check_reports(
    plan: &Plan,
    workers: usize,
    folder: &Path,
    first: &Seen,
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
        let mut found = texts(&again, frame..=frame);
        if found.is_empty() && frame == first.frames {
            found = texts(&again, frame..);
        }
        // What the player did after that frame is not in the report, and may have had faults too.
        let wanted = texts(first, frame..=frame);
        if found.is_empty() || !wanted.starts_with(&found) {
            return Err(format!(
                "the crash report of frame {frame} gives {found:#?}, not {wanted:#?}"
            ));
        }
        journal().count("compared", "a crash report");
    }
    Ok(played)
}

fn texts(seen: &Seen, frames: impl std::ops::RangeBounds<u64>) -> Vec<String> {
    let faults = seen.faults.iter().filter(|(frame, _)| frames.contains(frame));
    faults.map(|(_, fault)| fault.to_string()).collect()
}

fn end_of(seen: &Seen) -> (u64, u64) {
    (seen.frames, seen.fingerprint)
}

fn same<T: PartialEq + Debug>(what: &str, first: &[T], second: &[T]) -> Result<(), String> {
    match (0..first.len().max(second.len())).find(|&at| first.get(at) != second.get(at)) {
        Some(at) => Err(format!("{what} is {:?}, and was {:?}", second.get(at), first.get(at))),
        None => Ok(()),
    }
}

fn count(fault: &Fault) {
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
    journal().count("fault", name);
}
