//! The last screen: the Ember burns in the hall again.

use greenroom::{Blend, Light, RichText, TileMap, Unlit, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    assets::{FLAME, GHOST, GLOOM, HEROES, PROPS, WORLD, standing},
    menus::quit_button,
    quest::Quest,
    theme,
};
use crate::{
    assets::{FANFARE, play},
    best_scores::record_score,
    language::translate,
};

const HEARTH: Vec2 = vec2(192.0, 66.0);

#[derive(Serialize, Deserialize)]
pub(super) struct Ending(pub(super) Quest);

impl Scene for Ending {
    const NAME: &str = "crypt_ending";

    fn enter(&mut self, cx: &mut Cx) {
        record_score(cx, "crypt", self.0.score());
        play(cx, FANFARE, 1.0);
        cx.effects.ambient = GLOOM;
        cx.effects.scene = Effects::NONE.bloom(0.5).vignette(0.3);
        cx.camera.set_zoom(4.0);
        cx.camera.set_position(HEARTH + vec2(0.0, 16.0));
        let hall = TileMap::new(cx.assets.map(WORLD)).level("hall");
        cx.world.spawn((hall,));

        let ember = cx.world.spawn((
            Transform::from(HEARTH).scaled(2.0),
            Light::point(120.0).color(FLAME),
            Unlit,
        ));
        standing(cx, ember, PROPS, "ember");
        cx.timers.tween(3.0).ease(Ease::OutCubic).intensity(ember, 0.3, 1.2);
        cx.timers.tween(1.5).ease(Ease::InOutSine).yoyo().forever().position(
            ember,
            HEARTH,
            HEARTH - vec2(0.0, 3.0),
        );
        let sparks = Emitter::new(30.0)
            .direction(Vec2::NEG_Y.to_angle(), 1.6)
            .speed(10.0, 35.0)
            .lifetime(0.8, 2.0);
        let sparks = sparks.area(12.0, 8.0).size(2.0, 0.5).color(FLAME);
        cx.world.spawn((
            Transform::from(HEARTH - vec2(0.0, 14.0)).z(3.0),
            sparks,
            Blend::Add,
            Unlit,
        ));

        let heroes = HEROES.into_iter().zip([-32.0, -50.0]).take(self.0.players);
        for (file, x) in heroes.chain([(GHOST, 34.0)]) {
            let onlooker = cx.world.spawn((Transform::from(HEARTH + vec2(x, 12.0)), Unlit));
            standing(cx, onlooker, file, "idle");
        }
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        theme::apply(cx, view);
        let line = RichText::new(translate(
            cx,
            "[b][$name][/b] brought the Ember home, and the dead sleep warm.",
        ));
        view.panel(Anchor::Bottom, |view| {
            view.rich_text(&line.with("name", &self.0.name)).size(24.0);
            view.text(format!("{} {}", translate(cx, "Score"), self.0.score())).color(FLAME);
            quit_button(cx, view);
        })
        .align(Align::Center);
    }
}
