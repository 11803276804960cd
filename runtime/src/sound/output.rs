//! Where kira's samples go: to the device, or into a buffer for a test.

use std::convert::Infallible;

use greenroom_protocol::Ticks;
use kira::{
    AudioManager, AudioManagerSettings, DefaultBackend,
    backend::{Backend, Renderer},
    track::{MainTrackBuilder, MainTrackHandle},
};

use super::{device::Device, device_error::DeviceError};

pub(crate) const CAPTURE_RATE: u32 = 48_000;
/// kira's capacity: room for every effect and loop, and for as many again that are fading out.
const MOST_PLAYERS: usize = 512;
/// The most sound that is captured for one frame, since a test may step an hour at once.
const LONGEST_CAPTURED_FRAME: Ticks = Ticks(Ticks::SECOND.0 * 60);

pub(super) enum Output {
    Device(Box<Device>),
    Capture(Box<AudioManager<Capture>>),
}

impl Output {
    pub(super) fn device() -> Self {
        Self::Device(Box::new(Device::open(start::<DefaultBackend>)))
    }

    pub(super) fn capture() -> Self {
        let Ok(manager) = start();
        Self::Capture(Box::new(manager))
    }

    /// The track that sounds are played on. None while the device is being opened.
    pub(super) fn track(&mut self) -> Option<&mut MainTrackHandle> {
        match self {
            Self::Device(device) => device.track(),
            Self::Capture(manager) => Some(manager.main_track()),
        }
    }

    /// Checks that the device still works or, when capturing, renders one frame's samples.
    pub(super) fn advance(&mut self, dt: Ticks) -> Result<(), DeviceError> {
        match self {
            Self::Device(device) => device.advance(dt)?,
            Self::Capture(manager) => manager.backend_mut().render(dt),
        }
        Ok(())
    }

    pub(super) fn take_samples(&mut self) -> Option<Vec<[f32; 2]>> {
        let Self::Capture(manager) = self else { return None };
        Some(std::mem::take(&mut manager.backend_mut().samples))
    }
}

fn start<B: Backend<Settings: Default>>() -> Result<AudioManager<B>, B::Error> {
    let main_track_builder = MainTrackBuilder::new().sound_capacity(MOST_PLAYERS);
    AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() })
}

/// A kira backend that renders into a buffer, for `Game::capture_sound`.
#[derive(Default)]
pub(super) struct Capture {
    renderer: Option<Renderer>,
    /// The part of a sample that the frames so far have left over, times the ticks in a second.
    remainder: i64,
    samples: Vec<[f32; 2]>,
}

impl Capture {
    fn render(&mut self, dt: Ticks) {
        let Some(renderer) = &mut self.renderer else { return };
        let dt = dt.clamp(Ticks::ZERO, LONGEST_CAPTURED_FRAME);
        let due = self.remainder + dt.0 * i64::from(CAPTURE_RATE);
        self.remainder = due % Ticks::SECOND.0;
        let (first, count) = (self.samples.len(), usize::try_from(due / Ticks::SECOND.0));
        self.samples.resize(first + count.unwrap_or(0), [0.0; 2]);
        renderer.on_start_processing();
        renderer.process(self.samples[first..].as_flattened_mut(), 2);
    }
}

impl Backend for Capture {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self::default(), CAPTURE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.renderer = Some(renderer);
        Ok(())
    }
}
