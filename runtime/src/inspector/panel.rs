//! Running the panel's own small game, and fitting its picture to the real game's screen.

use std::sync::{Arc, Mutex, MutexGuard};

use glam::{Affine2, UVec2, Vec2};
use greenroom_protocol::{
    InputEvent, Key, Preferences, Rect, Scaling, Ticks, Window,
    asset::AssetCatalog,
    draw::{Layer, Picture},
    store::Stored,
};
use greenroom_scenes::ReadyScene;

use super::{
    model::{Model, Typing},
    view::{PanelScene, theme},
};
use crate::{
    config::Config,
    coordinator::{Coordinator, GameStart, Job},
    error::Error,
    executor::Executor,
    format::FrameInput,
    sync::lock,
};

/// The least that the panel's screen measures in its own pixels, whatever the game's size is.
const SMALLEST_SCREEN: UVec2 = UVec2::new(640, 540);

pub(crate) struct Panel {
    /// Its window has the size of its screen, so its physical and logical pixels are the same.
    host: Coordinator,
    model: Arc<Mutex<Model>>,
    /// The game's screen, in the game's pixels.
    screen: UVec2,
    /// Its latest picture, in the game's pixels.
    picture: Arc<Picture>,
    /// The input that waits for its next frame.
    pub(crate) events: Vec<InputEvent>,
    frames_until_refresh: usize,
}

impl Panel {
    pub(crate) async fn new(preferences: Arc<Preferences>) -> Result<Self, Error> {
        let (mut config, model) = (Config::new("inspector"), Arc::<Mutex<Model>>::default());
        (config.settings.size, config.settings.scaling) = (SMALLEST_SCREEN, Scaling::Expand);
        (config.settings.theme, config.debug_overlay) = (Arc::new(theme()), false);
        let executor = Executor::new(&config, None, false);
        let first = ReadyScene::new(PanelScene { model: model.clone() });
        let start = GameStart { config, globals: Vec::new(), first };
        let host =
            Coordinator::open(start, executor, Stored::default(), AssetCatalog::new()).await?;
        // Shortcuts such as Ctrl+V follow the player's layout.
        let names = preferences.key_names.iter();
        let events = names.map(|(&key, name)| InputEvent::KeyName(key, name.clone())).collect();
        Ok(Self {
            host,
            model,
            screen: UVec2::ZERO,
            picture: Arc::default(),
            events,
            frames_until_refresh: 0,
        })
    }

    pub(crate) fn model(&self) -> MutexGuard<'_, Model> {
        lock(&self.model)
    }

    pub(crate) fn picture(&self) -> &Arc<Picture> {
        &self.picture
    }

    pub(crate) fn picks(&self) -> bool {
        self.model().choices.picks
    }

    pub(crate) fn is_typed_in(&self) -> bool {
        self.picture.keyboard.caret.is_some()
    }

    pub(crate) fn covers(&self, point: Vec2) -> bool {
        self.picture.hit_regions.iter().any(|it| it.rect.contains(point))
    }

    /// How many of the game's pixels one of the panel's covers.
    pub(super) fn scale(&self) -> f32 {
        (self.screen.as_vec2() / SMALLEST_SCREEN.as_vec2()).min_element().max(f32::EPSILON)
    }

    pub(crate) fn fit(&mut self, screen: UVec2) {
        if std::mem::replace(&mut self.screen, screen) != screen {
            let size = (screen.as_vec2() / self.scale()).round().as_uvec2();
            self.events.push(InputEvent::Window(Window { size, dpi_scale: 1.0 }));
        }
    }

    pub(crate) fn request_refresh(&mut self) {
        self.refresh_after(0);
    }

    pub(super) fn refresh_after(&mut self, frames: usize) {
        self.frames_until_refresh = frames;
    }

    /// Counts one frame, and returns whether a refresh is due after it.
    pub(crate) fn is_refresh_due(&mut self) -> bool {
        let is_due = self.frames_until_refresh == 0;
        self.frames_until_refresh = self.frames_until_refresh.saturating_sub(1);
        is_due
    }

    /// Handles the waiting input, and draws. Returns what it wants of the clipboard.
    pub(crate) async fn frame(&mut self, dt: Ticks) -> Vec<Job> {
        let (events, was_typed_in) = (std::mem::take(&mut self.events), self.is_typed_in());
        self.model().scale = self.scale();
        self.host.run_frame(&FrameInput { dt, events, ..FrameInput::default() }).await;
        if !was_typed_in && matches!(self.model().choices.typing, Some(Typing::Value { .. })) {
            // This selects the old value, so that typing replaces it.
            let keys = [Key::ShiftLeft, Key::Home];
            let edges = [InputEvent::Down, InputEvent::Up].into_iter();
            let events = edges.flat_map(|edge| keys.map(|key| edge(key.into()))).collect();
            self.host.run_frame(&FrameInput { events, ..FrameInput::default() }).await;
        }
        if let Some(Layer::Picture(picture)) = self.host.compose(None).layers.pop() {
            self.picture = scaled(picture, self.scale());
        }
        self.host.outputs_mut().take_jobs()
    }

    /// The panel's own faults, which would be mistakes in the engine.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        let faults = self.host.outputs_mut().take_faults_from(0).into_iter();
        faults.map(|it| format!("the inspector has failed. Please report this: {it}")).collect()
    }
}

fn scaled(picture: Arc<Picture>, scale: f32) -> Arc<Picture> {
    if scale == 1.0 {
        return picture;
    }
    let mut picture = Arc::unwrap_or_clone(picture);
    for item in &mut picture.items {
        item.transform = Affine2::from_scale(Vec2::splat(scale)) * item.transform;
    }
    let regions = picture.hit_regions.iter_mut().map(|it| &mut it.rect);
    let clips = picture.clips.iter_mut().map(|it| &mut it.1);
    for rect in regions.chain(clips).chain(&mut picture.keyboard.caret) {
        *rect = Rect { min: rect.min * scale, max: rect.max * scale };
    }
    Arc::new(picture)
}
