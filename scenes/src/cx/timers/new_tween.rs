//! The methods that start tweens.

use glam::Vec2;
use greenroom_protocol::{AnyEvent, Color, Data, Ticks};
use hecs::Entity;

use super::{
    Ease, TimerId, Timers,
    motion::{Motion, Property},
    table::{Job, Schedule, Setter, Tween},
};
use crate::{
    cx::Cx,
    time::Clock,
    util::{Ignored, Lerp},
};

impl Timers {
    /// A tween that lasts this long: `cx.timers.tween(0.3).ease(Ease::OutBack).scale(coin, from, to)`.
    pub fn tween(&mut self, seconds: f32) -> NewTween<'_> {
        NewTween::new(self, seconds)
    }
}

/// A tween with options, from [`Timers::tween`].
///
/// It sets its first value when the present callback returns. A tween of an entity's property is
/// data; it runs on that entity's clock and dies with it.
///
/// ```
#[doc = in_a_hook!()]
/// let coin = cx.world.spawn((Transform::default(), Shape::circle(6.0)));
/// let bobbing = cx.timers.tween(0.8).ease(Ease::InOutSine).yoyo().forever();
/// bobbing.position(coin, vec2(80.0, 40.0), vec2(80.0, 32.0));
/// # });
/// ```
#[must_use = "end it with a verb such as `position` or `call`"]
pub struct NewTween<'a> {
    timers: &'a mut Timers,
    seconds: f32,
    schedule: Schedule,
    tween: Tween,
}

macro_rules! properties {
    ($($(#[$doc:meta])* $verb:ident $property:ident $kind:ty;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $verb(mut self, entity: Entity, from: $kind, to: $kind) -> TimerId {
            self.tween.motion.property = Some(Property::$property(from, to));
            self.on(entity).start()
        }
    )*};
}

impl<'a> NewTween<'a> {
    fn new(timers: &'a mut Timers, seconds: f32) -> Self {
        let mut schedule = Schedule::new(Clock::Frame, None);
        schedule.rounds = Some(1);
        let tween = Tween { motion: Motion::default(), closure: None, then: None };
        Self { timers, seconds, schedule, tween }
    }

    /// Sets the easing curve. The default is linear.
    pub fn ease(mut self, ease: Ease) -> Self {
        self.tween.motion.ease = ease;
        self
    }

    /// Each round goes there and comes back, and so lasts twice as long.
    pub fn yoyo(mut self) -> Self {
        self.tween.motion.reverse = true;
        self
    }

    /// Plays this many rounds.
    pub fn times(mut self, count: u32) -> Self {
        self.schedule.rounds = Some(count);
        self
    }

    /// Repeats until it is cancelled.
    pub fn forever(mut self) -> Self {
        self.schedule.rounds = None;
        self
    }

    /// Emits this event when it ends: on its entity if it has one, and otherwise on the scene.
    pub fn then<E: Data>(mut self, event: E) -> Self {
        self.tween.then = Some(AnyEvent::new(event));
        self
    }

    /// Moves in fixed steps, just before physics. It suits a moving platform.
    pub fn fixed_clock(mut self) -> Self {
        self.schedule.clock = Clock::Fixed;
        self
    }

    /// For [`NewTween::call`]: runs on this entity's clock and dies with it.
    #[track_caller]
    pub fn on(mut self, entity: Entity) -> Self {
        self.timers.outbox.require_alive(entity, "start a tween on");
        self.schedule.entity = Some(entity);
        self
    }

    properties! {
        /// Moves the entity's `Transform`.
        position Position Vec2;
        /// Turns the entity's `Transform`, in radians.
        rotation Rotation f32;
        /// Scales the entity's `Transform`.
        scale Scale Vec2;
        /// Colours the entity's `Shape`, `Text`, `Sprite` and `TileGrid`.
        color Color Color;
        /// Fades the entity, giving it an `Opacity` if it has none.
        opacity Opacity f32;
        /// Resizes the entity's `Text`.
        text_size TextSize f32;
        /// Changes the entity's `Flash`, giving it one if it has none. End on an alpha of 0.
        flash Flash Color;
        /// Changes the intensity of the entity's `Light`.
        intensity Intensity f32;
    }

    /// Changes a number of the entity's `Material`.
    #[track_caller]
    pub fn material(mut self, entity: Entity, name: &str, from: f32, to: f32) -> TimerId {
        self.tween.motion.property = Some(Property::Material(name.into(), from, to));
        self.on(entity).start()
    }

    /// Calls `set` with each value. It is a closure, so it is not saved.
    #[track_caller]
    pub fn call<T: Lerp, R: Ignored>(
        mut self,
        from: T,
        to: T,
        mut set: impl FnMut(&mut Cx, T) -> R + Send + 'static,
    ) -> TimerId {
        self.tween.closure =
            Some(Setter::new(Box::new(move |cx, at| drop(set(cx, from.lerp_to(to, at))))));
        self.start()
    }

    #[track_caller]
    fn start(self) -> TimerId {
        let Self { timers: Timers { table, outbox }, seconds, schedule, tween } = self;
        let Some(length) = outbox.check_duration("a tween's duration", seconds) else {
            return table.new_id();
        };
        if length == Ticks::ZERO && schedule.rounds.is_none() {
            outbox.misuse("an endless tween's duration is 0. Give it a longer one.");
        } else if !tween.motion.property.as_ref().is_none_or(Property::is_finite) {
            outbox.misuse("one of a tween's ends is NaN or infinite. Give finite numbers.");
        } else if schedule.rounds != Some(0) {
            let length = length * (1 + u32::from(tween.motion.reverse));
            let id = table.add(schedule.lasting(length), Job::Tween(Box::new(tween)), outbox);
            table.start_soon(id);
            return id;
        }
        table.new_id()
    }
}
