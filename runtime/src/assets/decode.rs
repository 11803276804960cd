//! Decoding fonts and JSON. An error gives the cause and the remedy.

use std::{borrow::Cow, sync::Arc};

use greenroom_protocol::{asset::Asset, draw::FontFile};

pub(super) fn font(bytes: Cow<'static, [u8]>) -> Result<Asset, String> {
    check_font(&bytes).map(|()| Asset::Font(Arc::new(FontFile::new(bytes))))
}

pub(super) fn json(bytes: &[u8]) -> Result<Asset, String> {
    match serde_json::from_str(&crate::text::decode(bytes)?) {
        Ok(json) => Ok(Asset::Json(Arc::new(json))),
        Err(cause) => Err(format!("it is not JSON: {cause}. Fix it there")),
    }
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
