//! Running the emitters. Particles are made before `update`, and placed once nothing moves any more.

use std::collections::BTreeSet;

use greenroom_protocol::Ticks;
use hecs::Entity;
use rand_xoshiro::rand_core::RngCore;

use crate::{cx::Cx, looks::Emitter, paint};

/// A frame that is longer than this many seconds allows a longer move.
const SLOWEST_USUAL_FRAME: f32 = 1.0 / 30.0;

/// Ages the particles and makes those that are due, each emitter by its entity's time.
pub(crate) fn advance_emitters(cx: &mut Cx, real: Ticks) {
    for entity in cx.world.ids::<Emitter>() {
        // The painter reports a problem.
        let advanced = advance(cx, entity, real);
        if advanced && cx.world.get::<Emitter>(entity).is_some_and(Emitter::is_spent) {
            cx.world.destroy(entity);
        }
    }
}

/// Releases the bursts that this frame asked for, and starts its particles along the way that each
/// entity is drawn to have come.
pub(crate) fn place_particles(cx: &mut Cx) {
    if !cx.world.may_contain::<Emitter>() {
        return;
    }
    // A game that wraps around the screen often writes the `Transform`, and does not teleport.
    let half_screen = cx.camera.screen().size().min_element() / 2.0;
    let longest_move = half_screen * (cx.time.dt() / SLOWEST_USUAL_FRAME).max(1.0);
    for (entity, drawn) in paint::drawn_transforms::<Emitter>(&cx.draw_context(), |_| true) {
        let has_burst = cx.world.get::<Emitter>(entity).is_some_and(Emitter::has_burst);
        if has_burst && !cx.world.is_paused(entity) {
            advance(cx, entity, Ticks::ZERO);
        }
        if let Some(emitter) = cx.world.get_mut::<Emitter>(entity) {
            emitter.place(drawn, longest_move);
        }
    }
}

/// Has the trail of each new or teleported emitter start where its entity is now.
pub(crate) fn start_trails(cx: &mut Cx) {
    let mut teleported = cx.world.take_trail_breaks();
    if !cx.world.may_contain::<Emitter>() {
        return;
    }
    let mut seen = BTreeSet::new();
    while let Some(entity) = teleported.pop() {
        if seen.insert(entity) {
            teleported.extend(cx.world.children(entity));
            cx.world.get_mut::<Emitter>(entity).into_iter().for_each(|it| it.last_drawn = None);
        }
    }
    let is_new = |emitter: &Emitter| emitter.last_drawn.is_none();
    for (entity, drawn) in paint::drawn_transforms(&cx.draw_context(), is_new) {
        cx.world.get_mut::<Emitter>(entity).into_iter().for_each(|it| it.last_drawn = Some(drawn));
    }
}

/// False if the emitter has a problem.
fn advance(cx: &mut Cx, entity: Entity, real: Ticks) -> bool {
    let scale = cx.effective_scale(entity).unwrap_or(0.0);
    // From a copy, which leaves the game's own numbers as they were.
    let seed = cx.rng.state.clone().next_u64() ^ cx.world.spawn_order(entity);
    let emitter = cx.world.get_mut::<Emitter>(entity).filter(|it| it.problem().is_none());
    let Some(emitter) = emitter else { return false };
    if !emitter.advance(seed, real, scale) {
        cx.outbox.limit_fault(format!(
            "the emitter of entity {entity:?} holds at most {} particles, and the rest were \
             dropped. Emit fewer, or give them shorter lives.",
            Emitter::MOST_PARTICLES
        ));
    }
    true
}
