//! Shows frames on a surface, and recovers when the surface or the device fails.

use glam::UVec2;
use greenroom_protocol::draw::Frame;
use tracing::info_span;

use crate::gpu::Gpu;
use crate::present::intermediate::IntermediateTarget;
use crate::present::surface::{AcquireError, Swapchain};
use crate::renderer::{Renderer, Target};
use crate::{RenderError, Surface};

/// The presenter gives up after losing this many surfaces with no frame shown between them.
pub(super) const MAX_LOSSES: u32 = 8;

/// The render thread's answer to one frame.
#[derive(Clone, Debug)]
pub enum RenderEvent {
    /// The frame went to the window.
    Presented,
    /// The frame was not drawn. The window shows it already, has no size, is hidden, timed out, or
    /// waits for a new surface.
    Skipped,
    /// The surface has been dropped. Make another with [`Surfaces::create`](crate::Surfaces::create).
    SurfaceLost,
    /// The thread has stopped for good.
    Died(RenderError),
}

pub(crate) struct Presenter {
    surface: Option<AttachedSurface>,
    /// `None` after a device fails and until the next surface arrives, since choosing another
    /// device needs a surface.
    device: Option<DeviceState>,
    /// How many surfaces have been lost since a frame was last shown.
    losses: u32,
    vsync: bool,
}

struct DeviceState {
    /// `None` until the surface's format is known.
    renderer: Option<Renderer>,
    gpu: Gpu,
}

struct AttachedSurface {
    swapchain: Box<dyn Swapchain>,
    /// The size that the swapchain is configured for, or `None` if it must be configured.
    size: Option<UVec2>,
    intermediate: Option<IntermediateTarget>,
    /// The frame that the window shows and its size, if known. An equal frame is not drawn again.
    shown: Option<(Frame, UVec2)>,
}

impl Presenter {
    pub(crate) fn new(surface: Surface, gpu: Gpu) -> Self {
        let device = Some(DeviceState { renderer: None, gpu });
        Self { surface: Some(AttachedSurface::new(surface)), device, losses: 0, vsync: true }
    }

    pub(crate) fn replace_surface(&mut self, surface: Surface) {
        self.surface = Some(AttachedSurface::new(surface));
    }

    pub(crate) fn set_vsync(&mut self, vsync: bool) {
        if std::mem::replace(&mut self.vsync, vsync) != vsync {
            self.surface.iter_mut().for_each(|surface| surface.size = None);
        }
    }

    pub(crate) fn invalidate(&mut self) {
        self.surface.iter_mut().for_each(|surface| surface.shown = None);
    }

    /// Draws and presents the frame. The presenter cannot be used after it returns an error.
    pub(crate) fn show(&mut self, frame: Frame, size: UVec2) -> Result<RenderEvent, RenderError> {
        let Some(surface) = &mut self.surface else { return Ok(RenderEvent::Skipped) };
        surface.shown.take_if(|(shown, its_size)| (&*shown, *its_size) != (&frame, size));
        if surface.shown.is_some() || size.min_element() == 0 {
            return Ok(RenderEvent::Skipped);
        }
        let _span = info_span!("render").entered();
        let device = match &mut self.device {
            Some(device) => device,
            none => none.insert(DeviceState { renderer: None, gpu: surface.swapchain.open_gpu()? }),
        };
        let outcome = device.gpu.check().and_then(|()| {
            let shown = device.show(surface, &frame, size, self.vsync);
            device.gpu.check().map(|()| shown)
        });
        match outcome {
            Ok(Ok(is_final)) => {
                surface.shown = is_final.then_some((frame, size));
                self.losses = 0;
                Ok(RenderEvent::Presented)
            }
            Ok(Err(AcquireError::Busy | AcquireError::Outdated)) => Ok(RenderEvent::Skipped),
            Ok(Err(AcquireError::Lost)) => {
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

impl DeviceState {
    /// Returns what [`Renderer::draw`] does.
    fn show(
        &mut self,
        surface: &mut AttachedSurface,
        frame: &Frame,
        size: UVec2,
        vsync: bool,
    ) -> Result<bool, AcquireError> {
        let gpu = &self.gpu;
        let size = shrink_to(size, gpu.texture_limit());
        let acquired =
            info_span!("acquire").in_scope(|| match surface.acquire(gpu, size, vsync) {
                Err(AcquireError::Outdated) => surface.acquire(gpu, size, vsync),
                other => other,
            })?;
        let texture = surface.intermediate.as_ref().map_or(&acquired, |it| &it.texture);
        self.renderer.take_if(|renderer| renderer.format() != texture.format());
        let renderer = self.renderer.get_or_insert_with(|| Renderer::new(gpu, texture.format()));
        let is_final = renderer.draw(gpu, frame, size, &Target { texture, origin: UVec2::ZERO });

        let _span = info_span!("present").entered();
        if let Some(intermediate) = &surface.intermediate {
            intermediate.copy_to(gpu, &acquired);
        }
        surface.swapchain.present(gpu);
        Ok(is_final)
    }
}

impl AttachedSurface {
    fn new(Surface(swapchain): Surface) -> Self {
        Self { swapchain, size: None, intermediate: None, shown: None }
    }

    fn acquire(
        &mut self,
        gpu: &Gpu,
        size: UVec2,
        vsync: bool,
    ) -> Result<wgpu::Texture, AcquireError> {
        if self.size != Some(size) {
            let format = self.swapchain.configure(gpu, size, vsync).ok_or(AcquireError::Lost)?;
            self.intermediate = IntermediateTarget::new(gpu, size, format);
            self.size = Some(size);
        }
        let acquired = self.swapchain.acquire();
        if let Err(AcquireError::Outdated) = acquired {
            self.size = None;
        }
        acquired
    }
}

/// Shrinks a size until no side exceeds `limit`. The aspect ratio is kept, so that the picture
/// looks right when the window system stretches it.
fn shrink_to(size: UVec2, limit: u32) -> UVec2 {
    let scale = (f64::from(limit) / f64::from(size.max_element())).min(1.0);
    (size.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE)
}
