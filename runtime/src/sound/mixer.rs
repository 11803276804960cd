//! Which sounds play, which wait for their files, and how loud each is.

use greenroom_protocol::{
    Facts, Ticks,
    asset::Asset,
    sound::{MUSIC, SoundId, SoundRequest, Source, Voice},
};

use super::{
    device_error::DeviceError,
    output::Output,
    player::{Controls, Player, Wave},
};

/// How many sounds that do not loop may play, and how many may wait. More are dropped.
const MOST_EFFECTS: usize = 128;
/// How long an effect may wait for its file or for the device. Played any later, it would no longer
/// seem to belong to its cause.
const LONGEST_WAIT: Ticks = Ticks(Ticks::SECOND.0 / 4);

pub(crate) struct Mixer {
    pub(super) output: Output,
    /// The requests that have arrived since the last frame.
    pub(super) requests: Vec<SoundRequest>,
    waiting: Vec<Waiting>,
    playing: Vec<Playing>,
}

/// A sound that cannot start until its file has loaded, or the device has opened.
struct Waiting {
    id: SoundId,
    voice: Voice,
    fade_in: f32,
    waited: Ticks,
}

struct Playing {
    id: SoundId,
    voice: Voice,
    /// The volume that was last sent to its player.
    level: f32,
    /// The seconds that are left of its fade out.
    stops_in: Option<f32>,
    controls: Controls,
}

impl Mixer {
    pub(super) fn new(output: Output) -> Self {
        Self { output, requests: Vec::new(), waiting: Vec::new(), playing: Vec::new() }
    }

    pub(super) fn advance(&mut self, facts: &Facts, dt: Ticks) -> Result<(), DeviceError> {
        self.playing.retain(|sound| !sound.controls.has_ended());
        for request in std::mem::take(&mut self.requests) {
            self.apply_request(request, facts);
        }
        self.start_ready_sounds(facts);
        self.waiting.retain_mut(|sound| {
            sound.waited += dt;
            sound.voice.looping || sound.waited <= LONGEST_WAIT
        });
        for sound in &mut self.playing {
            sound.stops_in = sound.stops_in.map(|left| left - dt.secs_f32());
            let level = level(sound.id, &sound.voice, facts);
            if std::mem::replace(&mut sound.level, level) != level {
                sound.controls.volume.write(level);
            }
        }
        self.output.advance(dt).inspect_err(|_| self.requeue_loops())
    }

    /// Call this when the device is lost, and every player with it. Looping sounds start again once
    /// there is another device.
    fn requeue_loops(&mut self) {
        let loops = self.playing.drain(..).filter(|it| it.voice.looping && it.stops_in.is_none());
        self.waiting.extend(loops.map(|Playing { id, voice, .. }| Waiting {
            id,
            voice,
            fade_in: 0.0,
            waited: Ticks::ZERO,
        }));
    }

    fn apply_request(&mut self, request: SoundRequest, facts: &Facts) {
        match request {
            SoundRequest::Play(id, voice, fade_in)
                if voice.looping || self.waiting.len() < MOST_EFFECTS =>
            {
                self.waiting.push(Waiting { id, voice, fade_in, waited: Ticks::ZERO });
            }
            SoundRequest::Stop(only, seconds) => {
                // Start the waiting sounds first, so that one played in this same frame is heard as
                // it fades.
                if seconds > 0.0 {
                    self.start_ready_sounds(facts);
                }
                let is_target = |id| only.is_none_or(|only| only == id);
                self.waiting.retain(|sound| !is_target(sound.id));
                for sound in self.playing.iter_mut().filter(|sound| is_target(sound.id)) {
                    if sound.stops_in.is_none_or(|left| seconds < left) {
                        sound.stops_in = Some(seconds);
                        sound.controls.stop.write(seconds);
                    }
                }
            }
            SoundRequest::SetVolume(id, volume) => {
                let waiting = self.waiting.iter_mut().map(|it| (it.id, &mut it.voice));
                let all = waiting.chain(self.playing.iter_mut().map(|it| (it.id, &mut it.voice)));
                all.filter(|(of, _)| *of == id).for_each(|(_, voice)| voice.volume = volume);
            }
            // The game's own volumes are read from the facts.
            _ => {}
        }
    }

    fn start_ready_sounds(&mut self, facts: &Facts) {
        let Some(track) = self.output.track() else { return };
        let is_effect = |sound: &&Playing| !sound.voice.looping && sound.stops_in.is_none();
        self.waiting.retain(|&Waiting { id, ref voice, fade_in, .. }| {
            let Some(loaded) = wave(voice, facts) else { return true };
            let has_room =
                voice.looping || self.playing.iter().filter(is_effect).count() < MOST_EFFECTS;
            let Some(wave) = loaded.ok().filter(|_| has_room) else { return false };
            let level = level(id, voice, facts);
            let (player, controls) = Player::new(wave, voice, level, fade_in);
            if track.play(player).is_err() {
                // kira is full of sounds that are fading out. A loop can wait for them.
                return voice.looping;
            }
            self.playing.push(Playing {
                id,
                voice: voice.clone(),
                level,
                stops_in: None,
                controls,
            });
            false
        });
    }
}

/// Returns the wave that a voice plays, or None while its file loads. A failed load needs no
/// message, since the scene has been told of it.
fn wave(voice: &Voice, facts: &Facts) -> Option<Result<Wave, ()>> {
    if let Source::Beep { hz, seconds } = voice.source {
        return Some(Ok(Wave::Sine { hz: hz.into(), seconds: seconds.into() }));
    }
    Some(match facts.assets.get(&voice.asset()?)?.as_ref()? {
        Ok(Asset::Sound(clip)) => clip.clone().downcast().map(Wave::Clip).map_err(drop),
        _ => Err(()),
    })
}

fn level(id: SoundId, voice: &Voice, facts: &Facts) -> f32 {
    let all = &facts.sound;
    let is_heard = facts.focused || !all.mute_on_blur;
    let group = if id == MUSIC { all.music_volume } else { 1.0 };
    voice.volume * group * all.master_volume * f32::from(is_heard)
}
