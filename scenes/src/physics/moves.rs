//! How each collider moved in the step that has just run, and which of them can meet.

use glam::Vec2;
use hecs::Entity;
use rapier2d::{
    math::Pose,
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
/// Up to this many jointed bodies stop as one. A long rope would be held up at each of its links.
const LARGEST_ASSEMBLY: usize = 16;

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
        Some(Move { link, body, path: Path { handle, collider, body: sweep_of(link, body) } })
    }

    /// Where the entity's body was when this share of the step had passed.
    pub(super) fn pose_at(&self, entity: Entity, time: f32) -> Option<Pose> {
        let link = self.link(entity)?;
        Some(sweep_of(link, &self.rapier.bodies[link.handle]).transform_at(time))
    }

    /// A dynamic body, and those that hinges and welds tie to it, unless they are many.
    pub(super) fn assembly(&self, entity: Entity) -> Vec<Entity> {
        let (mut found, mut next) = (vec![entity], 0);
        while let Some(link) = found.get(next).and_then(|&it| self.link(it)) {
            let joints = self.rapier.impulse_joints.attached_joints(link.handle);
            // A spring is the one joint that keeps contacts.
            for (a, b, ..) in joints.filter(|(.., joint)| !joint.data.contacts_enabled) {
                let other =
                    self.dynamic_link(&self.rapier.bodies[if a == link.handle { b } else { a }]);
                found.extend(other.map(|it| it.entity).filter(|it| !found.contains(it)));
                if found.len() > LARGEST_ASSEMBLY {
                    return vec![entity];
                }
            }
            next += 1;
        }
        found
    }

    fn dynamic_link(&self, body: &RigidBody) -> Option<&Link> {
        // Its user data is its owner, and an entity with a `Body` owns itself.
        self.link(Entity::from_bits(body.user_data.try_into().ok()?)?).filter(|_| body.is_dynamic())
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
        let fast = self.rapier.active_bodies().filter_map(|(_, body)| {
            self.dynamic_link(body).filter(|link| is_fast(link, body)).map(|link| link.entity)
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

fn sweep_of(link: &Link, body: &RigidBody) -> Sweep {
    let start = if body.is_dynamic() {
        link.pose.to_rapier()
    } else if link.body.is_steered() && !link.role.paused {
        (link.pose - link.lag - link.last_move - link.last_glide).to_rapier()
    } else {
        *body.position()
    };
    Sweep::from_poses(&start, body.position(), body.local_center_of_mass())
}

/// Whether some point of a dynamic body's outline may have moved far in the step.
#[inline]
fn is_fast(link: &Link, body: &RigidBody) -> bool {
    let shift = body.translation().distance(link.pose.pos);
    let is_ball = link.collider.as_ref().is_some_and(|(_, collider)| collider.is_centred_circle());
    let turn = || short_way(body.rotation().angle() - link.pose.angle).abs();
    shift + if is_ball { 0.0 } else { turn() * body.mass_properties().max_extent() } > FAST
}
