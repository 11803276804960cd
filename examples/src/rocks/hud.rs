use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Rocks, WAVES, ship};
use crate::{
    Difficulty,
    controls::{DOWN, FIRE, LEFT, RIGHT, UP},
    look::{self, CYAN, MIST, VIOLET},
    screen::SCREEN,
};

/// The HUD is a separate scene, so that the game's hitstops and camera shakes do not affect it. The
/// game mails it a new value whenever something changes.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hud {
    pub(super) score: u32,
    pub(super) lives: u8,
    pub(super) wave: u8,
    /// How far the slow motion has recharged, from 0 to 1.
    pub(super) charge: f32,
    pub(super) difficulty: Difficulty,
}

impl Scene for Hud {
    const NAME: &str = "hud";
    const POLICY: Policy = Policy::ALONGSIDE;

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|hud, _, latest: &Self| *hud = latest.clone());
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        view.text(format!("SCORE {}", self.score)).bold();
        for life in (0..self.lives).map(f32::from) {
            let at = Transform::at(26.0 + 24.0 * life, 58.0).rotated(ship::UPRIGHT).scaled(0.6);
            view.screen_shape(at, ship::hull().color(CYAN));
        }
        view.anchored(Anchor::Top, |view| {
            let wave = format!("Wave {} of {WAVES} · {}", self.wave, self.difficulty.label());
            view.text(wave).size(14.0).color(MIST);
        });
        let color = if self.charge < 1.0 { MIST } else { VIOLET };
        view.anchored(Anchor::TopRight, |view| {
            view.text("SLOW MOTION").size(14.0).bold().color(color);
        });
        look::meter(view, vec2(SCREEN.x - 126.0, 42.0), 107.0, self.charge, color);
        let keys =
            "{left} {right} turn   ·   {up} thrust   ·   {down} slow motion   ·   {fire} fire";
        let touch = "Stick:  ← → turn   ·   ↑ thrust   ·   ↓ slow motion";
        look::footer(cx, view, Rocks::NAME, keys, touch);
        look::touch_controls(
            cx,
            view,
            0.0,
            |view| _ = view.touch_stick(LEFT, RIGHT, UP, DOWN),
            |view| _ = view.touch_button("Fire", FIRE).size(24.0),
        );
    }
}
