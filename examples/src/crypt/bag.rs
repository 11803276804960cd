//! The inventory: slots that scroll, and a button that drinks a potion.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    assets::icon,
    quest::{BagChange, MOST_HEARTS, Quest},
    theme,
};
use crate::{
    assets::{WARBLE, play},
    controls::{BACK, BAG},
    language::translate,
};

#[derive(Serialize, Deserialize)]
pub(super) struct BagMenu {
    player: usize,
    /// A copy, for showing.
    quest: Quest,
}

impl BagMenu {
    pub(super) fn new(player: usize, quest: &Quest) -> Self {
        Self { player, quest: quest.clone() }
    }

    fn change(&mut self, cx: &mut Cx, change: BagChange) {
        self.quest.apply(change);
        cx.players.command(self.player, change);
    }

    fn close(&mut self, cx: &mut Cx) {
        cx.stack.close();
    }

    fn slots(&self, cx: &Cx, view: &mut View<Self>) {
        for (place, item) in self.quest.bag.iter().enumerate() {
            let picture = item.map(|item| icon(cx, view, &item.tag()));
            let contents = |view: &mut View<Self>| _ = picture.map(|it| view.sprite(it));
            let slot = view.slot(place, contents, move |menu, cx, from| {
                menu.change(cx, BagChange::Swap(from, place))
            });
            item.map(|item| slot.tooltip(translate(cx, item.description())));
        }
    }
}

impl Scene for BagMenu {
    const NAME: &str = "crypt_bag";
    const POLICY: Policy = Policy::MODAL;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(BAG, Self::close);
        wire.on_press(BACK, Self::close);
    }

    fn enter(&mut self, cx: &mut Cx) {
        theme::dim_the_room(cx);
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        theme::apply(cx, view);
        view.panel(Anchor::Center, |view| {
            view.text(translate(cx, "Bag")).size(28.0).bold();
            view.text(format!("♥ {} / {MOST_HEARTS}", self.quest.hearts));
            view.scroll("bag", |view| _ = view.grid(5, |view| self.slots(cx, view))).height(200.0);
            view.row(|view| {
                let drink = |menu: &mut Self, cx: &mut Cx| {
                    menu.change(cx, BagChange::Drink);
                    play(cx, WARBLE, 1.2);
                };
                view.button(translate(cx, "Drink a potion"), drink)
                    .id("drink")
                    .disabled(!self.quest.can_drink());
                view.button(translate(cx, "Back"), Self::close).id("back");
            });
        });
    }
}
