//! Skeletons and their king, who find their way round walls, water and pillars.

use greenroom::{CastsShadow, Light, TileMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    assets::{BONE, FLAME, KING, SKELETON, SPIRIT},
    combat::{FOOT_RADIUS, Struck, dissolve, make_walker, position, show_hit, walk},
    hero::{Adventurer, Touched},
    loot::drop_loot,
    props::Obstacle,
    quest::Item,
};
use crate::{
    Difficulty,
    assets::{BLAST, HIT, play},
};

/// It wakes when a hero is this near, and does not sleep again.
const HEARING: f32 = 84.0;

/// An enemy in the crypt. A map's object gives its kind and what it holds.
#[derive(Clone, Serialize, Deserialize)]
pub struct Enemy {
    kind: Kind,
    holds: Option<Item>,
    #[serde(default)]
    is_awake: bool,
    /// The point that it walks to until `planning` ends.
    #[serde(default)]
    waypoint: Vec2,
    #[serde(default)]
    planning: TimerId,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Skeleton,
    King,
}

struct Stats {
    sprite: &'static str,
    health: f32,
    speed: f32,
    knock_back: f32,
}

impl Kind {
    fn stats(self) -> Stats {
        match self {
            Self::Skeleton => {
                Stats { sprite: SKELETON, health: 9.0, speed: 38.0, knock_back: 230.0 }
            }
            Self::King => Stats { sprite: KING, health: 36.0, speed: 46.0, knock_back: 170.0 },
        }
    }
}

impl Behaviour for Enemy {
    fn wire(wire: &mut BehaviourWire<Self>) {
        wire.on(|enemy, cx, me, struck: &Struck| {
            let damage = cx.rng.range(3..6_u8);
            enemy.is_awake = true;
            show_hit(cx, me, struck.away * enemy.kind.stats().knock_back, damage, BONE);
            play(cx, HIT, 1.0);
            cx.hurt(me, damage.into());
        });
        wire.on(|enemy, cx, me, _: &Died| {
            play(cx, BLAST, 1.4);
            drop_loot(cx, me, enemy.holds);
            dissolve(cx, me, if enemy.kind == Kind::King { SPIRIT } else { FLAME });
        });
    }

    fn added(&mut self, cx: &mut Cx, me: Entity) {
        make_walker(cx, me, self.kind.stats().sprite);
        cx.world.insert(me, Health::new(self.kind.stats().health));
        match self.kind {
            Kind::Skeleton => cx.world.insert(me, CastsShadow),
            Kind::King => {
                let gaze = Light::cone(170.0, 1.1).color(SPIRIT).intensity(0.9).shadows(2.0);
                let gaze = cx.world.spawn((Transform::default().rotated(Vec2::Y.to_angle()), gaze));
                cx.world.set_parent(gaze, me);
            }
        }
    }

    fn fixed_update(&mut self, cx: &mut Cx, me: Entity) {
        let at = position(cx, me);
        let nearest = Adventurer::all(cx)
            .into_iter()
            .min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at)));
        self.is_awake |= nearest.is_some_and(|(_, hero)| hero.distance(at) < HEARING);
        let Some((hero, goal)) = nearest.filter(|_| self.is_awake) else {
            return walk(cx, me, Vec2::ZERO);
        };
        if !cx.timers.is_running(self.planning) || at.distance(self.waypoint) < 2.0 {
            self.planning = cx.timers.after(0.2, ());
            self.waypoint = next_waypoint(cx, at, goal).unwrap_or(goal);
        }
        let speed = self.kind.stats().speed * Difficulty::chosen(cx).speed_factor();
        walk(cx, me, (self.waypoint - at).normalize_or_zero() * speed);
        for child in Vec::from_iter(cx.world.children(me)) {
            if let Some((gaze, _)) = cx.world.one::<(&mut Transform, &Light)>(child) {
                let (now, wanted) =
                    (Vec2::from_angle(gaze.rotation), (goal - at).normalize_or(Vec2::Y));
                gaze.rotation += now.angle_to(wanted) * 0.08;
            }
        }
        if at.distance(goal) < 2.0 * FOOT_RADIUS + 1.5 {
            cx.events.emit_on(hero, Touched { away: (goal - at).normalize_or(Vec2::Y) });
        }
    }
}

/// The centre of the next cell on the way from one point to another. `None` if it is the last, or
/// there is no way. What stands fixed on a cell blocks it, as a solid tile does.
pub fn next_waypoint(cx: &Cx, from: Vec2, to: Vec2) -> Option<Vec2> {
    let (_, map) = cx.world.iter::<&TileMap>().next()?;
    let (start, end) = (map.cell_at("Floor", from)?, map.cell_at("Floor", to)?);
    let obstacles = cx.world.iter::<With<&Transform, &Obstacle>>();
    let blocked = Vec::from_iter(obstacles.filter_map(|(_, at)| map.cell_at("Floor", at.pos)));
    let cost = |cell| (cell == end || !blocked.contains(&cell)).then_some(1);
    let path = map.path("Floor", start, end).diagonals().cost(cost).find()?;
    path.into_iter()
        .find(|&cell| cell != start)
        .filter(|&cell| cell != end)
        .and_then(|it| map.cell_center("Floor", it))
}
