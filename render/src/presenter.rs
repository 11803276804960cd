//! Shows frames on a surface, and recovers when the surface or the device fails.

use glam::UVec2;
use greenroom_protocol::draw::Frame;
use tracing::info_span;

use crate::gpu::Gpu;
use crate::relay::Relay;
use crate::renderer::{Renderer, Target};
use crate::surface::{Miss, Swapchain};
use crate::{RenderError, Surface};

/// After this many losses with no frame shown between them, another surface will not help.
const MAX_LOSSES: u32 = 8;

/// The render thread's answer to one frame.
#[derive(Clone, Debug)]
pub enum RenderEvent {
    /// The frame went to the window.
    Presented,
    /// The window shows it already, has no size, is hidden, timed out, or waits for a new surface.
    Skipped,
    /// The surface has been dropped. Make another with [`Surfaces::create`](crate::Surfaces::create).
    SurfaceLost,
    /// The thread has stopped for good.
    Died(RenderError),
}

pub(crate) struct Presenter {
    surface: Option<Attached>,
    /// `None` from a device's failure until the next surface, which is needed to choose another.
    device: Option<Device>,
    losses: u32,
}

struct Device {
    /// Made once the surface's format is known.
    renderer: Option<Renderer>,
    gpu: Gpu,
}

struct Attached {
    swapchain: Box<dyn Swapchain>,
    /// What it is configured for.
    size: Option<UVec2>,
    relay: Option<Relay>,
    /// What the window shows, and at what size, as far as is known.
    shown: Option<(Frame, UVec2)>,
}

impl Presenter {
    pub(crate) fn new(surface: Surface, gpu: Gpu) -> Self {
        let device = Some(Device { renderer: None, gpu });
        Self { surface: Some(Attached::new(surface)), device, losses: 0 }
    }

    pub(crate) fn replace_surface(&mut self, surface: Surface) {
        self.surface = Some(Attached::new(surface));
    }

    pub(crate) fn forget_what_is_shown(&mut self) {
        self.surface.iter_mut().for_each(|surface| surface.shown = None);
    }

    /// An error is final.
    pub(crate) fn show(&mut self, frame: Frame, size: UVec2) -> Result<RenderEvent, RenderError> {
        let Some(surface) = &mut self.surface else { return Ok(RenderEvent::Skipped) };
        surface.shown.take_if(|(shown, its_size)| (&*shown, *its_size) != (&frame, size));
        if surface.shown.is_some() || size.min_element() == 0 {
            return Ok(RenderEvent::Skipped);
        }
        let _span = info_span!("render").entered();
        let device = match &mut self.device {
            Some(device) => device,
            none => none.insert(Device { renderer: None, gpu: surface.swapchain.open_gpu()? }),
        };
        let outcome = device.gpu.check().and_then(|()| {
            let shown = device.show(surface, &frame, size);
            device.gpu.check().map(|()| shown)
        });
        match outcome {
            Ok(Ok(())) => {
                surface.shown = Some((frame, size));
                self.losses = 0;
                Ok(RenderEvent::Presented)
            }
            Ok(Err(Miss::Busy | Miss::Outdated)) => Ok(RenderEvent::Skipped),
            Ok(Err(Miss::Lost)) => {
                self.lose_surface(RenderError::Surface("every new surface was lost".to_owned()))
            }
            Err(failure) => {
                tracing::warn!(%failure, "replacing the graphics device");
                // A surface stays tied to the device that configured it, so both must go.
                let event = self.lose_surface(failure);
                self.device = None;
                event
            }
        }
    }

    fn lose_surface(&mut self, cause: RenderError) -> Result<RenderEvent, RenderError> {
        self.surface = None;
        self.losses += 1;
        if self.losses < MAX_LOSSES { Ok(RenderEvent::SurfaceLost) } else { Err(cause) }
    }
}

impl Device {
    fn show(&mut self, surface: &mut Attached, frame: &Frame, size: UVec2) -> Result<(), Miss> {
        let gpu = &self.gpu;
        let size = shrink_to(size, gpu.texture_limit());
        let acquired = info_span!("acquire").in_scope(|| match surface.acquire(gpu, size) {
            Err(Miss::Outdated) => surface.acquire(gpu, size),
            other => other,
        })?;
        let texture = surface.relay.as_ref().map_or(&acquired, |relay| &relay.texture);
        self.renderer.take_if(|renderer| renderer.format() != texture.format());
        let renderer = self.renderer.get_or_insert_with(|| Renderer::new(gpu, texture.format()));
        renderer.draw(gpu, frame, size, &Target { texture, origin: UVec2::ZERO });

        let _span = info_span!("present").entered();
        if let Some(relay) = &surface.relay {
            relay.copy_to(gpu, &acquired);
        }
        surface.swapchain.present(gpu);
        Ok(())
    }
}

impl Attached {
    fn new(Surface(swapchain): Surface) -> Self {
        Self { swapchain, size: None, relay: None, shown: None }
    }

    fn acquire(&mut self, gpu: &Gpu, size: UVec2) -> Result<wgpu::Texture, Miss> {
        if self.size != Some(size) {
            let format = self.swapchain.configure(gpu, size).ok_or(Miss::Lost)?;
            self.relay = Relay::new(gpu, size, format);
            self.size = Some(size);
        }
        let acquired = self.swapchain.acquire();
        if let Err(Miss::Outdated) = acquired {
            self.size = None;
        }
        acquired
    }
}

/// Keeps the shape, so that the picture is right when the window system stretches it.
fn shrink_to(size: UVec2, limit: u32) -> UVec2 {
    let scale = (f64::from(limit) / f64::from(size.max_element())).min(1.0);
    (size.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE)
}
