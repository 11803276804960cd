//! A scene that writes down its contacts, and short ways to fill it and to look at it.

use greenroom::{Bundle, Data, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::{Outcome, game};

/// Where the top of [`floor`] is.
pub(super) const FLOOR: f32 = 400.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Heard {
    Collided(Entity),
    Separated(Entity),
    Landed(Entity),
}

type Code = Box<dyn FnMut(&mut Cx) + Send>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Lab {
    heard: Vec<(Entity, Heard)>,
    /// Of every `Collided`, with the entity that heard it.
    normals: Vec<(Entity, Vec2)>,
    #[serde(skip)]
    pub(super) each_frame: Option<Code>,
    #[serde(skip)]
    pub(super) each_step: Option<Code>,
}

impl Scene for Lab {
    const NAME: &str = "lab";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_entity(|lab, _, me, hit: &Collided| {
            lab.heard.push((me, Heard::Collided(hit.other)));
            lab.normals.push((me, hit.normal));
        });
        wire.on_entity(|lab, _, me, it: &Separated| {
            lab.heard.push((me, Heard::Separated(it.other)))
        });
        wire.on_entity(|lab, _, me, it: &Landed| lab.heard.push((me, Heard::Landed(it.ground))));
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        self.each_step.iter_mut().for_each(|code| code(cx));
    }

    fn update(&mut self, cx: &mut Cx) {
        self.each_frame.iter_mut().for_each(|code| code(cx));
    }
}

pub(super) async fn lab() -> Result<Headless, Error> {
    game().headless(Lab::default()).await
}

/// A lab with no gravity.
pub(super) async fn space() -> Result<Headless, Error> {
    let mut game = lab().await?;
    game.act(|cx| cx.physics.set_gravity(Vec2::ZERO)).await?;
    Ok(game)
}

pub(super) fn block(left: f32, top: f32, width: f32, height: f32) -> (Transform, Collider) {
    (Transform::at(left + width / 2.0, top + height / 2.0), Collider::rect(width, height))
}

pub(super) fn floor() -> (Transform, Collider) {
    block(-2000.0, FLOOR, 4000.0, 40.0)
}

/// Of radius 10.
pub(super) fn ball(x: f32, y: f32, body: Body) -> (Transform, Body, Collider) {
    (Transform::at(x, y), body, Collider::circle(10.0))
}

/// 20 by 20.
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

pub(super) trait InLab {
    async fn lab<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Lab, &mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error>;

    async fn act<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error> {
        self.lab(|_, cx| f(cx)).await
    }

    async fn spawn(&mut self, components: impl Bundle + Send + 'static) -> Result<Entity, Error> {
        self.act(|cx| cx.world.spawn(components)).await
    }

    async fn get<T: Data + Clone>(&mut self, entity: Entity) -> Result<T, Error> {
        self.act(move |cx| cx.world.get::<T>(entity).unwrap().clone()).await
    }

    async fn edit<T: Data>(
        &mut self,
        entity: Entity,
        f: impl FnOnce(&mut T) + Send + 'static,
    ) -> Outcome {
        self.act(move |cx| f(cx.world.get_mut(entity).unwrap())).await
    }

    /// In the world.
    async fn pos(&mut self, entity: Entity) -> Result<Vec2, Error> {
        self.act(move |cx| cx.world.world_transform(entity).unwrap().pos).await
    }

    async fn velocity(&mut self, entity: Entity) -> Result<Vec2, Error> {
        Ok(self.get::<Body>(entity).await?.velocity)
    }

    async fn ground(&mut self, entity: Entity) -> Result<Option<Entity>, Error> {
        self.act(move |cx| cx.physics.ground(entity)).await
    }

    async fn scale(&mut self, scale: f32) -> Outcome {
        self.act(move |cx| cx.time.set_scale(scale)).await
    }

    /// What the entity has heard since this was last asked.
    async fn heard(&mut self, entity: Entity) -> Result<Vec<Heard>, Error> {
        self.lab(move |lab, _| {
            lab.heard.extract_if(.., |(it, _)| *it == entity).map(|(_, heard)| heard).collect()
        })
        .await
    }

    /// Of the last `Collided` that the entity heard.
    async fn normal(&mut self, entity: Entity) -> Result<Vec2, Error> {
        self.lab(move |lab, _| lab.normals.iter().rfind(|(it, _)| *it == entity).unwrap().1).await
    }
}

impl InLab for Headless {
    async fn lab<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Lab, &mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error> {
        self.with(f).await
    }
}
