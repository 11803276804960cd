//! The aliens, their bombs and their saucer.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    art,
    motion::{Flight, Hitbox, filled_cells, hitboxes},
};
use crate::{
    assets,
    look::{self, AMBER, MINT, ROSE, VIOLET},
    screen::{CENTER, SCREEN},
};

/// Each wave's formation: `m` is a moth, `c` a crab, `j` a jelly and `.` a gap.
pub(super) const WAVES: [&[&str]; 4] = [
    &["..mmmmm..", ".ccccccc.", "jjjjjjjjj", "jjjjjjjjj"],
    &["mm.......mm", "cmm.....mmc", "jccm.m.mccj", ".jjcccccjj.", "...jjjjj..."],
    &[".mmm...mmm.", "cmmmc.cmmmc", "ccccc.ccccc", "jjjjj.jjjjj", ".jjj...jjj."],
    &["m.m.mmm.m.m", "mmmmmmmmmmm", "ccccccccccc", "cjcjcjcjcjc", ".jjjjjjjjj."],
];
const SPACING: Vec2 = vec2(54.0, 42.0);
const TOP_ROW: f32 = 104.0;
/// The distance from the side of the screen at which the fleet turns around.
const MARGIN: f32 = 24.0;
/// How far the fleet moves down at each turn.
const DESCENT: f32 = 21.0;
/// How far the fleet moves between two notes of its marching sound.
const DISTANCE_PER_NOTE: f32 = 30.0;
const MARCH_PITCHES: [f32; 4] = [1.0, 0.89, 0.8, 0.75];

/// An alien in the fleet.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Alien {
    pub(super) reward: u32,
    pub(super) color: Color,
}

/// A bomb that an alien has dropped.
#[derive(Serialize, Deserialize)]
pub struct Bomb;

#[derive(Serialize, Deserialize)]
pub(super) struct Saucer;

/// The movement that all aliens share. They go across the screen, move down at each side, and speed
/// up as their number falls.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Fleet {
    goes_left: bool,
    still_to_descend: f32,
    since_last_note: f32,
    note: usize,
}

impl Fleet {
    pub(super) fn march(&mut self, cx: &mut Cx, speed_factor: f32) {
        let aliens = hitboxes::<Alien>(cx);
        if aliens.is_empty() {
            return;
        }
        let distance = (34.0 + 520.0 / (aliens.len() as f32 + 2.5)) * speed_factor * cx.time.dt();
        let down = self.still_to_descend.min(distance * 2.0);
        let across = if self.goes_left { -distance } else { distance };
        let step = if down > 0.0 { vec2(0.0, down) } else { vec2(across, 0.0) };
        self.still_to_descend -= down;
        for (_, (_, at)) in cx.world.each::<(&Alien, &mut Transform)>() {
            at.pos += step;
        }

        let span = Rect::enclosing(aliens.iter().flat_map(|(_, it)| [it.min, it.max]));
        if MARGIN > if self.goes_left { span.min.x } else { SCREEN.x - span.max.x } {
            self.goes_left = !self.goes_left;
            self.still_to_descend = DESCENT;
        }
        self.since_last_note += distance;
        if self.since_last_note > DISTANCE_PER_NOTE {
            (self.since_last_note, self.note) = (0.0, (self.note + 1) % MARCH_PITCHES.len());
            assets::play(cx, assets::MARCH, MARCH_PITCHES[self.note]);
        }
    }
}

pub(super) fn spawn_formation(cx: &mut Cx, formation: &'static [&str]) {
    for (place, mark) in filled_cells(formation) {
        let (cells, reward, color, rate) = match mark {
            'm' => (art::MOTH, 30, AMBER, 9.0),
            'c' => (art::CRAB, 20, ROSE, 6.0),
            _ => (art::JELLY, 10, MINT, 5.0),
        };
        let at = Transform::from(vec2(CENTER.x, TOP_ROW) + place * SPACING).z(1.0);
        let alien = cx.world.spawn((Alien { reward, color }, at, Hitbox(vec2(38.0, 28.0))));
        // Each column animates at a slightly different rate, so that the rows seem to ripple.
        art::animate(cx, alien, cells, rate + place.x * 0.04);
        let grow_in = cx.timers.tween(0.5 + 0.12 * place.length()).ease(Ease::OutBack);
        grow_in.scale(alien, Vec2::splat(0.1), Vec2::ONE);
    }
}

/// Drops a bomb from a random alien that has no other alien below it.
pub(super) fn drop_bomb(cx: &mut Cx, speed_factor: f32) {
    let aliens: Vec<_> = hitboxes::<Alien>(cx).iter().map(|(_, it)| it.center()).collect();
    let is_clear = |at: &&Vec2| !aliens.iter().any(|it| (it.x - at.x).abs() < 1.0 && it.y > at.y);
    let lowest: Vec<_> = aliens.iter().filter(is_clear).collect();
    let Some(&&from) = cx.rng.choose(&lowest) else { return };
    let (at, size) = (Transform::from(from + vec2(0.0, 14.0)), vec2(9.0, 21.0));
    let bomb = cx.world.spawn((Bomb, at, Hitbox(size), Flight(vec2(0.0, 190.0 * speed_factor))));
    art::animate(cx, bomb, art::BOMB, 14.0);
    look::glow(cx, bomb, size, ROSE, 10.0);
}

pub(super) fn spawn_saucer(cx: &mut Cx) {
    let heading = if cx.rng.chance(0.5) { 1.0 } else { -1.0 };
    let at = Transform::at(CENTER.x - heading * (CENTER.x + 30.0), 66.0).z(1.0);
    let size = vec2(48.0, 24.0);
    let saucer = cx.world.spawn((Saucer, at, Hitbox(size), Flight(vec2(heading * 150.0, 0.0))));
    art::animate(cx, saucer, art::SAUCER, 10.0);
    look::glow(cx, saucer, size * 0.6, VIOLET, 22.0);
    assets::play(cx, assets::WARBLE, 1.0);
}
