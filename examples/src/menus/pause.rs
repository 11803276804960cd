use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{BUTTON_WIDTH, Options, Title, start_game};
use crate::{
    controls::{BACK, PAUSE},
    look::{self, NIGHT},
};

/// The pause menu of every game. Its modal policy is what pauses the game below it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pause {
    game: String,
}

impl Pause {
    /// Makes Escape, a gamepad's Start or the on-screen Pause button open this menu over the game.
    /// An online match cannot pause, and its lobby has a menu for each machine.
    pub(crate) fn on_escape<S: Scene>(wire: &mut Wire<S>) {
        wire.on_press(PAUSE, |_, cx| {
            if !cx.online.is_in_match() {
                cx.stack.push(Self { game: S::NAME.into() });
            }
        });
    }
}

impl Scene for Pause {
    const NAME: &str = "pause";
    const POLICY: Policy = Policy::MODAL;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(BACK, |_, cx| cx.stack.close());
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.effects.below.blur = 5.0;
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        view.backdrop(NIGHT.alpha(0.15));
        // The game's own PAUSED label is blurred, and looks like a glow behind this one.
        look::paused(view);
        if cx.stack.contains(Options::NAME) {
            return;
        }
        let width = BUTTON_WIDTH + look::enlarge_for_touch(cx, view);
        view.panel(Anchor::Center, |view| {
            view.text(self.game.to_uppercase()).size(28.0).bold();
            view.button("Resume", |_, cx| cx.stack.close()).width(width);
            view.button("Options", |pause, cx| cx.stack.push(Options { game: pause.game.clone() }));
            view.button("Restart", |pause, cx| start_game(cx, &pause.game));
            view.button("Quit to title", |_, cx| cx.stack.go(Title));
        });
    }
}
