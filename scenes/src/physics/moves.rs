//! How each collider moved in the step that has just run, and which of them can meet.

use glam::Vec2;
use hecs::Entity;
use rapier2d::{
    parry::{
        bounding_volume::Aabb,
        query::{self, sweep_toi::Sweep},
    },
    prelude::{ColliderHandle, RigidBody},
};

use super::{
    body::Kind,
    contacts::GROUND,
    hooks::{Level, is_one_way},
    pose::short_way,
    sim::{Link, Sim},
    sweep::{Impact, Path},
};

/// rapier sees a contact from this many pixels away, so a shorter move skips none.
const FAST: f32 = 1.0;

#[derive(Clone, Copy)]
pub(super) struct Move<'a> {
    pub(super) link: &'a Link,
    body: &'a RigidBody,
    pub(super) path: Path<'a>,
}

impl Sim {
    /// These hold between rapier's step and `write_back`, while a dynamic link has its old pose.
    pub(super) fn move_of(&self, handle: ColliderHandle) -> Option<Move<'_>> {
        let link = self.link(self.entity_of(handle)?)?;
        let (body, collider) = (&self.rapier.bodies[link.handle], &self.rapier.colliders[handle]);
        let start = if body.is_dynamic() {
            link.pose.to_rapier()
        } else if link.body.is_steered() && !link.role.paused {
            (link.pose - link.lag - link.last_move - link.last_glide).to_rapier()
        } else {
            *body.position()
        };
        let sweep = Sweep::from_poses(&start, body.position(), body.local_center_of_mass());
        Some(Move { link, body, path: Path { handle, collider, body: sweep } })
    }

    pub(super) fn moves_of(&self, entity: Entity) -> impl Iterator<Item = Move<'_>> {
        let colliders = self.link(entity).into_iter().flat_map(Link::colliders);
        colliders.filter_map(|&(handle, _)| self.move_of(handle))
    }

    /// Of the colliders that may be in the area now.
    pub(super) fn moves_ending_in(&self, area: Aabb) -> impl Iterator<Item = Move<'_>> {
        let near = self.rapier.intersect_aabb_conservative(area, Default::default());
        near.filter_map(|(handle, _)| self.move_of(handle))
    }

    pub(super) fn fast_dynamic_bodies(&self) -> Vec<Entity> {
        let awake = self.rapier.active_bodies().filter(|(_, body)| body.is_dynamic());
        let fast = awake.filter_map(|(_, body)| {
            // A body is its own owner.
            let link = self.link(Entity::from_bits(body.user_data.try_into().ok()?)?)?;
            is_fast(link, body).then_some(link.entity)
        });
        fast.collect()
    }

    /// By the same rules as rapier's contacts.
    pub(super) fn can_meet(&self, a: &Move, b: &Move) -> bool {
        let mut joints = self.rapier.impulse_joints.joints_between(a.link.handle, b.link.handle);
        a.link.role.owner != b.link.role.owner
            && a.path.collider.collision_groups().test(b.path.collider.collision_groups())
            && (a.has_sensor(b) || joints.all(|(_, joint)| joint.data.contacts_enabled))
    }

    /// False for a seam, and for the sides of a one-way platform that stop nothing.
    pub(super) fn is_real(&self, own: &Move, target: &Move, impact: &Impact, up: Vec2) -> bool {
        let holds = |platform: &Move, normal: Vec2| {
            !is_one_way(platform.path.collider) || normal.dot(up) > GROUND && !impact.is_buried
        };
        let (bodies, colliders) = (&self.rapier.bodies, &self.rapier.colliders);
        let level = Level { surfaces: &self.surfaces, bodies, colliders, up };
        let (piece, point, normal) = impact.surface;
        holds(target, impact.normal)
            && holds(own, -impact.normal)
            && !level.is_seam((target.path.handle, piece), own.path.collider, point, normal)
    }

    /// Whether it was in the air at the start of the last step.
    pub(super) fn touches_nothing(&self, entity: Entity) -> bool {
        let colliders = self.link(entity).into_iter().flat_map(Link::colliders);
        let mut pairs = colliders.flat_map(|&(handle, _)| self.rapier.contact_pairs_with(handle));
        !pairs.any(|pair| pair.has_any_active_contact())
    }
}

impl Move<'_> {
    pub(super) fn is_dynamic(&self) -> bool {
        self.body.is_dynamic()
    }

    pub(super) fn is_fixed(&self) -> bool {
        self.body.is_fixed()
    }

    /// For a dynamic body.
    pub(super) fn is_fast(&self) -> bool {
        is_fast(self.link, self.body)
    }

    pub(super) fn shift(&self) -> Vec2 {
        self.path.body.c2 - self.path.body.c1
    }

    pub(super) fn has_sensor(&self, other: &Self) -> bool {
        self.path.collider.is_sensor() || other.path.collider.is_sensor()
    }

    /// Whether rapier keeps the two apart.
    pub(super) fn is_solid_to(&self, other: &Self) -> bool {
        !self.has_sensor(other) && (self.is_dynamic() || other.is_dynamic())
    }

    /// For two that are not solid to each other: whether they hear of it if they cross in a step.
    pub(super) fn hears_crossing(&self, other: &Self) -> bool {
        let is_character = |it: &Self| matches!(it.link.body.kind, Kind::Character(_));
        let is_bullet = |it: &Self| it.link.body.ccd && it.link.body.kind == Kind::Kinematic;
        if !self.has_sensor(other) && (is_character(self) || is_character(other)) {
            // A character goes round what is solid, so its straight path says nothing of that.
            return is_bullet(self) || is_bullet(other);
        }
        self.link.body.ccd
            || other.link.body.ccd
            || self.is_dynamic() && other.is_fixed() && !self.ends_in(other)
    }

    pub(super) fn ends_in(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|it| it.path.collider);
        query::intersection_test(a.position(), a.shape(), b.position(), b.shape())
            .is_ok_and(|test| test.intersecting)
    }
}

/// Whether some point of a dynamic body's outline may have moved far in the step.
#[inline]
fn is_fast(link: &Link, body: &RigidBody) -> bool {
    let shift = body.translation().distance(link.pose.pos);
    let is_ball = link.collider.as_ref().is_some_and(|(_, collider)| collider.is_centred_circle());
    let turn = || short_way(body.rotation().angle() - link.pose.angle).abs();
    shift + if is_ball { 0.0 } else { turn() * body.mass_properties().max_extent() } > FAST
}
