//! `Cx`, which every hook is given, and those of its parts that no lower module needs.
//!
//! This folder has the crate's only import cycle: a `Cx` holds listeners, timers and scripts, which
//! are closures that take a `Cx`.

mod empty_hooks;
mod events;
mod input;
mod rng;
mod scene_effects;
mod services;
pub(crate) mod timers;

use std::sync::Arc;

pub use events::{Added, Clicked, Destroyed, Events, HoverEnded, HoverStarted, ListenerId};
use greenroom_protocol::{Facts, SceneId, Settings, Theme, ids};
pub use input::Input;
pub use rng::{Rng, Sample};
pub use scene_effects::SceneEffects;
pub use services::{Audio, GameControl, NewSave, NewSound, Request, Saves, Shared, Stack, Tasks};

use self::{empty_hooks::EmptyHooks, timers::Timers};
use crate::{
    assets::Assets,
    camera::Camera,
    outbox::{Outbox, RuntimeAccess},
    paint::{DrawCache, DrawContext},
    physics::Physics,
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
        let runtime = || RuntimeAccess::new(outbox.clone());
        Self {
            world: World::new(outbox.clone()),
            input: Input::new(settings.clone(), outbox.clone()),
            time: Time::new(settings.step, outbox.clone()),
            timers: Timers::new(outbox.clone()),
            events: Events::new(outbox.clone()),
            physics: Physics::new(settings.step, outbox.clone()),
            camera: Camera::new(settings.size.as_vec2(), outbox.clone()),
            rng: Rng::new(ids::salted_hash(id, !settings.seed), outbox.clone()),
            stack: Stack::new(id, name, runtime()),
            game: GameControl::new(settings.size.as_vec2(), runtime()),
            shared: Shared::new(runtime()),
            saves: Saves::new(id, runtime()),
            assets: Assets::new(runtime()),
            audio: Audio::new(id, runtime()),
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

    /// Whether a callback has left anything to handle: events, spawned or destroyed entities,
    /// timers to start, or entity checks.
    #[inline]
    pub(crate) fn has_pending_work(&self) -> bool {
        !self.events.queue.is_empty()
            || self.world.has_additions_or_deaths()
            || self.timers.table.has_starting()
            || self.outbox.has_entity_checks()
    }

    /// Gives the runtime's latest facts to every part that reads them.
    pub(crate) fn set_facts(&mut self, facts: &Arc<Facts>) {
        self.time.set_game_scale(facts.time_scale);
        // All the parts get their facts here, so comparing one part's is enough.
        if Arc::ptr_eq(&self.stack.runtime.facts, facts) {
            return;
        }
        for runtime in [
            &mut self.stack.runtime,
            &mut self.game.runtime,
            &mut self.shared.runtime,
            &mut self.saves.runtime,
            &mut self.assets.runtime,
            &mut self.audio.runtime,
        ] {
            runtime.facts = facts.clone();
        }
    }
}
