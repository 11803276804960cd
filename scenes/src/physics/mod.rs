//! A scene's physics, built on rapier. Nothing outside this module names rapier.
//!
//! The components are the source of truth: [`sync`] copies their changes into rapier before each
//! step, and [`step`] runs the step and copies the results back.
//!
//! - [`body`], [`collider`], [`joint`], [`forces`], [`contacts`] and [`probe`] are the public API.
//! - [`simulation`] holds rapier's world, and maps entities to its bodies and colliders.
//! - [`character`] is the character controller, which runs before rapier's step.
//! - [`ccd`] is continuous collision detection, which runs after rapier's step.
//! - [`map_shapes`] and [`map_sync`] make a map solid where bodies and queries need it.
//! - [`shapes`] is geometry that knows nothing of entities.
//! - [`save`] writes and reads the physics of a save, and [`snapshot`] copies it.

mod ancestor_cache;
mod body;
mod ccd;
mod character;
mod check;
mod collider;
mod contacts;
mod debug_draw;
mod error;
mod forces;
mod interpolation;
mod joint;
mod joint_sync;
mod map_shapes;
mod map_sync;
mod pending_force;
mod pose;
mod probe;
mod save;
mod shapes;
mod simulation;
mod snapshot;
mod state;
mod step;
mod sync;

pub use body::Body;
pub(crate) use check::check_components;
pub use collider::Collider;
pub use contacts::{Collided, Landed, Separated, Touching};
pub(crate) use contacts::{ContactEvent, ContactListeners};
use glam::Vec2;
use greenroom_protocol::Ticks;
use hecs::Entity;
pub(crate) use interpolation::Interpolation;
pub use joint::{Joint, JointId};
pub use probe::{Hit, Probe};
pub(crate) use snapshot::PhysicsCopy;

use self::{
    map_shapes::MapShapes,
    pose::{Pose, RANGE_ADVICE},
    simulation::Simulation,
    state::PhysicsState,
};
use crate::outbox::Outbox;

/// The scene's physics: gravity, forces, joints and queries.
///
/// Every step is as long as the game's fixed step. Time scale changes how many steps run.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// let mut game = Game::new("drop").headless(Level).await?;
/// let floor = (Transform::at(0.0, 100.0), Collider::rect(400.0, 20.0));
/// let floor = game.with(|_: &mut Level, cx| cx.world.spawn(floor)).await?;
///
/// let below = |_: &mut Level, cx: &mut Cx| cx.physics.probe().ray(Vec2::ZERO, vec2(0.0, 500.0));
/// let hit = game.with(below).await?.unwrap();
/// assert_eq!((hit.entity, hit.distance.round()), (floor, 90.0));
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct Physics {
    pub(crate) state: PhysicsState,
    /// None until the scene has had a body or a collider.
    simulation: Option<Box<Simulation>>,
    /// Each entity that has a `TileMap`, in order, with its shapes once that has loaded.
    maps: Vec<(Entity, Option<MapShapes>)>,
    /// The entities that the last sync left out, because their components are invalid.
    rejected: Vec<Entity>,
    /// Whether the scene has been warned of a body whose only colliders are on its children.
    has_warned_of_child_colliders: bool,
    /// The length of one physics step.
    step: Ticks,
    /// The scene's dt, which is how long a force that is applied now lasts.
    dt: f32,
    outbox: Outbox,
}

impl Physics {
    /// The scene's gravity, in pixels per second squared.
    pub fn gravity(&self) -> Vec2 {
        self.state.gravity
    }

    /// Sets the scene's gravity. Each scene starts with 980 pixels per second squared, downward.
    #[track_caller]
    pub fn set_gravity(&mut self, gravity: Vec2) {
        if !(Pose { pos: gravity, angle: 0.0 }).is_in_range() {
            self.outbox.misuse(format!("gravity is {gravity}. {RANGE_ADVICE}"));
        } else if gravity != self.state.gravity {
            self.state.gravity = gravity;
            self.simulation.iter_mut().for_each(|simulation| simulation.rapier.wake_up_all(true));
        }
    }

    pub(crate) fn new(step: Ticks, outbox: Outbox) -> Self {
        Self {
            state: PhysicsState::new(),
            simulation: None,
            maps: Vec::new(),
            rejected: Vec::new(),
            has_warned_of_child_colliders: false,
            step,
            dt: 0.0,
            outbox,
        }
    }

    pub(crate) fn set_dt(&mut self, dt: f32) {
        self.dt = dt;
    }

    /// Whether the last sync left the entity out, because its components are invalid.
    pub(crate) fn is_rejected(&self, entity: Entity) -> bool {
        self.rejected.contains(&entity)
    }

    #[inline]
    pub(crate) fn interpolation(&self) -> Interpolation<'_> {
        Interpolation { state: &self.state, simulation: self.simulation.as_deref() }
    }

    /// Removes a dead entity from physics, and returns the entities that are owed a `Separated`
    /// event. Its joints stay until the next sync, which removes all dead joints in one batch.
    pub(crate) fn remove_entity(&mut self, entity: Entity) -> Vec<Entity> {
        self.state.pending_forces.remove(&entity);
        self.state.standing.remove(&entity);
        if let Some(simulation) = &mut self.simulation {
            simulation.remove_object(entity);
        }
        let mut others: Vec<_> = self.contacts(entity).collect();
        others.iter().for_each(|&other| self.state.end_contact(entity, other));
        others.retain(|&other| self.was_reported(entity, other));
        others
    }
}
