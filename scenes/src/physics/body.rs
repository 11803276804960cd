use glam::Vec2;
use rapier2d::dynamics::{RigidBody, RigidBodyType};
use serde::{Deserialize, Serialize};

use super::pose::{MAX_MAGNITUDE, Pose};

/// The cosine of the steepest slope that counts as ground for a dynamic body: about 50°.
pub(super) const MIN_GROUND_COS: f32 = 0.64;

/// Has physics move an entity's `Transform`. Give the entity a `Collider` too, or it hits nothing.
///
/// ```
#[doc = in_a_hook!()]
/// let thrown = Body::dynamic().mass(2.0).moving(vec2(300.0, -400.0));
/// let ball = cx.world.spawn((Transform::at(0.0, 500.0), thrown, Collider::circle(10.0)));
/// cx.world.get_mut::<Body>(ball).unwrap().velocity.x *= -1.0;
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub(super) kind: Kind,
    /// The velocity, in pixels per second. Physics keeps it up to date, and it can be written at
    /// any time.
    pub velocity: Vec2,
    /// The angular velocity, in radians per second, clockwise.
    pub spin: f32,
    pub(super) mass: f32,
    pub(super) gravity_scale: f32,
    damping: f32,
    spin_damping: f32,
    rotation_locked: bool,
    pub(super) ccd: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Dynamic,
    Fixed,
    Kinematic,
    Character(Gait),
}

/// A character's limits for slopes and steps. The type's name appears in the error message for a
/// bad setting.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Gait {
    pub(super) max_slope: f32,
    pub(super) step_height: f32,
}

impl Body {
    /// A body that gravity, forces and contacts move. Writing its `Transform` teleports it.
    pub const fn dynamic() -> Self {
        Self::of(Kind::Dynamic)
    }

    /// A body that physics never moves, such as a wall.
    pub const fn fixed() -> Self {
        Self::of(Kind::Fixed)
    }

    /// A body that only the game moves, through its velocity or its `Transform`. It pushes dynamic
    /// bodies.
    pub const fn kinematic() -> Self {
        Self::of(Kind::Kinematic)
    }

    /// A platformer's walker. It falls, and goes where its velocity says as far as it can: it stops
    /// at walls, follows slopes, climbs steps and rides platforms. It never turns or bounces.
    ///
    /// With no gravity it moves top-down, and slides along walls alike in every direction.
    pub const fn character() -> Self {
        Self::of(Kind::Character(Gait { max_slope: 50_f32.to_radians(), step_height: 8.0 }))
    }

    /// Sets the starting velocity, in pixels per second.
    pub const fn moving(self, velocity: Vec2) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the starting spin, in radians per second, clockwise.
    pub const fn spinning(self, spin: f32) -> Self {
        Self { spin, ..self }
    }

    /// Sets the mass. The default is 1 at any size, so an impulse is then a change of velocity.
    pub const fn mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// Multiplies gravity for this body. 0 makes it float.
    pub const fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Slows a dynamic body as air would. At 1 it loses about two thirds of its speed in a second.
    pub const fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Slows a dynamic body's spin, as [`damping`](Self::damping) slows its velocity.
    pub const fn spin_damping(self, spin_damping: f32) -> Self {
        Self { spin_damping, ..self }
    }

    /// Stops contacts and forces from turning the body.
    pub const fn lock_rotation(self) -> Self {
        Self { rotation_locked: true, ..self }
    }

    /// Turns on continuous collision detection, so that this body and another cannot skip past each
    /// other, however fast either moves. A dynamic body is stopped, and a contact with a sensor, a
    /// kinematic body or a character is reported. Fixed colliders stop any dynamic body without
    /// this.
    pub const fn ccd(self) -> Self {
        Self { ccd: true, ..self }
    }

    /// The steepest slope that a character walks on, in radians. The default is 50°.
    pub const fn max_slope(mut self, radians: f32) -> Self {
        if let Kind::Character(gait) = &mut self.kind {
            gait.max_slope = radians;
        }
        self
    }

    /// The highest step that a character climbs without jumping. The default is 8 pixels.
    pub const fn step_height(mut self, pixels: f32) -> Self {
        if let Kind::Character(gait) = &mut self.kind {
            gait.step_height = pixels;
        }
        self
    }

    const fn of(kind: Kind) -> Self {
        Self {
            kind,
            velocity: Vec2::ZERO,
            spin: 0.0,
            mass: 1.0,
            gravity_scale: 1.0,
            damping: 0.0,
            spin_damping: 0.0,
            rotation_locked: false,
            ccd: false,
        }
    }

    /// The linear and the angular velocity, as a change of pose per second.
    pub(super) fn velocities(&self) -> Pose {
        Pose { pos: self.velocity, angle: self.spin }
    }

    /// Whether the game decides where the body goes, and not rapier's solver.
    pub(super) fn is_controlled(&self) -> bool {
        matches!(self.kind, Kind::Kinematic | Kind::Character(_))
    }

    /// Why the body is invalid, if it is, as the rest of a sentence that starts with its entity's
    /// name.
    pub(super) fn validation_error(&self) -> Option<String> {
        let usable = |amount: f32| (0.0..=MAX_MAGNITUDE).contains(&amount);
        let gait = match self.kind {
            Kind::Character(gait) => [gait.max_slope, gait.step_height],
            _ => [0.0; 2],
        };
        let settings =
            [self.damping, self.spin_damping, self.gravity_scale.abs(), gait[0], gait[1]];
        if !self.velocities().is_in_range() {
            Some(format!("has the velocity {} and the spin {}", self.velocity, self.spin))
        } else if !usable(self.mass) || self.mass < 1.0 / MAX_MAGNITUDE {
            Some(format!("has the mass {}", self.mass))
        } else {
            (!settings.into_iter().all(usable)).then(|| format!("has a bad setting in {self:?}"))
        }
    }

    pub(super) fn configure(&self, body: &mut RigidBody, paused: bool) {
        let body_type = match self.kind {
            Kind::Dynamic if !paused => RigidBodyType::Dynamic,
            Kind::Fixed => RigidBodyType::Fixed,
            // A paused body is not made fixed, which would end its contacts with the level.
            _ => RigidBodyType::KinematicPositionBased,
        };
        body.set_body_type(body_type, true);
        body.set_gravity_scale(self.gravity_scale, true);
        body.set_linear_damping(self.damping);
        body.set_angular_damping(self.spin_damping);
        body.lock_rotations(self.rotation_locked, true);
        if body.is_dynamic() {
            body.set_linvel(self.velocity, true);
            body.set_angvel(self.spin, true);
        }
    }
}
