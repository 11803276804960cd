//! Joins a game's WGSL function to the engine's shader, and checks the two together. This needs no
//! GPU.

use std::{collections::BTreeSet, error::Error, fmt::Write, sync::LazyLock};

use greenroom_protocol::draw::{ParameterKind, ShaderProgram};
use wgpu::naga::{self, AddressSpace, Scalar, Span, TypeInner, VectorSize, valid};

/// The shader that draws items with no style.
pub(crate) const PLAIN_SHADER: &str = include_str!("../batch/figures.wgsl");

/// The shader's uniforms and bindings have room for this many of each.
pub(super) const MOST_PARAMETERS: usize = 16;
pub(crate) const MOST_TEXTURES: usize = 4;

const LONGEST_FILE: usize = 256 << 10;
/// The compiler recurses once for each operator of a sum, and a long one would overflow its stack.
const MOST_OPERATORS: usize = 48;

/// What a game's file may use of the engine's shader.
const PUBLIC_NAMES: [&str; 4] = ["Pixel", "Texture", "sample", "source"];
/// Ends every other name in the engine's shader, so that a game can use any word for its own.
pub(super) const PRIVATE_SUFFIX: &str = "_of_engine";

const SIGNATURE: &str = "fn shade(pixel: Pixel) -> vec4f";

static ENGINE: LazyLock<String> =
    LazyLock::new(|| with_private_names(&[PLAIN_SHADER, include_str!("styled.wgsl")].concat()));

/// The module for styles that have no material.
pub(super) fn without_material() -> String {
    joined(&format!("{SIGNATURE} {{ return pixel.color; }}"), &[])
}

/// Checks a game's file, and finds its parameters. An error is worded to follow the file's name.
pub fn compile_shader(text: &str) -> Result<ShaderProgram, String> {
    let compile = || {
        if text.len() > LONGEST_FILE {
            return Err(Problem::new(None, format!("it is over {} KiB", LONGEST_FILE >> 10)));
        }
        check_operators(text)?;
        let parameters = parameters(text, &check(text, &joined(text, &[]))?)?;
        Ok(ShaderProgram { source: joined(text, &parameters), parameters })
    };
    compile().map_err(|Problem { offset, cause }| {
        let line = offset.map(|at| format!(" at line {}", text[..at].matches('\n').count() + 1));
        let cause = cause.trim_end_matches('.');
        format!("does not compile{}: {cause}", line.unwrap_or_default())
    })
}

struct Problem {
    /// Where it is in the game's file.
    offset: Option<usize>,
    cause: String,
}

impl Problem {
    fn new(offset: Option<usize>, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into() }
    }
}

/// The game's text comes first, so that its lines keep their numbers.
fn joined(text: &str, parameters: &[(String, ParameterKind)]) -> String {
    let mut source = format!("{text}\n{}\nfn set_parameters{PRIVATE_SUFFIX}() {{\n", *ENGINE);
    let (style, mut textures) = (format!("style{PRIVATE_SUFFIX}"), 0..);
    for (index, (name, kind)) in parameters.iter().enumerate() {
        let argument = format!("{style}.arguments[{index}]");
        let value = match kind {
            ParameterKind::F32 => format!("{argument}.x"),
            ParameterKind::Vec2 => format!("{argument}.xy"),
            ParameterKind::Vec3 => format!("{argument}.xyz"),
            ParameterKind::Vec4 => argument,
            ParameterKind::Texture => {
                format!("Texture({argument}, {}u)", textures.next().unwrap_or(0))
            }
        };
        _ = writeln!(source, "if ({style}.given & {}u) != 0u {{ {name} = {value}; }}", 1 << index);
    }
    source + "}\n"
}

fn check_operators(text: &str) -> Result<(), Problem> {
    let (mut offset, mut operators, mut previous) = (0, 0, ' ');
    for line in text.split_inclusive('\n') {
        for character in line.split("//").next().unwrap_or(line).chars() {
            match character {
                ';' | '{' | '}' | ',' => operators = 0,
                // A row of stars or dashes in a comment counts once.
                _ => {
                    operators +=
                        usize::from(character != previous && "+-*/%&|^".contains(character))
                }
            }
            previous = character;
            if operators > MOST_OPERATORS {
                let cause = format!(
                    "an expression has over {MOST_OPERATORS} operators. Split it with `let`"
                );
                return Err(Problem::new(Some(offset), cause));
            }
        }
        offset += line.len();
    }
    Ok(())
}

fn check(text: &str, source: &str) -> Result<naga::Module, Problem> {
    let offset = |span: Span| span.to_range().map(|it| it.start).filter(|&at| at < text.len());
    let module = naga::front::wgsl::parse_str(source).map_err(|error| {
        match error.labels().find_map(|(span, _)| offset(span)) {
            None => unlocated(text, error.message()),
            found => Problem::new(found, error.message()),
        }
    })?;
    let mut validator =
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty());
    validator.validate(&module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&it| it.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        // The spans go from the whole function to the expression at fault.
        match error.spans().filter_map(|&(span, _)| offset(span)).last() {
            None => unlocated(text, &cause),
            found => Problem::new(found, cause),
        }
    })?;
    Ok(module)
}

/// Explains an error that the compiler found in the engine's part, where the game's file led it.
fn unlocated(text: &str, cause: &str) -> Problem {
    if text.matches('{').count() > text.matches('}').count() {
        return Problem::new(Some(text.trim_end().len()), "a `{` is never closed");
    }
    let cause = cause.replace(PRIVATE_SUFFIX, "");
    let remedy = "and must not define a name that WGSL has";
    Problem::new(None, format!("{cause}. It must have a whole `{SIGNATURE}`, {remedy}"))
}

fn parameters(text: &str, module: &naga::Module) -> Result<Vec<(String, ParameterKind)>, Problem> {
    let mut found: Vec<(usize, String, ParameterKind)> = Vec::new();
    for (handle, variable) in module.global_variables.iter() {
        let span = module.global_variables.get_span(handle).to_range();
        let Some(offset) = span.map(|it| it.start).filter(|&at| at < text.len()) else { continue };
        if variable.space != AddressSpace::Private {
            let cause = "only the engine has bindings. Declare it as `var<private>`, with the \
                         type `Texture` for a texture";
            return Err(Problem::new(Some(offset), cause));
        }
        if let Some((name, kind)) = variable.name.clone().zip(kind_of(&module.types[variable.ty])) {
            found.push((offset, name, kind));
        }
    }
    found.sort_by_key(|it| it.0);
    let mut textures = found.iter().filter(|it| it.2 == ParameterKind::Texture);
    if let Some(extra) = found.get(MOST_PARAMETERS).or(textures.nth(MOST_TEXTURES)) {
        let cause = format!(
            "a shader can have {MOST_PARAMETERS} parameters, of which {MOST_TEXTURES} can be textures"
        );
        return Err(Problem::new(Some(extra.0), cause));
    }
    Ok(found.into_iter().map(|(_, name, kind)| (name, kind)).collect())
}

fn kind_of(declared: &naga::Type) -> Option<ParameterKind> {
    match declared.inner {
        TypeInner::Scalar(Scalar::F32) => Some(ParameterKind::F32),
        TypeInner::Vector { size, scalar: Scalar::F32 } => Some(match size {
            VectorSize::Bi => ParameterKind::Vec2,
            VectorSize::Tri => ParameterKind::Vec3,
            VectorSize::Quad => ParameterKind::Vec4,
        }),
        _ => (declared.name.as_deref() == Some("Texture")).then_some(ParameterKind::Texture),
    }
}

/// Adds the suffix to each name that `source` declares at its top level, and drops its comments.
fn with_private_names(source: &str) -> String {
    let is_separator = |it: char| !it.is_alphanumeric() && !"_@".contains(it);
    let lines = || source.lines().map(|line| line.split("//").next().unwrap_or(line));
    let declared = lines().filter(|line| !line.starts_with(' ')).filter_map(|line| {
        let words = line.split(is_separator).filter(|it| !it.is_empty());
        let mut rest = words.skip_while(|it| !["const", "fn", "struct", "var"].contains(it));
        rest.next().and(rest.find(|it| !["private", "uniform"].contains(it)))
    });
    let private: BTreeSet<_> =
        declared.filter(|it| !PUBLIC_NAMES.contains(it)).chain(["set_parameters"]).collect();
    let mut renamed = String::new();
    for line in lines() {
        for piece in line.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator);
            let suffix = if private.contains(word) { PRIVATE_SUFFIX } else { "" };
            renamed.extend([word, suffix, &piece[word.len()..]]);
        }
        renamed.push('\n');
    }
    renamed
}
