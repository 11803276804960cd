use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{BUTTON_WIDTH, Title, start_game};
use crate::{
    best_scores::{best_score_label, record_score},
    controls::BACK,
    look::{self, AMBER, MIST, NEON},
    screen::{CENTER, SCREEN},
};

/// The screen that shows the result of any game.
#[derive(Serialize, Deserialize)]
pub struct GameOver {
    /// The name of the game's scene.
    pub game: String,
    /// What the player scored.
    pub score: u32,
    /// How the game ended, in a few words.
    pub verdict: String,
    /// The buttons appear only when this timer ends. Otherwise a player who is still pressing Space
    /// would never see the score.
    grace: TimerId,
}

#[derive(Serialize, Deserialize)]
struct Firework;

impl GameOver {
    /// Replaces the calling game with this screen.
    pub(crate) fn show(cx: &mut Cx, verdict: &str, score: u32) {
        let (game, verdict) = (cx.stack.name().into(), verdict.into());
        cx.stack.go(Self { game, score, verdict, grace: TimerId::default() });
    }
}

impl Scene for GameOver {
    const NAME: &str = "game_over";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(BACK, |_, cx| _ = (!cx.online.is_in_match()).then(|| cx.stack.go(Title)));
        wire.on(|_, cx, _: &Firework| {
            let side = if cx.rng.chance(0.5) { 1.0 } else { -1.0 };
            let x = CENTER.x + side * cx.rng.range(220.0..420.0);
            let at = vec2(x, cx.rng.range(80.0..SCREEN.y - 120.0));
            let color = NEON[cx.rng.range(0..NEON.len())];
            look::burst(cx, at, color, 120.0);
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        record_score(cx, &self.game, self.score);
        self.grace = cx.timers.after(0.8, ());
        cx.timers.timer().starting_now().every(0.3, Firework);
        let score = Text::new(self.score.to_string()).size(96.0).bold().color(AMBER);
        let score = cx.world.spawn((Transform::at(CENTER.x, 230.0), score));
        look::bounce(cx, score);
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        look::sky(cx, view);
        view.anchored(Anchor::Top, |view| {
            view.text(self.game.to_uppercase()).size(18.0).color(MIST);
            view.text(&self.verdict).size(40.0).bold();
        })
        .offset(0.0, 64.0);
        view.anchored(Anchor::Center, |view| {
            view.text(best_score_label(cx, &self.game)).size(18.0).color(MIST);
        })
        .offset(0.0, 30.0);
        if !cx.timers.is_running(self.grace) {
            let width = BUTTON_WIDTH + look::enlarge_for_touch(cx, view);
            view.panel(Anchor::Bottom, |view| {
                view.button("Play again", |over, cx| start_game(cx, &over.game)).width(width);
                if !cx.online.is_in_match() {
                    view.button("Quit to title", |_, cx| cx.stack.go(Title));
                }
            })
            .offset(0.0, if cx.game.uses_touch() { -12.0 } else { -48.0 });
        }
    }
}
