//! Decoding a long sound a little at a time, as it plays.

use std::{collections::VecDeque, sync::Arc};

use super::{
    clip::stereo,
    decode::LongSound,
    file::{Decoder, SoundFile},
};

/// How many frames before the newest one that was asked for may still be asked for.
const LOOK_BACK: i64 = 3;

pub(super) struct Stream {
    pub(super) sound: Arc<LongSound>,
    decoder: Decoder,
    is_looping: bool,
    /// The decoded frames from number `first` on. The numbers go on rising as the sound loops.
    frames: VecDeque<[f32; 2]>,
    first: i64,
}

impl Stream {
    pub(super) fn open(sound: Arc<LongSound>, is_looping: bool) -> Result<Self, String> {
        let decoder = Decoder::new(SoundFile::open(&sound.bytes)?, sound.frames)?;
        Ok(Self { sound, decoder, is_looping, frames: VecDeque::new(), first: 0 })
    }

    /// The frame with this number, or None outside the sound.
    pub(super) fn frame(&mut self, at: i64) -> Option<[f32; 2]> {
        while self.first < at - LOOK_BACK && self.frames.pop_front().is_some() {
            self.first += 1;
        }
        let index = usize::try_from(at - self.first).ok()?;
        let mut has_restarted = false;
        while index >= self.frames.len() {
            match self.decoder.next_block() {
                Ok(Some(block)) => {
                    self.frames.extend(block.chunks(self.sound.channels).filter_map(stereo))
                }
                // A packet that cannot be decoded ends the sound, as its last one does.
                _ if self.is_looping && !std::mem::replace(&mut has_restarted, true) => {
                    let file = SoundFile::open(&self.sound.bytes);
                    self.is_looping =
                        file.and_then(|it| self.decoder.restart(it, self.sound.frames)).is_ok();
                }
                _ => {
                    self.is_looping = false;
                    return None;
                }
            }
        }
        Some(self.frames[index])
    }
}
