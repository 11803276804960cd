//! Where kira's samples go: to the device, or into a buffer for a test.

use std::convert::Infallible;

use greenroom_protocol::Ticks;
use greenroom_scenes::contain;
use kira::{
    AudioManager, AudioManagerSettings, DefaultBackend,
    backend::{Backend, Renderer},
    track::{MainTrackBuilder, MainTrackHandle},
};

pub(crate) const CAPTURE_RATE: u32 = 48_000;
/// Room for every effect and loop, and for as many again that are fading out.
const MOST_PLAYERS: usize = 512;
/// A test may step an hour in one frame.
const LONGEST_CAPTURED_FRAME: Ticks = Ticks(Ticks::SECOND.0 * 60);

pub(super) enum Output {
    Opening(flume::Receiver<Result<AudioManager, String>>),
    Device(Box<AudioManager>),
    Capture(Box<AudioManager<Capture>>),
}

impl Output {
    /// A sound server may take its time to answer, so no frame waits for it.
    pub(super) fn device() -> Self {
        let (sender, opened) = flume::bounded(1);
        let open = move || {
            let opened = contain("the sound system", start::<DefaultBackend>);
            let opened = opened.map_err(|fault| fault.message);
            sender.send(opened.and_then(|it| it.map_err(|cause| cause.to_string()))).ok();
            // On Windows, cpal keeps for good a COM object that belongs to the first thread to ask.
            loop {
                std::thread::park();
            }
        };
        std::thread::Builder::new().name("greenroom-sound".into()).spawn(open).ok();
        Self::Opening(opened)
    }

    pub(super) fn capture() -> Self {
        let Ok(manager) = start();
        Self::Capture(Box::new(manager))
    }

    /// None while the device opens.
    pub(super) fn track(&mut self) -> Option<&mut MainTrackHandle> {
        match self {
            Self::Opening(_) => None,
            Self::Device(manager) => Some(manager.main_track()),
            Self::Capture(manager) => Some(manager.main_track()),
        }
    }

    /// Lets a frame's time pass. It fails if the device has turned out to be missing.
    pub(super) fn advance(&mut self, dt: Ticks) -> Result<(), String> {
        match self {
            Self::Opening(opened) => match opened.try_recv() {
                Ok(manager) => *self = Self::Device(Box::new(manager?)),
                Err(flume::TryRecvError::Empty) => {}
                Err(flume::TryRecvError::Disconnected) => return Err("no thread is left".into()),
            },
            Self::Device(_) => {}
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
