//! Reading a sound file with symphonia, a packet at a time. An error gives the cause and the remedy.

use std::{borrow::Cow, fmt::Display, io::Cursor, sync::Arc};

use symphonia::core::{
    codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions},
    errors::Error,
    formats::{
        FormatOptions, FormatReader, Track, TrackType,
        probe::{Hint, Probe, ProbeOptions},
        well_known::{FORMAT_ID_FLAC, FORMAT_ID_OGG, FORMAT_ID_WAVE},
    },
    io::{MediaSource, MediaSourceStream, ReadOnlySource},
    meta::MetadataOptions,
    packet::Packet,
    units::Duration,
};

use super::wav::{self, Corrections};

/// How far into a file its sound may start. Further on, any large file has what looks like an MP3.
const MOST_LEADING_JUNK: u32 = 4096;
const LONGEST_OGG_PAGE: usize = 65_307;

const UNSUPPORTED: &str = "it is not a WAV (PCM, float or ADPCM), OGG Vorbis, MP3 or FLAC sound. \
                           Check the path, or convert it";

/// A whole file, which any number of readers share.
#[derive(Clone)]
pub(super) struct FileBytes {
    bytes: Arc<Cow<'static, [u8]>>,
    /// How many of the bytes are read.
    length: usize,
    wav: Corrections,
}

impl FileBytes {
    pub(super) fn new(mut bytes: Cow<'static, [u8]>) -> Result<Self, String> {
        let wav = wav::repair_header(&mut bytes).map_err(explain)?;
        let length =
            if bytes.starts_with(b"OggS") { without_long_tail(&bytes).len() } else { bytes.len() };
        Ok(Self { bytes: Arc::new(bytes), length, wav })
    }
}

impl AsRef<[u8]> for FileBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

/// A file, read as far as its first packet of sound.
pub(super) struct SoundFile {
    reader: Box<dyn FormatReader>,
    track: Track,
    codec: AudioCodecParameters,
}

impl SoundFile {
    pub(super) fn open(bytes: &FileBytes) -> Result<Self, String> {
        // An OGG's length is at its end. But if symphonia can seek in an MP3 that declares no
        // length, it guesses one from the first frames, and cuts the sound off there.
        let source: Box<dyn MediaSource> = match bytes.as_ref().starts_with(b"OggS") {
            true => Box::new(Cursor::new(bytes.clone())),
            false => Box::new(ReadOnlySource::new(Cursor::new(bytes.clone()))),
        };
        let options = ProbeOptions { max_probe_depth: MOST_LEADING_JUNK, ..Default::default() };
        let mut probe = Probe::new_with_options(&options);
        symphonia::default::register_enabled_formats(&mut probe);
        let stream = MediaSourceStream::new(source, Default::default());
        let reader = probe
            .probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())
            .map_err(explain)?;
        let mut track = reader.default_track(TrackType::Audio).ok_or(UNSUPPORTED)?.clone();
        let mut codec =
            track.codec_params.as_ref().and_then(|it| it.audio()).ok_or(UNSUPPORTED)?.clone();
        bytes.wav.correct(&mut track, &mut codec);
        Ok(Self { reader, track, codec })
    }

    pub(super) fn rate_and_channels(&self) -> (u32, usize) {
        (
            self.codec.sample_rate.unwrap_or(0),
            self.codec.channels.as_ref().map_or(0, |it| it.count()),
        )
    }

    pub(super) fn format_name(&self) -> &'static str {
        match self.reader.format_info().format {
            FORMAT_ID_WAVE => "WAV",
            FORMAT_ID_OGG => "OGG",
            FORMAT_ID_FLAC => "FLAC",
            _ => "MP3",
        }
    }

    pub(super) fn declared_frames(&self) -> Option<u64> {
        // An OGG declares where it ends, and one that was taken out of a longer one starts late.
        let start = self.track.start_ts.get().saturating_add(self.track.delay.unwrap_or(0).into());
        let start = u64::try_from(start).ok().filter(|_| self.format_name() == "OGG");
        Some(self.track.num_frames?.saturating_sub(start.unwrap_or(0)))
    }

    /// Counts the frames and their padding without decoding them, until there are `enough`.
    pub(super) fn count_frames(mut self, enough: u64) -> Result<u64, String> {
        let mut frames = 0_u64;
        while frames < enough
            && let Some(packet) = self.next_packet()?
        {
            frames = frames.saturating_add(packet.dur.get()).saturating_add(packet.trim_end.get());
        }
        Ok(frames)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track.id => {}
                // Another OGG follows this one in the same file.
                Err(Error::ResetRequired) => return Ok(None),
                next => return next.map_err(explain),
            }
        }
    }
}

/// Turns a file's packets into samples.
pub(super) struct Decoder {
    file: SoundFile,
    decoder: Box<dyn AudioDecoder>,
    frames_left: usize,
    /// It is read ahead, to tell which packet is the last.
    next: Option<Packet>,
    block: Vec<i16>,
}

impl Decoder {
    /// It decodes at most `frames` frames.
    pub(super) fn new(mut file: SoundFile, frames: usize) -> Result<Self, String> {
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(&file.codec, &AudioDecoderOptions::default())
            .map_err(explain)?;
        Ok(Self {
            next: file.next_packet()?,
            file,
            decoder,
            frames_left: frames,
            block: Vec::new(),
        })
    }

    /// Starts again on the same file. It is much quicker than making a new decoder.
    #[cfg(feature = "sound")]
    pub(super) fn restart(&mut self, mut file: SoundFile, frames: usize) -> Result<(), String> {
        self.decoder.reset();
        (self.next, self.file, self.frames_left) = (file.next_packet()?, file, frames);
        Ok(())
    }

    /// The next packet's samples, with their channels interleaved, or None at the end.
    pub(super) fn next_block(&mut self) -> Result<Option<&[i16]>, String> {
        let Some(mut packet) = self.next.take() else { return Ok(None) };
        let (_, channels) = self.file.rate_and_channels();
        // Only the last packet's padding counts. An OGG with rounded time stamps claims padding
        // throughout.
        let padding = std::mem::replace(&mut packet.trim_end, Duration::ZERO).get();
        let decoded = self.decoder.decode(&packet).map_err(explain)?;
        if decoded.num_planes() != channels {
            return Err(damaged("its number of channels changes"));
        }
        decoded.copy_to_vec_interleaved(&mut self.block);
        let mut frames = self.block.len() / channels;
        if frames < self.frames_left {
            self.next = self.file.next_packet()?;
        }
        if self.next.is_none() {
            // The last packet is padded, which would be a gap in a loop.
            frames = frames.saturating_sub(padding.try_into().unwrap_or(0)).min(self.frames_left);
        }
        self.frames_left -= frames;
        Ok(Some(&self.block[..frames * channels]))
    }
}

/// symphonia looks for an OGG's last page only near the end, where a tagger may have put a picture.
fn without_long_tail(ogg: &[u8]) -> &[u8] {
    let last_page = ogg.windows(4).rposition(|marker| marker == b"OggS").unwrap_or(0);
    &ogg[..ogg.len().min(last_page + LONGEST_OGG_PAGE)]
}

fn explain(error: Error) -> String {
    match error {
        Error::Unsupported(_) => UNSUPPORTED.into(),
        other => damaged(other),
    }
}

pub(super) fn damaged(cause: impl Display) -> String {
    format!("the sound is damaged or cut short ({cause}). Export it again")
}
