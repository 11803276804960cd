use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::cx::Cx;

/// Hit points, changed by [`Cx::hurt`] and [`Cx::heal`].
///
/// ```
#[doc = in_a_hook!()]
/// let hero = cx.world.spawn((Health::new(10.0),));
/// cx.hurt(hero, 4.0);
/// cx.heal(hero, 1.0);
/// assert_eq!(cx.world.get::<Health>(hero).unwrap().current, 7.0);
/// # });
/// ```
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
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Hero>().on(|level, cx, _, hurt: &Hurt| {
///         cx.camera.shake(3.0 * hurt.amount, 0.2);
///         level.message = format!("Lost {}", hurt.amount);
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     let hero = cx.world.spawn((Hero, Health::new(5.0)));
///     cx.hurt(hero, 2.0);
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "Lost 2");
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hurt {
    /// The amount that was passed to [`Cx::hurt`], even if fewer points were left.
    pub amount: f32,
}

/// Emitted on an entity that was healed.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on_entity(|_, cx, hero, healed: &Healed| {
///         let at = *cx.world.get::<Transform>(hero).unwrap();
///         cx.world.spawn((at, Text::new(format!("+{}", healed.amount)).color(Color::LIME)));
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     let hero = cx.world.spawn((Transform::at(80.0, 40.0), Health::new(5.0)));
///     cx.heal(hero, 2.0);
/// }
/// # }
/// # assert_eq!(game.texts(), ["+2"]);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Healed {
    /// The amount that was passed to [`Cx::heal`], even if fewer points were missing.
    pub amount: f32,
}

/// Emitted on an entity whose health falls to 0. It is not destroyed, and may be healed.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on_entity(|level, cx, enemy, _: &Died| {
///         level.score += 100;
///         cx.world.destroy(enemy);
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     let enemy = cx.world.spawn((Health::new(3.0),));
///     cx.hurt(enemy, 5.0);
/// }
/// # }
/// # assert_eq!(level(&mut game).score, 100);
/// ```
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
