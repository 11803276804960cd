//! A window made of a texture, whose surface fails on demand.

use std::time::Duration;

use wgpu::{TextureFormat, TextureUsages};

use super::*;
use crate::gpu::Gpu;
use crate::gpu::adapter::allowed_backends;
use crate::present::presenter::Presenter;
use crate::present::surface::{AcquireError, Swapchain};
use crate::renderer::Target;
use crate::{RenderError, RenderEvent, RenderThread, Surface};

/// Only a broken thread takes this long.
pub(super) const NEVER: Duration = Duration::from_secs(60);

/// What happens the next time that a surface is asked for a texture.
#[derive(Debug)]
pub(super) enum Failure {
    Acquire(AcquireError),
    DeviceLoss,
    Panic,
    /// Signals the test on this channel, then blocks until the test drops the receiver.
    Stall(flume::Sender<()>),
}

pub(super) struct FakeWindow {
    pub(super) thread: RenderThread,
    pub(super) screen: Screen,
}

/// What every surface of the window shares with the test.
#[derive(Clone, Debug)]
pub(super) struct Screen {
    format: TextureFormat,
    state: Arc<Mutex<State>>,
}

#[derive(Debug, Default)]
struct State {
    failures: std::collections::VecDeque<Failure>,
    shown: Option<Image>,
}

#[derive(Debug)]
struct FakeSwapchain {
    screen: Screen,
    configured: Option<(wgpu::Device, wgpu::Texture)>,
}

impl FakeWindow {
    pub(super) fn open() -> Self {
        Self::with_format(TextureFormat::Rgba8Unorm)
    }

    pub(super) fn with_format(format: TextureFormat) -> Self {
        let screen = Screen { format, state: Arc::default() };
        let surface = screen.surface();
        let gpu = surface.0.open_gpu().unwrap();
        Self { thread: RenderThread::spawn(Presenter::new(surface, gpu)).unwrap(), screen }
    }

    pub(super) fn show(&self, frame: &Frame, size: impl Into<UVec2>) -> RenderEvent {
        self.thread.submit(frame.clone(), size.into());
        self.next_event()
    }

    pub(super) fn next_event(&self) -> RenderEvent {
        self.thread.events().recv_timeout(NEVER).unwrap()
    }
}

impl Screen {
    pub(super) fn surface(&self) -> Surface {
        Surface(Box::new(FakeSwapchain { screen: self.clone(), configured: None }))
    }

    pub(super) fn surfaces_alive(&self) -> usize {
        Arc::strong_count(&self.state) - 1
    }

    pub(super) fn plan(&self, failure: Failure) {
        self.state.lock().unwrap().failures.push_back(failure);
    }

    pub(super) fn take_shown(&self) -> Image {
        self.state.lock().unwrap().shown.take().expect("nothing was presented")
    }
}

impl Swapchain for FakeSwapchain {
    fn open_gpu(&self) -> Result<Gpu, RenderError> {
        // GL always offers a plain format, so it never meets a surface with only sRGB ones.
        let srgb = self.screen.format.has_srgb_suffix();
        Gpu::headless(if srgb { wgpu::Backends::PRIMARY } else { allowed_backends() })
    }

    fn configure(&mut self, gpu: &Gpu, size: UVec2, _: bool) -> Option<TextureFormat> {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let texture = gpu.texture(size, self.screen.format, usage, &[]);
        self.configured = Some((gpu.device.clone(), texture));
        Some(self.screen.format)
    }

    fn acquire(&mut self) -> Result<wgpu::Texture, AcquireError> {
        let (device, texture) = self.configured.clone().expect("the surface is not configured");
        let failure = self.screen.state.lock().unwrap().failures.pop_front();
        match failure {
            Some(Failure::Acquire(AcquireError::Busy)) => return Err(AcquireError::Busy),
            Some(Failure::Acquire(miss)) => {
                self.configured = None;
                return Err(miss);
            }
            Some(Failure::DeviceLoss) => device.destroy(),
            Some(Failure::Panic) => panic!("the driver fell over"),
            Some(Failure::Stall(meeting)) => while meeting.send(()).is_ok() {},
            None => {}
        }
        Ok(texture)
    }

    fn present(&mut self, gpu: &Gpu) {
        let (_, texture) = self.configured.as_ref().unwrap();
        let mut image = Image::blank(UVec2::new(texture.width(), texture.height()));
        let target = Target { texture, origin: UVec2::ZERO };
        if crate::present::offscreen::read_back(gpu, &target, &mut image).is_ok() {
            self.screen.state.lock().unwrap().shown = Some(image);
        }
    }
}
