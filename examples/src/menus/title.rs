use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Lobby, start_game};
use crate::{
    Crypt, Invaders, Platformer, Pop, Rally, Rocks, Versus,
    best_scores::best_score_label,
    crypt::AUTOSAVE,
    look::{self, AMBER, CYAN, MIST, NEON, ROSE, SNOW, Trail},
    screen::{CENTER, SCREEN},
};

const GAMES: [(&str, &str, &str); 6] = [
    (Rally::NAME, "Rally", "Beat the computer to five points"),
    (Pop::NAME, "Pop", "Burst the balls against the clock"),
    (Rocks::NAME, "Rocks", "Clear three waves of asteroids"),
    (Invaders::NAME, "Invaders", "Hold the city against four waves"),
    (Platformer::NAME, "Platformer", "Find a fox its way home"),
    (Crypt::NAME, "Crypt", "Bring the Ember back from the dark"),
];

/// The menu that lists the games.
#[derive(Serialize, Deserialize)]
pub struct Title;

#[derive(Serialize, Deserialize)]
struct ThrowComet;

impl Scene for Title {
    const NAME: &str = "title";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, cx, _: &ThrowComet| throw_comet(cx));
        wire.on_entity(|_, cx, comet, _: &LeftScreen| cx.world.destroy(comet));
    }

    fn enter(&mut self, cx: &mut Cx) {
        for (shift, color) in [(-3.0, CYAN), (3.0, ROSE), (0.0, SNOW)] {
            let at = vec2(CENTER.x + shift, 92.0 + shift / 2.0);
            let name = Text::new("ARCADE").size(76.0).bold().color(color);
            let name = cx.world.spawn((Transform::from(at).z(1.0), name));
            let sway = cx.timers.tween(1.8).ease(Ease::InOutSine).yoyo().forever();
            sway.position(name, at, at + vec2(shift, 6.0));
        }
        let engine_name = Text::new("g r e e n r o o m").size(18.0).color(CYAN);
        cx.world.spawn((Transform::at(CENTER.x, 38.0), engine_name));
        cx.physics.set_gravity(vec2(0.0, 240.0));
        cx.timers.timer().starting_now().every(0.22, ThrowComet);
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        look::sky(cx, view);
        look::trails(cx, view);
        if cx.game.uses_touch() {
            return touch_menu(cx, view);
        }
        let panel = view.panel(Anchor::Center, |view| {
            for (game, label, blurb) in GAMES {
                view.row(|view| {
                    view.button(label, move |_, cx| start_game(cx, game)).width(160.0).bold();
                    view.text(blurb).size(16.0).color(MIST).width(290.0).align(Align::Left);
                    view.text(best_score_label(cx, game)).size(16.0).color(AMBER).width(100.0);
                });
            }
            view.row(|view| {
                view.button("Rally for two", |_, cx| start_game(cx, Versus::NAME)).size(16.0);
                online_button(view, 16.0);
                continue_button(cx, view, 16.0);
                view.button("Quit", |_, cx| cx.game.quit()).size(16.0);
            });
        });
        panel.padding(14.0).gap(5.0).offset(0.0, 48.0);
        view.anchored(Anchor::Bottom, |view| {
            view.text(
                "↑ ↓ choose   ·   Space play   ·   F5 save   ·   F9 load   ·   F11 full screen   ·   F1 debug overlay",
            )
            .size(13.0)
            .color(MIST);
        });
    }
}

/// Buttons for a thumb are too tall for one column.
fn touch_menu(cx: &Cx, view: &mut View<Title>) {
    look::enlarge_for_touch(cx, view);
    let panel = view.panel(Anchor::Center, |view| {
        view.grid(4, |view| {
            for (game, label, _) in GAMES {
                view.button(label, move |_, cx| start_game(cx, game)).width(200.0).bold();
                view.text(best_score_label(cx, game)).size(16.0).color(AMBER).width(100.0);
            }
        });
        view.row(|view| {
            online_button(view, 20.0);
            continue_button(cx, view, 20.0);
            view.button("Quit", |_, cx| cx.game.quit());
        });
    });
    panel.padding(14.0).offset(0.0, 62.0);
}

fn online_button(view: &mut View<Title>, size: f32) {
    if cfg!(feature = "online") {
        view.button("Online", |_, cx| cx.stack.go(Lobby::default())).size(size);
    }
}

fn continue_button(cx: &Cx, view: &mut View<Title>, size: f32) {
    if cx.saves.has(AUTOSAVE) {
        view.button("Continue the crypt", |_, cx| cx.saves.load(AUTOSAVE)).size(size);
    }
}

fn throw_comet(cx: &mut Cx) {
    let (x, color) = (cx.rng.range(0.0..SCREEN.x), NEON[cx.rng.range(0..NEON.len())]);
    let body =
        Body::dynamic().moving(vec2(cx.rng.range(-200.0..200.0), -cx.rng.range(320.0..500.0)));
    let head = Shape::circle(4.0).color(color.lerp(SNOW, 0.6));
    let at = Transform::at(x, SCREEN.y + 20.0);
    let comet = (at, head, body, Trail::new(color, 7.0), WatchScreen::margin(140.0));
    let comet = cx.world.spawn(comet);
    look::glow(cx, comet, Vec2::splat(8.0), color, 16.0);
}
