//! Advances sprite animations, each at its entity's time scale.

use greenroom_protocol::Ticks;
use hecs::Entity;

use crate::{
    cx::Cx,
    looks::{Animation, AnimationEnded},
};

pub(crate) fn advance_animations(cx: &mut Cx, real: Ticks) {
    for entity in cx.world.ids::<Animation>() {
        let scale = cx.effective_scale(entity).unwrap_or(0.0);
        match cx.world.get_mut::<Animation>(entity).map(|it| it.advance(real, scale)) {
            Some(Ok(true)) => cx.events.emit_on(entity, AnimationEnded),
            Some(Err(problem)) => cx.world.report(entity, &problem),
            _ => {}
        }
    }
}

impl Cx {
    /// Calls [`Animation::play`] on the entity's animation. An entity that has none is given
    /// `clip`.
    #[track_caller]
    pub fn animate(&mut self, entity: Entity, clip: Animation) {
        match self.world.get_mut::<Animation>(entity) {
            Some(animation) => animation.play(clip),
            None => self.world.insert(entity, clip),
        }
    }
}
