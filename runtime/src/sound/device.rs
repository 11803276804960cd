//! The system's sound device: opened off the frame, and opened again whenever it is lost.

use std::time::Duration;

use greenroom_protocol::Ticks;
use greenroom_scenes::catch_panic;
use kira::{AudioManager, backend::cpal, track::MainTrackHandle};

use crate::platform;

/// kira moves to another device by itself within half a second, if there is one.
const LONGEST_OUTAGE: Ticks = Ticks(Ticks::SECOND.0 * 2);
/// A longer frame may be a stop of the whole process, which is not the device's fault.
const LONGEST_COUNTED_FRAME: Ticks = Ticks(Ticks::SECOND.0 / 10);
const BETWEEN_ATTEMPTS: Duration = Duration::from_secs(2);

pub(super) enum Trouble {
    /// None could be opened at the start, for this reason, and there will be no other attempt.
    Missing(String),
    /// It is being opened again, and all that was playing is gone.
    Lost,
}

pub(super) struct Device {
    /// None while it opens.
    manager: Option<AudioManager>,
    opened: flume::Receiver<Result<AudioManager, String>>,
    reopen: flume::Sender<()>,
    /// For how long it has not worked.
    outage: Ticks,
    discarded_errors: Option<u64>,
}

impl Device {
    /// A sound server may take its time to answer, so no frame waits for it.
    pub(super) fn open(start: fn() -> Result<AudioManager, cpal::Error>) -> Self {
        let ((sender, opened), (reopen, requests)) = (flume::bounded(1), flume::unbounded());
        let attempt = move || {
            let started = catch_panic("the sound system", start).map_err(|fault| fault.message)?;
            started.map_err(|cause| cause.to_string())
        };
        let serve = move || {
            sender.send(attempt()).ok();
            while requests.recv().is_ok() {
                while !sender.is_disconnected() {
                    if let Ok(manager) = attempt() {
                        sender.send(Ok(manager)).ok();
                        break;
                    }
                    platform::sleep(BETWEEN_ATTEMPTS);
                }
            }
            // On Windows, cpal keeps for good a COM object that belongs to the first thread to ask.
            platform::park_forever()
        };
        platform::spawn_thread::<()>("greenroom-sound", serve).ok();
        Self { manager: None, opened, reopen, outage: Ticks::ZERO, discarded_errors: Some(0) }
    }

    /// None while it opens.
    pub(super) fn track(&mut self) -> Option<&mut MainTrackHandle> {
        self.manager.as_mut().map(AudioManager::main_track)
    }

    /// Lets a frame's time pass.
    pub(super) fn advance(&mut self, dt: Ticks) -> Result<(), Trouble> {
        let Some(manager) = &mut self.manager else {
            self.manager = match self.opened.try_recv() {
                Ok(opened) => Some(opened.map_err(Trouble::Missing)?),
                Err(flume::TryRecvError::Empty) => None,
                Err(_) => return Err(Trouble::Missing("no thread is left".into())),
            };
            return Ok(());
        };
        // Errors alone cannot tell: kira gives the same one whether or not it found another device,
        // and none if its thread died in the attempt. So a device works if it takes samples, which
        // leaves a figure of CPU usage each time, and does not fail faster than kira can count.
        let backend = manager.backend_mut();
        while let Some(error) = backend.pop_error() {
            tracing::debug!(%error, "the sound device reported an error");
        }
        let took_samples = std::iter::from_fn(|| backend.pop_cpu_usage()).take(128).count() > 0;
        let discarded = backend.num_stream_errors_discarded();
        let is_failing = std::mem::replace(&mut self.discarded_errors, discarded) != discarded;
        self.outage += dt.min(LONGEST_COUNTED_FRAME);
        if took_samples && !is_failing {
            self.outage = Ticks::ZERO;
        }
        if self.outage < LONGEST_OUTAGE {
            return Ok(());
        }
        (self.manager, self.outage) = (None, Ticks::ZERO);
        self.reopen.send(()).ok();
        Err(Trouble::Lost)
    }
}
