//! What a job is: greenroom's way to do it, and the others that it is held against.

use crate::method::Run;

pub(crate) struct Job {
    pub(crate) name: &'static str,
    /// How many entities, bodies or scenes.
    pub(crate) size: usize,
    pub(crate) ours: Run,
    pub(crate) rivals: &'static [Rival],
    /// Whether ten times the size must take at most twelve times the time and memory.
    pub(crate) linear: bool,
    /// The most bytes that each of `size` may take.
    pub(crate) most_bytes_each: Option<f64>,
}

pub(crate) struct Rival {
    pub(crate) name: &'static str,
    /// None for a peer: the program of that name under `tests/peers`.
    pub(crate) run: Option<Run>,
    pub(crate) reach: Reach,
}

/// How greenroom's time should compare with a rival's.
#[derive(Clone, Copy)]
pub(crate) enum Reach {
    /// It is shown for comparison only.
    None,
    TimesFaster(f64),
    Within(f64),
}

impl Job {
    pub(crate) const fn new(name: &'static str, size: usize, ours: Run) -> Self {
        Self { name, size, ours, rivals: &[], linear: true, most_bytes_each: None }
    }

    /// A side that runs in this program.
    pub(crate) fn side(&self, name: &str) -> Option<Run> {
        let rival = self.rivals.iter().find(|rival| rival.name == name);
        if name == OURS { Some(self.ours) } else { rival?.run }
    }
}

pub(crate) const OURS: &str = "greenroom";

impl Rival {
    pub(crate) const fn here(name: &'static str, run: Run, reach: Reach) -> Self {
        Self { name, run: Some(run), reach }
    }

    pub(crate) const fn peer(name: &'static str, reach: Reach) -> Self {
        Self { name, run: None, reach }
    }
}
