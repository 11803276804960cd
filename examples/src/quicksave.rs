use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    GameOver, Lobby, Title,
    language::translate,
    look::{CYAN, ROSE},
};

const SLOT: &str = "quick";

/// F5 saves and F9 loads. This is a global scene, so the keys work in every game and under any
/// menu.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Quicksave {
    notice: Option<(String, Color)>,
    showing: TimerId,
}

impl Scene for Quicksave {
    const NAME: &str = "quicksave";
    const SAVED: bool = false;

    fn wire(wire: &mut Wire<Self>) {
        wire.while_paused().on_press(Key::F5, Self::save);
        wire.while_paused().on_press(Key::F9, |quick, cx| match cx.saves.has(SLOT) {
            true => _ = cx.saves.load(SLOT),
            false => quick.show_notice(cx, "Nothing to load yet: F5 saves", ROSE),
        });
        wire.on(|quick, cx, _: &Saved| quick.show_notice(cx, "Saved", CYAN));
        wire.on(|quick, cx, loaded: &Loaded| match loaded.from_backup {
            true => {
                quick.show_notice(cx, "The last save cannot be read. Loaded the one before", ROSE)
            }
            false => quick.show_notice(cx, "Loaded", CYAN),
        });
        wire.on(|quick, cx, failure: &SaveFailed| {
            let cause = failure.message.split(['\n', '(', ',']).next().unwrap_or_default();
            quick.show_notice(cx, cause.trim_end(), ROSE);
        });
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        if let Some((notice, color)) = &self.notice
            && cx.timers.is_running(self.showing)
        {
            view.panel(Anchor::Top, |view| {
                view.text(translate(cx, notice)).size(16.0).color(*color);
            })
            .padding(10.0)
            .rounded(10.0)
            .offset(0.0, 40.0);
        }
    }
}

impl Quicksave {
    /// Saves only during a game, so that a save of a menu never overwrites a saved game.
    fn save(&mut self, cx: &mut Cx) {
        match cx.stack.scenes()[0].name {
            Title::NAME | GameOver::NAME | Lobby::NAME => {
                self.show_notice(cx, "F5 saves during a game", ROSE)
            }
            game => _ = cx.saves.with_label(game).save(SLOT),
        }
    }

    fn show_notice(&mut self, cx: &mut Cx, notice: &str, color: Color) {
        self.notice = Some((notice.into(), color));
        self.showing = cx.timers.after(if color == ROSE { 4.0 } else { 1.5 }, ());
    }
}
