//! Small sound files, made on the spot.

use std::{collections::BTreeMap, f64::consts::TAU, io};

use greenroom::{AssetSource, prelude::*};

use crate::support::game;

/// Half a second at 22,050 Hz and half level: 440 Hz on the left and 660 Hz on the right.
pub(super) const OGG: &[u8] = include_bytes!("two-tones.ogg");

pub(super) struct Files(BTreeMap<&'static str, Vec<u8>>);

impl AssetSource for Files {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::Error::other("there is no such file"))
    }
}

/// A game with a tenth of a second of 400 Hz, the same of 1,000 Hz, and these files.
pub(super) fn game_with(more: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Game {
    let usual = [("low.wav", 400.0), ("high.wav", 1000.0)];
    let usual = usual.map(|(path, hz)| (path, wav(44_100, 16, &[hz], 0.1)));
    game().asset_source(Files(usual.into_iter().chain(more).collect()))
}

/// A tone at half level in each channel, after a tag of odd length as editors leave them.
#[expect(clippy::cast_possible_truncation, reason = "the samples and sizes are small")]
pub(super) fn wav(rate: u32, bits: u16, tones: &[f64], seconds: f64) -> Vec<u8> {
    let (mut data, width) = (Vec::new(), usize::from(bits / 8));
    for frame in 0..(seconds * f64::from(rate)) as u32 {
        for hz in tones {
            let sample = (f64::from(frame) / f64::from(rate) * hz * TAU).sin() * 0.5;
            let whole = (sample * f64::from(i32::MAX)) as i32;
            match bits {
                8 => data.push(whole.to_le_bytes()[3] ^ 0x80),
                32 => data.extend((sample as f32).to_le_bytes()),
                _ => data.extend(&whole.to_le_bytes()[4 - width..]),
            }
        }
    }
    let (channels, encoding) = (tones.len() as u16, if bits == 32 { 3 } else { 1 });
    let block = channels * bits / 8;
    let format = [
        [encoding, channels].map(u16::to_le_bytes).concat(),
        [rate, rate * u32::from(block)].map(u32::to_le_bytes).concat(),
        [block, bits].map(u16::to_le_bytes).concat(),
    ];
    let chunk = |name: &[u8], body: &[u8]| {
        [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
    };
    let chunks = [chunk(b"fmt ", &format.concat()), chunk(b"note", b"odd"), chunk(b"data", &data)];
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

pub(super) fn music(cx: &mut Cx, path: &str, fade: f32) {
    let track = cx.assets.sound(path);
    cx.audio.fade_in(fade).music(&track);
}
