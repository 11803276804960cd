//! A sound's samples, and the limits on them.

const LONGEST_SECONDS: u64 = 3_600;

/// A decoded sound. It has at least one frame.
#[cfg_attr(not(feature = "sound"), expect(dead_code, reason = "only the mixer reads it"))]
pub(crate) struct Clip {
    pub(super) rate: u32,
    pub(super) channels: usize,
    /// The samples, with their channels interleaved.
    pub(super) samples: Vec<i16>,
}

#[cfg(feature = "sound")]
impl Clip {
    pub(super) fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    /// The left and right samples at this position. A mono clip gives the same for both.
    pub(super) fn frame(&self, at: usize) -> Option<[f32; 2]> {
        stereo(self.samples.get(at * self.channels..(at + 1) * self.channels)?)
    }
}

#[cfg(feature = "sound")]
pub(super) fn stereo(frame: &[i16]) -> Option<[f32; 2]> {
    Some([frame.first()?, frame.last()?].map(|&sample| f32::from(sample) / 32_768.0))
}

pub(super) fn check_format(rate: u32, channels: usize) -> Result<(), String> {
    if !(1..=2).contains(&channels) {
        return Err(format!("it has {channels} channels. Export it as mono or stereo"));
    }
    if !(1_000..=192_000).contains(&rate) {
        return Err(format!("its rate is {rate} Hz. Export it at 1000 to 192000"));
    }
    Ok(())
}

pub(super) fn check_length(rate: u32, frames: u64) -> Result<usize, String> {
    let most = LONGEST_SECONDS * u64::from(rate);
    match usize::try_from(frames) {
        Ok(0) => Err("it has no samples. Export it again".into()),
        Ok(count) if frames <= most => Ok(count),
        _ => Err(format!(
            "it is {} s long, and the limit is {LONGEST_SECONDS} s. Shorten it",
            frames.div_ceil(rate.into())
        )),
    }
}
