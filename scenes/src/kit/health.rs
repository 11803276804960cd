use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::cx::Cx;

/// Hit points, changed by [`Cx::hurt`] and [`Cx::heal`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Health {
    /// The points that are left, from 0 to `max`.
    pub current: f32,
    /// The most points that healing can give it.
    pub max: f32,
}

impl Health {
    /// Full health, with this many points.
    pub const fn new(max: f32) -> Self {
        Self { current: max, max }
    }
}

/// Emitted on an entity that was hurt, before any [`Died`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hurt {
    /// The amount that was passed to [`Cx::hurt`], even if fewer points were left.
    pub amount: f32,
}

/// Emitted on an entity that was healed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Healed {
    /// The amount that was passed to [`Cx::heal`], even if fewer points were missing.
    pub amount: f32,
}

/// Emitted on an entity whose health falls to 0. It is not destroyed, and may be healed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Died;

impl Cx {
    /// Takes points from the entity's [`Health`], and emits [`Hurt`] and perhaps [`Died`].
    #[track_caller]
    pub fn hurt(&mut self, entity: Entity, amount: f32) {
        let Some(health) = self.checked_health(entity, "hurt", amount) else { return };
        let dies = health.current > 0.0 && health.current <= amount;
        health.current = (health.current - amount).max(0.0);
        self.events.emit_on(entity, Hurt { amount });
        if dies {
            self.events.emit_on(entity, Died);
        }
    }

    /// Gives points to the entity's [`Health`], and emits [`Healed`].
    #[track_caller]
    pub fn heal(&mut self, entity: Entity, amount: f32) {
        let Some(health) = self.checked_health(entity, "heal", amount) else { return };
        health.current = (health.current + amount).min(health.max);
        self.events.emit_on(entity, Healed { amount });
    }

    /// The entity's health. It reports a fault and returns `None` if the entity is dead or has no
    /// `Health`, or if any of the numbers is negative or not finite.
    #[track_caller]
    fn checked_health(
        &mut self,
        entity: Entity,
        verb: &'static str,
        amount: f32,
    ) -> Option<&mut Health> {
        self.outbox.check_amount("an amount of health", amount)?;
        self.world.check_alive(entity, verb).then_some(())?;
        let Some(health) = self.world.get_mut::<Health>(entity) else {
            self.outbox
                .misuse(format!("cannot {verb} entity {entity:?}. Give it a `Health` first."));
            return None;
        };
        self.outbox.check_amount("an entity's health", health.current)?;
        self.outbox.check_amount("an entity's most health", health.max)?;
        Some(health)
    }
}
