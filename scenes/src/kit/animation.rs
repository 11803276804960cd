//! Advances sprite animations, each at its entity's time scale.

use greenroom_protocol::Ticks;
use hecs::Entity;

use crate::{
    assets::{Handle, Texture},
    cx::Cx,
    looks::{Animation, AnimationEnded, FrameReached, Sprite},
};

/// Gives each animation that plays from a sheet its frames, once its sprite's texture has loaded.
pub(crate) fn read_sheets(cx: &mut Cx) {
    if cx.world.may_contain::<Animation>() {
        read_sheets_of(cx, Animation::needs_sheet);
    }
}

/// Gives each animation that plays from the sheet at this path the frames that it has now.
pub(crate) fn read_sheets_again(cx: &mut Cx, path: &str) {
    read_sheets_of(cx, |_, texture| texture.path() == path);
}

/// Brings the frames and times that a save holds up to date, since a later version of the game may
/// have other sheets.
pub(crate) fn refresh_saved_sheets(cx: &mut Cx) {
    if cx.world.may_contain::<Animation>() {
        read_sheets_of(cx, Animation::has_read_sheet);
    }
}

fn read_sheets_of(cx: &mut Cx, is_due: impl Fn(&Animation, &Texture) -> bool) {
    let all = cx.world.iter::<(&Animation, &Sprite)>();
    let waiting = all.filter(|(_, (animation, sprite))| is_due(animation, &sprite.texture));
    for (entity, texture) in Vec::from_iter(waiting.map(|(id, it)| (id, it.1.texture.clone()))) {
        let animation = cx.world.get_mut::<Animation>(entity);
        if let Some(Err(problem)) = animation.map(|it| it.read_sheet(&texture, &cx.assets)) {
            cx.world.report(entity, &problem);
        }
    }
}

pub(crate) fn advance_animations(cx: &mut Cx, real: Ticks, emits_frames: bool) {
    let mut reached = Vec::new();
    for entity in cx.world.ids::<Animation>() {
        let scale = cx.effective_scale(entity).unwrap_or(0.0);
        let animation = cx.world.get_mut::<Animation>(entity);
        let outcome =
            animation.map(|it| it.advance(real, scale, emits_frames.then_some(&mut reached)));
        reached.drain(..).for_each(|frame| cx.events.emit_on(entity, FrameReached { frame }));
        match outcome {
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
