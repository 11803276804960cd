//! A game's WGSL file, as the loader, the scenes and the renderer share it.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::media::next_serial;

/// A loaded shader. Equality compares serial numbers.
///
/// Whether it compiles may differ between machines, so that is never a fault and no scene can read it.
pub struct ShaderFile {
    /// No other file in this process has this number, so caches can use it as a key.
    pub serial: u64,
    /// `None` if it does not compile, or if this build cannot draw.
    pub program: Option<ShaderProgram>,
    path: String,
    warnings: ShaderWarnings,
}

/// A game's function, joined with the engine's shader and checked.
#[derive(Debug)]
pub struct ShaderProgram {
    /// The whole WGSL module.
    pub source: String,
    /// The variables that a material can set, in the file's order.
    pub parameters: Vec<(String, ParameterKind)>,
}

/// The type of a shader's parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named for its WGSL type")]
pub enum ParameterKind {
    F32,
    Vec2,
    Vec3,
    Vec4,
    Texture,
}

impl ParameterKind {
    /// The type's name in WGSL.
    pub fn name(self) -> &'static str {
        match self {
            Self::F32 => "f32",
            Self::Vec2 => "vec2f",
            Self::Vec3 => "vec3f",
            Self::Vec4 => "vec4f",
            Self::Texture => "Texture",
        }
    }
}

impl ShaderFile {
    /// An error, which says why the file does not compile, becomes a warning.
    pub fn new(
        path: &str,
        program: Result<Option<ShaderProgram>, String>,
        warnings: ShaderWarnings,
    ) -> Self {
        let mut file = Self { serial: next_serial(), program: None, path: path.into(), warnings };
        match program {
            Ok(program) => file.program = program,
            Err(cause) => file.warn(&cause),
        }
        file
    }

    /// Has the game warn of this, unless it has before. It follows the file's name.
    pub fn warn(&self, problem: &str) {
        let message = format!("the shader \"{}\" {problem}", self.path);
        let mut warnings = self.warnings.lock();
        if warnings.given.len() < MOST_WARNINGS && warnings.given.insert(message.clone()) {
            warnings.new.push(message);
        }
    }
}

/// Bounds the memory of a game that makes up a new name for a parameter in every frame.
const MOST_WARNINGS: usize = 1024;

/// Carries warnings about shaders from any thread to the game, outside its state.
#[derive(Clone, Default)]
pub struct ShaderWarnings(Arc<Mutex<Warnings>>);

#[derive(Default)]
struct Warnings {
    given: BTreeSet<String>,
    new: Vec<String>,
}

impl ShaderWarnings {
    /// The warnings since the last call.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.lock().new)
    }

    fn lock(&self) -> MutexGuard<'_, Warnings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PartialEq for ShaderFile {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl std::fmt::Debug for ShaderFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "ShaderFile({:?})", self.path)
    }
}
