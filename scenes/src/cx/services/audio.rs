use std::sync::Arc;

use greenroom_protocol::{
    PreferenceChange, Request, SceneId, Settings, Ticks, sound,
    sound::MUSIC,
    sound::{SoundId, SoundRequest, Source, Voice, VoiceChange},
};
use hecs::Entity;

use super::tied_sounds::TiedSoundTracker;
use crate::{
    assets::{self, Handle, Sound},
    outbox::RuntimeAccess,
    world::World,
};

/// Sound effects and music. Reads see the start of the frame, and changes apply at its end.
///
/// Options come first and the verb last: `cx.audio.volume(0.5).pitch(1.2).play(&coin)`. Sounds run
/// in real time and outlive their scene, unless they are [tied](NewSound::tied) to it. Volumes are
/// linear from 0 to 1, and more counts as 1.
///
/// ```
#[doc = in_a_hook!()]
/// cx.audio.volume(0.5).beep(660.0, 0.1);
/// let hum = cx.audio.looping().beep(110.0, 1.0);
/// cx.audio.fade_out(hum, 2.0);
/// # });
/// ```
pub struct Audio {
    scene_id: SceneId,
    /// How many sounds this scene has started. Their ids are derived from this count.
    pub(crate) sounds_started: u64,
    pub(crate) tied: TiedSoundTracker,
    settings: Arc<Settings>,
    pub(crate) runtime: RuntimeAccess,
}

/// A sound with options, from [`Audio`].
///
/// ```
#[doc = in_a_hook!()]
/// let hit = cx.assets.sound("sounds/hit.ogg");
/// cx.audio.volume(0.6).pitch(cx.rng.range(0.9..1.1)).pan(-0.5).play(&hit);
/// # });
/// ```
#[must_use = "end it with `play`, `beep` or `music`"]
pub struct NewSound<'a> {
    audio: &'a mut Audio,
    volume: f32,
    pitch: f32,
    fade: f32,
    looping: bool,
    bus: Option<Arc<str>>,
    pan: f32,
    is_tied: bool,
    entity: Option<Entity>,
}

impl NewSound<'_> {
    /// Sets the sound's volume, from 0 to 1. The default is 1.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Multiplies the sound's speed, from 0.01 to 16: 2 is an octave higher and half as long.
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// Makes the sound rise from silence over this many seconds.
    pub fn fade_in(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }

    /// Makes the sound repeat until it is stopped. A save holds it, and a load starts it again.
    pub fn looping(self) -> Self {
        Self { looping: true, ..self }
    }

    /// Plays the sound on this bus, in place of "effects" or "music". A bus that the game lacks is a
    /// fault, and the sound plays on its usual one.
    #[track_caller]
    pub fn bus(self, name: &str) -> Self {
        let exists = self.audio.runtime.outbox.is_fine(self.audio.settings.unknown_bus(name));
        Self { bus: exists.then(|| name.into()), ..self }
    }

    /// Moves the sound toward the left, at -1, or the right, at 1, by turning the other side down.
    pub fn pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }

    /// Ties the sound to this scene: it pauses with it, follows its time scale, and ends with it.
    pub fn tied(self) -> Self {
        Self { is_tied: true, ..self }
    }

    /// Has the sound come from this entity, as the camera sees it, and [ties](Self::tied) it. When
    /// the entity dies, a loop stops, and any other sound plays on from where it was.
    #[track_caller]
    pub fn at(self, entity: Entity) -> Self {
        self.audio.runtime.outbox.require_alive(entity, "play a sound at");
        Self { entity: Some(entity), ..self.tied() }
    }

    /// See [`Audio::play`].
    #[track_caller]
    pub fn play(self, sound: &Sound) -> SoundId {
        let id = self.audio.next_id();
        self.start(id, Source::File(sound.path().into()))
    }

    /// See [`Audio::beep`].
    #[track_caller]
    pub fn beep(self, hz: f32, seconds: f32) -> SoundId {
        let id = self.audio.next_id();
        self.start(id, Source::Beep { hz, seconds })
    }

    /// See [`Audio::music`]. The last track fades out while this one fades in.
    #[track_caller]
    pub fn music(self, track: &Sound) {
        self.looping().start(MUSIC, Source::File(track.path().into()));
    }

    #[track_caller]
    fn start(self, id: SoundId, source: Source) -> SoundId {
        let Self { audio, volume, pitch, fade, looping, bus, pan, is_tied, entity } = self;
        let RuntimeAccess { outbox, facts } = &audio.runtime;
        let (Some(volume), Some(fade)) =
            (audio.checked_volume(volume), outbox.check_amount("a fade", fade))
        else {
            return id;
        };
        if is_tied {
            audio.tied.add(id, entity);
        }
        let (scene, entity) =
            (is_tied.then_some(audio.scene_id), entity.map(|it| it.to_bits().get()));
        let voice =
            Voice { source, volume, pitch, looping, bus, pan, paused: false, scene, entity };
        // The handle may come from another scene, in which case this scene has not yet reported
        // that the file failed to load.
        if let Some(key) = voice.asset()
            && let Some(Some(Err(message))) = facts.assets.get(&key)
        {
            assets::report(&audio.runtime, &key, message);
        }
        match voice.check() {
            Ok(()) => audio.send_request(SoundRequest::Play(id, voice, fade)),
            Err(message) => outbox.misuse(message),
        }
        id
    }
}

/// Starting sounds.
impl Audio {
    /// Plays a sound once. A sound that is still loading plays if it loads within a quarter of a
    /// second.
    #[track_caller]
    pub fn play(&mut self, sound: &Sound) -> SoundId {
        self.new_sound().play(sound)
    }

    /// Plays a sine tone of 1 to 20,000 Hz for up to 60 seconds. It needs no file.
    #[track_caller]
    pub fn beep(&mut self, hz: f32, seconds: f32) -> SoundId {
        self.new_sound().beep(hz, seconds)
    }

    /// Loops this track in place of the last. Asking for the one that is playing changes nothing.
    #[track_caller]
    pub fn music(&mut self, track: &Sound) {
        self.new_sound().music(track);
    }

    /// See [`NewSound::volume`].
    pub fn volume(&mut self, volume: f32) -> NewSound<'_> {
        self.new_sound().volume(volume)
    }

    /// See [`NewSound::pitch`].
    pub fn pitch(&mut self, pitch: f32) -> NewSound<'_> {
        self.new_sound().pitch(pitch)
    }

    /// See [`NewSound::fade_in`].
    pub fn fade_in(&mut self, seconds: f32) -> NewSound<'_> {
        self.new_sound().fade_in(seconds)
    }

    /// See [`NewSound::looping`].
    pub fn looping(&mut self) -> NewSound<'_> {
        self.new_sound().looping()
    }

    /// See [`NewSound::bus`].
    #[track_caller]
    pub fn bus(&mut self, name: &str) -> NewSound<'_> {
        self.new_sound().bus(name)
    }

    /// See [`NewSound::pan`].
    pub fn pan(&mut self, pan: f32) -> NewSound<'_> {
        self.new_sound().pan(pan)
    }

    /// See [`NewSound::tied`].
    pub fn tied(&mut self) -> NewSound<'_> {
        self.new_sound().tied()
    }

    /// See [`NewSound::at`].
    #[track_caller]
    pub fn at(&mut self, entity: Entity) -> NewSound<'_> {
        self.new_sound().at(entity)
    }
}

/// Pausing and stopping sounds. A sound that has ended is ignored.
impl Audio {
    /// Holds a sound where it is, or lets it go on from there.
    pub fn set_paused(&mut self, sound: SoundId, paused: bool) {
        self.send_request(SoundRequest::Change(sound, VoiceChange::Paused(paused)));
    }

    /// Holds this track of music where it is, or lets it go on from there.
    pub fn set_music_paused(&mut self, paused: bool) {
        self.set_paused(MUSIC, paused);
    }

    /// Stops a sound at once.
    pub fn stop(&mut self, sound: SoundId) {
        self.fade_out(sound, 0.0);
    }

    /// Fades a sound out over this many seconds, and stops it.
    #[track_caller]
    pub fn fade_out(&mut self, sound: SoundId, seconds: f32) {
        if let Some(seconds) = self.runtime.outbox.check_amount("a fade", seconds) {
            self.send_request(SoundRequest::Stop(Some(sound), seconds));
        }
    }

    /// Stops the music at once.
    pub fn stop_music(&mut self) {
        self.stop(MUSIC);
    }

    /// Stops the music over this many seconds.
    #[track_caller]
    pub fn fade_out_music(&mut self, seconds: f32) {
        self.fade_out(MUSIC, seconds);
    }

    /// Stops every scene's sounds, and the music.
    pub fn stop_all(&mut self) {
        self.send_request(SoundRequest::Stop(None, 0.0));
    }
}

/// Volumes.
impl Audio {
    /// Changes the volume of one sound while it plays.
    #[track_caller]
    pub fn set_volume(&mut self, sound: SoundId, volume: f32) {
        if let Some(volume) = self.checked_volume(volume) {
            self.send_request(SoundRequest::Change(sound, VoiceChange::Volume(volume)));
        }
    }

    /// Changes the [pan](NewSound::pan) of one sound while it plays.
    #[track_caller]
    pub fn set_pan(&mut self, sound: SoundId, pan: f32) {
        if self.runtime.outbox.is_fine(sound::check_pan(pan).err()) {
            self.send_request(SoundRequest::Change(sound, VoiceChange::Pan(pan)));
        }
    }

    /// Sets the volume of "music", "effects", one of the game's own buses, or "master", which all
    /// pass through. It is the player's setting, so it lasts between runs and no load rewinds it.
    #[track_caller]
    pub fn set_bus_volume(&mut self, bus: &str, volume: f32) {
        if self.runtime.outbox.is_fine(self.settings.unknown_bus(bus))
            && let Some(volume) = self.checked_volume(volume)
        {
            self.runtime.prefer(PreferenceChange::Volume(bus.into(), volume));
        }
    }

    /// A bus's volume, which starts at 1.
    #[track_caller]
    pub fn bus_volume(&self, bus: &str) -> f32 {
        self.runtime.outbox.is_fine(self.settings.unknown_bus(bus));
        self.runtime.facts().preferences.volumes.get(bus).copied().unwrap_or(1.0)
    }

    /// Sets the master volume, which multiplies every sound and the music.
    #[track_caller]
    pub fn set_master_volume(&mut self, volume: f32) {
        if let Some(volume) = self.checked_volume(volume) {
            self.send_request(SoundRequest::SetMasterVolume(volume));
        }
    }

    /// The master volume, which starts at 1.
    pub fn master_volume(&self) -> f32 {
        self.runtime.facts().sound.master_volume
    }

    /// Sets the volume that multiplies the music: this track, and those that follow.
    #[track_caller]
    pub fn set_music_volume(&mut self, volume: f32) {
        if let Some(volume) = self.checked_volume(volume) {
            self.send_request(SoundRequest::SetMusicVolume(volume));
        }
    }

    /// The music's volume, which starts at 1.
    pub fn music_volume(&self) -> f32 {
        self.runtime.facts().sound.music_volume
    }

    /// Sets whether the game is silent while the window is not focused. Sounds run on unheard.
    pub fn set_mute_on_blur(&mut self, mute: bool) {
        self.send_request(SoundRequest::SetMuteOnBlur(mute));
    }

    /// Whether the game is silent while the window is not focused, which it is by default.
    pub fn mutes_on_blur(&self) -> bool {
        self.runtime.facts().sound.mute_on_blur
    }
}

impl Audio {
    pub(crate) fn new(scene_id: SceneId, settings: Arc<Settings>, runtime: RuntimeAccess) -> Self {
        Self { scene_id, sounds_started: 0, tied: TiedSoundTracker::default(), settings, runtime }
    }

    /// Follows the entities that sounds come from, and stops the loops of those that have died.
    #[inline]
    pub(crate) fn advance(&mut self, world: &World, real_dt: Ticks) {
        // The loops are read from the game's state, so that a load needs nothing else.
        let loops = self.runtime.facts.sound.loops.iter();
        for (&id, voice) in loops.filter(|(_, voice)| voice.scene == Some(self.scene_id)) {
            let entity = voice.entity.and_then(Entity::from_bits);
            self.tied.add(id, entity);
            if entity.is_some_and(|entity| !world.is_alive(entity)) {
                self.send_request(SoundRequest::Stop(Some(id), 0.0));
            }
        }
        if self.tied.is_in_use() {
            self.tied.advance(world, real_dt);
        }
    }

    fn new_sound(&mut self) -> NewSound<'_> {
        NewSound {
            audio: self,
            volume: 1.0,
            pitch: 1.0,
            fade: 0.0,
            looping: false,
            bus: None,
            pan: 0.0,
            is_tied: false,
            entity: None,
        }
    }

    fn next_id(&mut self) -> SoundId {
        self.sounds_started = self.sounds_started.wrapping_add(1);
        sound::id(self.scene_id, self.sounds_started)
    }

    #[track_caller]
    fn checked_volume(&self, volume: f32) -> Option<f32> {
        self.runtime.outbox.check_amount("a volume", volume).map(|volume| volume.min(1.0))
    }

    fn send_request(&self, request: SoundRequest) {
        self.runtime.outbox.request(Request::Sound(request));
    }
}
