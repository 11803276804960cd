//! The methods of [`Game`] for limits, stalls and crash reports.

use std::{path::Path, time::Duration};

use greenroom_protocol::{Limit, Ticks};

use super::Game;
use crate::config::StallLimits;

/// Faults and limits.
impl Game {
    /// Changes a quota: `.limit(Limit::Mail, 50_000)`.
    pub fn limit(mut self, limit: Limit, most: usize) -> Self {
        self.config.settings.limits.set(limit, most);
        self.check(most > 0, || format!("`Limit::{limit:?}` is 0. Give 1 or more."))
    }

    /// After how many real seconds in one hook or frame a scene is late, so that frames go on
    /// without it, and after how many it is removed. The defaults are 0.25 and 10.
    pub fn stall_limits(mut self, late: f32, remove: f32) -> Self {
        let duration = |seconds| Duration::try_from_secs_f32(seconds).unwrap_or_default();
        self.config.stalls = StallLimits { late: duration(late), remove: duration(remove) };
        self.check_duration("the time until a scene is late", late)
            .check_duration("the time until a late scene is removed", remove)
            .check(late <= remove, || {
                format!("a scene is late after {late} s, but removed after {remove} s. Swap them.")
            })
    }

    /// On each frame with a new fault, writes a replay that leads up to it into this folder.
    pub fn crash_reports(mut self, dir: impl AsRef<Path>) -> Self {
        self.options.crash_dir = Some(dir.as_ref().into());
        self
    }

    /// A crash report goes back between this many seconds and twice that. The default is 300.
    pub fn crash_history(mut self, seconds: f32) -> Self {
        self.options.crash_history = Some(Ticks::from_secs(seconds));
        self.check_duration("the crash history", seconds)
    }

    /// [`Headless`](crate::Headless) keeps faults for `take_faults`, and does not return them as errors.
    pub fn collect_faults(mut self) -> Self {
        self.collect_faults = true;
        self
    }

    /// [`Headless`](crate::Headless) keeps time as a window does: a frame takes its real length, and
    /// waits for no late or background scene, save, asset or task. Such a run does not repeat
    /// exactly, but its recording does.
    pub fn real_time(mut self) -> Self {
        self.options.real_time = true;
        self
    }
}
