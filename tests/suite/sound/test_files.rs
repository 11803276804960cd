//! Sound files for the tests, some generated and some from `samples`, and a game that can load
//! them.

use std::{collections::BTreeMap, f64::consts::TAU, io, ops::Range};

use greenroom::{AssetSource, prelude::*};

use crate::support::game;

/// Half a second at 22,050 Hz and half level: 440 Hz on the left and 660 Hz on the right. The other
/// files in `samples` were encoded from the same tones, with sox, lame, flac and ffmpeg.
pub(super) const OGG: &[u8] = include_bytes!("samples/two-tones.ogg");
pub(super) const MP3: &[u8] = include_bytes!("samples/two-tones.mp3");
pub(super) const FLAC: &[u8] = include_bytes!("samples/two-tones.flac");

pub(super) struct MemorySource(BTreeMap<&'static str, Vec<u8>>);

impl AssetSource for MemorySource {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::Error::other("there is no such file"))
    }
}

/// Returns a game with these files, "low.wav" (400 Hz) and "high.wav" (1,000 Hz). Those two last a
/// tenth of a second.
pub(super) fn game_with(more: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Game {
    let usual = [("low.wav", 400.0), ("high.wav", 1000.0)];
    let usual = usual.map(|(path, hz)| (path, wav(44_100, 16, &[hz], 0.1)));
    game().asset_source(MemorySource(usual.into_iter().chain(more).collect()))
}

/// Describes a WAV file with one tone at half level in each channel. The samples come after a chunk
/// of odd length, such as editors leave.
pub(super) struct Wav<'a> {
    pub(super) rate: u32,
    pub(super) bits: u16,
    pub(super) is_float: bool,
    /// If this is set, the file has an extensible header.
    pub(super) valid_bits: Option<u16>,
    pub(super) tones: &'a [f64],
    pub(super) seconds: f64,
}

impl Wav<'_> {
    pub(super) const PLAIN: Self = Self {
        rate: 8_000,
        bits: 16,
        is_float: false,
        valid_bits: None,
        tones: &[400.0],
        seconds: 0.1,
    };

    #[expect(clippy::cast_possible_truncation, reason = "the samples and sizes are small")]
    pub(super) fn bytes(&self) -> Vec<u8> {
        let &Self { rate, bits, is_float, valid_bits, tones, seconds } = self;
        let (mut data, unused_bits) = (Vec::new(), 32 - valid_bits.unwrap_or(32));
        for frame in 0..(seconds * f64::from(rate)) as u32 {
            for hz in tones {
                let sample = (f64::from(frame) / f64::from(rate) * hz * TAU).sin() * 0.5;
                let whole = (sample * f64::from(i32::MAX)) as i32 >> unused_bits << unused_bits;
                match (bits, is_float) {
                    (64, true) => data.extend(sample.to_le_bytes()),
                    (_, true) => data.extend((sample as f32).to_le_bytes()),
                    (8, _) => data.push(whole.to_le_bytes()[3] ^ 0x80),
                    _ => data.extend(&whole.to_le_bytes()[4 - usize::from(bits / 8)..]),
                }
            }
        }
        let (channels, encoding) = (tones.len() as u16, if is_float { 3 } else { 1 });
        let block = channels * bits / 8;
        let mut format = vec![
            [valid_bits.map_or(encoding, |_| 0xfffe), channels].map(u16::to_le_bytes).concat(),
            [rate, rate * u32::from(block)].map(u32::to_le_bytes).concat(),
            [block, bits].map(u16::to_le_bytes).concat(),
        ];
        if let Some(valid_bits) = valid_bits {
            format.push([22, valid_bits, 0, 0, encoding].map(u16::to_le_bytes).concat());
            format.push(b"\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71".into());
        }
        let chunk = |name: &[u8], body: &[u8]| {
            [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
        };
        let chunks =
            [chunk(b"fmt ", &format.concat()), chunk(b"note", b"odd"), chunk(b"data", &data)];
        chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
    }

    /// Returns the range of the header field that says how many bytes of samples follow.
    pub(super) fn length_field(file: &[u8]) -> Range<usize> {
        let chunk = file.windows(4).position(|name| name == b"data").unwrap();
        chunk + 4..chunk + 8
    }
}

/// Returns a WAV file. Its samples are floats if `bits` is 32, and otherwise integers.
pub(super) fn wav(rate: u32, bits: u16, tones: &[f64], seconds: f64) -> Vec<u8> {
    Wav { rate, bits, is_float: bits == 32, tones, seconds, ..Wav::PLAIN }.bytes()
}

pub(super) fn play_music(cx: &mut Cx, path: &str, fade: f32) {
    let track = cx.assets.sound(path);
    cx.audio.fade_in(fade).music(&track);
}
