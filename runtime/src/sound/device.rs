//! The system's sound device. It is opened on a thread of its own, and again whenever it is lost.

use std::time::Duration;

use greenroom_protocol::Ticks;
use greenroom_scenes::catch_panic;
use kira::{AudioManager, backend::cpal, track::MainTrackHandle};

use super::device_error::DeviceError;
use crate::platform;

/// A device that has not worked for this long counts as lost. kira moves to another device by
/// itself within half a second, if there is one.
const LONGEST_OUTAGE: Ticks = Ticks(Ticks::SECOND.0 * 2);
/// The most that one frame adds to an outage. A longer frame may mean that the whole process was
/// suspended, which is not the device's fault.
const LONGEST_COUNTED_FRAME: Ticks = Ticks(Ticks::SECOND.0 / 10);
const RETRY_INTERVAL: Duration = Duration::from_secs(2);

pub(super) struct Device {
    /// None while the device is being opened.
    manager: Option<AudioManager>,
    opened: flume::Receiver<Result<AudioManager, String>>,
    reopen: flume::Sender<()>,
    /// How long the device has not been working.
    outage: Ticks,
    discarded_errors: Option<u64>,
}

impl Device {
    /// Starts opening the device on another thread, since a sound server may be slow to answer and
    /// no frame should wait for it.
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
                    platform::block_for(RETRY_INTERVAL);
                }
            }
            // This thread must never end. On Windows, cpal keeps for ever a COM object that belongs
            // to the first thread that used it.
            platform::park_forever()
        };
        platform::spawn_thread::<()>("greenroom-sound", serve).ok();
        Self { manager: None, opened, reopen, outage: Ticks::ZERO, discarded_errors: Some(0) }
    }

    /// None while the device is being opened.
    pub(super) fn track(&mut self) -> Option<&mut MainTrackHandle> {
        self.manager.as_mut().map(AudioManager::main_track)
    }

    /// Checks, once in each frame, whether the device has opened and whether it still works.
    pub(super) fn advance(&mut self, dt: Ticks) -> Result<(), DeviceError> {
        let Some(manager) = &mut self.manager else {
            self.manager = match self.opened.try_recv() {
                Ok(opened) => Some(opened.map_err(DeviceError::Missing)?),
                Err(flume::TryRecvError::Empty) => None,
                Err(_) => return Err(DeviceError::Missing("no thread is left".into())),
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
        Err(DeviceError::Lost)
    }
}
