//! Decoding fonts, JSON and shaders. An error gives the cause and the remedy.

use std::{borrow::Cow, sync::Arc};

use greenroom_protocol::{
    asset::Asset,
    draw::{FontFile, ShaderFile, ShaderWarnings},
};

/// How many versions of a JSON file are kept, to fall back on when the newest does not fit its type.
const MOST_JSON_VERSIONS: usize = 32;

pub(super) fn font(bytes: Cow<'static, [u8]>) -> Result<Asset, String> {
    check_font(&bytes).map(|()| Asset::Font(Arc::new(FontFile::new(bytes))))
}

pub(super) fn json(bytes: &[u8], old: Option<&Asset>) -> Result<Asset, String> {
    let json = serde_json::from_str(&crate::text::decode(bytes)?)
        .map_err(|cause| format!("it is not JSON: {cause}. Fix it there"))?;
    let earlier = if let Some(Asset::Json(versions)) = old { &versions[..] } else { &[] };
    let versions = [Arc::new(json)].into_iter().chain(earlier.iter().cloned());
    Ok(Asset::Json(versions.take(MOST_JSON_VERSIONS).collect()))
}

/// A shader that does not compile still loads, since the game must go the same way in a build that
/// cannot draw. It fails only if it would replace one that compiles.
pub(super) fn shader(
    path: &str,
    bytes: &[u8],
    old: Option<&Asset>,
    warnings: &ShaderWarnings,
) -> Result<Asset, String> {
    let text = crate::text::decode(bytes)?;
    #[cfg(feature = "render")]
    let program = super::files::guarded(|| Ok(greenroom_render::compile_shader(&text)))
        .unwrap_or_else(|cause| Err(format!("does not compile: {cause}")))
        .map(Some);
    #[cfg(not(feature = "render"))]
    let (program, _) = (Ok::<_, String>(None), text);
    if let (Err(why), Some(Asset::Shader(old))) = (&program, old)
        && old.program.is_some()
    {
        return Err(format!("it {why}"));
    }
    let program = program.map_err(|why| format!("{why}. What uses it is drawn plainly."));
    Ok(Asset::Shader(Arc::new(ShaderFile::new(path, program, warnings.clone()))))
}

fn check_font(bytes: &[u8]) -> Result<(), String> {
    let bad = |cause: &dyn std::fmt::Display| {
        format!("it is not a whole TTF or OTF font ({cause}). Check the file")
    };
    let face = ttf_parser::Face::parse(bytes, 0).map_err(|cause| bad(&cause))?;
    let mut tables = face.raw_face().table_records.into_iter();
    if tables.any(|table| table.offset as usize + table.length as usize > bytes.len()) {
        return Err(bad(&"it is cut short"));
    }
    Ok(())
}
