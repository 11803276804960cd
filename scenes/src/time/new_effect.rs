//! Starting a time effect.

use greenroom_protocol::Ticks;
use hecs::Entity;

use super::effects::{Effect, EffectId, Effects};
use crate::outbox::Outbox;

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
        self.outbox.require_alive(entity, "make an exception for");
        self.except.push(entity);
        self
    }

    /// Applies to this entity's updates, timers and tweens, and to nothing else.
    #[track_caller]
    pub fn only(self, entity: Entity) -> Self {
        self.outbox.require_alive(entity, "put a time effect on");
        Self { only: Some(entity), ..self }
    }

    /// Starts it, multiplying time by `factor`.
    #[track_caller]
    pub fn scale_by(self, factor: f32) -> EffectId {
        let id = self.effects.new_id();
        let Some(factor) = self.outbox.check_amount("an effect's factor", factor) else {
            return id;
        };
        let mut left = None;
        if let Some(seconds) = self.real_seconds {
            left = self.outbox.check_duration("an effect's duration", seconds);
            if left.is_none_or(|left| left == Ticks::ZERO) {
                return id;
            }
        }
        let effect = Effect { id, factor, key: self.key, left, except: self.except };
        self.effects.start(self.only, effect);
        id
    }

    /// Starts it, stopping time for this many real seconds.
    #[track_caller]
    pub fn freeze_for(self, real_seconds: f32) -> EffectId {
        self.lasting(real_seconds).scale_by(0.0)
    }
}
