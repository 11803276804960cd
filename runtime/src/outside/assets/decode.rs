//! From a file's bytes to an asset. A failure gives the cause and the remedy.

use std::{io::Cursor, sync::Arc};

use glam::UVec2;
use greenroom_protocol::{
    asset::{Asset, AssetKind},
    draw::{Bitmap, FontFile},
};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

pub(super) fn decode(kind: AssetKind, path: &str, bytes: Vec<u8>) -> Result<Asset, String> {
    match kind {
        AssetKind::Texture => texture(path, &bytes).map(|bitmap| Asset::Texture(Arc::new(bitmap))),
        AssetKind::Font => check_font(&bytes).map(|()| Asset::Font(Arc::new(FontFile::new(bytes)))),
        AssetKind::Sound => crate::sound::decode(path, &bytes).map(|it| Asset::Sound(Arc::new(it))),
        AssetKind::Bytes => Ok(Asset::Bytes(bytes.into())),
        AssetKind::Json => match serde_json::from_str(&crate::text::decode(&bytes)) {
            Ok(json) => Ok(Asset::Json(Arc::new(json))),
            Err(cause) => Err(format!("it is not JSON: {cause}. Fix it there")),
        },
    }
}

fn texture(path: &str, bytes: &[u8]) -> Result<Bitmap, String> {
    let name = |format: ImageFormat| format!("{format:?}").to_uppercase();
    let format = match (image::guess_format(bytes), ImageFormat::from_path(path)) {
        (Ok(found @ (ImageFormat::Png | ImageFormat::Jpeg)), Ok(claimed)) if found != claimed => {
            return Err(format!(
                "it is a {}, but is named as a {}. Rename it",
                name(found),
                name(claimed)
            ));
        }
        (Ok(found @ (ImageFormat::Png | ImageFormat::Jpeg)), _) => found,
        (Ok(other), _) => {
            return Err(format!("it is a {}. Convert it to PNG or JPEG", name(other)));
        }
        (Err(_), _) => return Err("it is not a PNG or JPEG image. Check the path".into()),
    };
    let damaged =
        |cause| format!("the {} is damaged or cut short ({cause}). Export it again", name(format));
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    // The size is checked below, with a better message, and before any pixel is read.
    reader.limits(Limits::no_limits());
    let mut decoder = reader.into_decoder().map_err(|cause| damaged(cause.to_string()))?;
    let size = UVec2::from(decoder.dimensions());
    if size.min_element() == 0 || size.max_element() > Bitmap::LARGEST_SIDE {
        let (UVec2 { x, y }, most) = (size, Bitmap::LARGEST_SIDE);
        return Err(format!(
            "it is {x} × {y} pixels, and the limit is {most} a side. Scale it down"
        ));
    }
    if format == ImageFormat::Jpeg && !jpeg_ends(bytes) {
        return Err(damaged("it has no end marker".into()));
    }
    let orientation = decoder.orientation();
    let mut image =
        DynamicImage::from_decoder(decoder).map_err(|cause| damaged(cause.to_string()))?;
    orientation.into_iter().for_each(|orientation| image.apply_orientation(orientation));
    let image = image.into_rgba8();
    Ok(Bitmap::new(image.dimensions().into(), image.into_raw()))
}

/// The decoder fills a cut JPEG with grey and says nothing. Neither marker can occur in scan data.
fn jpeg_ends(bytes: &[u8]) -> bool {
    const SCAN: u8 = 0xda;
    const END: u8 = 0xd9;
    // Segments are stepped over, since one may hold a whole thumbnail.
    let mut rest = bytes.get(2..).unwrap_or_default();
    loop {
        rest = match *rest {
            [0xff, SCAN, ..] => return rest.windows(2).any(|pair| pair == [0xff, END]),
            [0xff, 0xff, ..] => &rest[1..],
            [0xff, _, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ..] => &rest[1..],
            [] => return false,
        };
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
