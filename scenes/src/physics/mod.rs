//! A scene's physics. Nothing outside this module names rapier.
//!
//! Components are the truth: [`sync`] copies changes from them into rapier before each step, and
//! [`step`] copies the results back.

mod ancestry;
mod body;
mod capture;
mod ccd;
mod character;
mod collider;
mod contacts;
mod crossings;
mod forces;
mod hooks;
mod joint;
mod layout4;
mod mover;
mod moves;
mod normals;
mod obstacle;
mod outlines;
mod pieces;
mod placing;
mod platforming;
mod polygon;
mod pose;
mod probe;
mod problem;
mod pushers;
mod removal;
mod seams;
mod senses;
mod sim;
mod step;
mod sweep;
mod sync;
mod tiles;
mod top_down;

use std::collections::{BTreeMap, BTreeSet};

pub use body::Body;
pub use collider::Collider;
pub use contacts::{Collided, Landed, Separated, Touching};
pub(crate) use contacts::{ContactEvent, ContactListeners};
use glam::{Vec2, vec2};
use greenroom_protocol::Ticks;
use hecs::Entity;
pub use joint::{Joint, JointId};
pub use probe::{Hit, Probe};
use serde::{Deserialize, Serialize};

use self::{
    body::Kind,
    forces::Push,
    joint::Joined,
    pose::{Pose, SANE_NUMBERS},
    sim::Sim,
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
    sim: Option<Box<Sim>>,
    /// The entities whose components cannot be simulated, as of the last sync.
    rejected: Vec<Entity>,
    /// Whether it has warned of a body whose only colliders are on its children.
    has_warned: bool,
    step: Ticks,
    /// The scene's dt, which is how long a force that is applied now lasts.
    dt: f32,
    outbox: Outbox,
}

/// All that is not in the components and not rapier's own.
#[derive(Serialize, Deserialize)]
pub(crate) struct PhysicsState {
    gravity: Vec2,
    /// The scene's time that no step has covered yet.
    owed: Ticks,
    /// How far between the last two steps bodies are drawn.
    drawn_share: f32,
    pushes: BTreeMap<Entity, Push>,
    joints: BTreeMap<JointId, Joined>,
    last_joint: JointId,
    /// Each contact, from both sides.
    touching: BTreeSet<(Entity, Entity)>,
    /// Who stands on what.
    standing: BTreeMap<Entity, Entity>,
    /// Whether `standing` covers dynamic bodies, as it does only while `Landed` has a listener.
    watches_landings: bool,
}

impl Physics {
    /// In pixels per second squared.
    pub fn gravity(&self) -> Vec2 {
        self.state.gravity
    }

    /// Each scene starts with 980 down.
    #[track_caller]
    pub fn set_gravity(&mut self, gravity: Vec2) {
        if !(Pose { pos: gravity, angle: 0.0 }).is_sane() {
            self.outbox.misuse(format!("gravity is {gravity}. {SANE_NUMBERS}"));
        } else if gravity != self.state.gravity {
            self.state.gravity = gravity;
            self.sim.iter_mut().for_each(|sim| sim.rapier.wake_up_all(true));
        }
    }

    pub(crate) fn new(step: Ticks, outbox: Outbox) -> Self {
        let state = PhysicsState {
            gravity: vec2(0.0, 980.0),
            owed: Ticks::ZERO,
            drawn_share: 0.0,
            pushes: BTreeMap::new(),
            joints: BTreeMap::new(),
            last_joint: JointId::default(),
            touching: BTreeSet::new(),
            standing: BTreeMap::new(),
            watches_landings: false,
        };
        Self { state, sim: None, rejected: Vec::new(), has_warned: false, step, dt: 0.0, outbox }
    }

    pub(crate) fn set_dt(&mut self, dt: f32) {
        self.dt = dt;
    }

    pub(crate) fn is_rejected(&self, entity: Entity) -> bool {
        self.rejected.contains(&entity)
    }

    /// How far behind its `Transform` a body is drawn, so that it moves evenly between steps.
    #[inline]
    pub(crate) fn interpolation_lag(&self, entity: Entity) -> Pose {
        let link = |entity| self.sim.as_ref()?.link(entity);
        let (Some(own), rest) = (link(entity), 1.0 - self.state.drawn_share) else {
            return Pose::ZERO;
        };
        let mut behind = own.last_move * rest;
        if let Kind::Character(_) = own.body.kind
            && self.state.pulls(&own.body)
            && let Some(platform) = self.state.standing.get(&entity).copied().and_then(link)
        {
            // A gliding platform is drawn at its `Transform`, ahead of physics, so its rider is too.
            let ahead = platform.lag + platform.last_glide * rest;
            behind.pos -= ahead.pos + (own.pose.pos - platform.pose.pos).perp() * ahead.angle;
        }
        behind
    }

    /// Drops all that concerns a dead entity, but for its joints, which the next sync drops together.
    /// Returns those who know that they touch it.
    pub(crate) fn remove_entity(&mut self, entity: Entity) -> Vec<Entity> {
        self.state.pushes.remove(&entity);
        self.state.standing.remove(&entity);
        if let Some(sim) = &mut self.sim {
            sim.unlink(entity);
        }
        let mut others: Vec<_> = self.contacts(entity).collect();
        others.iter().for_each(|&other| self.state.part(entity, other));
        others.retain(|&other| self.was_reported(entity, other));
        others
    }
}

impl PhysicsState {
    /// Against gravity, or toward the top of the screen if there is none.
    fn up(&self) -> Vec2 {
        // A division, since `normalize` is not exact even along an axis.
        let up = -self.gravity / self.gravity.length();
        if up.is_finite() { up } else { Vec2::NEG_Y }
    }
}
