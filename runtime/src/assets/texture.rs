//! Decoding a PNG or JPEG file into pixels. An error gives the cause and the remedy.

use std::{fmt::Display, io::Cursor};

use glam::UVec2;
use greenroom_protocol::draw::Bitmap;
use image::{
    DynamicImage, ImageBuffer, ImageDecoder, ImageFormat, codecs::jpeg::JpegDecoder,
    metadata::Orientation,
};

pub(super) fn decode(path: &str, bytes: &[u8]) -> Result<Bitmap, String> {
    let name = |format: ImageFormat| format!("{format:?}").to_uppercase();
    let (mut image, orientation) = match (image::guess_format(bytes), ImageFormat::from_path(path))
    {
        (Ok(found @ (ImageFormat::Png | ImageFormat::Jpeg)), Ok(claimed)) if found != claimed => {
            return Err(format!(
                "it is a {}, but is named as a {}. Rename it",
                name(found),
                name(claimed)
            ));
        }
        (Ok(ImageFormat::Png), _) => decode_png(bytes)?,
        (Ok(ImageFormat::Jpeg), _) => decode_jpeg(bytes)?,
        (Ok(other), _) => {
            return Err(format!("it is a {}. Convert it to PNG or JPEG", name(other)));
        }
        (Err(_), _) => return Err("it is not a PNG or JPEG image. Check the path".into()),
    };
    orientation.into_iter().for_each(|orientation| image.apply_orientation(orientation));
    let image = image.into_rgba8();
    Ok(Bitmap::new(image.dimensions().into(), image.into_raw()))
}

/// This uses `png` directly, since `image` cannot be kept from unpacking a colour profile of any
/// size.
fn decode_png(bytes: &[u8]) -> Result<(DynamicImage, Option<Orientation>), String> {
    let bad = |cause| damaged("PNG", cause);
    // Only the pixels are unpacked, so all else is bounded by the file's own size.
    let limits = png::Limits { bytes: usize::MAX };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), limits);
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_ignore_text_chunk(true);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(bad)?.size();
    check_size(UVec2::new(width, height))?;

    let mut reader = decoder.read_info().map_err(bad)?;
    let orientation = reader.info().exif_metadata.as_deref().and_then(Orientation::from_exif_chunk);
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let image = match reader.next_frame(&mut pixels).map_err(bad)?.color_type.samples() {
        1 => ImageBuffer::from_raw(width, height, pixels).map(DynamicImage::ImageLuma8),
        2 => ImageBuffer::from_raw(width, height, pixels).map(DynamicImage::ImageLumaA8),
        3 => ImageBuffer::from_raw(width, height, pixels).map(DynamicImage::ImageRgb8),
        _ => ImageBuffer::from_raw(width, height, pixels).map(DynamicImage::ImageRgba8),
    };
    Ok((image.ok_or_else(|| damaged("PNG", "it has too few pixels"))?, orientation))
}

fn decode_jpeg(bytes: &[u8]) -> Result<(DynamicImage, Option<Orientation>), String> {
    let bad = |cause| damaged("JPEG", cause);
    let mut decoder = JpegDecoder::new(Cursor::new(bytes)).map_err(bad)?;
    let size = UVec2::from(decoder.dimensions());
    check_size(size)?;
    // The decoder says nothing of missing data. It fills the picture with grey, however large.
    let length = jpeg_data_length(bytes).ok_or_else(|| damaged("JPEG", "it has no end marker"))?;
    // Each block of 8 by 8 pixels takes at least one bit.
    if length < (size / 8).element_product() as usize / 8 {
        return Err(damaged(
            "JPEG",
            format_args!("it has too little data for {} × {} pixels", size.x, size.y),
        ));
    }
    let orientation = decoder.orientation().ok();
    Ok((DynamicImage::from_decoder(decoder).map_err(bad)?, orientation))
}

/// The number of bytes from the first scan to the end marker. Neither marker can occur in scan
/// data.
fn jpeg_data_length(bytes: &[u8]) -> Option<usize> {
    const SCAN: u8 = 0xda;
    const END: u8 = 0xd9;
    // Segments are stepped over, since one may hold a whole thumbnail.
    let mut rest = bytes.get(2..)?;
    loop {
        rest = match *rest {
            [0xff, SCAN, ..] => return rest.windows(2).rposition(|pair| pair == [0xff, END]),
            [0xff, 0xff, ..] => &rest[1..],
            [0xff, _, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..)?
            }
            [_, ..] => &rest[1..],
            [] => return None,
        };
    }
}

fn check_size(size: UVec2) -> Result<(), String> {
    let (UVec2 { x, y }, most) = (size, Bitmap::MAX_SIDE);
    if size.min_element() == 0 || size.max_element() > most {
        return Err(format!(
            "it is {x} × {y} pixels, and the limit is {most} a side. Scale it down"
        ));
    }
    Ok(())
}

fn damaged(format: &str, cause: impl Display) -> String {
    format!("the {format} is damaged or cut short ({cause}). Export it again")
}
