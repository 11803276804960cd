//! Decoding fonts, JSON and shaders. An error gives the cause and the remedy.

use std::{borrow::Cow, sync::Arc};

use greenroom_protocol::{
    asset::Asset,
    draw::{FontFile, ShaderFile, ShaderWarnings},
};

pub(super) fn font(bytes: Cow<'static, [u8]>) -> Result<Asset, String> {
    check_font(&bytes).map(|()| Asset::Font(Arc::new(FontFile::new(bytes))))
}

pub(super) fn json(bytes: &[u8]) -> Result<Asset, String> {
    match serde_json::from_str(&crate::text::decode(bytes)?) {
        Ok(json) => Ok(Asset::Json(Arc::new(json))),
        Err(cause) => Err(format!("it is not JSON: {cause}. Fix it there")),
    }
}

/// A shader that does not compile still loads, since the game must go the same way in a build that
/// cannot draw.
pub(super) fn shader(path: &str, bytes: &[u8], warnings: &ShaderWarnings) -> Result<Asset, String> {
    let text = crate::text::decode(bytes)?;
    #[cfg(feature = "render")]
    let program = super::files::guarded(|| Ok(greenroom_render::compile_shader(&text)))
        .unwrap_or_else(|cause| Err(format!("does not compile: {cause}")))
        .map(Some);
    #[cfg(not(feature = "render"))]
    let (program, _) = (Ok(None), text);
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
