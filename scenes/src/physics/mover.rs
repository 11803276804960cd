//! The moves that a character makes with or without gravity: sliding, and getting out of the way.

use glam::Vec2;

use super::{
    obstacle::Obstacle,
    pushers,
    senses::{Block, Senses},
};

/// How many surfaces one move may meet.
pub(super) const MOST_SLIDES: usize = 4;

/// A character during one step. It moves among the others as they stand before the step, and then
/// the ones that move carry it or push it.
pub(super) struct Mover<'a> {
    pub(super) senses: Senses<'a>,
    /// From how far away a kinematic body may come to push it.
    pub(super) reach: f32,
    pub(super) ground: Option<Block>,
    /// What stopped it, and at what velocity it pushes that.
    pub(super) bumps: Vec<(Block, Vec2)>,
}

impl Mover<'_> {
    /// Steps out of whatever has moved into it, or that it was put inside.
    pub(super) fn get_clear(&mut self) {
        for _ in 0..MOST_SLIDES {
            let Some((way_out, is_buried)) = self.senses.way_out() else { return };
            if is_buried {
                self.senses.pos += way_out;
            } else {
                self.push(way_out);
            }
        }
    }

    /// Is pushed by the kinematic bodies that reach it in this step, and returns them. It began the
    /// step at `start`, and had walked to `walked_to` before any platform carried it. If it
    /// `stands`, a wall that leans back pushes it along the ground, and does not lift it.
    pub(super) fn give_way(&mut self, start: Vec2, walked_to: Vec2, stands: bool) -> Vec<Block> {
        let mut met = Vec::new();
        for _ in 0..MOST_SLIDES {
            let push = pushers::deepest(&self.senses, start, walked_to, self.reach);
            let Some((pusher, depth)) = push else { break };
            let (normal, up) = (pusher.normal, self.senses.up);
            let level = normal.reject_from_normalized(up);
            let stays_down = stands && normal.dot(up) > 0.0 && !self.senses.supports(&pusher);
            self.push(depth * if stays_down { level / level.length_squared() } else { normal });
            self.bumps.push((pusher, Vec2::ZERO));
            met.push(pusher);
        }
        met
    }

    /// Being crushed must not force it through the level.
    fn push(&mut self, motion: Vec2) {
        self.slide(motion, |other| other.is_fixed);
    }

    pub(super) fn slide(&mut self, mut motion: Vec2, stops: impl Fn(&Obstacle) -> bool) {
        for _ in 0..MOST_SLIDES {
            let Some(block) = self.advance(motion, &stops) else { return };
            motion = (motion * (1.0 - block.share)).reject_from_normalized(block.normal);
        }
    }

    /// Goes as far as it can, and returns what stopped it.
    pub(super) fn advance(
        &mut self,
        motion: Vec2,
        stops: impl Fn(&Obstacle) -> bool,
    ) -> Option<Block> {
        let block = self.senses.cast(motion, stops);
        self.senses.pos += motion * block.map_or(1.0, |block| block.share);
        block
    }
}
