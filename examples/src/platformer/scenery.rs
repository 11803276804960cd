//! The sky, hills and water behind a level.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::assets::{self, ZOOM, cells};
use crate::screen::{CENTER, SCREEN};

/// The parallax layers, from the sky to the water. Each has the fraction of the camera's speed at
/// which it scrolls, and its own drift in pixels per second.
const LAYERS: [(f32, f32); 5] = [(0.0, 0.0), (0.06, 7.0), (0.15, 0.0), (0.4, 0.0), (0.9, 22.0)];

/// A parallax layer: a picture of the screen's size that repeats sideways.
#[derive(Serialize, Deserialize)]
pub(super) struct Layer {
    nearness: f32,
    drift: f32,
}

/// A tag for the emitter of pollen or fireflies, which follows the camera.
#[derive(Serialize, Deserialize)]
pub(super) struct Motes;

pub(super) fn spawn(cx: &mut Cx, layers: &Texture, mote_color: Color) {
    for (cell, (nearness, drift)) in (0..).zip(LAYERS) {
        let strip = TileGrid::new(layers.clone(), SCREEN.x / ZOOM, SCREEN.y / ZOOM);
        let strip = strip.rows(["####"]).tile('#', Tile::new(cell)).filter(Filter::Nearest);
        // The strip is taller than the screen, so that a camera shake shows no gap.
        let strip = strip.tile_size(SCREEN.x, SCREEN.y + 16.0);
        cx.world.spawn((Layer { nearness, drift }, Transform::default().z(nearness - 10.0), strip));
    }
    let emitter = Emitter::new(7.0).sprite(assets::sprite(cx, cells::SQUARE)).color(mote_color);
    let emitter =
        emitter.area(2.0 * SCREEN.x, 380.0).speed(6.0, 26.0).lifetime(2.0, 5.0).size(5.0, 3.0);
    cx.world.spawn((Motes, Transform::from(CENTER).z(-2.0), emitter));
}

/// Moves the layers with the camera. It must run after the camera has moved, or they would jitter.
#[expect(clippy::cast_possible_truncation, reason = "it is less than the screen's width")]
pub(super) fn scroll(cx: &mut Cx) {
    let (camera, time) = (cx.camera.position(), cx.time.elapsed());
    let corner = camera - CENTER;
    for (_, (layer, at)) in cx.world.each::<(&Layer, &mut Transform)>() {
        let passed = f64::from(corner.x * layer.nearness) + time * f64::from(layer.drift);
        at.pos = corner - vec2(SCREEN.x + passed.rem_euclid(SCREEN.x.into()) as f32, 8.0);
    }
    for (_, (_, at)) in cx.world.each::<(&Motes, &mut Transform)>() {
        at.pos = camera;
    }
}
