//! A scene's clocks, and the time effects that slow them, speed them up or freeze them.

mod effects;
mod new_effect;
mod product;

use std::collections::BTreeMap;

pub use effects::EffectId;
use greenroom_protocol::Ticks;
use hecs::Entity;
pub use new_effect::NewEffect;
use serde::{Deserialize, Serialize};

use self::{effects::Effects, product::product};
use crate::outbox::Outbox;

/// The scene's clocks. Its time is real time × the game's scale × its own scale × its effects.
///
/// ```
#[doc = in_a_hook!()]
/// let slow = cx.time.scale_by(0.25);
/// assert_eq!(cx.time.effective_scale(), 0.25);
/// cx.time.release(slow);
///
/// cx.time.freeze_for(0.08);
/// assert!(cx.time.is_frozen());
/// # });
/// ```
pub struct Time {
    pub(crate) state: TimeState,
    /// This field and those below are set again for each message or phase, so they are not saved.
    dt: f32,
    step: Ticks,
    game_scale: f32,
    game_time: Ticks,
    outbox: Outbox,
}

/// The part of [`Time`] that is saved and hashed.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TimeState {
    scale: f32,
    real_dt: Ticks,
    frame: ClockState,
    fixed: ClockState,
    effects: Effects,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename = "Reading")]
struct ClockState {
    elapsed: Ticks,
    /// The fraction of a tick that rounding lost, which the next advance adds back.
    carry: f64,
}

/// One of a scene's two clocks: one advances with each frame, and the other with each fixed step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Clock {
    Frame,
    Fixed,
}

impl Time {
    /// Scaled seconds of this frame, or of this step inside `fixed_update`.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// Real seconds of this frame, at most `max_dt`, whatever the scale.
    pub fn real_dt(&self) -> f32 {
        self.state.real_dt.secs_f32()
    }

    /// Scaled seconds since the scene entered. It advances once a frame, just before `update`.
    pub fn elapsed(&self) -> f64 {
        self.state.frame.elapsed.secs()
    }

    /// Like [`Time::elapsed`], but it advances with each fixed step. Do not compare the two.
    pub fn fixed_elapsed(&self) -> f64 {
        self.state.fixed.elapsed.secs()
    }

    /// Seconds since the game began, under the game's scale and pause but not this scene's.
    pub fn game_elapsed(&self) -> f64 {
        self.game_time.secs()
    }

    /// The unscaled length of a fixed step, which is also the length of every physics step.
    pub fn fixed_step(&self) -> f32 {
        self.step.secs_f32()
    }

    /// The scene's own scale, which effects never change.
    pub fn scale(&self) -> f32 {
        self.state.scale
    }

    /// Sets the scene's own scale. For anything temporary, use an effect.
    #[track_caller]
    pub fn set_scale(&mut self, scale: f32) {
        let scale = self.outbox.check_amount("a scene's time scale", scale);
        self.state.scale = scale.unwrap_or(self.state.scale);
    }

    /// What real time is multiplied by: the game's scale, the scene's, and its effects.
    pub fn effective_scale(&self) -> f32 {
        product(self.base_scale(), self.state.effects.factor(None))
    }

    /// Whether the effective scale is 0.
    pub fn is_frozen(&self) -> bool {
        self.effective_scale() == 0.0
    }

    /// Multiplies the scene's time until the effect is released.
    #[track_caller]
    pub fn scale_by(&mut self, factor: f32) -> EffectId {
        self.effect().scale_by(factor)
    }

    /// Hitstop: stops the scene's time for this many real seconds.
    #[track_caller]
    pub fn freeze_for(&mut self, real_seconds: f32) -> EffectId {
        self.effect().freeze_for(real_seconds)
    }

    /// An effect with options: `cx.time.effect().key("slowmo").except(hero).scale_by(0.25)`.
    pub fn effect(&mut self) -> NewEffect<'_> {
        NewEffect::new(&mut self.state.effects, &self.outbox)
    }

    /// Ends an effect. One that has ended is ignored.
    pub fn release(&mut self, effect: EffectId) {
        self.state.effects.release(effect);
    }

    /// Whether the effect has not ended, even if a later one on its key masks it.
    pub fn is_running(&self, effect: EffectId) -> bool {
        self.state.effects.contains(effect)
    }

    pub(crate) fn new(step: Ticks, outbox: Outbox) -> Self {
        let state = TimeState {
            scale: 1.0,
            real_dt: Ticks::ZERO,
            frame: ClockState::default(),
            fixed: ClockState::default(),
            effects: Effects::default(),
        };
        Self { state, dt: 0.0, step, game_scale: 1.0, game_time: Ticks::ZERO, outbox }
    }

    fn base_scale(&self) -> f32 {
        product(self.game_scale, self.state.scale)
    }

    pub(crate) fn set_game_scale(&mut self, scale: f32) {
        self.game_scale = scale;
    }

    pub(crate) fn set_game_time(&mut self, time: Ticks) {
        self.game_time = time;
    }

    #[inline]
    pub(crate) fn set_dt(&mut self, dt: f32) {
        self.dt = dt;
    }

    pub(crate) fn game_ticks(&self) -> Ticks {
        self.game_time
    }

    pub(crate) fn real_dt_ticks(&self) -> Ticks {
        self.state.real_dt
    }

    pub(crate) fn step_ticks(&self) -> Ticks {
        self.step
    }

    pub(crate) fn elapsed_ticks(&self) -> Ticks {
        self.state.frame.elapsed
    }

    pub(crate) fn begin_frame(&mut self, real: Ticks) {
        self.state.real_dt = real;
        self.state.effects.age(real);
    }

    /// Moves a clock on by `real` at the present scale, and returns how far that is.
    pub(crate) fn advance(&mut self, clock: Clock, real: Ticks) -> Ticks {
        let scale = self.effective_scale();
        let clock_state = match clock {
            Clock::Frame => &mut self.state.frame,
            Clock::Fixed => &mut self.state.fixed,
        };
        let scaled = real.scaled(scale, &mut clock_state.carry);
        clock_state.elapsed += scaled;
        scaled
    }

    /// The effective scale of an entity whose own scale is `own`.
    pub(crate) fn entity_scale(&self, entity: Entity, own: f32) -> f32 {
        product(product(self.base_scale(), self.state.effects.factor(Some(entity))), own)
    }

    /// The effective scale of each entity that has its own scale in `own`, or that an effect
    /// targets or exempts. Each entity is listed once.
    pub(crate) fn scale_overrides(&self, own: &BTreeMap<Entity, f32>) -> Vec<(Entity, f32)> {
        if own.is_empty() && self.state.effects.is_empty() {
            return Vec::new();
        }
        let scale = |id| (id, self.entity_scale(id, own.get(&id).copied().unwrap_or(1.0)));
        let mut entities: Vec<_> =
            own.keys().copied().chain(self.state.effects.entities()).collect();
        // The list is three sorted runs, which the stable sort only has to merge.
        entities.sort();
        entities.dedup();
        entities.into_iter().map(scale).collect()
    }

    pub(crate) fn forget(&mut self, entity: Entity) {
        self.state.effects.forget(entity);
    }
}
