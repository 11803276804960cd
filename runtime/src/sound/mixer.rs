//! Which sounds play, which wait for their files, and how loud each is.

use greenroom_protocol::{
    Facts, Ticks,
    asset::Asset,
    sound::MUSIC,
    sound::{SoundId, SoundRequest, Source, Voice},
};

use super::{
    device::Trouble,
    output::Output,
    player::{Controls, Player, Wave},
};

/// How many sounds that do not loop may play, and how many may wait. More are dropped.
const MOST_EFFECTS: usize = 128;
/// Any later, an effect no longer belongs to what caused it.
const LONGEST_WAIT: Ticks = Ticks(Ticks::SECOND.0 / 4);

pub(crate) struct Mixer {
    pub(super) output: Output,
    /// Since the last frame.
    pub(super) cues: Vec<SoundRequest>,
    waiting: Vec<Waiting>,
    playing: Vec<Playing>,
}

struct Waiting {
    id: SoundId,
    voice: Voice,
    fade_in: f32,
    waited: Ticks,
}

struct Playing {
    id: SoundId,
    voice: Voice,
    /// What its player was last told.
    level: f32,
    /// The seconds that are left of its fade out.
    stops_in: Option<f32>,
    controls: Controls,
}

impl Mixer {
    pub(super) fn new(output: Output) -> Self {
        Self { output, cues: Vec::new(), waiting: Vec::new(), playing: Vec::new() }
    }

    pub(super) fn advance(&mut self, facts: &Facts, dt: Ticks) -> Result<(), Trouble> {
        self.playing.retain(|sound| !sound.controls.has_ended());
        for cue in std::mem::take(&mut self.cues) {
            self.follow(cue, facts);
        }
        self.start_those_ready(facts);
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

    /// The players went with their device. The loops start again when there is another.
    fn requeue_loops(&mut self) {
        let loops = self.playing.drain(..).filter(|it| it.voice.looping && it.stops_in.is_none());
        self.waiting.extend(loops.map(|Playing { id, voice, .. }| Waiting {
            id,
            voice,
            fade_in: 0.0,
            waited: Ticks::ZERO,
        }));
    }

    fn follow(&mut self, cue: SoundRequest, facts: &Facts) {
        match cue {
            SoundRequest::Play(id, voice, fade_in)
                if voice.looping || self.waiting.len() < MOST_EFFECTS =>
            {
                self.waiting.push(Waiting { id, voice, fade_in, waited: Ticks::ZERO });
            }
            SoundRequest::Stop(only, seconds) => {
                // One that was started in this very frame is heard as it fades.
                if seconds > 0.0 {
                    self.start_those_ready(facts);
                }
                let is_meant = |id| only.is_none_or(|only| only == id);
                self.waiting.retain(|sound| !is_meant(sound.id));
                for sound in self.playing.iter_mut().filter(|sound| is_meant(sound.id)) {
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

    fn start_those_ready(&mut self, facts: &Facts) {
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

/// None while it loads. A failure has been reported to the scene.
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
