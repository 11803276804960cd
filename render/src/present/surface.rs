//! A window's surface: made on the main thread, drawn to on the render thread.

use std::fmt::Debug;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use glam::UVec2;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle};
use wgpu::{CurrentSurfaceTexture, PresentMode, TextureFormat};

use crate::gpu::Gpu;
use crate::gpu::adapter::{allowed_backends, best_backend};
use crate::{FrameCallback, RenderError};

/// Anything that can be drawn to as a window.
pub trait Window: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static {}

impl<T: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static> Window for T {}

/// Makes surfaces for one window. Keep it on the main thread, as macOS and Windows require.
#[derive(Debug)]
pub struct Surfaces {
    instance: wgpu::Instance,
    window: Arc<dyn Window>,
    frame_callback: Option<Arc<FrameCallback>>,
}

/// A surface on its way to the render thread.
#[derive(Debug)]
pub struct Surface(pub(crate) Box<dyn Swapchain>);

/// The operations that the render thread needs from a surface. Tests implement it for a fake
/// window.
pub(crate) trait Swapchain: Debug + Send {
    /// Opens a device that can draw to the surface.
    fn open_gpu(&self) -> Result<Gpu, RenderError>;
    /// Sets the surface's size, and returns the format of its textures. `None` if it is lost.
    fn configure(&mut self, gpu: &Gpu, size: UVec2, vsync: bool) -> Option<TextureFormat>;
    fn acquire(&mut self) -> Result<wgpu::Texture, AcquireError>;
    /// Shows the texture that was last acquired.
    fn present(&mut self, gpu: &Gpu);
}

/// Why a surface has no texture to give.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AcquireError {
    /// The surface timed out or is hidden, and may have a texture next time.
    Busy,
    /// The surface must be configured again.
    Outdated,
    /// The surface must be replaced.
    Lost,
}

impl Surfaces {
    /// Finds a backend that can draw to the window.
    pub(crate) fn connect(
        window: Arc<dyn Window>,
        frame_callback: Option<Arc<FrameCallback>>,
    ) -> Result<(Self, Surface, Gpu), RenderError> {
        let connected = best_backend(allowed_backends(), |descriptor| {
            // GL cannot make a surface unless its instance knows the display.
            let descriptor = descriptor.with_display_handle(Box::new(window.clone()));
            let surfaces = Self {
                instance: wgpu::Instance::new(descriptor),
                window: window.clone(),
                frame_callback: frame_callback.clone(),
            };
            let surface = surfaces.create()?;
            let gpu = surface.0.open_gpu()?;
            let kind = gpu.adapter.get_info().device_type;
            Ok(((surfaces, surface, gpu), kind))
        });
        // wgpu wants an EGL configuration with pixel buffers, and Mesa has none under Wayland.
        match (connected, window.display_handle().map(|handle| handle.as_raw())) {
            (Err(RenderError::NoAdapter(cause)), Ok(RawDisplayHandle::Wayland(_))) => {
                Err(RenderError::NoAdapterOnWayland(cause))
            }
            (connected, _) => connected,
        }
    }

    /// Makes a surface to replace one that was lost.
    pub fn create(&self) -> Result<Surface, RenderError> {
        let surface = self
            .instance
            .create_surface(self.window.clone())
            .map_err(|error| RenderError::Surface(error.to_string()))?;
        Ok(Surface::new(surface, self.instance.clone(), self.frame_callback.clone()))
    }
}

impl Surface {
    pub(crate) fn new(
        surface: wgpu::Surface<'static>,
        instance: wgpu::Instance,
        frame_callback: Option<Arc<FrameCallback>>,
    ) -> Self {
        Self(Box::new(WindowSwapchain {
            acquired: None,
            surface,
            instance,
            is_suboptimal: false,
            frame_callback,
        }))
    }
}

#[derive(Debug)]
struct WindowSwapchain {
    /// Declared first, because it must be dropped before its surface.
    acquired: Option<wgpu::SurfaceTexture>,
    surface: wgpu::Surface<'static>,
    instance: wgpu::Instance,
    /// Whether the last texture was usable but no longer matched the window.
    is_suboptimal: bool,
    frame_callback: Option<Arc<FrameCallback>>,
}

impl Swapchain for WindowSwapchain {
    fn open_gpu(&self) -> Result<Gpu, RenderError> {
        Gpu::open(&self.instance, Some(&self.surface))
    }

    fn configure(&mut self, gpu: &Gpu, size: UVec2, vsync: bool) -> Option<TextureFormat> {
        let format = best_format(&self.surface.get_capabilities(&gpu.adapter).formats)?;
        let configuration = wgpu::SurfaceConfiguration {
            format,
            present_mode: if vsync { PresentMode::Fifo } else { PresentMode::AutoNoVsync },
            ..self.surface.get_default_config(&gpu.adapter, size.x, size.y)?
        };
        // A window that has gone is reported as a validation error, which is not the device's fault.
        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        self.surface.configure(&gpu.device, &configuration);
        // Only WebGPU answers later, and its canvas cannot go.
        if let Poll::Ready(Some(error)) =
            pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()))
        {
            tracing::warn!(%error, "cannot configure the window's surface");
            return None;
        }
        self.is_suboptimal = false;
        // If the last present failed, the compositor never saw its request, and will not answer.
        if let Some(callback) = &self.frame_callback {
            callback.answer();
        }
        Some(format)
    }

    fn acquire(&mut self) -> Result<wgpu::Texture, AcquireError> {
        if self.is_suboptimal {
            return Err(AcquireError::Outdated);
        }
        let acquired = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(acquired) => acquired,
            CurrentSurfaceTexture::Suboptimal(acquired) => {
                self.is_suboptimal = true;
                acquired
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {
                return Err(AcquireError::Busy);
            }
            CurrentSurfaceTexture::Outdated => return Err(AcquireError::Outdated),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return Err(AcquireError::Lost);
            }
        };
        Ok(self.acquired.insert(acquired).texture.clone())
    }

    fn present(&mut self, gpu: &Gpu) {
        if let Some(acquired) = self.acquired.take()
            && self.frame_callback.as_deref().is_none_or(FrameCallback::wait_to_present)
        {
            gpu.queue.present(acquired);
        }
    }
}

/// Chooses a surface format. Floating-point ones come last, since a display reads those as linear
/// light.
fn best_format(offered: &[TextureFormat]) -> Option<TextureFormat> {
    use TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgb10a2Unorm, Rgba8Unorm, Rgba8UnormSrgb};
    [Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb, Rgb10a2Unorm]
        .into_iter()
        .find(|format| offered.contains(format))
        .or(offered.first().copied())
}
