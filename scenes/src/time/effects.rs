use std::collections::BTreeMap;

use greenroom_protocol::Ticks;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::product;
use crate::outbox::Outbox;

/// A time effect, for releasing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EffectId(u64);

crate::ignored::ignored!(EffectId);

/// Each list runs from the oldest effect to the newest.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Effects {
    scene: Vec<Effect>,
    entities: BTreeMap<Entity, Vec<Effect>>,
    next_id: u64,
}

#[derive(Serialize, Deserialize)]
struct Effect {
    id: EffectId,
    factor: f32,
    key: Option<String>,
    left: Option<Ticks>,
    except: Vec<Entity>,
}

impl Effects {
    /// The product of the channels' winners, for the scene or for one entity.
    pub(super) fn factor(&self, entity: Option<Entity>) -> f32 {
        let own = entity.and_then(|entity| self.entities.get(&entity));
        winners(&self.scene)
            .chain(winners(own.map_or(&[], Vec::as_slice)))
            .filter(|effect| entity.is_none_or(|entity| !effect.except.contains(&entity)))
            .fold(1.0, |factor, effect| product(factor, effect.factor))
    }

    /// Every entity that an effect names.
    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.entities.keys().chain(self.scene.iter().flat_map(|effect| &effect.except)).copied()
    }

    pub(super) fn contains(&self, id: EffectId) -> bool {
        self.scene.iter().chain(self.entities.values().flatten()).any(|effect| effect.id == id)
    }

    pub(super) fn release(&mut self, id: EffectId) {
        self.retain(|effect| effect.id != id);
    }

    /// Masked effects age too.
    pub(super) fn age(&mut self, real: Ticks) {
        self.retain(|effect| {
            effect.left = effect.left.map(|left| left - real);
            effect.left.is_none_or(|left| left > Ticks::ZERO)
        });
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.scene.is_empty() && self.entities.is_empty()
    }

    pub(super) fn forget(&mut self, entity: Entity) {
        self.entities.remove(&entity);
        self.scene.iter_mut().for_each(|effect| effect.except.retain(|&spared| spared != entity));
    }

    fn retain(&mut self, mut keep: impl FnMut(&mut Effect) -> bool) {
        self.scene.retain_mut(&mut keep);
        self.entities.retain(|_, effects| {
            effects.retain_mut(&mut keep);
            !effects.is_empty()
        });
    }
}

/// The newest effect of each key, and every effect without one.
fn winners(effects: &[Effect]) -> impl Iterator<Item = &Effect> {
    effects.iter().enumerate().filter_map(|(index, effect)| {
        let masks = |later: &Effect| later.key == effect.key;
        (effect.key.is_none() || !effects[index + 1..].iter().any(masks)).then_some(effect)
    })
}

/// A time effect with options, from [`Time::effect`](super::Time::effect).
#[must_use = "end it with `scale_by` or `freeze_for`"]
pub struct NewEffect<'a> {
    effects: &'a mut Effects,
    outbox: &'a Outbox,
    key: Option<String>,
    real_seconds: Option<f32>,
    except: Vec<Entity>,
    only: Option<Entity>,
}

impl<'a> NewEffect<'a> {
    pub(super) fn new(effects: &'a mut Effects, outbox: &'a Outbox) -> Self {
        Self { effects, outbox, key: None, real_seconds: None, except: Vec::new(), only: None }
    }

    /// Of the effects on one key, only the newest counts. Different keys multiply.
    pub fn key(self, channel: &str) -> Self {
        Self { key: Some(channel.into()), ..self }
    }

    /// Ends by itself after this many real seconds. A pause holds it.
    pub fn lasting(self, real_seconds: f32) -> Self {
        Self { real_seconds: Some(real_seconds), ..self }
    }

    /// Spares this entity's updates, timers and tweens. Its body still follows the scene.
    #[track_caller]
    pub fn except(mut self, entity: Entity) -> Self {
        self.outbox.claim(entity, "make an exception for");
        self.except.push(entity);
        self
    }

    /// Applies to this entity's updates, timers and tweens, and to nothing else.
    #[track_caller]
    pub fn only(self, entity: Entity) -> Self {
        self.outbox.claim(entity, "put a time effect on");
        Self { only: Some(entity), ..self }
    }

    /// Starts it, multiplying time by `factor`.
    #[track_caller]
    pub fn scale_by(self, factor: f32) -> EffectId {
        let id = EffectId(self.effects.next_id);
        self.effects.next_id = id.0.wrapping_add(1);
        let Some(factor) = self.outbox.amount("an effect's factor", factor) else { return id };
        let mut left = None;
        if let Some(seconds) = self.real_seconds {
            left = self.outbox.duration("an effect's duration", seconds);
            if left.is_none_or(|left| left == Ticks::ZERO) {
                return id;
            }
        }
        let list = match self.only {
            Some(entity) => self.effects.entities.entry(entity).or_default(),
            None => &mut self.effects.scene,
        };
        list.push(Effect { id, factor, key: self.key, left, except: self.except });
        id
    }

    /// Starts it, stopping time for this many real seconds.
    #[track_caller]
    pub fn freeze_for(self, real_seconds: f32) -> EffectId {
        self.lasting(real_seconds).scale_by(0.0)
    }
}
