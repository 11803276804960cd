//! Runs the particle emitters. Particles are made before `update`, and are given their positions in
//! the world later in the frame, when the entities have finished moving.

use std::collections::BTreeSet;

use greenroom_protocol::Ticks;
use hecs::Entity;
use rand_xoshiro::rand_core::RngCore;

use crate::{cx::Cx, looks::Emitter, paint};

/// In seconds. In a longer frame, an emitter may move further before that counts as a teleport.
const LONGEST_NORMAL_FRAME: f32 = 1.0 / 30.0;

/// Ages the particles and makes those that are due, each emitter by its entity's time.
pub(crate) fn advance_emitters(cx: &mut Cx, real: Ticks) {
    for entity in cx.world.ids::<Emitter>() {
        // An invalid emitter is skipped here, and reported when it is painted.
        let advanced = advance(cx, entity, real);
        if advanced && cx.world.get::<Emitter>(entity).is_some_and(Emitter::is_finished) {
            cx.world.destroy(entity);
        }
    }
}

/// Emits the bursts that were asked for in this frame. Then spreads each emitter's new particles
/// along the line from where its entity was last drawn to where it is drawn now.
pub(crate) fn place_particles(cx: &mut Cx) {
    if !cx.world.may_contain::<Emitter>() {
        return;
    }
    // A move of more than half the screen counts as a teleport, since a game that wraps around the
    // screen often writes the `Transform` and does not call `teleport`.
    let half_screen = cx.camera.screen().size().min_element() / 2.0;
    let max_move = half_screen * (cx.time.dt() / LONGEST_NORMAL_FRAME).max(1.0);
    for (entity, drawn) in paint::drawn_transforms::<Emitter>(&cx.draw_context(), |_| true) {
        let has_burst = cx.world.get::<Emitter>(entity).is_some_and(Emitter::has_burst);
        if has_burst && !cx.world.is_paused(entity) {
            advance(cx, entity, Ticks::ZERO);
        }
        if let Some(emitter) = cx.world.get_mut::<Emitter>(entity) {
            emitter.place(drawn, max_move);
        }
    }
}

/// Makes the trail of each new or teleported emitter start where its entity is now.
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

/// Advances one emitter. Returns false if it has invalid settings, and so was skipped.
fn advance(cx: &mut Cx, entity: Entity, real: Ticks) -> bool {
    let scale = cx.effective_scale(entity).unwrap_or(0.0);
    // The seed comes from a copy of the scene's generator, so the game's random numbers do not
    // change.
    let seed = cx.rng.state.clone().next_u64() ^ cx.world.spawn_order(entity);
    let emitter = cx.world.get_mut::<Emitter>(entity).filter(|it| it.problem().is_none());
    let Some(emitter) = emitter else { return false };
    if !emitter.advance(seed, real, scale) {
        cx.outbox.limit_fault(format!(
            "the emitter of entity {entity:?} holds at most {} particles, and the rest were \
             dropped. Emit fewer, or give them shorter lives.",
            Emitter::MAX_PARTICLES
        ));
    }
    true
}
