use std::sync::Arc;

use glam::{Vec2, vec2};
use hecs::Entity;
use rapier2d::{
    parry::shape::{Compound, TriMesh},
    prelude::{
        ActiveCollisionTypes, ActiveEvents, CoefficientCombineRule, ColliderBuilder, Group,
        InteractionGroups, InteractionTestMode, SharedShape,
    },
};
use serde::{Deserialize, Serialize};

use super::{
    hooks,
    pose::{LARGEST, Pose},
};
use crate::looks::Shape;

/// The smallest size that physics can tell from none.
const SMALLEST: f32 = 0.01;

/// What an entity hits with. Without a `Body` it stands where its `Transform` puts it.
///
/// ```
#[doc = in_a_hook!()]
/// cx.world.spawn((Transform::at(480.0, 530.0), Collider::rect(960.0, 20.0).friction(0.9)));
/// cx.world.spawn((Transform::at(900.0, 490.0), Collider::circle(30.0).sensor()));
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collider {
    form: Form,
    pub(super) offset: Vec2,
    friction: f32,
    bounce: f32,
    pub(super) sensor: bool,
    one_way: bool,
    layers: u32,
    hits: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    Rect(Vec2),
    Capsule(Vec2),
    Polygon(Arc<[Vec2]>),
}

impl Collider {
    /// A rectangle.
    pub fn rect(width: f32, height: f32) -> Self {
        Self::of(Form::Rect(vec2(width, height)))
    }

    /// A circle.
    pub fn circle(radius: f32) -> Self {
        Self::capsule(radius * 2.0, radius * 2.0)
    }

    /// A rectangle whose shorter sides are half circles.
    pub fn capsule(width: f32, height: f32) -> Self {
        Self::of(Form::Capsule(vec2(width, height)))
    }

    /// A polygon through points relative to the entity. It may be concave, but not cross itself.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::of(Form::Polygon(points.into_iter().collect()))
    }

    /// Moved this far from the entity's position.
    pub fn offset(self, x: f32, y: f32) -> Self {
        Self { offset: vec2(x, y), ..self }
    }

    /// 0 is ice, and the default is 0.5. In a contact, the lower of the two counts.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// 0, the default, does not bounce, and 1 keeps all its speed. The higher of two counts.
    pub fn bounce(self, restitution: f32) -> Self {
        Self { bounce: restitution, ..self }
    }

    /// Reports contacts but stops nothing.
    pub fn sensor(self) -> Self {
        Self { sensor: true, ..self }
    }

    /// A platform that stops only what comes down onto its top.
    pub fn one_way(self) -> Self {
        Self { one_way: true, ..self }
    }

    /// The layers that it is on, one for each bit. The default is the first layer, `1`.
    pub fn layers(self, bits: u32) -> Self {
        Self { layers: bits, ..self }
    }

    /// The layers that it meets, all by default. Two colliders touch if each hits the other.
    pub fn hits(self, bits: u32) -> Self {
        Self { hits: bits, ..self }
    }

    fn of(form: Form) -> Self {
        Self {
            form,
            offset: Vec2::ZERO,
            friction: 0.5,
            bounce: 0.0,
            sensor: false,
            one_way: false,
            layers: 1,
            hits: u32::MAX,
        }
    }

    pub(super) fn groups(&self) -> InteractionGroups {
        groups(self.layers, self.hits)
    }

    /// Its geometry, or what is wrong with it, to follow an entity's name.
    pub(super) fn geometry(&self) -> Result<SharedShape, String> {
        let usable = |size: Vec2| [size.x, size.y].iter().all(|x| (SMALLEST..=LARGEST).contains(x));
        let settings = [self.friction, self.bounce, self.offset.x.abs(), self.offset.y.abs()];
        if !settings.iter().all(|amount| (0.0..=LARGEST).contains(amount)) {
            return Err(format!("has a bad friction, bounce or offset in {self:?}"));
        }
        match self.form {
            Form::Rect(size) | Form::Capsule(size) if !usable(size) => {
                Err(format!("has a collider of size {size}"))
            }
            Form::Rect(size) => Ok(SharedShape::cuboid(size.x / 2.0, size.y / 2.0)),
            Form::Capsule(size) if size.x == size.y => Ok(SharedShape::ball(size.x / 2.0)),
            Form::Capsule(size) => {
                let end = (size - size.min_element()) / 2.0;
                Ok(SharedShape::capsule(-end, end, size.min_element() / 2.0))
            }
            Form::Polygon(ref points) => polygon(points)
                .ok_or_else(|| "has a polygon collider that is flat or crosses itself".into()),
        }
    }

    pub(super) fn build(
        &self,
        entity: Entity,
        owner: Entity,
        mass: f32,
    ) -> Result<ColliderBuilder, String> {
        let all_but_two_fixed = ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED;
        let mark = if self.one_way { hooks::ONE_WAY } else { 0 };
        Ok(ColliderBuilder::new(self.geometry()?)
            .user_data(u128::from(entity.to_bits().get()) | mark)
            .translation(self.offset)
            .mass(mass)
            .friction(self.friction)
            .friction_combine_rule(CoefficientCombineRule::Min)
            .restitution(self.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .sensor(self.sensor)
            .collision_groups(self.groups())
            .active_collision_types(all_but_two_fixed)
            .active_events(ActiveEvents::COLLISION_EVENTS)
            .active_hooks(hooks::needed(self.one_way, owner != entity)))
    }

    /// The same form, to draw.
    pub(super) fn shape(&self) -> Shape {
        match &self.form {
            Form::Rect(size) => Shape::rect(size.x, size.y),
            Form::Capsule(size) => Shape::capsule(size.x, size.y),
            Form::Polygon(points) => Shape::polygon(points.iter().copied()),
        }
    }
}

pub(super) fn groups(layers: u32, hits: u32) -> InteractionGroups {
    let (layers, hits) = (Group::from_bits_retain(layers), Group::from_bits_retain(hits));
    InteractionGroups::new(layers, hits, InteractionTestMode::And)
}

fn crosses_itself(points: &[Vec2]) -> bool {
    let edge = |at: usize| [points[at], points[(at + 1) % points.len()]];
    let parts = |[from, to]: [Vec2; 2], ends: [Vec2; 2]| {
        let [a, b] = ends.map(|end| (to - from).perp_dot(end - from));
        a.min(b) < 0.0 && a.max(b) > 0.0
    };
    let cross = |a, b| parts(edge(a), edge(b)) && parts(edge(b), edge(a));
    (0..points.len()).any(|a| (a + 2..points.len()).any(|b| cross(a, b)))
}

/// One convex piece if that will do, and otherwise several.
fn polygon(points: &[Vec2]) -> Option<SharedShape> {
    let mut points = points.to_vec();
    points.dedup();
    if points.first() == points.last() {
        points.pop();
    }
    let corner = |at: usize| points[at % points.len()];
    let from_first = |at: usize| corner(at) - points[0];
    let area: f32 = (0..points.len()).map(|at| from_first(at).perp_dot(from_first(at + 1))).sum();
    let sane = points.iter().all(|&pos| Pose { pos, angle: 0.0 }.is_sane());
    (sane && area.abs() >= SMALLEST && !crosses_itself(&points)).then_some(())?;
    let turn = |at: usize| (corner(at + 1) - corner(at)).perp_dot(corner(at + 2) - corner(at + 1));
    if (0..points.len()).all(|at| turn(at) * area >= 0.0) {
        return SharedShape::convex_hull(&points);
    }
    if area < 0.0 {
        points.reverse();
    }
    Compound::decompose_trimesh(&TriMesh::from_polygon(points)?).map(SharedShape::new)
}
