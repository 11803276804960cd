//! Transitions: each button goes to the next card with a different transition.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

const TRANSITIONS: [(&str, Transition); 5] = [
    ("Fade", Transition::fade(0.8)),
    ("Wipe", Transition::wipe(0.8).toward(Direction::Right).color(Color::hex(0x151930))),
    ("Iris", Transition::iris(0.8)),
    ("Cross-fade", Transition::cross_fade(0.8)),
    ("Slide", Transition::slide(0.8)),
];

#[derive(Serialize, Deserialize)]
pub(crate) struct Card(pub(crate) usize);

impl Scene for Card {
    const NAME: &str = "card";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.backdrop([Color::TEAL, Color::CORAL, Color::PURPLE][self.0 % 3]);
        view.anchored(Anchor::Center, |view| {
            view.text(format!("Card {}", self.0)).size(96.0).bold();
            view.row(|view| {
                for (label, transition) in TRANSITIONS {
                    view.button(label, move |card, cx| {
                        cx.stack.with(transition).go(Card(card.0 + 1))
                    });
                }
            });
        });
    }
}

fn main() -> std::process::ExitCode {
    Game::new("transitions").standard_flags().run(Card(1))
}
