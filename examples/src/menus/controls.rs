use greenroom::{ButtonCaptured, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    controls::{BACK, BAG, DOWN, FIRE, LEFT, REWIND, RIGHT, UP, button_name, is_on_pad},
    language::translate,
    look::{AMBER, CYAN, MIST, NIGHT, SNOW},
};

/// Pause and back are left out, so that a player can always get to this screen and away from it.
const ACTIONS: [(&str, &str); 7] = [
    (LEFT, "Left"),
    (RIGHT, "Right"),
    (UP, "Up"),
    (DOWN, "Down"),
    (FIRE, "Fire"),
    (BAG, "Bag"),
    (REWIND, "Rewind"),
];

/// Shows each player's key and gamepad button for each action, and lets them be changed.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Controls {
    player: usize,
    /// The action that the next press is for.
    changing: Option<String>,
}

impl Scene for Controls {
    const NAME: &str = "controls";
    const POLICY: Policy = Policy::MODAL;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(BACK, |_, cx| cx.stack.close());
        wire.on(|controls, cx, captured: &ButtonCaptured| controls.rebind(cx, &captured.button));
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            view.text(translate(cx, "CONTROLS")).size(28.0).bold();
            view.row(|view| {
                for player in 0..cx.players.count() {
                    let button = view.button(
                        format!("{} {}", translate(cx, "Player"), player + 1),
                        move |it, _| it.player = player,
                    );
                    if player == self.player {
                        button.background(CYAN).color(NIGHT).bold().accent(SNOW);
                    }
                }
            });
            for (action, label) in ACTIONS {
                view.row(|view| {
                    let change = move |controls: &mut Self, cx: &mut Cx| {
                        controls.changing = Some(action.into());
                        cx.bindings.capture();
                    };
                    view.button(translate(cx, label), change).size(16.0).width(100.0);
                    let color = if self.clash(cx, action).is_some() { AMBER } else { SNOW };
                    for on_pad in [false, true] {
                        view.text(button_name(cx, self.player, action, on_pad))
                            .size(16.0)
                            .color(color)
                            .width(170.0);
                    }
                });
            }
            view.text(self.advice(cx)).size(14.0).color(MIST);
            view.row(|view| {
                view.button(translate(cx, "Reset"), |controls, cx| {
                    cx.bindings.reset(controls.player)
                });
                view.button(translate(cx, "Back"), |_, cx| cx.stack.close());
            });
        })
        .gap(4.0);
    }
}

impl Controls {
    /// A key replaces the action's keys, and a gamepad's button its gamepad buttons.
    fn rebind(&mut self, cx: &mut Cx, pressed: &Button) {
        let cancels = [Key::Escape.into(), Pad::Start.into(), Mouse::Left.into()].contains(pressed);
        let Some(action) = self.changing.take().filter(|_| !cancels) else { return };
        let old = cx.bindings.buttons(self.player, &action).iter();
        let kept: Vec<_> = old.filter(|it| is_on_pad(it) != is_on_pad(pressed)).cloned().collect();
        cx.bindings.set(self.player, &action, kept.into_iter().chain([pressed.clone()]));
    }

    /// Describes another action that shares a button with this one.
    fn clash(&self, cx: &Cx, action: &str) -> Option<String> {
        let &(player, other) = cx.bindings.clashes(self.player, action).first()?;
        let text = translate(cx, "The button for {action} is also player {player}'s {other}");
        let text = text
            .replace("{action}", &action_name(cx, action))
            .replace("{other}", &action_name(cx, other));
        Some(text.replace("{player}", &(player + 1).to_string()))
    }

    fn advice(&self, cx: &Cx) -> String {
        match &self.changing {
            Some(action) => {
                translate(cx, "Press a key or a gamepad's button for {action}, or Escape to cancel")
                    .replace("{action}", &action_name(cx, action))
            }
            None => (ACTIONS.iter().find_map(|(action, _)| self.clash(cx, action)))
                .unwrap_or(translate(cx, "Choose an action to change").into()),
        }
    }
}

/// An action's name inside a sentence.
fn action_name(cx: &Cx, action: &str) -> String {
    let label = ACTIONS.iter().find(|it| it.0 == action).map_or(action, |it| it.1);
    translate(cx, label).to_lowercase()
}
