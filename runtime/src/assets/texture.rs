//! Decoding a PNG or JPEG file into pixels. An error gives the cause and the remedy.

use std::{fmt::Display, io::Cursor};

use glam::{UVec2, uvec2};
use greenroom_protocol::draw::Bitmap;
use imagesize::ImageType;
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

/// An image as its file stores it.
struct Decoded {
    size: UVec2,
    /// Grey, grey and alpha, RGB or RGBA, by the number of bytes in a pixel.
    channels: usize,
    pixels: Vec<u8>,
    exif: Option<Vec<u8>>,
}

pub(super) fn decode(path: &str, bytes: &[u8]) -> Result<Bitmap, String> {
    let name = |format: ImageType| format!("{format:?}").to_uppercase();
    let decoded = match (imagesize::image_type(bytes), format_by_name(path)) {
        (Ok(found @ (ImageType::Png | ImageType::Jpeg)), Some(claimed)) if found != claimed => {
            return Err(format!(
                "it is a {}, but is named as a {}. Rename it",
                name(found),
                name(claimed)
            ));
        }
        (Ok(ImageType::Png), _) => decode_png(bytes)?,
        (Ok(ImageType::Jpeg), _) => decode_jpeg(bytes)?,
        (Ok(other), _) => {
            return Err(format!("it is a {}. Convert it to PNG or JPEG", name(other)));
        }
        (Err(_), _) => {
            return Err("it is not a PNG or JPEG image. Check the path, or convert it".into());
        }
    };
    Ok(decoded.into_bitmap())
}

fn format_by_name(path: &str) -> Option<ImageType> {
    match &*path.rsplit_once('.')?.1.to_ascii_lowercase() {
        "png" => Some(ImageType::Png),
        "jpg" | "jpeg" => Some(ImageType::Jpeg),
        _ => None,
    }
}

impl Decoded {
    /// Widens the pixels to RGBA, and turns the image the way up that its camera recorded.
    fn into_bitmap(self) -> Bitmap {
        let Self { size, channels, pixels, exif } = self;
        let orientation = exif.and_then(orientation).filter(|it| (2..=8).contains(it));
        if channels == 4 && orientation.is_none() {
            return Bitmap::new(size, pixels);
        }
        let orientation = orientation.unwrap_or(1);
        // EXIF's eight orientations are these three steps, from a shown pixel to the stored one.
        let swaps_axes = orientation >= 5;
        let (flips_x, flips_y) =
            (matches!(orientation, 2 | 3 | 7 | 8), matches!(orientation, 3 | 4 | 6 | 7));
        let shown = if swaps_axes { uvec2(size.y, size.x) } else { size };
        let mut rgba = Vec::with_capacity(pixels.len() / channels * 4);
        for y in 0..shown.y {
            for x in 0..shown.x {
                let (x, y) = if swaps_axes { (y, x) } else { (x, y) };
                let x = if flips_x { size.x - 1 - x } else { x };
                let y = if flips_y { size.y - 1 - y } else { y };
                rgba.extend(match pixels[(y * size.x + x) as usize * channels..][..channels] {
                    [grey] => [grey, grey, grey, u8::MAX],
                    [grey, alpha] => [grey, grey, grey, alpha],
                    [r, g, b] => [r, g, b, u8::MAX],
                    [r, g, b, alpha, ..] => [r, g, b, alpha],
                    [] => unreachable!("a pixel has a channel"),
                });
            }
        }
        Bitmap::new(shown, rgba)
    }
}

fn orientation(exif: Vec<u8>) -> Option<u32> {
    // Editors often leave other fields damaged, and those do not matter here.
    let read = exif::Reader::new().continue_on_error(true).read_raw(exif);
    let fields = read.or_else(|error| error.distill_partial_result(drop)).ok()?;
    fields.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
}

fn decode_png(bytes: &[u8]) -> Result<Decoded, String> {
    let bad = |cause| damaged("PNG", cause);
    // Only the pixels are unpacked, so all else is bounded by the file's own size.
    let limits = png::Limits { bytes: usize::MAX };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), limits);
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_ignore_text_chunk(true);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let size = UVec2::from(decoder.read_header_info().map_err(bad)?.size());
    check_size(size)?;

    let mut reader = decoder.read_info().map_err(bad)?;
    let exif = reader.info().exif_metadata.as_deref().map(Vec::from);
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let channels = reader.next_frame(&mut pixels).map_err(bad)?.color_type.samples();
    Ok(Decoded { size, channels, pixels, exif })
}

fn decode_jpeg(bytes: &[u8]) -> Result<Decoded, String> {
    let bad = |cause| damaged("JPEG", cause);
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(bad)?;
    let size = decoder.info().map_or(UVec2::ZERO, |it| uvec2(it.width.into(), it.height.into()));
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
    let colors = match decoder.input_colorspace() {
        Some(grey @ (ColorSpace::Luma | ColorSpace::LumaA)) => grey,
        _ => ColorSpace::RGB,
    };
    // A decoder fixes its output when it reads the headers, so a new one is needed.
    let options = options.jpeg_set_out_colorspace(colors);
    let pixels =
        JpegDecoder::new_with_options(ZCursor::new(bytes), options).decode().map_err(bad)?;
    let channels = colors.num_components();
    if pixels.len() != size.element_product() as usize * channels {
        return Err(damaged("JPEG", "its pixels do not match its size"));
    }
    Ok(Decoded { size, channels, pixels, exif: decoder.exif().cloned() })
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
