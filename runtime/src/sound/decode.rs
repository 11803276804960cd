//! Checking a WAV, OGG, MP3 or FLAC file, and decoding it unless it is long. An error gives the
//! cause and the remedy.
//!
//! It runs without the `sound` feature too, since whether an asset failed is game state.

use std::{any::Any, borrow::Cow, path::Path, sync::Arc};

use super::{
    clip::{Clip, check_format, check_length},
    file::{Decoder, FileBytes, SoundFile, damaged},
};

/// A sound with more samples than this is decoded as it plays. They would take 4 MiB.
const MOST_DECODED_SAMPLES: usize = 2 << 20;
/// Some MP3 and OGG encoders declare up to this many frames more than they write.
const LOSSY_SHORTFALL: u64 = 1152;

/// A sound that is kept as its file.
#[cfg_attr(not(feature = "sound"), expect(dead_code, reason = "only the mixer reads it"))]
pub(super) struct LongSound {
    pub(super) bytes: FileBytes,
    pub(super) rate: u32,
    pub(super) channels: usize,
    pub(super) frames: usize,
}

/// Returns a [`Clip`] or a [`LongSound`].
pub(crate) fn decode(
    path: &str,
    bytes: Cow<'static, [u8]>,
) -> Result<Arc<dyn Any + Send + Sync>, String> {
    let bytes = FileBytes::new(bytes)?;
    let file = SoundFile::open(&bytes)?;
    let found = file.format_name();
    let claimed = Path::new(path).extension().map(|it| it.to_string_lossy().to_uppercase());
    if let Some(claimed @ ("WAV" | "OGG" | "MP3" | "FLAC")) = claimed.as_deref()
        && claimed != found
    {
        return Err(format!("it is in {found} format, but is named as {claimed}. Rename it"));
    }
    let (rate, channels) = file.rate_and_channels();
    check_format(rate, channels)?;
    let declared = match file.declared_frames() {
        Some(frames) => frames,
        None if found == "OGG" => return Err(damaged("it cannot be read to its last page")),
        None => SoundFile::open(&bytes)?.count_frames(u64::MAX)?,
    };
    let frames = check_length(rate, declared)?;

    // symphonia steps over a damaged part in silence, so only the length tells of it.
    let check_whole = |present: u64| {
        let allowance = if matches!(found, "MP3" | "OGG") { LOSSY_SHORTFALL } else { 0 };
        let is_whole = present > 0 && present + allowance >= declared;
        is_whole
            .then_some(())
            .ok_or_else(|| damaged(format_args!("it has {present} of its {declared} samples")))
    };
    let (mut decoder, mut samples) = (Decoder::new(file, frames)?, Vec::new());
    if frames * channels > MOST_DECODED_SAMPLES {
        decoder.next_block()?;
        check_whole(SoundFile::open(&bytes)?.count_frames(declared)?)?;
        return Ok(Arc::new(LongSound { bytes, rate, channels, frames }));
    }
    while let Some(block) = decoder.next_block()? {
        samples.extend_from_slice(block);
    }
    samples.shrink_to_fit();
    check_whole((samples.len() / channels) as u64)?;
    Ok(Arc::new(Clip { rate, channels, samples }))
}
