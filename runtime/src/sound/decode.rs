//! Decoding a WAV, OGG, MP3 or FLAC file into samples. An error gives the cause and the remedy.
//!
//! It runs without the `sound` feature too, since whether an asset failed is game state.

use std::{fmt::Display, io::Cursor, path::Path};

use symphonia::core::{
    codecs::audio::{AudioCodecParameters, AudioDecoderOptions},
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

use super::{
    clip::{Clip, check_format, check_length},
    wav,
};

/// How far into a file its sound may start. Further on, any large file has what looks like an MP3.
const MOST_LEADING_JUNK: u32 = 4096;
/// Some MP3 and OGG encoders declare up to this many frames more than they write.
const LOSSY_SHORTFALL: u64 = 1152;
const LONGEST_OGG_PAGE: usize = 65_307;

const UNSUPPORTED: &str = "it is not a WAV (PCM, float or ADPCM), OGG Vorbis, MP3 or FLAC sound. \
                           Check the path, or convert it";

pub(crate) fn decode(path: &str, mut bytes: Vec<u8>) -> Result<Clip, String> {
    let wav = wav::repair_header(&mut bytes).map_err(explain)?;
    let mut file = SoundFile::open(&bytes)?;
    let found = file.format_name();
    let claimed = Path::new(path).extension().map(|it| it.to_string_lossy().to_uppercase());
    if let Some(claimed @ ("WAV" | "OGG" | "MP3" | "FLAC")) = claimed.as_deref()
        && claimed != found
    {
        return Err(format!("it is in {found} format, but is named as {claimed}. Rename it"));
    }
    wav.correct(&mut file.track, &mut file.codec);

    let rate = file.codec.sample_rate.unwrap_or(0);
    let channels = file.codec.channels.as_ref().map_or(0, |channels| channels.count());
    check_format(rate, channels)?;
    let frames = match file.declared_frames() {
        Some(frames) => frames,
        None if found == "OGG" => return Err(damaged("it cannot be read to its last page")),
        None => SoundFile::open(&bytes)?.count_frames()?,
    };
    let samples = file.read_samples(check_length(rate, frames)?, channels)?;

    // symphonia steps over a damaged part in silence, so only the length tells of it.
    let decoded = (samples.len() / channels) as u64;
    let allowance = if matches!(found, "MP3" | "OGG") { LOSSY_SHORTFALL } else { 0 };
    if decoded == 0 || decoded + allowance < frames {
        return Err(damaged(format_args!("it has {decoded} of its {frames} samples")));
    }
    Ok(Clip { rate, channels, samples })
}

/// A file, read as far as its first packet of sound.
struct SoundFile<'a> {
    reader: Box<dyn FormatReader + 'a>,
    track: Track,
    codec: AudioCodecParameters,
}

impl<'a> SoundFile<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, String> {
        // An OGG's length is at its end. But if symphonia can seek in an MP3 that declares no
        // length, it guesses one from the first frames, and cuts the sound off there.
        let source: Box<dyn MediaSource + 'a> = match bytes.starts_with(b"OggS") {
            true => Box::new(Cursor::new(without_long_tail(bytes))),
            false => Box::new(ReadOnlySource::new(bytes)),
        };
        let options = ProbeOptions { max_probe_depth: MOST_LEADING_JUNK, ..Default::default() };
        let mut probe = Probe::new_with_options(&options);
        symphonia::default::register_enabled_formats(&mut probe);
        let stream = MediaSourceStream::new(source, Default::default());
        let reader = probe
            .probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())
            .map_err(explain)?;
        let track = reader.default_track(TrackType::Audio).ok_or(UNSUPPORTED)?.clone();
        let codec =
            track.codec_params.as_ref().and_then(|it| it.audio()).ok_or(UNSUPPORTED)?.clone();
        Ok(Self { reader, track, codec })
    }

    fn format_name(&self) -> &'static str {
        match self.reader.format_info().format {
            FORMAT_ID_WAVE => "WAV",
            FORMAT_ID_OGG => "OGG",
            FORMAT_ID_FLAC => "FLAC",
            _ => "MP3",
        }
    }

    fn declared_frames(&self) -> Option<u64> {
        // An OGG declares where it ends, and one that was taken out of a longer one starts late.
        let start = self.track.start_ts.get().saturating_add(self.track.delay.unwrap_or(0).into());
        let start = u64::try_from(start).ok().filter(|_| self.format_name() == "OGG");
        Some(self.track.num_frames?.saturating_sub(start.unwrap_or(0)))
    }

    /// Counts the frames without decoding them, so that a sound that is too long is refused
    /// quickly.
    fn count_frames(mut self) -> Result<u64, String> {
        let mut frames = 0_u64;
        while let Some(packet) = self.next_packet()? {
            frames = frames.saturating_add(packet.dur.get());
        }
        Ok(frames)
    }

    /// Decodes at most `frames` frames, with their channels interleaved.
    fn read_samples(&mut self, frames: usize, channels: usize) -> Result<Vec<i16>, String> {
        let mut decoder = symphonia::default::get_codecs()
            .make_audio_decoder(&self.codec, &AudioDecoderOptions::default())
            .map_err(explain)?;
        let (mut samples, mut block) = (Vec::new(), Vec::<i16>::new());
        let mut padding = 0;
        while samples.len() < frames * channels
            && let Some(mut packet) = self.next_packet()?
        {
            // Only the last packet's padding counts. An OGG with rounded time stamps claims padding
            // throughout.
            padding = std::mem::replace(&mut packet.trim_end, Duration::ZERO).get();
            let decoded = decoder.decode(&packet).map_err(explain)?;
            if decoded.num_planes() != channels {
                return Err(damaged("its number of channels changes"));
            }
            decoded.copy_to_vec_interleaved(&mut block);
            samples.extend_from_slice(&block);
        }
        // The last packet is padded, which would be a gap in a loop.
        let unpadded = (samples.len() / channels).saturating_sub(padding.try_into().unwrap_or(0));
        samples.truncate(frames.min(unpadded) * channels);
        samples.shrink_to_fit();
        Ok(samples)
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

fn damaged(cause: impl Display) -> String {
    format!("the sound is damaged or cut short ({cause}). Export it again")
}
