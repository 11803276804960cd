//! Unpacks the cells of a tile layer.

use std::io::Read;

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::read::{GzDecoder, ZlibDecoder};
use glam::{IVec2, ivec2};
use greenroom_protocol::map::Cells;

use super::model::{Chunk, Data, Layer};
use crate::assets::import::{Import, count_cells};

pub(super) fn read(
    layer: &mut Layer,
    is_infinite: bool,
    import: &mut Import<'_>,
) -> Result<Cells, String> {
    let (width, height) = (layer.width, layer.height);
    let whole = layer.data.take().filter(|_| !is_infinite).map(|data| Chunk {
        x: 0,
        y: 0,
        width,
        height,
        data,
    });
    let mut cells = Cells::new(IVec2::ZERO, ivec2(width, height));
    for Chunk { x, y, width, height, data } in layer.chunks.drain(..).chain(whole) {
        let count = count_cells(ivec2(x, y), ivec2(width, height))?;
        import.spend(count, size_of::<u32>())?;
        let values = match data {
            Data::Values(values) => values,
            Data::Base64(text) => unpack(&text, &layer.compression, count)?,
        };
        if values.len() != count {
            let found = if values.len() > count { "more".into() } else { values.len().to_string() };
            return Err(format!(
                "it should have {width} × {height} cells, and has {found}. Save the map again"
            ));
        }
        for (row, values) in (y..).zip(values.chunks(width.max(1) as usize)) {
            import.spend(cells.set_row(ivec2(x, row), values), 1)?;
        }
    }
    Ok(cells)
}

/// It stops just past `count` values, however many the data would give.
fn unpack(text: &str, compression: &str, count: usize) -> Result<Vec<u32>, String> {
    let damaged = |cause: &dyn std::fmt::Display| {
        format!("its cells are damaged ({cause}). Save the map again")
    };
    let packed = BASE64_STANDARD
        .decode(String::from_iter(text.split_ascii_whitespace()))
        .map_err(|it| damaged(&it))?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&*packed),
        "zlib" => Box::new(ZlibDecoder::new(&*packed)),
        "gzip" => Box::new(GzDecoder::new(&*packed)),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(&*packed).map_err(|it| damaged(&it))?)
        }
        other => {
            return Err(format!(
                "its compression \"{other}\" is not supported. Save the map with zlib"
            ));
        }
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|it| damaged(&it))?;
    Ok(bytes.as_chunks().0.iter().map(|&value| u32::from_le_bytes(value)).collect())
}
