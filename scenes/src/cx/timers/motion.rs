//! The part of a tween that is plain data: which property it moves, and along what curve.

use std::sync::Arc;

use glam::Vec2;
use greenroom_protocol::Color;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::Ease;
use crate::{
    looks::{Flash, Light, Material, Opacity, Shape, Sprite, Text, TileGrid},
    util::Lerp,
    world::{Transform, World},
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Motion {
    pub(super) property: Option<Property>,
    pub(super) ease: Ease,
    /// Whether each round goes to the end and back, as `NewTween::yoyo` asks.
    pub(super) reverse: bool,
}

/// The property that a tween changes, with its first and last values.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Property {
    Position(Vec2, Vec2),
    Rotation(f32, f32),
    Scale(Vec2, Vec2),
    Color(Color, Color),
    Opacity(f32, f32),
    TextSize(f32, f32),
    Flash(Color, Color),
    Intensity(f32, f32),
    Material(Arc<str>, f32, f32),
}

impl Motion {
    /// How far the value is from its start (0) to its end (1), at this `progress` through a round.
    pub(super) fn amount(&self, progress: f32) -> f32 {
        self.ease.at(if self.reverse { 1.0 - (2.0 * progress - 1.0).abs() } else { progress })
    }
}

impl Property {
    /// Sets the property to the value that is `at` of the way along. The error names the component
    /// that the entity lacks.
    pub(super) fn set(
        &self,
        world: &mut World,
        entity: Entity,
        at: f32,
    ) -> Result<(), &'static str> {
        fn transform(world: &mut World, entity: Entity) -> Result<&mut Transform, &'static str> {
            world.get_mut(entity).ok_or("`Transform`")
        }
        match *self {
            Self::Position(from, to) => transform(world, entity)?.pos = from.lerp_to(to, at),
            Self::Rotation(from, to) => transform(world, entity)?.rotation = from.lerp_to(to, at),
            Self::Scale(from, to) => transform(world, entity)?.scale = from.lerp_to(to, at),
            Self::Opacity(from, to) => world.insert(entity, Opacity(from.lerp_to(to, at))),
            Self::TextSize(from, to) => {
                world.get_mut::<Text>(entity).ok_or("`Text`")?.size = from.lerp_to(to, at);
            }
            Self::Flash(from, to) => world.insert(entity, Flash(from.lerp_to(to, at))),
            Self::Intensity(from, to) => {
                // An easing may overshoot, and a light cannot be negative.
                let intensity = from.lerp_to(to, at).max(0.0);
                world.get_mut::<Light>(entity).ok_or("`Light`")?.intensity = intensity;
            }
            Self::Material(ref name, from, to) => {
                world
                    .get_mut::<Material>(entity)
                    .ok_or("`Material`")?
                    .set(name, from.lerp_to(to, at));
            }
            Self::Color(from, to) => {
                let color = from.lerp_to(to, at);
                let shape = world.get_mut::<Shape>(entity).map(|shape| shape.color = color);
                let text = world.get_mut::<Text>(entity).map(|text| text.color = color);
                let sprite = world.get_mut::<Sprite>(entity).map(|sprite| sprite.color = color);
                let grid = world.get_mut::<TileGrid>(entity).map(|grid| grid.sheet.color = color);
                shape
                    .or(text)
                    .or(sprite)
                    .or(grid)
                    .ok_or("`Sprite`, `TileGrid`, `Shape` or `Text`")?;
            }
        }
        Ok(())
    }

    pub(super) fn is_finite(&self) -> bool {
        match *self {
            Self::Position(from, to) | Self::Scale(from, to) => (to - from).is_finite(),
            Self::Rotation(from, to)
            | Self::Opacity(from, to)
            | Self::TextSize(from, to)
            | Self::Intensity(from, to)
            | Self::Material(_, from, to) => (to - from).is_finite(),
            Self::Color(from, to) | Self::Flash(from, to) => {
                [from, to].iter().all(|c| (c.r + c.g + c.b + c.a).is_finite())
            }
        }
    }
}
