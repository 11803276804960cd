//! The part of physics that every save and every state hash includes.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, vec2};
use greenroom_protocol::Ticks;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{Body, JointId, joint::JointRecord, pending_force::PendingForce};

/// The saved physics state that is neither in the components nor in rapier. It is part of the state
/// hash, so its fields must keep their order and their serde names.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PhysicsState {
    pub(super) gravity: Vec2,
    /// Scene time that has passed, and that no step has simulated yet.
    #[serde(rename = "owed")]
    pub(super) accumulated: Ticks,
    /// The interpolation factor for drawing: 0 draws bodies where they were before the last step,
    /// and 1 where they are after it. It can reach 2, which extrapolates.
    #[serde(rename = "drawn_share")]
    pub(super) interpolation: f32,
    #[serde(rename = "pushes")]
    pub(super) pending_forces: BTreeMap<Entity, PendingForce>,
    pub(super) joints: BTreeMap<JointId, JointRecord>,
    pub(super) last_joint: JointId,
    /// Every pair of entities in contact, stored both as `(a, b)` and as `(b, a)`.
    pub(super) touching: BTreeSet<(Entity, Entity)>,
    /// Maps each entity that is on the ground to the entity that it stands on.
    pub(super) standing: BTreeMap<Entity, Entity>,
    /// Whether `standing` includes dynamic bodies. It does only while `Landed` has a listener.
    pub(super) watches_landings: bool,
}

impl PhysicsState {
    pub(super) fn new() -> Self {
        Self {
            gravity: vec2(0.0, 980.0),
            accumulated: Ticks::ZERO,
            interpolation: 0.0,
            pending_forces: BTreeMap::new(),
            joints: BTreeMap::new(),
            last_joint: JointId::default(),
            touching: BTreeSet::new(),
            standing: BTreeMap::new(),
            watches_landings: false,
        }
    }

    /// The unit vector opposite to gravity, or toward the top of the screen if there is no gravity.
    pub(super) fn up(&self) -> Vec2 {
        // This divides, because `normalize` is not exact even along an axis.
        let up = -self.gravity / self.gravity.length();
        if up.is_finite() { up } else { Vec2::NEG_Y }
    }

    /// Whether gravity acts on the body. A character without gravity moves top-down.
    pub(super) fn has_gravity(&self, body: &Body) -> bool {
        self.gravity * body.gravity_scale != Vec2::ZERO
    }
}
