//! What the window takes from its monitor: its first size, and the pace of its frames.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use glam::{DVec2, UVec2};
use winit::{event_loop::ActiveEventLoop, monitor::MonitorHandle, window::Window};

/// A small game opens at the largest whole multiple of its logical size that fits in this.
const PREFERRED_SIZE: UVec2 = UVec2::new(1280, 720);
/// Room for the title bar, the borders and a task bar, whose sizes winit does not report.
const MARGIN: UVec2 = UVec2::new(16, 80);
/// A monitor with a side shorter than this is a placeholder for one that the system could not
/// describe.
const SMALLEST_MONITOR: u32 = 200;

/// Common refresh rates, in hertz. Displays often run a thousandth slower than one of these, and
/// Windows rounds that down: it reports 59.94 Hz as 59.
const NOMINAL_RATES: [u32; 14] = [24, 30, 48, 50, 60, 72, 75, 90, 100, 120, 144, 165, 240, 360];

/// The size at which the window opens, in the system's logical pixels.
pub(super) fn initial_size(game: UVec2, event_loop: &ActiveEventLoop) -> UVec2 {
    if let Some(primary) = event_loop.primary_monitor() {
        return fit(game, Some(logical_size(&primary)));
    }
    // Wayland does not say where the window will open, so it must fit on each monitor.
    let fit_on = |monitor: MonitorHandle| {
        let size = fit(game, Some(logical_size(&monitor)));
        // Wayland also rounds a scale of 1.25 up to 2, which makes the monitor seem smaller than it
        // is.
        if monitor.scale_factor() > 1.0 { size.max(game) } else { size }
    };
    event_loop.available_monitors().map(fit_on).fold(fit(game, None), UVec2::min)
}

fn logical_size(monitor: &MonitorHandle) -> UVec2 {
    let physical = UVec2::from(<(u32, u32)>::from(monitor.size()));
    (physical.as_dvec2() / monitor.scale_factor()).as_uvec2()
}

/// Returns a whole multiple of the game's size if one fits on the monitor. Otherwise it shrinks the
/// size to fit, and keeps its aspect ratio.
fn fit(game: UVec2, monitor: Option<UVec2>) -> UVec2 {
    let monitor = monitor.filter(|size| size.min_element() >= SMALLEST_MONITOR);
    let room = monitor.map_or(UVec2::MAX, |size| size - MARGIN);
    let multiple = (PREFERRED_SIZE.min(room) / game).min_element().max(1);
    let scale = (room.as_dvec2() / game.as_dvec2()).min_element().min(multiple.into());
    (game.as_dvec2() * scale).round().max(DVec2::ONE).as_uvec2()
}

/// The refresh rate of the monitor that the window is on. The main thread writes it, and the frame
/// thread reads it.
#[derive(Clone)]
pub(super) struct RefreshRate {
    millihertz: Arc<AtomicU32>,
}

impl Default for RefreshRate {
    fn default() -> Self {
        Self { millihertz: Arc::new(AtomicU32::new(60_000)) }
    }
}

impl RefreshRate {
    /// Reads the rate again. Under Wayland, a new or hidden window is on no monitor, and then the
    /// last rate is kept.
    pub(super) fn update(&self, window: &Window) {
        let reported = window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
        if let Some(millihertz) = reported.and_then(corrected_millihertz)
            && self.millihertz.swap(millihertz, Relaxed) != millihertz
        {
            tracing::info!(millihertz, "the refresh rate changed");
        }
    }

    /// The time between two refreshes of the display.
    pub(super) fn period(&self) -> Duration {
        Duration::from_secs(1000) / self.millihertz.load(Relaxed)
    }
}

/// Restores the fraction of a rate that Windows has rounded down. Returns None for a value that is
/// not a real rate, such as the 0 or 1 Hz that stand for "the default".
fn corrected_millihertz(reported: u32) -> Option<u32> {
    let nominal = NOMINAL_RATES.into_iter().find(|hertz| (hertz - 1) * 1000 == reported);
    Some(nominal.map_or(reported, |hertz| hertz * 1_000_000 / 1001)).filter(|&it| it >= 20_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_that_was_rounded_down_gets_its_fraction_back() {
        let rates = [59_000, 119_000, 143_000, 60_000, 144_000, 59_951, 85_000];
        let expected = [59_940, 119_880, 143_856, 60_000, 144_000, 59_951, 85_000];
        assert_eq!(rates.map(corrected_millihertz), expected.map(Some));
        assert_eq!([0, 1_000].map(corrected_millihertz), [None; 2]);
    }

    #[test]
    fn the_first_window_fits_on_the_monitor_and_keeps_the_games_shape() {
        for (game, monitor, expected) in [
            ([320, 180], [1920, 1080], [1280, 720]),
            ([320, 180], [1280, 720], [960, 540]),
            ([64, 64], [800, 480], [384, 384]),
            ([960, 540], [3840, 2160], [960, 540]),
            ([1920, 1080], [2560, 1440], [1920, 1080]),
            ([1920, 1080], [1366, 800], [1280, 720]),
            ([320, 180], [1, 1], [1280, 720]),
        ] {
            assert_eq!(fit(game.into(), Some(monitor.into())).to_array(), expected, "{monitor:?}");
        }
    }
}
