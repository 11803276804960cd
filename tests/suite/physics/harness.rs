//! The harness of the physics tests: a scene that records contact events, and helpers that fill it
//! and read it.

use greenroom::{Bundle, Data, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::{Outcome, game};

/// The y of the top of [`floor`].
pub(super) const FLOOR: f32 = 400.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum ContactEvent {
    Collided(Entity),
    Separated(Entity),
    Landed(Entity),
}

type Hook = Box<dyn FnMut(&mut Cx) + Send>;

/// Records contact events, and runs a test's hooks. The save in
/// `tests/fixtures/format-1/bodies.json` holds this scene, so its name and saved fields cannot
/// change.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Lab {
    #[serde(rename = "heard")]
    events: Vec<(Entity, ContactEvent)>,
    /// The normal of every `Collided`, with the entity that received the event.
    normals: Vec<(Entity, Vec2)>,
    #[serde(skip)]
    pub(super) on_update: Option<Hook>,
    #[serde(skip)]
    pub(super) on_fixed_update: Option<Hook>,
}

impl Scene for Lab {
    const NAME: &str = "lab";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_entity(|lab, _, me, hit: &Collided| {
            lab.events.push((me, ContactEvent::Collided(hit.other)));
            lab.normals.push((me, hit.normal));
        });
        wire.on_entity(|lab, _, me, it: &Separated| {
            lab.events.push((me, ContactEvent::Separated(it.other)))
        });
        wire.on_entity(|lab, _, me, it: &Landed| {
            lab.events.push((me, ContactEvent::Landed(it.ground)))
        });
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        self.on_fixed_update.iter_mut().for_each(|hook| hook(cx));
    }

    fn update(&mut self, cx: &mut Cx) {
        self.on_update.iter_mut().for_each(|hook| hook(cx));
    }
}

/// Starts a game that runs an empty [`Lab`] with the default gravity.
pub(super) async fn game_with_gravity() -> Result<Headless, Error> {
    game().headless(Lab::default()).await
}

/// Starts a game that runs an empty [`Lab`] with no gravity.
pub(super) async fn game_without_gravity() -> Result<Headless, Error> {
    let mut game = game_with_gravity().await?;
    game.with_cx(|cx| cx.physics.set_gravity(Vec2::ZERO)).await?;
    Ok(game)
}

pub(super) fn block(left: f32, top: f32, width: f32, height: f32) -> (Transform, Collider) {
    (Transform::at(left + width / 2.0, top + height / 2.0), Collider::rect(width, height))
}

pub(super) fn floor() -> (Transform, Collider) {
    block(-2000.0, FLOOR, 4000.0, 40.0)
}

/// Returns the components of a circle of radius 10.
pub(super) fn ball(x: f32, y: f32, body: Body) -> (Transform, Body, Collider) {
    (Transform::at(x, y), body, Collider::circle(10.0))
}

/// Returns the components of a square of 20 by 20.
pub(super) fn cube(x: f32, y: f32, body: Body) -> (Transform, Body, Collider) {
    (Transform::at(x, y), body, Collider::rect(20.0, 20.0))
}

pub(super) fn moving(x: f32, y: f32) -> Body {
    Body::dynamic().moving(vec2(x, y))
}

#[track_caller]
pub(super) fn assert_at(actual: Vec2, expected: Vec2, within: f32) {
    assert!(actual.distance(expected) <= within, "{actual} is not within {within} of {expected}");
}

/// Shortcuts for a `Headless` that runs a [`Lab`].
pub(super) trait PhysicsHarness {
    async fn with_lab<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Lab, &mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error>;

    async fn with_cx<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error> {
        self.with_lab(|_, cx| f(cx)).await
    }

    async fn spawn(&mut self, components: impl Bundle + Send + 'static) -> Result<Entity, Error> {
        self.with_cx(|cx| cx.world.spawn(components)).await
    }

    async fn get<T: Data + Clone>(&mut self, entity: Entity) -> Result<T, Error> {
        self.with_cx(move |cx| cx.world.get::<T>(entity).unwrap().clone()).await
    }

    async fn edit<T: Data>(
        &mut self,
        entity: Entity,
        f: impl FnOnce(&mut T) + Send + 'static,
    ) -> Outcome {
        self.with_cx(move |cx| f(cx.world.get_mut(entity).unwrap())).await
    }

    /// Returns the entity's position in world coordinates.
    async fn pos(&mut self, entity: Entity) -> Result<Vec2, Error> {
        self.with_cx(move |cx| cx.world.world_transform(entity).unwrap().pos).await
    }

    async fn velocity(&mut self, entity: Entity) -> Result<Vec2, Error> {
        Ok(self.get::<Body>(entity).await?.velocity)
    }

    async fn ground(&mut self, entity: Entity) -> Result<Option<Entity>, Error> {
        self.with_cx(move |cx| cx.physics.ground(entity)).await
    }

    async fn set_time_scale(&mut self, scale: f32) -> Outcome {
        self.with_cx(move |cx| cx.time.set_scale(scale)).await
    }

    /// Removes and returns the events that the entity has received.
    async fn take_events(&mut self, entity: Entity) -> Result<Vec<ContactEvent>, Error> {
        self.with_lab(move |lab, _| {
            lab.events.extract_if(.., |(it, _)| *it == entity).map(|(_, event)| event).collect()
        })
        .await
    }

    /// Returns the normal of the last `Collided` that the entity received.
    async fn last_normal(&mut self, entity: Entity) -> Result<Vec2, Error> {
        self.with_lab(move |lab, _| lab.normals.iter().rfind(|(it, _)| *it == entity).unwrap().1)
            .await
    }
}

impl PhysicsHarness for Headless {
    async fn with_lab<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Lab, &mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error> {
        self.with(f).await
    }
}
