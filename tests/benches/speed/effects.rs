//! Jobs that start a time effect for each of many entities, run a few frames, and end them all.

use greenroom::prelude::*;

use crate::{
    empty::Empty,
    harness::{self, BlockingGame},
    job::Job,
    method,
};

/// Each effect has a key of its own.
pub(crate) const EXCEPT: Job = Job::new("except-effects", 1_000, |count| {
    time_effects(count, |cx, entity| {
        cx.time.effect().key(&entity.id().to_string()).except(entity).scale_by(0.9999)
    })
});

/// All the effects share a key, so each masks the one before it.
pub(crate) const MASKED: Job = Job::new("masked-effects", 1_000, |count| {
    time_effects(count, |cx, entity| cx.time.effect().key("slow").except(entity).scale_by(0.5))
});

pub(crate) const ONLY: Job = Job::new("only-effects", 1_000, |count| {
    time_effects(count, |cx, entity| cx.time.effect().only(entity).lasting(9.0).scale_by(0.5))
});

/// Half of the effects are released before their entities die, and half after.
fn time_effects(count: usize, start: fn(&mut Cx, Entity) -> EffectId) -> f64 {
    method::median_of(|| {
        let mut game = BlockingGame::start(harness::game(), Empty);
        method::seconds(|| {
            let all = game.with(move |_: &mut Empty, cx| {
                let entities = Vec::from_iter((0..count).map(|_| cx.world.spawn(())));
                Vec::from_iter(entities.into_iter().map(|entity| (entity, start(cx, entity))))
            });
            game.step(4);
            let all = game.with(move |_: &mut Empty, cx| {
                for &(_, effect) in all.iter().step_by(2) {
                    assert!(cx.time.is_running(effect) && !cx.time.is_frozen());
                    cx.time.release(effect);
                }
                all.iter().for_each(|&(entity, _)| cx.world.destroy(entity));
                all
            });
            game.with(move |_: &mut Empty, cx| all.iter().for_each(|it| cx.time.release(it.1)));
        })
    })
}
