use greenroom_protocol::{
    Request, SceneId, sound,
    sound::MUSIC,
    sound::{SoundId, SoundRequest, Source, Voice},
};

use crate::{
    assets::{self, Handle, Sound},
    outbox::RuntimeAccess,
};

/// Sound effects and music. Reads see the start of the frame, and changes apply at its end.
///
/// Options come first and the verb last: `cx.audio.volume(0.5).pitch(1.2).play(&coin)`. Sounds run
/// in real time and outlive their scene. Volumes are linear from 0 to 1, and more counts as 1.
///
/// ```
#[doc = in_a_hook!()]
/// cx.audio.volume(0.5).beep(660.0, 0.1);
/// let hum = cx.audio.looping().beep(110.0, 1.0);
/// cx.audio.fade_out(hum, 2.0);
/// # });
/// ```
pub struct Audio {
    me: SceneId,
    /// How many this scene has started, which their ids derive from.
    pub(crate) started: u64,
    pub(crate) runtime: RuntimeAccess,
}

/// A sound with options, from [`Audio`].
#[must_use = "end it with `play`, `beep` or `music`"]
pub struct NewSound<'a> {
    audio: &'a mut Audio,
    volume: f32,
    pitch: f32,
    fade: f32,
    looping: bool,
}

impl NewSound<'_> {
    /// From 0 to 1. The default is 1.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Multiplies its speed, from 0.01 to 16: 2 is an octave higher and half as long.
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// It rises from silence over this many seconds.
    pub fn fade_in(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }

    /// It repeats until it is stopped. A save holds it, and a load starts it again.
    pub fn looping(self) -> Self {
        Self { looping: true, ..self }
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
        let Self { audio, volume, pitch, fade, looping } = self;
        let RuntimeAccess { outbox, facts } = &audio.runtime;
        let (Some(volume), Some(fade)) = (audio.level(volume), outbox.check_amount("a fade", fade))
        else {
            return id;
        };
        let voice = Voice { source, volume, pitch, looping };
        // The handle may be from another scene, so that this one has not heard of the failure.
        if let Some(key) = voice.asset()
            && let Some(Some(Err(message))) = facts.assets.get(&key)
        {
            assets::report(&audio.runtime, &key, message);
        }
        match voice.check() {
            Ok(()) => audio.ask(SoundRequest::Play(id, voice, fade)),
            Err(message) => outbox.misuse(message),
        }
        id
    }
}

/// Starting sounds.
impl Audio {
    /// Plays it once. One that is still loading plays if it lands within a quarter of a second.
    #[track_caller]
    pub fn play(&mut self, sound: &Sound) -> SoundId {
        self.plain().play(sound)
    }

    /// Plays a sine tone of 1 to 20,000 Hz for up to 60 seconds. It needs no file.
    #[track_caller]
    pub fn beep(&mut self, hz: f32, seconds: f32) -> SoundId {
        self.plain().beep(hz, seconds)
    }

    /// Loops this track in place of the last. Asking for the one that is playing changes nothing.
    #[track_caller]
    pub fn music(&mut self, track: &Sound) {
        self.plain().music(track);
    }

    /// See [`NewSound::volume`].
    pub fn volume(&mut self, volume: f32) -> NewSound<'_> {
        self.plain().volume(volume)
    }

    /// See [`NewSound::pitch`].
    pub fn pitch(&mut self, pitch: f32) -> NewSound<'_> {
        self.plain().pitch(pitch)
    }

    /// See [`NewSound::fade_in`].
    pub fn fade_in(&mut self, seconds: f32) -> NewSound<'_> {
        self.plain().fade_in(seconds)
    }

    /// See [`NewSound::looping`].
    pub fn looping(&mut self) -> NewSound<'_> {
        self.plain().looping()
    }
}

/// Stopping them. One that has ended is ignored.
impl Audio {
    /// Stops it at once.
    pub fn stop(&mut self, sound: SoundId) {
        self.fade_out(sound, 0.0);
    }

    /// Stops it over this many seconds.
    #[track_caller]
    pub fn fade_out(&mut self, sound: SoundId, seconds: f32) {
        if let Some(seconds) = self.runtime.outbox.check_amount("a fade", seconds) {
            self.ask(SoundRequest::Stop(Some(sound), seconds));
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
        self.ask(SoundRequest::Stop(None, 0.0));
    }
}

/// Volumes.
impl Audio {
    /// Changes the volume of one sound while it plays.
    #[track_caller]
    pub fn set_volume(&mut self, sound: SoundId, volume: f32) {
        if let Some(volume) = self.level(volume) {
            self.ask(SoundRequest::SetVolume(sound, volume));
        }
    }

    /// Multiplies every sound, and the music.
    #[track_caller]
    pub fn set_master_volume(&mut self, volume: f32) {
        if let Some(volume) = self.level(volume) {
            self.ask(SoundRequest::SetMasterVolume(volume));
        }
    }

    /// What multiplies every sound. It starts at 1.
    pub fn master_volume(&self) -> f32 {
        self.runtime.facts().sound.master_volume
    }

    /// Multiplies the music: this track, and those that follow.
    #[track_caller]
    pub fn set_music_volume(&mut self, volume: f32) {
        if let Some(volume) = self.level(volume) {
            self.ask(SoundRequest::SetMusicVolume(volume));
        }
    }

    /// What multiplies the music. It starts at 1.
    pub fn music_volume(&self) -> f32 {
        self.runtime.facts().sound.music_volume
    }

    /// Whether the game is silent while the window is not focused. Sounds run on unheard.
    pub fn set_mute_on_blur(&mut self, mute: bool) {
        self.ask(SoundRequest::SetMuteOnBlur(mute));
    }

    /// Whether the game is muted on blur. It starts so.
    pub fn mutes_on_blur(&self) -> bool {
        self.runtime.facts().sound.mute_on_blur
    }
}

impl Audio {
    pub(crate) fn new(me: SceneId, runtime: RuntimeAccess) -> Self {
        Self { me, started: 0, runtime }
    }

    fn plain(&mut self) -> NewSound<'_> {
        NewSound { audio: self, volume: 1.0, pitch: 1.0, fade: 0.0, looping: false }
    }

    fn next_id(&mut self) -> SoundId {
        self.started = self.started.wrapping_add(1);
        sound::id(self.me, self.started)
    }

    #[track_caller]
    fn level(&self, volume: f32) -> Option<f32> {
        self.runtime.outbox.check_amount("a volume", volume).map(|volume| volume.min(1.0))
    }

    fn ask(&self, request: SoundRequest) {
        self.runtime.outbox.request(Request::Sound(request));
    }
}
