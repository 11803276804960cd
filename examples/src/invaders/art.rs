//! The sprite sheet's layout, and the functions that spawn scenery and explosions from it.

use std::ops::Range;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{assets, look::SNOW, screen::CENTER};

/// The width on the screen of one pixel of the art.
pub(super) const PIXEL_SCALE: f32 = 3.0;
/// The side of a cell of the sprite sheet, in pixels of the art.
const CELL: f32 = 16.0;

pub(super) const JELLY: Range<u32> = 0..4;
pub(super) const CRAB: Range<u32> = 4..8;
pub(super) const MOTH: Range<u32> = 8..12;
pub(super) const CANNON: Range<u32> = 12..16;
pub(super) const BOMB: Range<u32> = 16..20;
pub(super) const SAUCER: Range<u32> = 20..24;
const BLAST: Range<u32> = 24..30;
pub(super) const SHOT: u32 = 30;
pub(super) const TWIN_SHOT: u32 = 31;
/// A brick's stages of damage, from whole to nearly destroyed.
pub(super) const BRICK: Range<u32> = 32..35;
pub(super) const GIFT: Range<u32> = 36..40;

#[derive(Serialize, Deserialize)]
struct Blast;

/// Makes the scene destroy each explosion when its animation ends.
pub(super) fn wire<S: Scene>(wire: &mut Wire<S>) {
    wire.tagged::<Blast>().on(|_, cx, blast, _: &AnimationEnded| cx.world.destroy(blast));
}

pub(super) fn sprite(cx: &mut Cx, cell: u32) -> Sprite {
    let sheet = Sprite::new(cx.assets.texture(assets::INVADERS_SPRITES)).sheet(CELL, CELL);
    sheet.cell(cell).size(CELL * PIXEL_SCALE, CELL * PIXEL_SCALE).filter(Filter::Nearest)
}

/// Gives the entity a sprite that loops through these cells.
pub(super) fn animate(cx: &mut Cx, entity: Entity, cells: Range<u32>, per_second: f32) {
    let sprite = sprite(cx, cells.start);
    cx.world.insert(entity, sprite);
    cx.animate(entity, Animation::new(cells, per_second));
}

/// Spawns the background. It is a little larger than the screen, so that a camera shake shows no
/// gaps.
pub(super) fn spawn_city(cx: &mut Cx) {
    let city = Sprite::new(cx.assets.texture(assets::INVADERS_CITY)).filter(Filter::Nearest);
    cx.world.spawn((Transform::from(CENTER).scaled(PIXEL_SCALE).z(-50.0), city));
}

pub(super) fn explode(cx: &mut Cx, at: Vec2, color: Color, scale: u8) {
    let flash = sprite(cx, BLAST.start).color(color.lerp(SNOW, 0.35));
    let place = Transform::from(at).scaled(f32::from(scale)).z(4.0);
    cx.world.spawn((Blast, place, flash, Animation::new(BLAST, 20.0).once()));
    spawn_debris(cx, at, color, 16 * u32::from(scale * scale));
}

pub(super) fn spawn_debris(cx: &mut Cx, at: Vec2, color: Color, count: u32) {
    let pieces = Emitter::one_off(count).speed(50.0, 210.0).gravity(0.0, 320.0).lifetime(0.3, 0.8);
    cx.world.spawn((Transform::from(at).z(3.0), pieces.size(5.0, 2.0).color(color)));
}
