use greenroom::prelude::*;

use super::{Cannon, Invaders, STARTING_CANNONS, TWIN_SECONDS, WAVES};
use crate::{
    best_scores::best_score,
    controls::{FIRE, LEFT, RIGHT},
    look::{self, AMBER, CYAN, MIST, SLATE},
    screen::CENTER,
};

pub(super) fn show(game: &Invaders, cx: &Cx, view: &mut View<Invaders>) {
    view.text(format!("SCORE {}", game.score)).bold();
    view.anchored(Anchor::Top, |view| {
        let (wave, difficulty) = (game.waves_cleared + 1, game.difficulty.label());
        view.text(format!("Wave {wave} of {} · {difficulty}", WAVES.len())).size(14.0).color(MIST);
    });
    // The best score is drawn but never stored in the scene, because a replay must not depend on
    // the player's own data.
    let best = best_score(cx, Invaders::NAME).unwrap_or(0);
    view.anchored(Anchor::TopRight, |view| {
        let color = if game.score > best { AMBER } else { MIST };
        view.text(format!("BEST {}", best.max(game.score))).bold().color(color);
    });

    for index in 0..STARTING_CANNONS {
        let color = if index + game.cannons_lost < STARTING_CANNONS { CYAN } else { SLATE };
        for (width, height, y) in [(18.0, 6.0, 528.0), (6.0, 12.0, 525.0)] {
            let part = Transform::at(28.0 + 26.0 * f32::from(index), y);
            view.screen_shape(part, Shape::rect(width, height).color(color));
        }
    }
    let cannon = cx.world.iter::<&Cannon>().next();
    if let Some(left) = cannon.and_then(|(_, it)| cx.timers.time_left(it.twin_shots)) {
        look::meter(view, vec2(CENTER.x + 350.0, 526.0), 107.0, left / TWIN_SECONDS, AMBER);
    }
    look::footer(
        cx,
        view,
        Invaders::NAME,
        "{left} {right} move   ·   {fire} fire",
        "Slide to move   ·   hold Fire",
    );
    // The controls are raised above the cannon's row, so that they never cover it.
    look::touch_controls(
        cx,
        view,
        66.0,
        |view| _ = view.touch_stick_x(LEFT, RIGHT),
        |view| _ = view.touch_button("Fire", FIRE),
    );
}
