use std::sync::Arc;

use greenroom_protocol::{Facts, SceneId, Settings, Theme, ids};

use crate::{
    assets::Assets,
    camera::Camera,
    empty_hooks::EmptyHooks,
    events::Events,
    input::Input,
    link::Link,
    outbox::Outbox,
    paint::{DrawCache, DrawContext},
    physics::Physics,
    remote::{Audio, GameControl, Saves, Shared, Stack, Tasks},
    rng::Rng,
    scene_effects::SceneEffects,
    schedule::Timers,
    time::Time,
    world::World,
};

/// Everything that a scene owns or can reach.
///
/// The parts are fields, so a loop over `cx.world` can use `cx.input`, `cx.stack` and the rest.
///
/// ```
#[doc = in_a_hook!()]
/// cx.world.spawn((Transform::at(100.0, 0.0), Shape::circle(8.0)));
/// for (row, transform) in cx.world.each::<&mut Transform>() {
///     transform.pos.x += cx.input.axis(Key::Left, Key::Right) * 200.0 * row.dt();
///     if transform.pos.x < 0.0 {
///         cx.stack.close();
///     }
/// }
/// # });
/// ```
#[non_exhaustive]
pub struct Cx {
    /// The scene's entities.
    pub world: World,
    /// Keyboard, mouse, gamepad and actions.
    pub input: Input,
    /// Clocks, slow motion and hitstop.
    pub time: Time,
    /// Timers, tweens and scripts.
    pub timers: Timers,
    /// Events inside the scene.
    pub events: Events,
    /// Gravity, forces, joints and queries.
    pub physics: Physics,
    /// What part of the world is on screen.
    pub camera: Camera,
    /// Random numbers that repeat with the game's seed.
    pub rng: Rng,
    /// The other scenes.
    pub stack: Stack,
    /// The whole game.
    pub game: GameControl,
    /// State that outlives scenes.
    pub shared: Shared,
    /// Saves, and data that outlasts them.
    pub saves: Saves,
    /// Textures, fonts, sounds and data files.
    pub assets: Assets,
    /// Sound effects and music.
    pub audio: Audio,
    /// Async work.
    pub tasks: Tasks,
    /// Blur, tint, opacity and clipping.
    pub effects: SceneEffects,
    pub(crate) empty_hooks: EmptyHooks,
    pub(crate) outbox: Outbox,
    pub(crate) theme: Arc<Theme>,
    pub(crate) draw_cache: DrawCache,
}

impl Cx {
    pub(crate) fn new(id: SceneId, name: &'static str, settings: &Arc<Settings>) -> Self {
        let outbox = Outbox::new(settings.limits);
        let link = || Link::new(outbox.clone());
        Self {
            world: World::new(outbox.clone()),
            input: Input::new(settings.clone(), outbox.clone()),
            time: Time::new(settings.step, outbox.clone()),
            timers: Timers::new(outbox.clone()),
            events: Events::new(outbox.clone()),
            physics: Physics::new(settings.step, outbox.clone()),
            camera: Camera::new(settings.size.as_vec2(), outbox.clone()),
            rng: Rng::new(ids::mixed(id, !settings.seed), outbox.clone()),
            stack: Stack::new(id, name, link()),
            game: GameControl::new(settings.size.as_vec2(), link()),
            shared: Shared::new(link()),
            saves: Saves::new(id, link()),
            assets: Assets::new(link()),
            audio: Audio::new(id, link()),
            tasks: Tasks::new(id, outbox.clone()),
            effects: SceneEffects::default(),
            empty_hooks: EmptyHooks::default(),
            outbox,
            theme: settings.theme.clone(),
            draw_cache: DrawCache::default(),
        }
    }

    pub(crate) fn draw_context(&self) -> DrawContext<'_> {
        let Self { world, physics, camera, assets, outbox, draw_cache, .. } = self;
        DrawContext { world, physics, camera, assets, outbox, draw_cache }
    }

    /// Whether a callback has left anything for the stage to deliver.
    #[inline]
    pub(crate) fn has_news(&self) -> bool {
        !self.events.queue.is_empty()
            || self.world.has_news()
            || self.timers.table.has_starting()
            || self.outbox.has_claims()
    }

    pub(crate) fn learn(&mut self, facts: &Arc<Facts>) {
        self.time.set_game_scale(facts.time_scale);
        // The links learn together, so one speaks for all.
        if Arc::ptr_eq(&self.stack.link.facts, facts) {
            return;
        }
        for link in [
            &mut self.stack.link,
            &mut self.game.link,
            &mut self.shared.link,
            &mut self.saves.link,
            &mut self.assets.link,
            &mut self.audio.link,
        ] {
            link.facts = facts.clone();
        }
    }
}
