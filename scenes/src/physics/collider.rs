use std::sync::Arc;

use glam::{Vec2, vec2};
use hecs::Entity;
use rapier2d::{
    parry::shape::ConvexPolygon,
    prelude::{
        ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder,
        Group, InteractionGroups, InteractionTestMode, SharedShape,
    },
};
use serde::{Deserialize, Serialize};

use super::{
    error::ComponentError,
    pose::{MAX_MAGNITUDE, Pose},
    shapes::convex_decomposition::{convex_pieces, signed_area},
};
use crate::looks::Shape;

/// The smallest size, in pixels, that physics can tell from zero.
const MIN_SIZE: f32 = 0.01;

/// The bit of a rapier collider's user data that marks it as one-way. The lower bits are its
/// entity.
pub(super) const ONE_WAY_BIT: u128 = 1 << 64;

/// The shape with which an entity collides. Without a `Body` it stands where its `Transform` puts
/// it.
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
    Compound(Arc<[Collider]>),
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

    /// Several shapes that act as one collider. They may overlap.
    ///
    /// A part has a shape and an [`offset`](Self::offset). Every other setting goes on the whole.
    ///
    /// ```
    #[doc = in_a_hook!()]
    /// let head = Collider::rect(24.0, 12.0).offset(0.0, -25.0);
    /// let hammer = Collider::compound([Collider::rect(6.0, 50.0), head]).bounce(0.2);
    /// cx.world.spawn((Transform::at(100.0, 0.0), Body::dynamic(), hammer));
    /// # });
    /// ```
    pub fn compound(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match &part.form {
                Form::Compound(inner) if part.is_plain() => {
                    let moved = |it: &Self| Self { offset: part.offset + it.offset, ..it.clone() };
                    flat.extend(inner.iter().map(moved));
                }
                _ => flat.push(part),
            }
        }
        Self::of(Form::Compound(flat.into()))
    }

    /// Moves the shape this far from the entity's position.
    pub fn offset(self, x: f32, y: f32) -> Self {
        Self { offset: vec2(x, y), ..self }
    }

    /// Sets the friction: 0 is ice, and the default is 0.5. A contact uses the lower of the two
    /// colliders' values.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets how much it bounces: 0, the default, is not at all, and 1 keeps all the speed. A
    /// contact uses the higher of the two colliders' values.
    pub fn bounce(self, restitution: f32) -> Self {
        Self { bounce: restitution, ..self }
    }

    /// Makes it a sensor, which reports contacts but stops nothing.
    pub fn sensor(self) -> Self {
        Self { sensor: true, ..self }
    }

    /// Makes it a one-way platform, which stops only what comes down onto its top.
    pub fn one_way(self) -> Self {
        Self { one_way: true, ..self }
    }

    /// Sets the layers that it is on, one for each bit. The default is the first layer, `1`.
    pub fn layers(self, bits: u32) -> Self {
        Self { layers: bits, ..self }
    }

    /// Sets the layers that it collides with, all by default. Two colliders touch only if each hits
    /// a layer of the other.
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

    /// Whether both are compounds with the very same list of parts, which is quick to tell.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        matches!((&self.form, &other.form), (Form::Compound(a), Form::Compound(b)) if Arc::ptr_eq(a, b))
    }

    /// Whether every setting but the shape and the offset has its default value.
    fn is_plain(&self) -> bool {
        let settings =
            |it: &Self| (it.friction, it.bounce, it.sensor, it.one_way, it.layers, it.hits);
        settings(self) == settings(&Self::rect(1.0, 1.0))
    }

    /// A centred circle covers the same area however its body rotates.
    #[inline]
    pub(super) fn is_centred_circle(&self) -> bool {
        matches!(self.form, Form::Capsule(size) if size.x == size.y) && self.offset == Vec2::ZERO
    }

    /// Builds rapier's shape for the collider, without the collider's own offset.
    pub(super) fn geometry(&self) -> Result<SharedShape, ComponentError> {
        let mut pieces = Vec::new();
        self.add_pieces(Vec2::ZERO, &mut pieces)?;
        match &pieces[..] {
            [] => Err(("has a compound collider with no parts".into(), "Give it a part").into()),
            [(at, only)] if at.translation == Vec2::ZERO => Ok(only.clone()),
            _ => Ok(SharedShape::compound(pieces)),
        }
    }

    fn add_pieces(
        &self,
        at: Vec2,
        pieces: &mut Vec<(rapier2d::math::Pose, SharedShape)>,
    ) -> Result<(), ComponentError> {
        let usable =
            |size: Vec2| [size.x, size.y].iter().all(|x| (MIN_SIZE..=MAX_MAGNITUDE).contains(x));
        let Self { friction, bounce, offset, .. } = *self;
        let settings = [friction, bounce, offset.x.abs(), offset.y.abs()];
        if !settings.iter().all(|amount| (0.0..=MAX_MAGNITUDE).contains(amount)) {
            let settings = format!("the friction {friction}, bounce {bounce} and offset {offset}");
            return Err(format!("has a collider with {settings}").into());
        }
        let mut add = |shape| pieces.push((rapier2d::math::Pose::from_translation(at), shape));
        match self.form {
            Form::Rect(size) | Form::Capsule(size) if !usable(size) => {
                return Err(format!("has a collider of size {size}").into());
            }
            Form::Rect(size) => add(SharedShape::cuboid(size.x / 2.0, size.y / 2.0)),
            Form::Capsule(size) if size.x == size.y => add(SharedShape::ball(size.x / 2.0)),
            Form::Capsule(size) => {
                let end = (size - size.min_element()) / 2.0;
                add(SharedShape::capsule(-end, end, size.min_element() / 2.0));
            }
            Form::Polygon(ref points) => polygon_pieces(points)?.into_iter().for_each(add),
            Form::Compound(ref parts) if !parts.iter().all(Self::is_plain) => {
                let what = "has a compound collider with a part that has a setting of its own";
                let remedy = "Give a part only an `offset`, and put other settings on the whole";
                return Err((what.into(), remedy).into());
            }
            Form::Compound(ref parts) => {
                parts.iter().try_for_each(|part| part.add_pieces(at + part.offset, pieces))?;
            }
        }
        Ok(())
    }

    pub(super) fn build(
        &self,
        entity: Entity,
        owner: Entity,
        mass: f32,
    ) -> Result<ColliderBuilder, ComponentError> {
        let all_but_two_fixed = ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED;
        let mark = if self.one_way { ONE_WAY_BIT } else { 0 };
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
            .active_hooks(active_hooks(self.one_way, owner != entity)))
    }

    /// The corners of each part, relative to the entity. A curve becomes short straight sides.
    pub(crate) fn outlines(&self) -> Vec<Vec<Vec2>> {
        const SIDES_OF_A_CIRCLE: u8 = 16;
        let mut outlines = match &self.form {
            Form::Rect(size) => {
                let signs = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
                vec![signs.map(|sign| sign * *size / 2.0).into()]
            }
            Form::Capsule(size) => {
                let radius = size.min_element() / 2.0;
                let corner = |nth: u8| {
                    let turn = (f32::from(nth) + 0.5) / f32::from(SIDES_OF_A_CIRCLE);
                    let outward = Vec2::from_angle(turn * std::f32::consts::TAU);
                    outward.signum() * (*size / 2.0 - radius) + outward * radius
                };
                vec![(0..SIDES_OF_A_CIRCLE).map(corner).collect()]
            }
            Form::Polygon(points) => vec![points.to_vec()],
            Form::Compound(parts) => parts.iter().flat_map(Self::outlines).collect(),
        };
        outlines.iter_mut().flatten().for_each(|point| *point += self.offset);
        outlines
    }

    /// The collider as drawable shapes, each with its offset from the entity.
    pub(super) fn shapes(&self) -> Vec<(Vec2, Shape)> {
        let shape = match &self.form {
            Form::Rect(size) => Shape::rect(size.x, size.y),
            Form::Capsule(size) => Shape::capsule(size.x, size.y),
            Form::Polygon(points) => Shape::polygon(points.iter().copied()),
            Form::Compound(parts) => {
                let shapes = parts.iter().flat_map(Self::shapes);
                return shapes.map(|(offset, shape)| (self.offset + offset, shape)).collect();
            }
        };
        vec![(self.offset, shape)]
    }
}

pub(super) fn groups(layers: u32, hits: u32) -> InteractionGroups {
    let (layers, hits) = (Group::from_bits_retain(layers), Group::from_bits_retain(hits));
    InteractionGroups::new(layers, hits, InteractionTestMode::And)
}

/// The rapier hooks that a collider needs, apart from the one for seams. It gets no others, because
/// rapier skips its fast paths for a collider that has any.
fn active_hooks(one_way: bool, is_part: bool) -> ActiveHooks {
    let mut hooks = ActiveHooks::empty();
    hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, one_way);
    hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, one_way || is_part);
    hooks.set(ActiveHooks::FILTER_INTERSECTION_PAIR, is_part);
    hooks
}

pub(super) fn is_one_way(collider: &rapier2d::prelude::Collider) -> bool {
    collider.user_data & ONE_WAY_BIT != 0
}

fn polygon_pieces(points: &[Vec2]) -> Result<Vec<SharedShape>, ComponentError> {
    if let Some(bad) = points.iter().find(|&&pos| !Pose { pos, angle: 0.0 }.is_in_range()) {
        return Err(format!("has a polygon collider with the point {bad}").into());
    }
    let pieces = convex_pieces(points).map_err(|near| {
        let what = format!("has a polygon collider that crosses itself near {near:.1}");
        (what, "Give its points in order round its outline")
    })?;
    let shapes = pieces.into_iter().filter_map(ConvexPolygon::from_convex_polyline_unmodified);
    let shapes: Vec<_> = shapes.map(SharedShape::new).collect();
    if shapes.is_empty() || 2.0 * signed_area(points).abs() < f64::from(MIN_SIZE) {
        let remedy = "Give it three or more points that are not in a line";
        return Err(("has a polygon collider that is flat".into(), remedy).into());
    }
    Ok(shapes)
}
