//! The pipelines that draw styled items. Each is made when it is first needed.

use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::task::{Context, Poll, Waker};

use greenroom_protocol::draw::{Blend, ShaderFile};
use rustc_hash::FxHashMap;
use tracing::info_span;
use wgpu::{BlendComponent, BlendFactor, BlendState, ErrorFilter, RenderPipeline};

use super::compile::{PRIVATE_SUFFIX, without_material};
use crate::batch::Instance;
use crate::gpu::{Gpu, PipelineOptions};

#[derive(Clone)]
pub(crate) struct PipelineKey {
    pub(crate) shader: Option<Arc<ShaderFile>>,
    pub(crate) blend: Blend,
}

/// Resolves to the device's error, if it had one. Only WebGPU does not answer at once. The lock is
/// only there to keep the renderer `Sync`.
type PendingError = Mutex<Pin<Box<dyn Future<Output = Option<wgpu::Error>> + Send>>>;

enum Compilation {
    Running(RenderPipeline, PendingError),
    Done(RenderPipeline),
    Failed,
}

pub(crate) struct StyledPipelines {
    format: wgpu::TextureFormat,
    layout: wgpu::PipelineLayout,
    without_material: FxHashMap<Blend, RenderPipeline>,
    /// The key has the shader's serial number.
    with_material: FxHashMap<(u64, Blend), (Weak<ShaderFile>, Compilation)>,
    /// Whether this frame has drawn something plainly because its pipeline was not ready.
    has_waited: bool,
}

impl StyledPipelines {
    pub(crate) fn new(format: wgpu::TextureFormat, layout: wgpu::PipelineLayout) -> Self {
        let (without_material, with_material) = Default::default();
        Self { format, layout, without_material, with_material, has_waited: false }
    }

    /// The pipeline for a style. It leaves out a shader that the device refuses, or has not yet
    /// accepted.
    pub(crate) fn get(&mut self, gpu: &Gpu, key: &PipelineKey) -> RenderPipeline {
        let create = |source: &str| create(gpu, source, &self.layout, self.format, key.blend);
        if let Some((shader, program)) =
            key.shader.as_ref().and_then(|it| Some((it, it.program.as_ref()?)))
        {
            let start =
                || (Arc::downgrade(shader), catching_errors(gpu, || create(&program.source)));
            let (_, state) =
                self.with_material.entry((shader.serial, key.blend)).or_insert_with(start);
            state.advance(shader);
            match state {
                Compilation::Done(pipeline) => return pipeline.clone(),
                Compilation::Running(..) => self.has_waited = true,
                Compilation::Failed => {}
            }
        }
        self.without_material
            .entry(key.blend)
            .or_insert_with(|| create(&without_material()))
            .clone()
    }

    /// Frees the pipelines of shaders that are gone. Returns whether the frame is final, or would
    /// look different if it were drawn again.
    pub(crate) fn end_frame(&mut self) -> bool {
        self.with_material.retain(|_, (shader, _)| shader.strong_count() > 0);
        !std::mem::take(&mut self.has_waited)
    }
}

impl Compilation {
    fn advance(&mut self, shader: &ShaderFile) {
        let Self::Running(pipeline, pending_error) = self else { return };
        let pending_error = pending_error.get_mut().unwrap_or_else(PoisonError::into_inner);
        match pending_error.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => {}
            Poll::Ready(None) => *self = Self::Done(pipeline.clone()),
            Poll::Ready(Some(error)) => {
                let cause = error.to_string().replace(PRIVATE_SUFFIX, "");
                let cause = Vec::from_iter(cause.split_whitespace()).join(" ");
                shader.warn(&format!(
                    "does not compile on this GPU: {cause}. What uses it is drawn plainly."
                ));
                *self = Self::Failed;
            }
        }
    }
}

/// An error that is not caught would count as the loss of the device.
fn catching_errors(gpu: &Gpu, create: impl FnOnce() -> RenderPipeline) -> Compilation {
    let internal = gpu.device.push_error_scope(ErrorFilter::Internal);
    let validation = gpu.device.push_error_scope(ErrorFilter::Validation);
    let pipeline = create();
    let (validation, internal) = (validation.pop(), internal.pop());
    Compilation::Running(
        pipeline,
        Mutex::new(Box::pin(async { internal.await.or(validation.await) })),
    )
}

fn create(
    gpu: &Gpu,
    source: &str,
    layout: &wgpu::PipelineLayout,
    format: wgpu::TextureFormat,
    blend: Blend,
) -> RenderPipeline {
    let _span = info_span!("compile").entered();
    let [vertex, fragment] = ["vertex", "styled_fragment"].map(|it| [it, PRIVATE_SUFFIX].concat());
    gpu.pipeline(PipelineOptions {
        entry_points: [&vertex, &fragment],
        layout: Some(layout),
        buffers: &[Some(Instance::LAYOUT)],
        blend: blend_state(blend),
        ..PipelineOptions::new(source, format)
    })
}

/// For premultiplied colours. Only normal blending changes the alpha of what is behind.
fn blend_state(blend: Blend) -> BlendState {
    let sum =
        |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, ..Default::default() };
    let color = match blend {
        Blend::Add => sum(BlendFactor::One, BlendFactor::One),
        Blend::Multiply => sum(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
        Blend::Screen => sum(BlendFactor::One, BlendFactor::OneMinusSrc),
        _ => return BlendState::PREMULTIPLIED_ALPHA_BLENDING,
    };
    BlendState { color, alpha: sum(BlendFactor::Zero, BlendFactor::One) }
}
