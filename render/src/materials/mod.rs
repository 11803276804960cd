//! Drawing items that have a style: a blend mode, a flash, light, or a game's own shader.

mod compile;
mod pipelines;
mod uniforms;

pub use self::compile::compile_shader;
pub(crate) use self::compile::{MOST_TEXTURES, PLAIN_SHADER};
pub(crate) use self::pipelines::{PipelineKey, StyledPipelines};
pub(crate) use self::uniforms::{StyleContext, StyleUniforms};
