//! A dialogue box that writes its line a letter at a time, and then offers answers.
#![allow(clippy::cast_possible_truncation, reason = "only whole letters show")]

use greenroom::{RichText, prelude::*};
use serde::{Deserialize, Serialize};

/// Each line, with its answers and the lines that they lead to.
const LINES: [(&str, &[(&str, usize)]); 3] = [
    ("Hoo, [b][$hero][/b]! A key, for [color=#ffd54a]3[/color] [$coin]?", &[("Yes", 1), ("No", 2)]),
    ("[size=1.4]Splendid![/size] Mind the [color=#b08cff]bats[/color].", &[("Again", 0)]),
    ("Then the door stays [b]shut[/b].", &[("Wait!", 0)]),
];

/// The line that is being said, and the time at which it began.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Talk(usize, f64);

impl Scene for Talk {
    const NAME: &str = "talk";

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        let coin = Sprite::new(view.texture("platformer/sprites.png")).sheet(16.0, 16.0).cell(16);
        let line = RichText::new(LINES[self.0].0).with("hero", "Fox").with_sprite("coin", coin);
        let said = ((cx.time.elapsed() - self.1) * 30.0) as usize;
        view.panel(Anchor::Bottom, |view| {
            view.rich_text(&line).size(26.0).shadow(2.0, 2.0, Color::BLACK).reveal(said);
            for &(answer, next) in LINES[self.0].1 {
                let button = view.button(answer, move |it, cx| *it = Self(next, cx.time.elapsed()));
                button.width(240.0).disabled(said < line.character_count());
            }
        });
    }
}

fn main() -> std::process::ExitCode {
    Game::new("dialogue").filter(Filter::Nearest).standard_flags().run(Talk::default())
}
