//! The state of the whole game: its clock, pause, shared values, assets, effects and sounds.

use std::{any::TypeId, sync::Arc};

use greenroom_protocol::{
    Cursor, Effects, Fault, SceneId, SharedValue, SharedValues, Ticks,
    asset::{Asset, AssetCatalog, AssetKey, LoadedAsset},
    sound::{SoundId, SoundRequest, SoundState, Voice},
};

use super::{
    clock::{FrameClock, FrameTime},
    sounds::{self, Start},
};
use crate::config::Config;

#[derive(Clone)]
pub(crate) struct GameState {
    pub(super) clock: FrameClock,
    pub(super) time_scale: f32,
    pub(super) is_paused: bool,
    /// The scene that last paused or resumed the game. None stands for the debug overlay.
    pub(super) paused_by: Option<SceneId>,
    pub(super) pauses_on_blur: bool,
    pub(super) is_pointer_locked: bool,
    /// The cursor that a scene has set in place of the game's first one.
    pub(super) cursor: Option<Cursor>,
    /// The scene that is waiting for a press to capture.
    pub(super) capturing_scene: Option<SceneId>,
    pub(super) effects: Effects,
    pub(super) shared: SharedValues,
    pub(super) assets: Arc<AssetCatalog>,
    pub(super) sound: Arc<SoundState>,
    /// Whether anything that scenes can read has changed since the facts were last built.
    pub(super) has_changed: bool,
}

impl GameState {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            clock: FrameClock::default(),
            time_scale: 1.0,
            is_paused: false,
            paused_by: None,
            pauses_on_blur: config.pause_on_blur,
            is_pointer_locked: false,
            cursor: None,
            capturing_scene: None,
            effects: Effects::NONE,
            shared: config.shared.clone(),
            assets: Arc::default(),
            sound: Arc::default(),
            has_changed: true,
        }
    }

    pub(super) fn take_has_changed(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub(crate) fn game_time(&self) -> Ticks {
        self.clock.game_time
    }

    /// Advances the clock, and returns the frame's time. Returns None while the game is paused,
    /// unless this is a `single_step`, which is one fixed step long.
    pub(crate) fn advance(
        &mut self,
        config: &Config,
        real: Ticks,
        single_step: bool,
    ) -> Option<FrameTime> {
        let step = config.settings.step;
        let real = if single_step { step } else { real };
        let runs = single_step || !self.is_paused;
        runs.then(|| self.clock.advance(real, step, config.frame_limits, self.time_scale))
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// `by` is None for the debug overlay.
    pub(crate) fn set_paused(&mut self, is_paused: bool, by: Option<SceneId>) {
        self.paused_by = by;
        self.has_changed |= set_if_changed(&mut self.is_paused, is_paused);
    }

    pub(crate) fn end_debug_pause(&mut self) {
        if self.paused_by.is_none() {
            self.set_paused(false, None);
        }
    }

    pub(crate) fn pauses_on_blur(&self) -> bool {
        self.pauses_on_blur
    }

    pub(crate) fn set_pauses_on_blur(&mut self, pauses: bool) {
        self.has_changed |= set_if_changed(&mut self.pauses_on_blur, pauses);
    }

    pub(crate) fn is_pointer_locked(&self) -> bool {
        self.is_pointer_locked
    }

    pub(crate) fn set_pointer_locked(&mut self, is_locked: bool) {
        self.has_changed |= set_if_changed(&mut self.is_pointer_locked, is_locked);
    }

    pub(crate) fn set_cursor(&mut self, cursor: Cursor) {
        self.has_changed |= set_if_changed(&mut self.cursor, Some(cursor));
    }

    pub(crate) fn captures_press(&self) -> bool {
        self.capturing_scene.is_some()
    }

    pub(crate) fn set_capturing_scene(&mut self, scene: Option<SceneId>) {
        self.has_changed |= set_if_changed(&mut self.capturing_scene, scene);
    }

    pub(crate) fn set_time_scale(&mut self, scale: f32) {
        self.has_changed |= set_if_changed(&mut self.time_scale, scale);
    }

    pub(crate) fn effects(&self) -> Effects {
        self.effects
    }

    pub(crate) fn set_effects(&mut self, effects: Effects) {
        self.has_changed |= set_if_changed(&mut self.effects, effects);
    }

    pub(crate) fn shared(&self, kind: TypeId) -> Option<Arc<dyn SharedValue>> {
        self.shared.get(&kind).cloned()
    }

    pub(crate) fn set_shared(&mut self, kind: TypeId, value: Arc<dyn SharedValue>) {
        self.shared.insert(kind, value);
        self.has_changed = true;
    }

    pub(crate) fn assets(&self) -> &Arc<AssetCatalog> {
        &self.assets
    }

    pub(crate) fn set_assets(&mut self, assets: Arc<AssetCatalog>) {
        (self.assets, self.has_changed) = (assets, true);
    }

    /// Marks an asset as loading. Returns false if the game has asked for it before.
    pub(crate) fn add_asset(&mut self, key: &AssetKey) -> bool {
        let is_new = !self.assets.contains_key(key);
        if is_new {
            Arc::make_mut(&mut self.assets).insert(key.clone(), None);
            self.has_changed = true;
        }
        is_new
    }

    /// Gives an asset the entry that it has in `other`.
    pub(super) fn copy_asset(&mut self, other: &Self, key: &AssetKey) {
        if let Some(entry) = other.assets.get(key) {
            Arc::make_mut(&mut self.assets).insert(key.clone(), entry.clone());
            self.has_changed = true;
        }
    }

    pub(crate) fn is_looping(&self, id: SoundId) -> bool {
        self.sound.loops.contains_key(&id)
    }

    pub(super) fn is_loading(&self, key: &AssetKey) -> bool {
        matches!(self.assets.get(key), Some(None))
    }

    /// Stores an asset that has loaded or failed.
    pub(crate) fn finish_asset(&mut self, LoadedAsset { key, result }: &LoadedAsset) {
        self.has_changed = true;
        match (Arc::make_mut(&mut self.assets).get_mut(key), result) {
            // Only `replace_asset` may change one that scenes have been using.
            (Some(Some(Ok(_))), _) => {}
            (Some(entry), Some(_)) => entry.clone_from(result),
            // A load has gone back to a time before this asset was asked for.
            _ => {}
        }
    }

    /// Stores an asset's new version. Returns the requests that start its loops again in the mixer.
    pub(crate) fn replace_asset(&mut self, key: &AssetKey, asset: Asset) -> Vec<SoundRequest> {
        Arc::make_mut(&mut self.assets).insert(key.clone(), Some(Ok(asset)));
        self.has_changed = true;
        let loops = self.sound.loops.iter().filter(|it| it.1.asset().as_ref() == Some(key));
        let restart = |(&id, voice): (_, &Voice)| {
            [SoundRequest::Stop(Some(id), 0.0), SoundRequest::Play(id, voice.clone(), 0.0)]
        };
        loops.flat_map(restart).collect()
    }

    /// Applies a request to the sound state, and returns the requests to pass on to the mixer.
    pub(crate) fn apply_sound(
        &mut self,
        request: SoundRequest,
    ) -> Result<Vec<SoundRequest>, Box<Fault>> {
        let mut mixer_requests = Vec::new();
        if let SoundRequest::Play(id, voice, fade) = &request {
            match sounds::check_start(&self.sound, *id, voice)? {
                Start::AlreadyPlaying => return Ok(mixer_requests),
                Start::ReplacesMusic => mixer_requests.push(SoundRequest::Stop(Some(*id), *fade)),
                Start::Effect => {}
            }
        }
        if let Some(changed) = sounds::after(&self.sound, &request) {
            self.has_changed |= set_if_changed(&mut self.sound, Arc::new(changed));
        }
        mixer_requests.push(request);
        Ok(mixer_requests)
    }

    /// The requests that take the mixer from the loops of `before` to this timeline's. A loop that
    /// both have goes on undisturbed.
    pub(super) fn requests_to_change_loops(&self, before: &SoundState) -> Vec<SoundRequest> {
        let (old, new) = (&before.loops, &self.sound.loops);
        let stops = old.iter().filter(|(id, voice)| new.get(id) != Some(voice));
        let starts = new.iter().filter(|(id, voice)| old.get(id) != Some(voice));
        let stops = stops.map(|(&id, _)| SoundRequest::Stop(Some(id), 0.0));
        stops.chain(starts.map(|(&id, voice)| SoundRequest::Play(id, voice.clone(), 0.0))).collect()
    }

    /// The requests to the mixer after a load: all that was playing stops, and this timeline's
    /// loops start again.
    pub(crate) fn requests_to_restart_sound(&self) -> Vec<SoundRequest> {
        let loops =
            self.sound.loops.iter().map(|(&id, it)| SoundRequest::Play(id, it.clone(), 0.0));
        [SoundRequest::Stop(None, 0.0)].into_iter().chain(loops).collect()
    }
}

/// Sets the field, and returns whether that changed it.
fn set_if_changed<T: PartialEq>(field: &mut T, value: T) -> bool {
    let differs = *field != value;
    if differs {
        *field = value;
    }
    differs
}
