//! The moves that platformer and top-down characters share: sliding, getting out of overlaps, and
//! being pushed.

use glam::Vec2;

use super::{
    kinematic_push::deepest_push,
    obstacle::Obstacle,
    queries::{CharacterHit, CharacterQueries},
};

/// The most surfaces that one move may slide along.
pub(super) const MAX_SLIDES: usize = 4;

/// A character during one step. It first moves among the other bodies as they are before the step.
/// Then the bodies that move carry it or push it.
pub(super) struct Mover<'a> {
    pub(super) queries: CharacterQueries<'a>,
    /// The greatest distance from which a kinematic body can come to push the character in this
    /// step.
    pub(super) reach: f32,
    pub(super) ground: Option<CharacterHit>,
    /// Each hit that blocked the character, with the velocity at which the character pushes that
    /// body.
    pub(super) hits: Vec<(CharacterHit, Vec2)>,
}

impl Mover<'_> {
    /// Moves the character out of whatever has moved into it, or that it was placed inside.
    pub(super) fn depenetrate(&mut self) {
        for _ in 0..MAX_SLIDES {
            let Some((depenetration, is_in_fixed)) = self.queries.depenetration() else { return };
            if is_in_fixed {
                self.queries.pos += depenetration;
            } else {
                self.push(depenetration);
            }
        }
    }

    /// Lets the kinematic bodies that reach the character in this step push it, and returns their
    /// hits. It began the step at `start`, and had walked to `walked_to` before any platform
    /// carried it. If it `is_grounded`, a wall that leans back pushes it along the ground, and does
    /// not lift it.
    pub(super) fn apply_pushes(
        &mut self,
        start: Vec2,
        walked_to: Vec2,
        is_grounded: bool,
    ) -> Vec<CharacterHit> {
        let mut met = Vec::new();
        for _ in 0..MAX_SLIDES {
            let push = deepest_push(&self.queries, start, walked_to, self.reach);
            let Some((pusher, depth)) = push else { break };
            let (normal, up) = (pusher.normal, self.queries.up);
            let level = normal.reject_from_normalized(up);
            let stays_down =
                is_grounded && normal.dot(up) > 0.0 && !self.queries.can_stand_on(&pusher);
            self.push(depth * if stays_down { level / level.length_squared() } else { normal });
            self.hits.push((pusher, Vec2::ZERO));
            met.push(pusher);
        }
        met
    }

    /// Only fixed colliders block a push, so that a crushed character is not forced through the
    /// level.
    fn push(&mut self, motion: Vec2) {
        self.slide(motion, |other| other.is_fixed);
    }

    pub(super) fn slide(&mut self, mut motion: Vec2, stops: impl Fn(&Obstacle) -> bool) {
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(motion, &stops) else { return };
            motion = (motion * (1.0 - hit.fraction)).reject_from_normalized(hit.normal);
        }
    }

    /// Moves the character along `motion` as far as it can go, and returns the hit that stopped it.
    pub(super) fn advance(
        &mut self,
        motion: Vec2,
        stops: impl Fn(&Obstacle) -> bool,
    ) -> Option<CharacterHit> {
        let hit = self.queries.cast(motion, stops);
        self.queries.pos += motion * hit.map_or(1.0, |hit| hit.fraction);
        hit
    }
}
