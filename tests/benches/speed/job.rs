//! A job is one benchmark: some work done with greenroom, and the baselines that it is compared
//! with.
//!
//! Each way to do the work is a *side* of the job. A baseline named "floor" does it on the bare
//! libraries, and a *peer* does it in another engine.

use crate::method::Run;

pub(crate) struct Job {
    pub(crate) name: &'static str,
    /// The number of entities, bodies or scenes.
    pub(crate) size: usize,
    /// greenroom's side of the job.
    pub(crate) ours: Run,
    pub(crate) baselines: &'static [Baseline],
    /// Whether ten times the size must take at most twelve times the time and memory.
    pub(crate) must_scale_linearly: bool,
    /// The most memory that each entity, body or scene may take, in bytes.
    pub(crate) max_bytes_each: Option<f64>,
}

pub(crate) struct Baseline {
    pub(crate) name: &'static str,
    /// `None` for a peer, which is run as the program under `tests/peers` that has the baseline's
    /// name.
    pub(crate) run: Option<Run>,
    pub(crate) goal: Goal,
}

/// How greenroom's time should compare with a baseline's. The report prints it under "reach".
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    /// The baseline is shown for comparison only.
    None,
    /// greenroom should be at least this many times faster.
    TimesFaster(f64),
    /// greenroom should take at most this many times as long.
    Within(f64),
}

impl Job {
    pub(crate) const fn new(name: &'static str, size: usize, ours: Run) -> Self {
        Self { name, size, ours, baselines: &[], must_scale_linearly: true, max_bytes_each: None }
    }

    /// Finds the side with this name, if it runs in this program.
    pub(crate) fn side(&self, name: &str) -> Option<Run> {
        let baseline = self.baselines.iter().find(|baseline| baseline.name == name);
        if name == OURS { Some(self.ours) } else { baseline?.run }
    }
}

pub(crate) const OURS: &str = "greenroom";

impl Baseline {
    pub(crate) const fn in_process(name: &'static str, run: Run, goal: Goal) -> Self {
        Self { name, run: Some(run), goal }
    }

    pub(crate) const fn peer(name: &'static str, goal: Goal) -> Self {
        Self { name, run: None, goal }
    }
}
