//! A scrolling bag of icons with tooltips. Drag one to another slot, or press one and then the other.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

/// Each item's cell in the sheet, and its tooltip.
const ITEMS: [(u32, &str); 4] = [(16, "Coin"), (22, "Brass key"), (23, "Heart"), (29, "Feather")];

#[derive(Serialize, Deserialize)]
pub(crate) struct Bag(pub(crate) Vec<Option<usize>>);

impl Scene for Bag {
    const NAME: &str = "bag";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        let sheet = Sprite::new(view.texture("platformer/sprites.png")).sheet(16.0, 16.0);
        let slots = |view: &mut View<Self>| {
            for (place, item) in self.0.iter().map(|it| it.map(|it| ITEMS[it])).enumerate() {
                let icon = item.map(|(cell, _)| sheet.clone().cell(cell).size(48.0, 48.0));
                let contents = |view: &mut View<Self>| _ = icon.map(|icon| view.sprite(icon));
                let slot = view.slot(place, contents, move |bag, _, from| bag.0.swap(from, place));
                item.map(|(_, name)| slot.tooltip(name));
            }
        };
        view.panel(Anchor::Center, |view| {
            view.scroll("bag", |view| _ = view.grid(6, slots)).height(240.0);
        });
    }
}

fn main() -> std::process::ExitCode {
    let items = (0..60).map(|place| (place % 5 < 4).then_some(place % 5)).collect();
    Game::new("inventory").filter(Filter::Nearest).standard_flags().run(Bag(items))
}
