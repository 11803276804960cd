//! Starting a time effect.

use greenroom_protocol::Ticks;
use hecs::Entity;

use super::effects::{Effect, EffectId, Effects};
use crate::outbox::Outbox;

/// A time effect with options, from [`Time::effect`](super::Time::effect).
///
/// ```
#[doc = in_a_hook!()]
/// // Bullet time: for three seconds, all but the hero slows down.
/// let hero = cx.world.spawn((Transform::default(),));
/// let slow = cx.time.effect().except(hero).lasting(3.0).scale_by(0.25);
/// assert!(cx.time.is_running(slow));
/// # });
/// ```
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

    /// Gives the effect a key. Of the effects with the same key, only the newest counts. Effects
    /// with different keys multiply.
    pub fn key(self, channel: &str) -> Self {
        Self { key: Some(channel.into()), ..self }
    }

    /// Ends the effect after this many real seconds. The countdown stops during a pause.
    pub fn lasting(self, real_seconds: f32) -> Self {
        Self { real_seconds: Some(real_seconds), ..self }
    }

    /// Exempts this entity's updates, timers and tweens from the effect. Its body still follows the
    /// scene's time.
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
        let mut remaining = None;
        if let Some(seconds) = self.real_seconds {
            remaining = self.outbox.check_duration("an effect's duration", seconds);
            if remaining.is_none_or(|remaining| remaining == Ticks::ZERO) {
                return id;
            }
        }
        let effect = Effect { id, factor, key: self.key, remaining, except: self.except };
        self.effects.start(self.only, effect);
        id
    }

    /// Starts it, stopping time for this many real seconds.
    #[track_caller]
    pub fn freeze_for(self, real_seconds: f32) -> EffectId {
        self.lasting(real_seconds).scale_by(0.0)
    }
}
