//! Shows frames on a web page's canvas, with WebGPU where the browser has it and else with WebGL2.

use glam::UVec2;
use greenroom_protocol::draw::Frame;
use wgpu::web_sys::HtmlCanvasElement;
use wgpu::{Backends, Instance, InstanceDescriptor, RequestAdapterOptions, SurfaceTarget};

use crate::gpu::Gpu;
use crate::present::presenter::{MAX_LOSSES, Presenter};
use crate::{RenderError, RenderEvent, Surface};

/// Draws frames to a canvas, on the caller's thread.
pub struct CanvasPresenter {
    canvas: HtmlCanvasElement,
    /// A canvas keeps the kind of context that it was first given.
    backend: Backends,
    /// `None` from the loss of a device until the next frame.
    presenter: Option<Presenter>,
    /// How many devices have been lost since a frame was last shown.
    losses: u32,
}

impl CanvasPresenter {
    /// Chooses a backend, and opens its device.
    pub async fn open(canvas: HtmlCanvasElement) -> Result<Self, RenderError> {
        let (backend, presenter) = match connect(&canvas, Backends::BROWSER_WEBGPU).await {
            Ok(presenter) => (Backends::BROWSER_WEBGPU, presenter),
            Err(_) => (Backends::GL, connect(&canvas, Backends::GL).await?),
        };
        Ok(Self { canvas, backend, presenter: Some(presenter), losses: 0 })
    }

    /// Call this when a WebGL context is lost, which wgpu does not notice. The next frame opens a
    /// new device.
    pub fn drop_device(&mut self) {
        self.presenter = None;
    }

    /// `size` is the canvas's, in physical pixels, and may be zero.
    pub async fn show(&mut self, frame: Frame, size: UVec2) -> Result<(), RenderError> {
        let presenter = match &mut self.presenter {
            Some(presenter) => presenter,
            none => none.insert(connect(&self.canvas, self.backend).await?),
        };
        match presenter.show(frame, size)? {
            RenderEvent::SurfaceLost => {
                self.presenter = None;
                self.losses += 1;
            }
            RenderEvent::Presented => self.losses = 0,
            _ => {}
        }
        let failure = || RenderError::NoWebGl("every new device was lost".into());
        (self.losses < MAX_LOSSES).then_some(()).ok_or_else(failure)
    }
}

async fn connect(canvas: &HtmlCanvasElement, backends: Backends) -> Result<Presenter, RenderError> {
    fn failed(cause: impl ToString) -> RenderError {
        RenderError::NoWebGl(cause.to_string())
    }
    if backends == Backends::BROWSER_WEBGPU && !wgpu::util::is_browser_webgpu_supported().await {
        return Err(failed("WebGPU has no adapter"));
    }
    let descriptor = InstanceDescriptor::new_without_display_handle();
    let instance = Instance::new(InstanceDescriptor { backends, ..descriptor });
    let create_surface =
        || instance.create_surface(SurfaceTarget::Canvas(canvas.clone())).map_err(failed);
    // WebGL's adapter comes from the canvas. WebGPU leaves the canvas alone until it has a device, so
    // that WebGL can still be tried.
    let surface = (backends == Backends::GL).then(create_surface).transpose()?;
    let options =
        RequestAdapterOptions { compatible_surface: surface.as_ref(), ..Default::default() };
    let adapter = instance.request_adapter(&options).await.map_err(failed)?;
    let gpu = Gpu::on_adapter(adapter).await.map_err(|error| match error {
        RenderError::NoAdapter(cause) => failed(cause),
        other => other,
    })?;
    let surface = surface.map_or_else(create_surface, Ok)?;
    Ok(Presenter::new(Surface::new(surface, instance, None), gpu))
}
