//! `Cx`, which every hook is given, and those of its parts that no lower module needs.
//!
//! This folder has the crate's only import cycle: a `Cx` holds listeners, timers and scripts, which
//! are closures that take a `Cx`.

mod cameras;
mod empty_hooks;
mod events;
mod input;
mod rng;
mod scene_effects;
mod services;
pub(crate) mod timers;

use std::sync::Arc;

pub use cameras::Cameras;
pub(crate) use events::Listeners;
pub use events::{Added, Clicked, Destroyed, Events, HoverEnded, HoverStarted, ListenerId};
use greenroom_protocol::{Facts, SceneId, Settings, ids};
pub use input::Input;
pub use rng::{Rng, Sample};
pub use scene_effects::SceneEffects;
pub use services::{
    Audio, Bindings, GameControl, NewMatch, NewSave, NewSound, Online, Players, Request, Saves,
    Shared, Stack, Tasks,
};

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
    /// Who is playing, and with what.
    pub players: Players,
    /// Each player's buttons for the game's actions.
    pub bindings: Bindings,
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
    /// Several cameras in its place, for a split screen.
    pub cameras: Cameras,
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
    /// Online matches.
    pub online: Online,
    /// Async work.
    pub tasks: Tasks,
    /// Blur, tint, opacity and clipping.
    pub effects: SceneEffects,
    pub(crate) empty_hooks: EmptyHooks,
    pub(crate) outbox: Outbox,
    pub(crate) settings: Arc<Settings>,
    pub(crate) draw_cache: DrawCache,
}

impl Cx {
    pub(crate) fn new(id: SceneId, name: &'static str, settings: &Arc<Settings>) -> Self {
        let outbox = Outbox::new(settings.limits, settings.is_match());
        let runtime = || RuntimeAccess::new(outbox.clone());
        Self {
            world: World::new(outbox.clone()),
            input: Input::new(settings.clone(), outbox.clone()),
            players: Players::new(settings.clone(), runtime()),
            bindings: Bindings::new(settings.clone(), runtime()),
            time: Time::new(settings.step, outbox.clone()),
            timers: Timers::new(outbox.clone()),
            events: Events::new(outbox.clone()),
            physics: Physics::new(settings.step, outbox.clone()),
            camera: Camera::new(settings.size.as_vec2(), outbox.clone()),
            cameras: Cameras::new(settings.clone(), outbox.clone()),
            rng: Rng::new(ids::salted_hash(id, !settings.seed), outbox.clone()),
            stack: Stack::new(id, name, runtime()),
            game: GameControl::new(settings.size.as_vec2(), runtime()),
            shared: Shared::new(runtime()),
            saves: Saves::new(id, runtime()),
            assets: Assets::new(settings.clone(), runtime()),
            audio: Audio::new(id, settings.clone(), runtime()),
            online: Online::new(settings.is_match(), runtime()),
            tasks: Tasks::new(id, outbox.clone()),
            effects: SceneEffects::default(),
            empty_hooks: EmptyHooks::default(),
            outbox,
            settings: settings.clone(),
            draw_cache: DrawCache::default(),
        }
    }

    pub(crate) fn draw_context(&self) -> DrawContext<'_> {
        let Self { world, physics, camera, assets, draw_cache, .. } = self;
        let (filter, elapsed, pixel_scale) =
            (self.settings.filter, self.time.elapsed_ticks(), None);
        let ambient = self.effects.ambient;
        DrawContext {
            world,
            physics,
            camera,
            assets,
            draw_cache,
            filter,
            elapsed,
            ambient,
            pixel_scale,
        }
    }

    /// A context for each camera that the world is seen through, from back to front.
    pub(crate) fn world_views(&self) -> impl DoubleEndedIterator<Item = DrawContext<'_>> {
        let split = self.cameras.list.iter().map(|(camera, draw_cache)| DrawContext {
            camera,
            draw_cache,
            ..self.draw_context()
        });
        split.chain(self.cameras.is_empty().then(|| self.draw_context()))
    }

    /// `camera`, and then those of a split screen.
    #[inline]
    pub(crate) fn all_cameras(&mut self) -> impl Iterator<Item = &mut Camera> {
        std::iter::once(&mut self.camera).chain(self.cameras.list.iter_mut().map(|it| &mut it.0))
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
            &mut self.players.runtime,
            &mut self.bindings.runtime,
        ] {
            runtime.facts = facts.clone();
        }
        let screen = self.settings.screen(facts.window).as_vec2();
        (self.game.size, self.cameras.screen) = (screen, screen);
        self.all_cameras().for_each(|camera| camera.screen = screen);
    }
}
