//! The component that draws an entity with a game's own shader.

use std::{
    collections::BTreeMap,
    hash::{Hash, Hasher},
    sync::Arc,
};

use glam::Vec2;
use greenroom_protocol::Color;
use serde::{Deserialize, Serialize};

use crate::assets::{Shader, Texture};

/// A WGSL function that colours each pixel of what the entity draws, with values for its
/// `var<private>` variables. Clones share their values until one is changed, and are drawn together.
///
/// ```
#[doc = in_a_hook!()]
/// let dissolve = Material::new(cx.assets.shader("crypt/dissolve.wgsl"));
/// let dissolve = dissolve.with("edge", Color::ORANGE);
/// let ghost = cx.world.spawn((Transform::at(80.0, 80.0), Shape::circle(30.0), dissolve));
/// cx.timers.tween(0.5).material(ghost, "amount", 0.0, 1.0);
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material(Arc<Contents>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Contents {
    shader: Shader,
    values: BTreeMap<String, MaterialValue>,
}

/// A value of a [`Material`]. Each kind is made from its own type with `into`.
///
/// ```
#[doc = in_a_hook!()]
/// let mut dissolve = Material::new(cx.assets.shader("crypt/dissolve.wgsl")).with("amount", 0.25);
/// if let Some(&MaterialValue::Number(amount)) = dissolve.get("amount") {
///     dissolve.set("amount", amount + 0.25);
/// }
/// assert_eq!(dissolve.get("amount"), Some(&MaterialValue::Number(0.5)));
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MaterialValue {
    /// For an `f32`.
    Number(f32),
    /// For a `vec2f`.
    Vector(Vec2),
    /// For a `vec4f` or a `vec3f`.
    Color(Color),
    /// For a `Texture`.
    Texture(Texture),
}

macro_rules! values_from {
    ($($variant:ident $kind:ty),*) => {$(
        impl From<$kind> for MaterialValue {
            fn from(value: $kind) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

values_from!(Number f32, Vector Vec2, Color Color, Texture Texture);

impl Material {
    /// With the values that the file gives its variables.
    pub fn new(shader: Shader) -> Self {
        Self(Arc::new(Contents { shader, values: BTreeMap::new() }))
    }

    /// With this value.
    pub fn with(mut self, name: &str, value: impl Into<MaterialValue>) -> Self {
        self.set(name, value);
        self
    }

    /// Changes a value.
    pub fn set(&mut self, name: &str, value: impl Into<MaterialValue>) {
        Arc::make_mut(&mut self.0).values.insert(name.into(), value.into());
    }

    /// A value that has been set.
    pub fn get(&self, name: &str) -> Option<&MaterialValue> {
        self.0.values.get(name)
    }

    pub(crate) fn shader(&self) -> &Shader {
        &self.0.shader
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = (&String, &MaterialValue)> {
        self.0.values.iter()
    }

    /// Clones have one address, until one of them is changed.
    #[inline]
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.0.values.values().all(|value| match value {
            MaterialValue::Number(it) => it.is_finite(),
            MaterialValue::Vector(it) => it.is_finite(),
            MaterialValue::Color(it) => (it.r + it.g + it.b + it.a).is_finite(),
            MaterialValue::Texture(_) => true,
        })
    }

    /// Equal materials hash alike, but for the sign of a zero.
    pub(crate) fn hash_values(&self, state: &mut impl Hasher) {
        self.0.shader.hash(state);
        for (name, value) in &self.0.values {
            name.hash(state);
            match value {
                MaterialValue::Number(it) => it.to_bits().hash(state),
                MaterialValue::Vector(it) => it.to_array().map(f32::to_bits).hash(state),
                MaterialValue::Color(it) => [it.r, it.g, it.b, it.a].map(f32::to_bits).hash(state),
                MaterialValue::Texture(it) => it.hash(state),
            }
        }
    }
}
