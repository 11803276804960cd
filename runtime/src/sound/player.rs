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

use super::clip::Clip;

/// A sudden change of volume is heard as a click, so each change takes this many seconds.
const RAMP_SECONDS: f64 = 0.005;
/// A beep's amplitude. It is low enough that four beeps at once do not clip.
const BEEP_LEVEL: f64 = 0.25;

pub(super) enum Wave {
    Clip(Arc<Clip>),
    Sine { hz: f64, seconds: f64 },
}

pub(super) struct Player {
    wave: Wave,
    looping: bool,
    pitch: f64,
    /// Seconds into the wave.
    position: f64,
    volume: f64,
    wanted_volume: f64,
    fade: f64,
    /// The change of `fade` in each second. It is negative while the sound is stopping.
    fade_speed: f64,
    volumes: CommandReader<f32>,
    stops: CommandReader<f32>,
    has_ended: Arc<AtomicBool>,
}

/// Controls a [`Player`] from outside the audio thread.
pub(super) struct Controls {
    pub(super) volume: CommandWriter<f32>,
    /// Stops the sound, with a fade of this many seconds.
    pub(super) stop: CommandWriter<f32>,
    has_ended: Arc<AtomicBool>,
}

impl Controls {
    pub(super) fn has_ended(&self) -> bool {
        self.has_ended.load(Relaxed)
    }
}

impl Player {
    pub(super) fn new(wave: Wave, voice: &Voice, level: f32, fade_in: f32) -> (Self, Controls) {
        let ((volume, volumes), (stop, stops)) =
            (command_writer_and_reader(), command_writer_and_reader());
        let has_ended = Arc::new(AtomicBool::new(false));
        let player = Self {
            wave,
            looping: voice.looping,
            pitch: voice.pitch.into(),
            position: 0.0,
            volume: level.into(),
            wanted_volume: level.into(),
            fade: if fade_in > 0.0 { 0.0 } else { 1.0 },
            fade_speed: 1.0 / RAMP_SECONDS.max(fade_in.into()),
            volumes,
            stops,
            has_ended: has_ended.clone(),
        };
        (player, Controls { volume, stop, has_ended })
    }

    fn length(&self) -> f64 {
        match &self.wave {
            Wave::Clip(clip) => clip.frames() as f64 / f64::from(clip.rate),
            Wave::Sine { seconds, .. } => *seconds,
        }
    }

    #[expect(clippy::cast_possible_truncation, reason = "samples are f32, and places are floored")]
    fn sample(&self, dt: f64) -> Frame {
        let frame = match self.wave {
            Wave::Clip(ref clip) => {
                let place = self.position * f64::from(clip.rate);
                let [a, b, c, d] = [-1, 0, 1, 2].map(|by| self.frame_of(clip, place as isize + by));
                interpolate_frame(a, b, c, d, place.fract() as f32)
            }
            // A note above half the sample rate would alias, and be heard as another note.
            Wave::Sine { hz, .. } if hz * self.pitch * dt >= 0.5 => Frame::ZERO,
            Wave::Sine { hz, seconds } => {
                let to_an_end = self.position.min(seconds - self.position) / self.pitch;
                let level = BEEP_LEVEL * (to_an_end / RAMP_SECONDS).min(1.0);
                Frame::from_mono(((self.position * hz * TAU).sin() * level) as f32)
            }
        };
        frame * (self.volume * self.fade) as f32
    }

    fn frame_of(&self, clip: &Clip, at: isize) -> Frame {
        let at = if self.looping { at.rem_euclid(clip.frames().cast_signed()) } else { at };
        let frame = usize::try_from(at).ok().and_then(|at| clip.frame(at));
        frame.map_or(Frame::ZERO, |[left, right]| Frame::new(left, right))
    }
}

impl Sound for Player {
    fn on_start_processing(&mut self) {
        self.wanted_volume = self.volumes.read().map_or(self.wanted_volume, f64::from);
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
            *frame = self.sample(dt);
            self.volume +=
                (self.wanted_volume - self.volume).clamp(-dt / RAMP_SECONDS, dt / RAMP_SECONDS);
            self.fade = (self.fade + self.fade_speed * dt).clamp(0.0, 1.0);
            self.position += self.pitch * dt;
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
