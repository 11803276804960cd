//! Opens a device and watches it for failure.

pub(crate) mod adapter;
#[cfg(target_os = "linux")]
mod wayland_log;

use std::sync::{Arc, OnceLock};

use glam::UVec2;
use wgpu::Backends;

use self::adapter::{best_adapter, best_backend};
use crate::RenderError;

/// An open device.
pub(crate) struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens a device that needs no window.
    pub(crate) fn headless(allowed: Backends) -> Result<Self, RenderError> {
        best_backend(allowed, |descriptor| {
            let gpu = Self::open(&wgpu::Instance::new(descriptor), None)?;
            let kind = gpu.adapter.get_info().device_type;
            Ok((gpu, kind))
        })
    }

    pub(crate) fn open(
        instance: &wgpu::Instance,
        compatible_surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, RenderError> {
        pollster::block_on(Self::on_adapter(best_adapter(instance, compatible_surface)?))
    }

    pub(crate) async fn on_adapter(adapter: wgpu::Adapter) -> Result<Self, RenderError> {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_webgl2_defaults()
                .using_resolution(adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        let info = adapter.get_info();
        tracing::debug!(adapter = info.name, backend = %info.backend, "opened the graphics device");

        // Without these callbacks, wgpu panics on an error and says nothing when the device is
        // lost.
        let failure = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (failure.clone(), failure.clone());
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| format!("device lost: {reason:?} {message}").trim().to_owned());
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        Ok(Self { adapter, device, queue, failure })
    }

    /// Returns the device's first failure, if it has had one. A failed device is never used again.
    pub(crate) fn check(&self) -> Result<(), RenderError> {
        // Polling runs the callbacks, and they are what reports a loss.
        let _ = self.device.poll(wgpu::PollType::Poll);
        self.failure.get().map_or(Ok(()), |cause| Err(RenderError::Device(cause.clone())))
    }

    /// The longest side that a texture may have.
    pub(crate) fn texture_limit(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Creates a texture that can also be viewed in `view_formats`.
    pub(crate) fn texture(
        &self,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        view_formats: &[wgpu::TextureFormat],
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats,
            texture_binding_view_dimension: None,
        })
    }

    /// Creates a buffer that can be written through the queue.
    pub(crate) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Creates a pipeline that draws triangle strips.
    pub(crate) fn pipeline(&self, options: PipelineOptions<'_>) -> wgpu::RenderPipeline {
        let PipelineOptions { source, entry_points, layout, buffers, format, blend } = options;
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(entry_points[0]),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry_points[1]),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format,
                    blend: Some(blend),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Creates the layout of a bind group, in which the bindings are numbered from 0.
    pub(crate) fn group_layout(
        &self,
        types: impl IntoIterator<Item = wgpu::BindingType>,
    ) -> wgpu::BindGroupLayout {
        let entry = |(binding, ty)| {
            let visibility = match ty {
                wgpu::BindingType::Buffer { .. } => wgpu::ShaderStages::VERTEX_FRAGMENT,
                _ => wgpu::ShaderStages::FRAGMENT,
            };
            wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
        };
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &(0..).zip(types).map(entry).collect::<Vec<_>>(),
        })
    }

    pub(crate) fn pipeline_layout(
        &self,
        groups: &[&wgpu::BindGroupLayout],
    ) -> wgpu::PipelineLayout {
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &Vec::from_iter(groups.iter().copied().map(Some)),
            immediate_size: 0,
        })
    }

    /// Creates a bind group, in which the resources are numbered from 0.
    pub(crate) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &(0..).zip(resources).map(entry).collect::<Vec<_>>(),
        })
    }

    pub(crate) fn bilinear_sampler(&self) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        })
    }
}

/// What differs between the pipelines.
pub(crate) struct PipelineOptions<'a> {
    pub(crate) source: &'a str,
    /// The vertex shader's name, and the fragment shader's.
    pub(crate) entry_points: [&'a str; 2],
    /// With `None`, wgpu makes one from the bindings that the shader uses.
    pub(crate) layout: Option<&'a wgpu::PipelineLayout>,
    pub(crate) buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub(crate) format: wgpu::TextureFormat,
    pub(crate) blend: wgpu::BlendState,
}

impl<'a> PipelineOptions<'a> {
    /// A pipeline with no vertex buffer that draws premultiplied colours.
    pub(crate) fn new(source: &'a str, format: wgpu::TextureFormat) -> Self {
        let (entry_points, blend) =
            (["vertex", "fragment"], wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        Self { source, entry_points, layout: None, buffers: &[], format, blend }
    }
}

pub(crate) fn uniform_binding(has_dynamic_offset: bool) -> wgpu::BindingType {
    let ty = wgpu::BufferBindingType::Uniform;
    wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
}

pub(crate) fn texture_binding(filterable: bool) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    }
}

pub(crate) fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}
