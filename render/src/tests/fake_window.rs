//! A window made of a texture, whose surface fails on demand.

use std::time::Duration;

use wgpu::{TextureFormat, TextureUsages};

use super::*;
use crate::adapter::allowed_backends;
use crate::gpu::Gpu;
use crate::presenter::Presenter;
use crate::renderer::Target;
use crate::surface::{Miss, Swapchain};
use crate::{RenderError, RenderEvent, RenderThread, Surface};

/// Only a broken thread takes this long.
pub(super) const NEVER: Duration = Duration::from_secs(60);

/// What happens the next time that a surface is asked for a texture.
#[derive(Debug)]
pub(super) enum Mishap {
    Miss(Miss),
    DeviceLoss,
    Panic,
    /// Meets the test at this channel, then waits until the test drops its end.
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
    mishaps: std::collections::VecDeque<Mishap>,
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

    pub(super) fn plan(&self, mishap: Mishap) {
        self.state.lock().unwrap().mishaps.push_back(mishap);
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

    fn configure(&mut self, gpu: &Gpu, size: UVec2) -> Option<TextureFormat> {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let texture = gpu.texture(size, self.screen.format, usage, &[]);
        self.configured = Some((gpu.device.clone(), texture));
        Some(self.screen.format)
    }

    fn acquire(&mut self) -> Result<wgpu::Texture, Miss> {
        let (device, texture) = self.configured.clone().expect("the surface is not configured");
        let mishap = self.screen.state.lock().unwrap().mishaps.pop_front();
        match mishap {
            Some(Mishap::Miss(Miss::Busy)) => return Err(Miss::Busy),
            Some(Mishap::Miss(miss)) => {
                self.configured = None;
                return Err(miss);
            }
            Some(Mishap::DeviceLoss) => device.destroy(),
            Some(Mishap::Panic) => panic!("the driver fell over"),
            Some(Mishap::Stall(meeting)) => while meeting.send(()).is_ok() {},
            None => {}
        }
        Ok(texture)
    }

    fn present(&mut self, gpu: &Gpu) {
        let (_, texture) = self.configured.as_ref().unwrap();
        let mut image = Image::blank(UVec2::new(texture.width(), texture.height()));
        let target = Target { texture, origin: UVec2::ZERO };
        if crate::offscreen::read_back(gpu, &target, &mut image).is_ok() {
            self.screen.state.lock().unwrap().shown = Some(image);
        }
    }
}
