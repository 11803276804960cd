use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::Controls;
use crate::{
    Difficulty, assets,
    controls::BACK,
    look::{self, CYAN, MIST, NIGHT, SNOW},
};

/// Sets the difficulty of the paused game, the volume, full screen, and whether games pause when
/// the window loses the focus.
#[derive(Serialize, Deserialize)]
pub(crate) struct Options {
    pub(super) game: String,
}

impl Options {
    fn choose(&self, cx: &mut Cx, difficulty: Difficulty) {
        cx.stack.send(&self.game, difficulty);
        cx.shared.update(move |shared: &mut Difficulty| *shared = difficulty);
    }
}

impl Scene for Options {
    const NAME: &str = "options";
    const POLICY: Policy = Policy::MODAL;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(BACK, |_, cx| cx.stack.close());
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        if cx.stack.contains(Controls::NAME) {
            return;
        }
        let width = 120.0 + look::enlarge_for_touch(cx, view);
        view.panel(Anchor::Center, |view| {
            view.text("OPTIONS").size(28.0).bold();
            view.text("Difficulty").size(16.0).color(MIST);
            view.row(|view| {
                for level in Difficulty::ALL {
                    let choose = move |options: &mut Self, cx: &mut Cx| options.choose(cx, level);
                    let button = view.button(level.label(), choose).width(width);
                    if level == Difficulty::chosen(cx) {
                        button.background(CYAN).color(NIGHT).bold().accent(SNOW).focus_first();
                    }
                }
            });
            view.slider("Volume", cx.audio.bus_volume("master"), 0.0..=1.0, |_, cx, volume| {
                cx.audio.set_bus_volume("master", volume);
                assets::play(cx, assets::BOUNCE, 1.0);
            })
            .step(0.1);
            view.toggle("Pause in the background", cx.game.pauses_on_blur(), |_, cx, on| {
                cx.game.set_pause_on_blur(on);
            });
            view.toggle("Full screen", cx.game.is_fullscreen(), |_, cx, on| {
                cx.game.set_fullscreen(on)
            });
            if !cx.game.uses_touch() {
                view.button("Controls", |_, cx| cx.stack.push(Controls::default()));
            }
            view.button("Back", |_, cx| cx.stack.close());
        });
    }
}
