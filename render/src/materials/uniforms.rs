//! One style as the shader reads it.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use greenroom_protocol::Color;
use greenroom_protocol::draw::{Argument, DrawStyle, Filter, TextureRegion};

use super::compile::MOST_PARAMETERS;

const IS_LIT: u32 = 1;
const HAS_NEAREST_TEXTURES: u32 = 2;
/// The figure is a picture of the screen: its size is given in logical pixels, and it has no outside.
const IS_SCREEN: u32 = 4;

/// The shader's `Style` has the same fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct StyleUniforms {
    flash: [f32; 4],
    glow: [f32; 4],
    /// With `world_origin`, the transform from logical pixels to the world.
    to_world: [f32; 4],
    world_origin: [f32; 2],
    light_scale: [f32; 2],
    light_limit: [f32; 2],
    pixel_scale: f32,
    time: f32,
    progress: f32,
    /// A bit for each parameter that has an argument.
    given: u32,
    flags: u32,
    padding: u32,
    /// For a texture, its position and size in its page.
    arguments: [[f32; 4]; MOST_PARAMETERS],
}

/// What the styles of one picture share.
#[derive(Clone, Copy)]
pub(crate) struct StyleContext {
    /// Physical pixels in a logical one.
    pub(crate) pixel_scale: f32,
    /// What turns physical pixels of the content into coordinates in the light map, and the highest
    /// coordinates that are in use.
    pub(crate) light_map: Option<[Vec2; 2]>,
    pub(crate) is_screen: bool,
}

impl StyleUniforms {
    /// `place` gives a texture's position and size in its page. It gets the parameter's index.
    pub(crate) fn new(
        style: &DrawStyle,
        context: StyleContext,
        mut place: impl FnMut(usize, &TextureRegion) -> Option<[f32; 4]>,
    ) -> Self {
        let channels = |Color { r, g, b, a }| Vec4::new(r, g, b, a);
        let light_map = context.light_map.filter(|_| style.is_lit);
        let [light_scale, light_limit] = light_map.unwrap_or_default().map(Into::into);
        let mut uniforms = Self {
            flash: channels(style.flash).clamp(Vec4::ZERO, Vec4::ONE).into(),
            glow: (channels(style.glow) * style.glow.a).into(),
            light_scale,
            light_limit,
            pixel_scale: context.pixel_scale,
            flags: (u32::from(light_map.is_some()) * IS_LIT)
                | (u32::from(context.is_screen) * IS_SCREEN),
            ..Self::zeroed()
        };
        let Some(material) = &style.material else { return uniforms };
        (uniforms.time, uniforms.progress) = (material.time, material.progress);
        uniforms.to_world = material.to_world.matrix2.to_cols_array();
        uniforms.world_origin = material.to_world.translation.into();
        for (index, argument) in material.arguments.iter().enumerate().take(MOST_PARAMETERS) {
            let numbers = match argument {
                None => None,
                Some(Argument::Numbers(numbers)) => Some(*numbers),
                Some(Argument::Texture(region)) => {
                    uniforms.flags |=
                        u32::from(region.filter == Filter::Nearest) * HAS_NEAREST_TEXTURES;
                    place(index, region)
                }
            };
            uniforms.given |= u32::from(numbers.is_some()) << index;
            uniforms.arguments[index] = numbers.unwrap_or_default();
        }
        uniforms
    }
}
