//! Repairing the fields of a WAV header that common programs leave wrong, and that symphonia would
//! believe.

use std::{borrow::Cow, io::Cursor};

use symphonia::{
    core::{
        codecs::audio::AudioCodecParameters,
        errors::Error,
        formats::{FormatOptions, FormatReader, Track},
        io::{MediaSourceStream, ReadBytes},
    },
    default::formats::WavReader,
};

/// A program that writes to a pipe cannot go back to fill in the length. sox, lame and ffmpeg each
/// leave a number of their own in its place, and none is below this.
const PLACEHOLDER_LENGTH: usize = 0x7fff_0000;
/// How many bytes into the file the header's fields are looked for.
const LONGEST_HEADER: usize = 1 << 16;

/// What is left to correct once symphonia has read the header.
#[derive(Clone, Copy, Default)]
pub(super) struct Corrections {
    /// The number of frames, not counting the padding in ADPCM's last block.
    exact_frames: Option<u64>,
    /// Each sample is 24 bits at the low end of 32, as ALSA records them.
    is_24_bits_low: bool,
}

/// Repairs a WAV file's header in place. Any other kind of file is left as it is.
pub(super) fn repair_header(file: &mut Cow<'_, [u8]>) -> Result<Corrections, Error> {
    if !file.starts_with(b"RIFF") || file.get(8..12) != Some(b"WAVE") {
        return Ok(Corrections::default());
    }
    let file = &mut file.to_mut()[..];
    // The whole file's length is often wrong, and nothing needs it. This value means "unknown".
    let file_length = read_le(file, 4, 4);
    file[4..8].fill(0xff);

    // Tags are of no use here, and symphonia refuses a whole file for one that is badly padded.
    let header_end = find(file, b"data").unwrap_or(0);
    while let Some(tags) = find(&file[..header_end], b"LIST") {
        file[tags..][..4].copy_from_slice(b"JUNK");
    }

    let stream = MediaSourceStream::new(Box::new(Cursor::new(&*file)), Default::default());
    let start = Box::new(WavReader::try_new(stream, FormatOptions::default())?).into_inner().pos();
    let (header, samples) = file.split_at_mut(usize::try_from(start).unwrap_or(file.len()));
    let length_at = header.len() - 4;
    let length = read_le(header, length_at, 4);
    if length >= PLACEHOLDER_LENGTH || length == 0 && file_length < header.len() {
        let real_length = u32::try_from(samples.len()).unwrap_or(u32::MAX);
        header[length_at..].copy_from_slice(&real_length.to_le_bytes());
    }

    let format = find(header, b"fmt ").map_or(0, |at| at + 8);
    let [encoding, channels, frame_size, bits] =
        [0, 2, 12, 14].map(|at| read_le(header, format + at, 2));
    let is_24_bits_low = (encoding, bits, frame_size) == (1, 24, 4 * channels);
    if is_24_bits_low {
        header[format + 14] = 32;
    }
    let exact_frames = find(header, b"fact").map(|at| read_le(header, at + 8, 4) as u64);
    Ok(Corrections { exact_frames, is_24_bits_low })
}

impl Corrections {
    pub(super) fn correct(&self, track: &mut Track, codec: &mut AudioCodecParameters) {
        if self.is_24_bits_low {
            codec.bits_per_coded_sample = Some(24);
        }
        if let (Some(exact), Some(padded), Some(block)) =
            (self.exact_frames, track.num_frames, codec.frames_per_block)
            && padded.checked_sub(exact).is_some_and(|padding| padding < block)
        {
            track.num_frames = Some(exact);
        }
    }
}

fn find(bytes: &[u8], name: &[u8; 4]) -> Option<usize> {
    bytes.windows(4).take(LONGEST_HEADER).position(|window| window == name)
}

/// Reads a little-endian number of `width` bytes. Returns 0 past the end of `bytes`.
fn read_le(bytes: &[u8], at: usize, width: usize) -> usize {
    let digits = bytes.get(at..at + width).unwrap_or_default();
    digits.iter().rev().fold(0, |number, &digit| number << 8 | usize::from(digit))
}
