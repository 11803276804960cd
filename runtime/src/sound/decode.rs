//! From a WAV or OGG file to samples. A failure gives the cause and the remedy.
//!
//! It runs without the `sound` feature too, since whether an asset failed is game state.

use std::{fmt::Display, io::Cursor, path::Path};

use hound::{SampleFormat, WavReader};
use lewton::inside_ogg::OggStreamReader;

const LONGEST_SECONDS: u64 = 600;
/// Above this rate the longest sound is shorter in proportion, so that it takes no more memory.
const FULL_LENGTH_RATE: u32 = 48_000;

/// A decoded sound. It has at least one frame.
#[cfg_attr(not(feature = "sound"), expect(dead_code, reason = "only the mixer reads it"))]
pub(crate) struct Clip {
    pub(super) rate: u32,
    channels: usize,
    /// Interleaved.
    samples: Vec<i16>,
}

#[cfg(feature = "sound")]
impl Clip {
    pub(super) fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    /// Left and right.
    pub(super) fn frame(&self, at: usize) -> Option<[f32; 2]> {
        let frame = self.samples.get(at * self.channels..(at + 1) * self.channels)?;
        Some([frame.first()?, frame.last()?].map(|&sample| f32::from(sample) / 32_768.0))
    }
}

pub(crate) fn decode(path: &str, bytes: &[u8]) -> Result<Clip, String> {
    let (found, read): (_, fn(&[u8]) -> _) = match (bytes.get(..4), bytes.get(8..12)) {
        (Some(b"RIFF"), Some(b"WAVE")) => ("WAV", wav),
        (Some(b"OggS"), _) => ("OGG", ogg),
        _ => return Err("it is not a WAV or OGG sound. Check the path, or convert it".into()),
    };
    let claimed = Path::new(path).extension().map(|it| it.to_string_lossy().to_uppercase());
    match claimed.as_deref() {
        Some(claimed @ ("WAV" | "OGG" | "MP3" | "FLAC")) if claimed != found => {
            Err(format!("it is in {found} format, but is named as {claimed}. Rename it"))
        }
        _ => read(bytes),
    }
}

fn wav(bytes: &[u8]) -> Result<Clip, String> {
    let bad = |cause| match cause {
        hound::Error::Unsupported | hound::Error::TooWide => {
            "the WAV is compressed or unusual. Export it as PCM of up to 32 bits".into()
        }
        other => damaged("WAV", other),
    };
    let plain = plain_wav(bytes).ok_or_else(|| damaged("WAV", "its samples do not all follow"))?;
    let reader = WavReader::new(plain.as_slice()).map_err(bad)?;
    let spec = reader.spec();
    let (rate, channels) = (spec.sample_rate, spec.channels.into());
    check(rate, channels, reader.duration().into())?;
    let samples: Result<_, _> = match spec.sample_format {
        SampleFormat::Float => reader.into_samples().map(|it| it.map(from_float)).collect(),
        SampleFormat::Int => {
            let scale = 2.0 / (1_u64 << spec.bits_per_sample.min(32)) as f32;
            let scaled = |sample: i32| from_float(sample as f32 * scale);
            reader.into_samples().map(|it| it.map(scaled)).collect()
        }
    };
    Ok(Clip { rate, channels, samples: samples.map_err(bad)? })
}

/// The file with only its format and its samples, since hound trips over a tag of odd length.
fn plain_wav(bytes: &[u8]) -> Option<Vec<u8>> {
    let (head, mut rest) = bytes.split_at_checked(12)?;
    let mut plain = head.to_vec();
    loop {
        let length = u32::from_le_bytes(*rest.get(4..)?.first_chunk()?) as usize;
        let chunk = rest.get(..length.checked_add(8)?)?;
        if chunk.starts_with(b"fmt ") || chunk.starts_with(b"data") {
            plain.extend(chunk);
        }
        if chunk.starts_with(b"data") {
            return Some(plain);
        }
        rest = rest.get(chunk.len().next_multiple_of(2)..)?;
    }
}

fn ogg(bytes: &[u8]) -> Result<Clip, String> {
    let frames = ogg_length(bytes).ok_or_else(|| damaged("OGG", "it has no last page"))?;
    let mut reader = OggStreamReader::new(Cursor::new(bytes)).map_err(|cause| match cause {
        lewton::VorbisError::BadHeader(_) => "the OGG is not Vorbis. Export it as that".into(),
        other => damaged("OGG", other),
    })?;
    let rate = reader.ident_hdr.audio_sample_rate;
    let channels = reader.ident_hdr.audio_channels.into();
    let count = check(rate, channels, frames)?;
    let mut samples = Vec::new();
    while samples.len() < count
        && let Some(packet) = reader.read_dec_packet_itl().map_err(|it| damaged("OGG", it))?
    {
        samples.extend(packet);
    }
    // The last packet is padded, which would be a gap in a loop.
    samples.truncate(count);
    samples.shrink_to_fit();
    check(rate, channels, (samples.len() / channels) as u64)?;
    Ok(Clip { rate, channels, samples })
}

/// In frames, from the page that ends the stream. The decoder says nothing if that is missing.
fn ogg_length(mut rest: &[u8]) -> Option<u64> {
    const ENDS_STREAM: u8 = 4;
    loop {
        let (header, after) = rest.split_at_checked(27)?;
        let (segments, after) = after.split_at_checked(header[26].into())?;
        rest = after.get(segments.iter().map(|&it| usize::from(it)).sum()..)?;
        header.starts_with(b"OggS").then_some(())?;
        if header[5] & ENDS_STREAM != 0 {
            return Some(u64::from_le_bytes(*header[6..].first_chunk()?));
        }
    }
}

/// Returns how many samples it has.
fn check(rate: u32, channels: usize, frames: u64) -> Result<usize, String> {
    if !(1..=2).contains(&channels) {
        return Err(format!("it has {channels} channels. Export it as mono or stereo"));
    }
    if !(1_000..=192_000).contains(&rate) {
        return Err(format!("its rate is {rate} Hz. Export it at 1000 to 192000"));
    }
    let most = LONGEST_SECONDS * u64::from(rate.min(FULL_LENGTH_RATE));
    match usize::try_from(frames) {
        Ok(0) => Err("it has no samples. Export it again".into()),
        Ok(count) if frames <= most => Ok(count * channels),
        _ => Err(format!(
            "it is {} s long, and the limit at its rate is {} s. Shorten it",
            frames.div_ceil(rate.into()),
            most / u64::from(rate)
        )),
    }
}

#[expect(clippy::cast_possible_truncation, reason = "the cast saturates, as a loud sample should")]
fn from_float(sample: f32) -> i16 {
    (sample * 32_768.0) as i16
}

fn damaged(format: &str, cause: impl Display) -> String {
    format!("the {format} is damaged or cut short ({cause}). Export it again")
}
