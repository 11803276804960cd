//! One sound inside kira's mixer.
//!
//! kira's own player fades in decibels, which leaves a hole in the middle of a cross-fade, and needs
//! its own copy of the samples at twice the size.

use std::{
    convert::Infallible,
    f64::consts::TAU,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use greenroom_protocol::sound::Voice;
use kira::{
    Frame,
    command::{CommandReader, CommandWriter, command_writer_and_reader},
    info::Info,
    interpolate_frame,
    sound::{Sound, SoundData},
};

use super::{clip::Clip, stream::Stream};

/// A sudden change of volume is heard as a click, so each change takes this many seconds.
const RAMP_SECONDS: f64 = 0.005;
/// A beep's amplitude. It is low enough that four beeps at once do not clip.
const BEEP_LEVEL: f64 = 0.25;

pub(super) enum Wave {
    Clip(Arc<Clip>),
    Stream(Box<Stream>),
    Sine { hz: f64, seconds: f64 },
}

/// How a sound is heard at one moment.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mix {
    /// The volumes on the left and on the right.
    pub(super) levels: [f32; 2],
    /// Multiplies its speed. At 0 the sound is paused.
    pub(super) speed: f32,
}

pub(super) struct Player {
    wave: Wave,
    looping: bool,
    /// The last speed that was not 0.
    pitch: f64,
    /// Seconds into the wave.
    position: f64,
    levels: [f64; 2],
    wanted: Mix,
    fade: f64,
    /// The change of `fade` in each second. It is negative while the sound is stopping.
    fade_speed: f64,
    mixes: CommandReader<Mix>,
    stops: CommandReader<f32>,
    has_ended: Arc<AtomicBool>,
}

/// Controls a [`Player`] from outside the audio thread.
pub(super) struct Controls {
    pub(super) mix: CommandWriter<Mix>,
    /// Stops the sound, with a fade of this many seconds.
    pub(super) stop: CommandWriter<f32>,
    has_ended: Arc<AtomicBool>,
}

impl Controls {
    pub(super) fn has_ended(&self) -> bool {
        self.has_ended.load(Relaxed)
    }
}

impl Mix {
    fn heard_levels(self) -> [f64; 2] {
        self.levels.map(|level| if self.speed > 0.0 { level.into() } else { 0.0 })
    }
}

impl Player {
    pub(super) fn new(wave: Wave, voice: &Voice, wanted: Mix, fade_in: f32) -> (Self, Controls) {
        let ((mix, mixes), (stop, stops)) =
            (command_writer_and_reader(), command_writer_and_reader());
        let has_ended = Arc::new(AtomicBool::new(false));
        let player = Self {
            wave,
            looping: voice.looping,
            pitch: voice.pitch.into(),
            position: 0.0,
            levels: wanted.heard_levels(),
            wanted,
            fade: if fade_in > 0.0 { 0.0 } else { 1.0 },
            fade_speed: 1.0 / RAMP_SECONDS.max(fade_in.into()),
            mixes,
            stops,
            has_ended: has_ended.clone(),
        };
        (player, Controls { mix, stop, has_ended })
    }

    fn length(&self) -> f64 {
        match &self.wave {
            Wave::Clip(clip) => clip.frames() as f64 / f64::from(clip.rate),
            Wave::Stream(_) if self.looping => f64::INFINITY,
            Wave::Stream(stream) => stream.sound.frames as f64 / f64::from(stream.sound.rate),
            Wave::Sine { seconds, .. } => *seconds,
        }
    }

    #[expect(clippy::cast_possible_truncation, reason = "samples are f32, and places are floored")]
    fn sample(&mut self, dt: f64) -> Frame {
        let between_frames = |rate: u32, frame: &mut dyn FnMut(i64) -> Option<[f32; 2]>| {
            let place = self.position * f64::from(rate);
            let [a, b, c, d] = [-1, 0, 1, 2].map(|by| {
                frame(place as i64 + by)
                    .map_or(Frame::ZERO, |[left, right]| Frame::new(left, right))
            });
            interpolate_frame(a, b, c, d, place.fract() as f32)
        };
        let frame = match self.wave {
            Wave::Clip(ref clip) => between_frames(clip.rate, &mut |at| {
                let at =
                    if self.looping { at.rem_euclid(clip.frames().try_into().ok()?) } else { at };
                clip.frame(at.try_into().ok()?)
            }),
            Wave::Stream(ref mut stream) => {
                between_frames(stream.sound.rate, &mut |at| stream.frame(at))
            }
            // A note above half the sample rate would alias, and be heard as another note.
            Wave::Sine { hz, .. } if hz * self.pitch * dt >= 0.5 => Frame::ZERO,
            Wave::Sine { hz, seconds } => {
                let to_an_end = self.position.min(seconds - self.position) / self.pitch;
                let level = BEEP_LEVEL * (to_an_end / RAMP_SECONDS).min(1.0);
                Frame::from_mono(((self.position * hz * TAU).sin() * level) as f32)
            }
        };
        let [left, right] = self.levels.map(|level| (level * self.fade) as f32);
        Frame::new(frame.left * left, frame.right * right)
    }
}

impl Sound for Player {
    fn on_start_processing(&mut self) {
        self.wanted = self.mixes.read().unwrap_or(self.wanted);
        if self.wanted.speed > 0.0 {
            self.pitch = self.wanted.speed.into();
        }
        if let Some(seconds) = self.stops.read() {
            self.fade_speed = -self.fade.max(f64::EPSILON) / RAMP_SECONDS.max(seconds.into());
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill(Frame::ZERO);
        let length = self.length();
        for frame in out {
            if self.position >= length || self.fade_speed < 0.0 && self.fade == 0.0 {
                return self.has_ended.store(true, Relaxed);
            }
            // A sound that is paused plays on while it ramps down, and then holds its place.
            if self.wanted.speed > 0.0 || self.levels != [0.0; 2] {
                *frame = self.sample(dt);
                self.position += self.pitch * dt;
            } else if self.fade_speed > 0.0 {
                continue;
            }
            for (level, wanted) in self.levels.iter_mut().zip(self.wanted.heard_levels()) {
                *level = wanted.clamp(*level - dt / RAMP_SECONDS, *level + dt / RAMP_SECONDS);
            }
            self.fade = (self.fade + self.fade_speed * dt).clamp(0.0, 1.0);
            if self.looping && self.position >= length {
                self.position %= length;
            }
        }
    }

    fn finished(&self) -> bool {
        self.has_ended.load(Relaxed)
    }
}

impl SoundData for Player {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
