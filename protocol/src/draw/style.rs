//! How items are drawn when it is not plainly: blending, flashes, light and materials.

use std::sync::Arc;

use glam::Affine2;
use serde::{Deserialize, Serialize};

use super::{
    media::TextureRegion,
    shader::{ParameterKind, ShaderFile},
};
use crate::Color;

/// How what an entity draws is combined with what lies behind it.
///
/// ```
#[doc = in_a_hook!()]
/// let sparks = Emitter::new(60.0).colors(Color::ORANGE, Color::RED);
/// cx.world.spawn((Transform::at(480.0, 400.0), sparks, Blend::Add));
/// # });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Blend {
    /// It covers what is behind it, as an entity with no `Blend` does.
    #[default]
    Normal,
    /// The colours are summed, as for fire and sparks.
    Add,
    /// The colours are multiplied, as for a stain or a shadow.
    Multiply,
    /// It brightens like `Add`, but more gently near white.
    Screen,
}

/// What is done to an item's pixels, in the order of the fields.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawStyle {
    /// The game's own function of each pixel.
    pub material: Option<DrawMaterial>,
    /// Whether the pixel is multiplied by the picture's [`Lighting`](super::Lighting).
    pub is_lit: bool,
    /// Light that is added to the picture's, or to white if it is not lit.
    pub glow: Color,
    /// The pixel moves towards this colour, by its alpha.
    pub flash: Color,
    /// How it is combined with what is behind it.
    pub blend: Blend,
}

impl DrawStyle {
    /// Changes nothing.
    pub const PLAIN: Self = Self {
        material: None,
        is_lit: false,
        glow: Color::TRANSPARENT,
        flash: Color::TRANSPARENT,
        blend: Blend::Normal,
    };

    /// Only takes the picture's light.
    pub const LIT: Self = Self {
        material: None,
        is_lit: true,
        glow: Color::TRANSPARENT,
        flash: Color::TRANSPARENT,
        blend: Blend::Normal,
    };
}

/// A shader with all that it reads.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawMaterial {
    /// The file, which has a program.
    pub shader: Arc<ShaderFile>,
    /// One for each of the program's parameters. `None` leaves the value that the file gives it.
    pub arguments: Vec<Option<Argument>>,
    /// The scene's seconds.
    pub time: f32,
    /// How much of a transition has passed.
    pub progress: f32,
    /// From logical pixels to the world.
    pub to_world: Affine2,
}

impl DrawMaterial {
    /// With the values that the file gives. `None` if it has no program.
    pub fn new(shader: &Arc<ShaderFile>) -> Option<Self> {
        let arguments = vec![None; shader.program.as_ref()?.parameters.len()];
        let (shader, to_world) = (shader.clone(), Affine2::IDENTITY);
        Some(Self { shader, arguments, time: 0.0, progress: 0.0, to_world })
    }

    /// Sets a parameter, if it is of one of these kinds. An error is worded to follow the file's name.
    pub fn set(
        &mut self,
        name: &str,
        kinds: &[ParameterKind],
        argument: Option<Argument>,
    ) -> Result<(), String> {
        let parameters = self.shader.program.as_ref().map_or(&[][..], |it| &it.parameters);
        let fits = |(own, kind): &(String, _)| own == name && kinds.contains(kind);
        let index = parameters.iter().position(fits).ok_or_else(|| {
            let wanted = format!("var<private> {name}: {};", kinds[0].name());
            format!("has no `{wanted}`, so that value does nothing. Declare it, or check the name and the type.")
        })?;
        self.arguments[index] = argument;
        Ok(())
    }

    /// Sets a `vec4f` or a `vec3f`.
    pub fn set_color(&mut self, name: &str, Color { r, g, b, a }: Color) -> Result<(), String> {
        let kinds = [ParameterKind::Vec4, ParameterKind::Vec3];
        self.set(name, &kinds, Some(Argument::Numbers([r, g, b, a])))
    }
}

/// The value of a shader's parameter.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// A number, a vector or a colour, padded with zeros.
    Numbers([f32; 4]),
    /// A texture.
    Texture(TextureRegion),
}

/// Makes an entity's `Material` a function over a finished picture. Several apply in the order of
/// their z, and before the `Effects` on the same picture.
///
/// ```
#[doc = in_a_hook!()]
/// let water = Material::new(cx.assets.shader("crypt/water.wgsl"));
/// let under_water = cx.world.spawn((ScreenEffect::Scene, water));
///
/// // When the hero surfaces:
/// cx.world.insert(under_water, Hidden);
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ScreenEffect {
    /// Over the scene's own picture, UI included.
    Scene,
    /// Over all that is drawn under the scene.
    Below,
    /// Over the whole screen but for the debug overlay, while the scene is shown.
    Screen,
}
