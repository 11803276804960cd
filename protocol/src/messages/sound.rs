//! Requests to play sounds, and the part of the sound that is saved with the game.

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    SceneId,
    asset::{AssetKey, AssetKind},
    ids,
};

/// One playing of a sound. Any scene may use it, and it may be kept in a save.
///
/// ```
#[doc = in_a_hook!()]
/// let hum = cx.assets.sound("sounds/warble.ogg");
/// let engine: SoundId = cx.audio.looping().play(&hum);
///
/// // When the ship lands:
/// cx.audio.fade_out(engine, 0.5);
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SoundId(u64);

/// The id that always stands for the current music track.
pub const MUSIC: SoundId = SoundId(0);

/// The bus that every sound passes through.
pub const MASTER_BUS: &str = "master";
/// The bus of the music, unless it names another.
pub const MUSIC_BUS: &str = "music";
/// The bus of every other sound, unless it names another.
pub const EFFECTS_BUS: &str = "effects";

/// The id of the `nth` sound of this scene.
pub fn id(scene: SceneId, nth: u64) -> SoundId {
    SoundId(ids::salted_hash(scene, nth).max(1))
}

/// Where samples come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// A path in the asset folder.
    File(Arc<str>),
    /// A sine wave.
    Beep {
        /// Its frequency.
        hz: f32,
        /// Its length.
        seconds: f32,
    },
}

/// A sound, and how it is played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Voice {
    /// The file or the beep to play.
    pub source: Source,
    /// Its volume, on a linear scale from 0 to 1.
    pub volume: f32,
    /// Multiplies its speed.
    pub pitch: f32,
    /// Whether it repeats until it is stopped.
    pub looping: bool,
    /// The bus that it has named, if any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bus: Option<Arc<str>>,
    /// From -1, which is left, to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pan: f32,
    /// Whether the game has paused it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paused: bool,
    /// The scene whose pause, time scale and end it follows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scene: Option<SceneId>,
    /// The bits of the entity, in that scene, that it comes from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entity: Option<u64>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A change of one sound while it plays.
#[derive(Clone, Copy, Debug)]
pub enum VoiceChange {
    /// Set its volume.
    Volume(f32),
    /// Set its pan.
    Pan(f32),
    /// Pause or resume it.
    Paused(bool),
}

/// What the mixer needs to know of a scene that sounds are tied to. It is not game state.
#[derive(Clone, Debug)]
pub struct TiedSounds {
    /// The scene.
    pub scene: SceneId,
    /// Its effective time scale.
    pub speed: f32,
    /// How each sound that comes from an entity is heard.
    pub places: Vec<(SoundId, Place)>,
}

/// How a sound's position changes it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    /// Multiplies its volume.
    pub gain: f32,
    /// Is added to its pan.
    pub pan: f32,
}

impl Voice {
    /// The asset that it plays, or `None` for a beep.
    pub fn asset(&self) -> Option<AssetKey> {
        let Source::File(path) = &self.source else { return None };
        Some(AssetKey(AssetKind::Sound, path.clone()))
    }

    /// Applies the change.
    pub fn change(&mut self, change: VoiceChange) {
        match change {
            VoiceChange::Volume(volume) => self.volume = volume,
            VoiceChange::Pan(pan) => self.pan = pan,
            VoiceChange::Paused(paused) => self.paused = paused,
        }
    }

    /// Says what is wrong with its numbers, if anything is.
    pub fn check(&self) -> Result<(), String> {
        if let Source::Beep { hz, seconds } = self.source {
            check_range("a beep's frequency", hz, 1.0..=20_000.0)?;
            check_range("a beep's length", seconds, 0.0..=60.0)?;
        }
        check_range("a sound's pitch", self.pitch, 0.01..=16.0)?;
        check_pan(self.pan)?;
        check_range("a sound's volume", self.volume, 0.0..=1.0)
    }
}

/// What a scene can ask of the mixer. Fades are in real seconds.
#[derive(Clone, Debug)]
pub enum SoundRequest {
    /// Start a sound, fading in for this long. With the id [`MUSIC`], it replaces the last track.
    Play(SoundId, Voice, f32),
    /// Fade out one sound, or all of them if the id is `None`.
    Stop(Option<SoundId>, f32),
    /// Stop the sounds that are tied to this scene.
    StopTied(SceneId),
    /// Change one sound.
    Change(SoundId, VoiceChange),
    /// Follow a scene's time scale and entities.
    Follow(Box<TiedSounds>),
    /// Change what multiplies every sound.
    SetMasterVolume(f32),
    /// Change what multiplies the music.
    SetMusicVolume(f32),
    /// Whether the game is silent while the window is not focused.
    SetMuteOnBlur(bool),
}

/// What a save holds of sound. Nothing here depends on a mixer or a device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SoundState {
    /// Multiplies every sound.
    pub master_volume: f32,
    /// Multiplies the music.
    pub music_volume: f32,
    /// Whether the game is silent while the window is not focused.
    pub mute_on_blur: bool,
    /// The sounds that are looping, including the music.
    pub loops: BTreeMap<SoundId, Voice>,
}

impl Default for SoundState {
    fn default() -> Self {
        Self { master_volume: 1.0, music_volume: 1.0, mute_on_blur: true, loops: BTreeMap::new() }
    }
}

impl SoundState {
    /// How many sounds may loop at once, beside the music.
    pub const MAX_LOOPS: usize = 64;

    /// How many sounds loop, beside the music.
    pub fn looping_effects(&self) -> usize {
        self.loops.len() - usize::from(self.loops.contains_key(&MUSIC))
    }

    /// Whether the state is within the limits that requests are held to. A loaded save must be
    /// checked, since it may hold anything.
    pub fn is_possible(&self) -> bool {
        [self.master_volume, self.music_volume].iter().all(|it| (0.0..=1.0).contains(it))
            && self.looping_effects() <= Self::MAX_LOOPS
            && self.loops.values().all(|voice| voice.looping && voice.check().is_ok())
    }
}

/// Says what is wrong with a pan, if anything is.
pub fn check_pan(pan: f32) -> Result<(), String> {
    check_range("a sound's pan", pan, -1.0..=1.0)
}

fn check_range(what: &str, value: f32, range: RangeInclusive<f32>) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("{what} is {value}. Give {} to {}.", range.start(), range.end()))
}
