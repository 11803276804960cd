//! Moving animations and particles on, each by its entity's time.

use greenroom_protocol::Ticks;
use hecs::Entity;
use rand_xoshiro::rand_core::RngCore;

use crate::{
    cx::Cx,
    looks::{Animation, AnimationEnded, Emitter},
};

pub(crate) fn play_animations(cx: &mut Cx, real: Ticks) {
    for entity in cx.world.ids::<Animation>() {
        let scale = cx.effective_scale(entity).unwrap_or(0.0);
        match cx.world.get_mut::<Animation>(entity).map(|it| it.advance(real, scale)) {
            Some(Ok(true)) => cx.events.emit_on(entity, AnimationEnded),
            Some(Err(problem)) => cx.world.report(entity, &problem),
            _ => {}
        }
    }
}

pub(crate) fn play_particles(cx: &mut Cx, real: Ticks) {
    for entity in cx.world.ids::<Emitter>() {
        // The painter reports a problem.
        let advanced = advance(cx, entity, real);
        if advanced && cx.world.get::<Emitter>(entity).is_some_and(Emitter::is_spent) {
            cx.world.destroy(entity);
        }
    }
}

/// Shows a burst in the frame that asked for it.
pub(crate) fn release_bursts(cx: &mut Cx) {
    if !cx.world.may_hold::<Emitter>() {
        return;
    }
    let bursting = cx.world.iter::<&Emitter>().filter(|(_, emitter)| emitter.has_burst());
    let due = bursting.map(|(entity, _)| entity).filter(|&entity| !cx.world.is_paused(entity));
    for entity in due.collect::<Vec<_>>() {
        advance(cx, entity, Ticks::ZERO);
    }
}

/// False if the emitter has a problem.
fn advance(cx: &mut Cx, entity: Entity, real: Ticks) -> bool {
    let at = cx.world.world_transform(entity).unwrap_or_default();
    let scale = cx.effective_scale(entity).unwrap_or(0.0);
    // From a copy, which leaves the game's own numbers as they were.
    let seed = cx.rng.state.clone().next_u64() ^ cx.world.birth_order(entity);
    let emitter = cx.world.get_mut::<Emitter>(entity).filter(|it| it.problem().is_none());
    let Some(emitter) = emitter else { return false };
    if !emitter.advance(at, seed, real, scale) {
        cx.outbox.limit(format!(
            "the emitter of entity {entity:?} holds at most {} particles, and the rest were \
             dropped. Emit fewer, or give them shorter lives.",
            Emitter::MOST_PARTICLES
        ));
    }
    true
}

impl Cx {
    /// [`Animation::play`] on the entity's animation. If it has none, it is given this one.
    #[track_caller]
    pub fn animate(&mut self, entity: Entity, clip: Animation) {
        match self.world.get_mut::<Animation>(entity) {
            Some(animation) => animation.play(clip),
            None => self.world.insert(entity, clip),
        }
    }
}
