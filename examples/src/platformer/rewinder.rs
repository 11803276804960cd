//! The rewind key, which plays the platformer backwards for as long as it is held.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Platformer, assets::CREAM};
use crate::{GameOver, controls::REWIND};

/// How many times as fast as it was played.
const SPEED: f32 = 2.0;

/// A global scene that stands outside the history, so that it goes on while the game goes back.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Rewinder {
    /// Whether the last game was the platformer, whose game over can be undone too.
    is_platformer: bool,
    is_rewinding: bool,
    /// How strong the screen effect is, from 0 to 1.
    strength: f32,
}

impl Scene for Rewinder {
    const NAME: &str = "rewinder";
    const SAVED: bool = false;
    const REWOUND: bool = false;

    fn update(&mut self, cx: &mut Cx) {
        let names = || cx.stack.scenes().iter().filter(|it| !it.global).map(|it| it.name);
        if names().next() != Some(GameOver::NAME) {
            self.is_platformer = names().next() == Some(Platformer::NAME);
        }
        let is_in_menu = names().nth(1).is_some();
        self.is_rewinding =
            self.is_platformer && cx.input.is_down(REWIND) && (self.is_rewinding || !is_in_menu);

        let dt = cx.time.real_dt();
        if self.is_rewinding {
            cx.game.rewind(SPEED * dt);
        }
        let change = if self.is_rewinding { 8.0 * dt } else { -4.0 * dt };
        self.strength = (self.strength + change).clamp(0.0, 1.0);
        let faded = Effects::NONE.desaturation(0.8 * self.strength).vignette(0.6 * self.strength);
        let blue = Color::rgb(1.0 - 0.25 * self.strength, 1.0 - 0.1 * self.strength, 1.0);
        cx.effects.below = faded.tint(blue);
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        if self.is_rewinding {
            view.anchored(Anchor::Center, |view| _ = view.text("◀◀").size(56.0).color(CREAM))
                .offset(0.0, -150.0);
        }
    }
}
