//! The conversation with the ghost, who asks for the player's name.

use greenroom::{RichText, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    assets::{GHOST, SPIRIT, icon},
    quest::Quest,
    theme,
};
use crate::{controls::BACK, language::translate};

const LETTERS_PER_SECOND: f64 = 60.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Talk {
    player: usize,
    outcome: Talked,
    line: Line,
    /// When the line began.
    since: f64,
    typed: String,
}

/// What the conversation has come to, as a command to the room.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Talked {
    pub(super) name: String,
    pub(super) has_had_gift: bool,
    pub(super) opens_gate: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Line {
    Greeting,
    Request,
    Warning,
    Gift,
    Thanks,
}

impl Line {
    fn text(self) -> &'static str {
        match self {
            Self::Greeting => {
                "A lantern! Nobody has come down in a hundred years. What shall I call you?"
            }
            Self::Request => {
                "[b][$name][/b], the Hollow King took the [color=#ffa552]Ember[/color] that kept us warm. Will you bring it back?"
            }
            Self::Warning => {
                "Bones that will not lie still. One of them carries the key [$key] of the tomb."
            }
            Self::Gift => {
                "Take this [$potion]. Open your bag and drink it when your hearts run low."
            }
            Self::Thanks => "Then the gate is open. Keep your light close, [b][$name][/b].",
        }
    }
}

impl Talk {
    pub(super) fn new(player: usize, quest: &Quest) -> Self {
        let line = if quest.name.is_empty() { Line::Greeting } else { Line::Request };
        let outcome = Talked {
            name: quest.name.clone(),
            has_had_gift: quest.has_had_gift,
            opens_gate: false,
        };
        Self { player, outcome, line, since: 0.0, typed: String::new() }
    }

    /// Each answer, with the line that it leads to. With none it ends the conversation.
    fn answers(&self) -> Vec<(&'static str, Option<Line>)> {
        let help =
            (!self.outcome.has_had_gift).then_some(("I could use some help", Some(Line::Gift)));
        let warning =
            (self.line != Line::Warning).then_some(("What waits below?", Some(Line::Warning)));
        match self.line {
            Line::Greeting => Vec::new(),
            Line::Thanks => vec![("Farewell", None)],
            _ => [Some(("I will", Some(Line::Thanks))), warning, help, Some(("Not yet", None))]
                .into_iter()
                .flatten()
                .collect(),
        }
    }

    fn go_to(&mut self, cx: &mut Cx, next: Option<Line>) {
        let Some(next) = next else {
            cx.players.command(self.player, self.outcome.clone());
            return cx.stack.close();
        };
        self.outcome.has_had_gift |= next == Line::Gift;
        self.outcome.opens_gate |= next == Line::Thanks;
        (self.line, self.since) = (next, cx.time.elapsed());
    }

    fn give_name(&mut self, cx: &mut Cx) {
        if !self.typed.trim().is_empty() {
            self.outcome.name = self.typed.trim().into();
            self.go_to(cx, Some(Line::Request));
        }
    }

    fn name_entry(&self, cx: &Cx, view: &mut View<Self>) {
        view.text_field(&self.typed, |talk, _, typed| talk.typed = typed)
            .placeholder(translate(cx, "Your name"))
            .max_length(12)
            .on_submit(Self::give_name)
            .id("name")
            .focus_first()
            .width(300.0);
        view.button(translate(cx, "That is my name"), Self::give_name)
            .id("done")
            .disabled(self.typed.trim().is_empty());
    }
}

impl Scene for Talk {
    const NAME: &str = "crypt_talk";
    const POLICY: Policy = Policy::MODAL;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(BACK, |talk, cx| talk.go_to(cx, None));
    }

    #[expect(clippy::cast_possible_truncation, reason = "only whole letters show")]
    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        theme::apply(cx, view);
        let line = RichText::new(translate(cx, self.line.text())).with("name", &self.outcome.name);
        let line = ["key", "potion"].into_iter().fold(line, |line, tag| {
            line.with_sprite(tag, icon(cx, view, tag).source(Rect::new(2.0, 3.0, 13.0, 11.0)))
        });
        let said = ((cx.time.elapsed() - self.since) * LETTERS_PER_SECOND) as usize;
        // A phone's keyboard covers the bottom of the screen.
        let anchor = if cx.game.uses_touch() { Anchor::Top } else { Anchor::Bottom };
        view.panel(anchor, |view| {
            view.row(|view| {
                let portrait = Sprite::new(view.texture(GHOST)).size(80.0, 100.0);
                view.sprite(portrait);
                view.column(|view| {
                    view.text(translate(cx, "The sexton's ghost")).size(16.0).bold().color(SPIRIT);
                    view.rich_text(&line).size(22.0).wrap(720.0).reveal(said);
                })
                .width(740.0)
                .align(Align::Left);
            });
            view.row(|view| {
                if self.line == Line::Greeting {
                    self.name_entry(cx, view);
                }
                for (answer, next) in self.answers() {
                    view.button(translate(cx, answer), move |talk, cx| talk.go_to(cx, next))
                        .id(answer)
                        .size(18.0);
                }
            });
        });
    }
}
