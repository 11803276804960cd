//! A text field, a choice and a list of ten thousand buttons, in a nine-slice skin.

use greenroom::{Skin, prelude::*};
use serde::{Deserialize, Serialize};

const CLASSES: [&str; 3] = ["Knight", "Archer", "Wizard"];

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct NewHero {
    name: String,
    class: usize,
    world: usize,
}

impl Scene for NewHero {
    const NAME: &str = "new hero";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.theme().panel_skin = Some(Skin::new("frame.png", 5.0).scale(3.0));
        view.panel(Anchor::Center, |view| {
            let field = view.text_field(&self.name, |hero, _, name| hero.name = name);
            field.placeholder("Your name").max_length(16).width(420.0);
            view.choice("Class", CLASSES, self.class, |hero, _, class| hero.class = class);
            let row = |view: &mut View<Self>, world: usize| {
                let label = |view: &mut View<Self>| {
                    view.text(format!("World {world}"));
                    view.column(|_| {}).grow(1.0);
                    view.text(if world == self.world { "★" } else { "" }).color(Color::GOLD);
                };
                view.button_with(label, move |hero, _| hero.world = world);
            };
            view.list("worlds", 10_000, 50.0, row).height(220.0);
            let class = CLASSES[self.class];
            view.text(format!("{class} {}, in world {}", self.name, self.world)).wrap(420.0);
        });
    }
}

fn main() -> std::process::ExitCode {
    Game::new("form").filter(Filter::Nearest).standard_flags().run(NewHero::default())
}
