//! Which sounds play, which wait for their files, and how loud each is.

use std::collections::BTreeMap;

use greenroom_protocol::{
    Facts, SceneId, SceneInfo, Ticks,
    asset::{Asset, AssetKey, AssetResult},
    sound::{
        EFFECTS_BUS, MASTER_BUS, MUSIC, MUSIC_BUS, Place, SoundId, SoundRequest, Source, Voice,
    },
};

use super::{
    device_error::DeviceError,
    output::Output,
    player::{Controls, Mix, Player, Wave},
    stream::Stream,
};

/// The most that a pitch and a time scale together speed a sound up.
const TOP_SPEED: f32 = 16.0;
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
    /// The running scenes that sounds may be tied to.
    scenes: TiedScenes,
}

/// The facts of the game, and those inside its online match if it has one.
#[derive(Clone, Copy)]
pub(super) struct AllFacts<'a> {
    pub(super) game: &'a Facts,
    pub(super) in_match: Option<&'a Facts>,
}

impl<'a> AllFacts<'a> {
    fn scenes(self) -> impl Iterator<Item = &'a SceneInfo> {
        self.game.scenes().iter().chain(self.in_match.into_iter().flat_map(Facts::scenes))
    }

    /// None while it loads.
    fn asset(self, key: &AssetKey) -> Option<&'a AssetResult> {
        let loaded = |facts: &'a Facts| facts.assets.get(key)?.as_ref();
        self.in_match.and_then(loaded).or_else(|| loaded(self.game))
    }
}

type TiedScenes = BTreeMap<SceneId, TiedScene>;

#[derive(Default)]
struct TiedScene {
    speed: f32,
    is_paused: bool,
    is_running: bool,
    places: BTreeMap<SoundId, Place>,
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
    /// How it was last heard from its entity. It stays so once its scene has forgotten it.
    place: Option<Place>,
    /// What was last sent to its player.
    mix: Mix,
    /// The seconds that are left of its fade out.
    stops_in: Option<f32>,
    controls: Controls,
}

impl Mixer {
    pub(super) fn new(output: Output) -> Self {
        Self {
            output,
            requests: Vec::new(),
            waiting: Vec::new(),
            playing: Vec::new(),
            scenes: BTreeMap::new(),
        }
    }

    pub(super) fn advance(&mut self, facts: AllFacts<'_>, dt: Ticks) -> Result<(), DeviceError> {
        self.playing.retain(|sound| !sound.controls.has_ended());
        // Scenes come first, since a sound may start while another request is applied.
        let mut requests = std::mem::take(&mut self.requests);
        self.follow_scenes(&mut requests, facts);
        for request in requests {
            self.apply_request(request, facts);
        }
        self.stop(0.0, |scenes, _, voice| voice.scene.is_some_and(|it| !scenes.contains_key(&it)));
        self.start_ready_sounds(facts);
        self.waiting.retain_mut(|sound| {
            sound.waited += dt;
            sound.voice.looping || sound.waited <= LONGEST_WAIT
        });
        for sound in &mut self.playing {
            sound.stops_in = sound.stops_in.map(|left| left - dt.secs_f32());
            sound.place = place(&self.scenes, sound.id, &sound.voice).or(sound.place);
            let mix = mix(&self.scenes, sound.id, &sound.voice, sound.place, facts.game);
            if std::mem::replace(&mut sound.mix, mix) != mix {
                sound.controls.mix.write(mix);
            }
        }
        self.output.advance(dt).inspect_err(|_| self.requeue_loops())
    }

    /// Notes how each scene that has tied sounds is running, and forgets those that have stopped.
    fn follow_scenes(&mut self, requests: &mut [SoundRequest], facts: AllFacts<'_>) {
        for request in requests {
            match request {
                SoundRequest::Follow(tied) => {
                    let scene = self.scenes.entry(tied.scene).or_default();
                    (scene.speed, scene.places) = (tied.speed, tied.places.drain(..).collect());
                }
                SoundRequest::Play(_, Voice { scene: Some(scene), .. }, _) => {
                    self.scenes
                        .entry(*scene)
                        .or_insert(TiedScene { speed: 1.0, ..TiedScene::default() });
                }
                _ => {}
            }
        }
        if self.scenes.is_empty() {
            return;
        }
        for info in facts.scenes() {
            if let Some(scene) = self.scenes.get_mut(&info.id) {
                (scene.is_running, scene.is_paused) = (true, info.paused || facts.game.paused);
            }
        }
        self.scenes.retain(|_, scene| std::mem::take(&mut scene.is_running));
    }

    /// Fades out the sounds that pass `is_target`.
    fn stop(&mut self, seconds: f32, is_target: impl Fn(&TiedScenes, SoundId, &Voice) -> bool) {
        self.waiting.retain(|sound| !is_target(&self.scenes, sound.id, &sound.voice));
        for sound in self.playing.iter_mut().filter(|it| is_target(&self.scenes, it.id, &it.voice))
        {
            if sound.stops_in.is_none_or(|left| seconds < left) {
                sound.stops_in = Some(seconds);
                sound.controls.stop.write(seconds);
            }
        }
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

    fn apply_request(&mut self, request: SoundRequest, facts: AllFacts<'_>) {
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
                self.stop(seconds, |_, id, _| only.is_none_or(|only| only == id));
            }
            SoundRequest::StopTied(scene) => {
                self.stop(0.0, |_, _, voice| voice.scene == Some(scene))
            }
            SoundRequest::Change(id, change) => {
                let waiting = self.waiting.iter_mut().map(|it| (it.id, &mut it.voice));
                let all = waiting.chain(self.playing.iter_mut().map(|it| (it.id, &mut it.voice)));
                all.filter(|(of, _)| *of == id).for_each(|(_, voice)| voice.change(change));
            }
            // The game's own volumes are read from the facts.
            _ => {}
        }
    }

    fn start_ready_sounds(&mut self, facts: AllFacts<'_>) {
        let Some(track) = self.output.track() else { return };
        let is_effect = |sound: &&Playing| !sound.voice.looping && sound.stops_in.is_none();
        self.waiting.retain(|&Waiting { id, ref voice, fade_in, .. }| {
            let Some(loaded) = wave(voice, facts) else { return true };
            let has_room =
                voice.looping || self.playing.iter().filter(is_effect).count() < MOST_EFFECTS;
            let Some(wave) = loaded.ok().filter(|_| has_room) else { return false };
            let place = place(&self.scenes, id, voice);
            let mix = mix(&self.scenes, id, voice, place, facts.game);
            let (player, controls) = Player::new(wave, voice, mix, fade_in);
            if track.play(player).is_err() {
                // kira is full of sounds that are fading out. A loop can wait for them.
                return voice.looping;
            }
            self.playing.push(Playing {
                id,
                voice: voice.clone(),
                place,
                mix,
                stops_in: None,
                controls,
            });
            false
        });
    }
}

/// Returns the wave that a voice plays, or None while its file loads. A failed load needs no
/// message, since the scene has been told of it.
fn wave(voice: &Voice, facts: AllFacts<'_>) -> Option<Result<Wave, ()>> {
    if let Source::Beep { hz, seconds } = voice.source {
        return Some(Ok(Wave::Sine { hz: hz.into(), seconds: seconds.into() }));
    }
    Some(match facts.asset(&voice.asset()?)? {
        Ok(Asset::Sound(sound)) => sound.clone().downcast().map(Wave::Clip).or_else(|long| {
            let stream = Stream::open(long.downcast().map_err(drop)?, voice.looping);
            Ok(Wave::Stream(Box::new(stream.map_err(drop)?)))
        }),
        _ => Err(()),
    })
}

fn place(scenes: &TiedScenes, id: SoundId, voice: &Voice) -> Option<Place> {
    voice.entity?;
    scenes.get(&voice.scene?)?.places.get(&id).copied()
}

fn mix(
    scenes: &TiedScenes,
    id: SoundId,
    voice: &Voice,
    place: Option<Place>,
    facts: &Facts,
) -> Mix {
    let (all, is_music) = (&facts.sound, id == MUSIC);
    let bus = voice.bus.as_deref().unwrap_or(if is_music { MUSIC_BUS } else { EFFECTS_BUS });
    let bus_volume = |bus: &str| facts.preferences.volumes.get(bus).copied().unwrap_or(1.0);
    let by_player = bus_volume(MASTER_BUS) * if bus == MASTER_BUS { 1.0 } else { bus_volume(bus) };
    let by_game = voice.volume * all.master_volume * if is_music { all.music_volume } else { 1.0 };
    // A sound at an entity is silent until its scene has said where that is.
    let place = place.unwrap_or(Place { gain: voice.entity.is_none().into(), pan: 0.0 });
    let is_heard = facts.focused || !all.mute_on_blur;
    let level = by_game * by_player * place.gain * f32::from(is_heard);
    let pan = (voice.pan + place.pan).clamp(-1.0, 1.0);

    let scene = voice.scene.and_then(|scene| scenes.get(&scene));
    let is_paused = voice.paused || scene.is_some_and(|scene| scene.is_paused);
    let speed = (voice.pitch * scene.map_or(1.0, |scene| scene.speed)).min(TOP_SPEED);
    Mix {
        levels: [1.0 - pan, 1.0 + pan].map(|side| level * side.min(1.0)),
        speed: if is_paused { 0.0 } else { speed },
    }
}
