use std::collections::VecDeque;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::DUSK;

const LENGTH: u8 = 20;

/// A fading tail through the positions that its entity had in the last few fixed steps.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Trail {
    pub(crate) color: Color,
    width: f32,
    newest_first: VecDeque<Vec2>,
}

impl Trail {
    pub(crate) fn new(color: Color, width: f32) -> Self {
        Self { color, width, newest_first: VecDeque::new() }
    }
}

impl Behaviour for Trail {
    fn fixed_update(&mut self, cx: &mut Cx, me: Entity) {
        if let Some(transform) = cx.world.get::<Transform>(me).filter(|_| !cx.time.is_frozen()) {
            self.newest_first.push_front(transform.pos);
            self.newest_first.truncate(LENGTH.into());
        }
    }
}

/// Draws every [`Trail`] in the scene.
pub(crate) fn trails<S: Scene>(cx: &Cx, view: &mut View<S>) {
    for (_, trail) in cx.world.iter::<&Trail>() {
        let segments = trail.newest_first.iter().zip(trail.newest_first.iter().skip(1));
        for (age, (&from, &to)) in (0..LENGTH).zip(segments) {
            let freshness = 1.0 - f32::from(age) / f32::from(LENGTH);
            // The colour is opaque, because translucent segments would show spots where they
            // overlap.
            let color = DUSK.lerp(trail.color, freshness * 0.9);
            let line = Shape::line(from, to, trail.width * freshness).color(color);
            view.shape(Transform::default().z(freshness - 3.0), line);
        }
    }
}
