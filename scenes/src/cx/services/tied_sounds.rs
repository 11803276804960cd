//! Following the entities that a scene's sounds come from, and working out how each is heard.

use std::collections::VecDeque;

use glam::Vec2;
use greenroom_protocol::{
    Rect, Ticks,
    sound::{Place, SoundId, SoundState},
};
use hecs::Entity;

use crate::{camera::Camera, looks::ScreenSpace, world::World};

/// The mixer plays no more than this many effects and loops at once.
const MOST_SOURCES: usize = 128 + SoundState::MAX_LOOPS + 1;
/// A scene never learns that a sound has ended, so it forgets one this long after its entity died.
const KEPT_AFTER_DEATH: Ticks = Ticks(Ticks::SECOND.0 * 10);

/// None of this is game state: it only decides what is heard.
#[derive(Clone, Default)]
pub(crate) struct TiedSoundTracker {
    /// Whether the scene has had a tied sound.
    is_in_use: bool,
    /// The oldest is first.
    sources: VecDeque<SoundSource>,
}

#[derive(Clone)]
struct SoundSource {
    sound: SoundId,
    entity: Entity,
    /// Where the entity is, or last was.
    position: Option<Vec2>,
    is_in_screen_space: bool,
    dead_for: Ticks,
}

impl TiedSoundTracker {
    #[inline]
    pub(crate) fn is_in_use(&self) -> bool {
        self.is_in_use
    }

    /// Notes a tied sound, unless it is known already.
    pub(super) fn add(&mut self, sound: SoundId, entity: Option<Entity>) {
        self.is_in_use = true;
        let Some(entity) = entity else { return };
        if !self.sources.iter().any(|it| (it.sound, it.entity) == (sound, entity)) {
            self.sources.retain(|it| it.sound != sound);
            self.sources.push_back(SoundSource {
                sound,
                entity,
                position: None,
                is_in_screen_space: false,
                dead_for: Ticks::ZERO,
            });
        }
        if self.sources.len() > MOST_SOURCES {
            self.sources.pop_front();
        }
    }

    /// Call this also just before entities are despawned, so that an explosion stays where it was.
    #[inline]
    pub(crate) fn note_positions(&mut self, world: &World) {
        for source in &mut self.sources {
            let now = world.world_transform(source.entity).map(|it| it.pos);
            if let Some(position) = now.filter(|it| it.is_finite()) {
                let mut lineage =
                    std::iter::successors(Some(source.entity), |&it| world.parent(it));
                source.is_in_screen_space = lineage.any(|it| world.has::<ScreenSpace>(it));
                source.position = Some(position);
            }
        }
    }

    pub(super) fn advance(&mut self, world: &World, real_dt: Ticks) {
        self.note_positions(world);
        self.sources.retain_mut(|source| {
            if !world.is_alive(source.entity) {
                source.dead_for += real_dt;
            }
            source.dead_for < KEPT_AFTER_DEATH
        });
    }

    /// How each sound is heard through whichever camera hears it best.
    pub(crate) fn places(&self, cameras: &[&Camera]) -> Vec<(SoundId, Place)> {
        let place = |source: &SoundSource| {
            let position = source.position?;
            let heard = cameras.iter().map(|camera| match source.is_in_screen_space {
                true => heard_in(camera.screen(), position),
                false => heard_in(camera.viewport(), camera.to_screen(position)),
            });
            Some((source.sound, heard.max_by(|a, b| a.gain.total_cmp(&b.gain))?))
        };
        self.sources.iter().filter_map(place).collect()
    }
}

/// A sound is at full volume inside the viewport, and silent from one viewport's width outside it.
fn heard_in(viewport: Rect, at: Vec2) -> Place {
    let (offset, size) = (at - viewport.center(), viewport.size().max(Vec2::ONE));
    let outside = (offset.abs() - size / 2.0).max(Vec2::ZERO).length();
    let place = Place {
        gain: (1.0 - outside / size.x).max(0.0),
        pan: (offset.x / size.x).clamp(-1.0, 1.0),
    };
    if offset.is_finite() { place } else { Place::default() }
}
