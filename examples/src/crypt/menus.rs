//! The crypt's pause menu, its save slots, and the screen for when the heroes have fallen.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{assets::BLOOD, theme};
use crate::{
    Title,
    controls::BACK,
    language::{Language, translate},
    menus::Controls,
};

pub(crate) const AUTOSAVE: &str = "crypt auto";
const SLOTS: [(&str, &str); 4] =
    [(AUTOSAVE, "Autosave"), ("crypt 1", "Slot 1"), ("crypt 2", "Slot 2"), ("crypt 3", "Slot 3")];

/// What a menu asks of the room that opened it.
#[derive(Serialize, Deserialize)]
pub(super) enum MenuChoice {
    Bag,
    Save(String),
    TryAgain,
}

#[derive(Serialize, Deserialize)]
pub(super) struct CryptPause;

impl Scene for CryptPause {
    const NAME: &str = "crypt_pause";
    const POLICY: Policy = Policy::MODAL;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(BACK, |_, cx| cx.stack.close());
        // The room saves once the menus have gone, so that a load goes straight back to playing.
        wire.on(|_, cx, SaveTo(slot): &SaveTo| cx.stack.close_with(MenuChoice::Save(slot.clone())));
    }

    fn enter(&mut self, cx: &mut Cx) {
        theme::dim_the_room(cx);
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        if cx.stack.is_paused(Self::NAME) {
            return;
        }
        theme::apply(cx, view);
        view.panel(Anchor::Center, |view| {
            view.text(translate(cx, "Paused")).size(28.0).bold();
            view.grid(2, |view| {
                button(cx, view, "Resume", |_, cx| cx.stack.close());
                button(cx, view, "Bag", |_, cx| cx.stack.close_with(MenuChoice::Bag));
                button(cx, view, "Save", |_, cx| _ = cx.stack.push(Slots { is_saving: true }));
                button(cx, view, "Load", |_, cx| _ = cx.stack.push(Slots { is_saving: false }));
                button(cx, view, "Controls", |_, cx| _ = cx.stack.push(Controls::default()));
                button(cx, view, "Quit to title", |_, cx| _ = cx.stack.go(Title));
            });
            let (names, chosen) =
                (Language::ALL.map(Language::name), Language::chosen(cx) as usize);
            view.choice(translate(cx, "Language"), names, chosen, |_, cx, nth| {
                Language::ALL[nth].choose(cx)
            })
            .id("language");
        });
    }
}

#[derive(Serialize, Deserialize)]
struct SaveTo(String);

#[derive(Serialize, Deserialize)]
pub(super) struct Slots {
    is_saving: bool,
}

impl Scene for Slots {
    const NAME: &str = "crypt_slots";
    const POLICY: Policy = Policy::MODAL;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(BACK, |_, cx| cx.stack.close());
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        theme::apply(cx, view);
        view.panel(Anchor::Center, |view| {
            view.text(translate(cx, if self.is_saving { "Save" } else { "Load" }))
                .size(28.0)
                .bold();
            for (slot, name) in SLOTS.into_iter().filter(|it| !self.is_saving || it.0 != AUTOSAVE) {
                let label = cx.saves.list().iter().find(|it| it.slot == slot).map(|it| &*it.label);
                let choose = move |slots: &mut Self, cx: &mut Cx| match slots.is_saving {
                    true => cx.stack.close_with(SaveTo(slot.into())),
                    false => _ = cx.saves.load(slot),
                };
                view.row(|view| {
                    let button = view.button(translate(cx, name), choose).id(slot).width(170.0);
                    button.disabled(!self.is_saving && label.is_none());
                    view.text(label.unwrap_or(translate(cx, "Empty")))
                        .size(18.0)
                        .width(290.0)
                        .align(Align::Left);
                });
            }
            button(cx, view, "Back", |_, cx| cx.stack.close());
        });
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Fallen;

impl Scene for Fallen {
    const NAME: &str = "crypt_fallen";
    const POLICY: Policy = Policy::MODAL;

    fn enter(&mut self, cx: &mut Cx) {
        cx.effects.below = Effects::NONE.desaturation(0.9).vignette(1.0);
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        theme::apply(cx, view);
        view.panel(Anchor::Center, |view| {
            view.text(translate(cx, "The lantern has gone out")).size(28.0).bold().color(BLOOD);
            button(cx, view, "Try again", |_, cx| cx.stack.close_with(MenuChoice::TryAgain));
            quit_button(cx, view);
        });
    }
}

/// Online it ends the match, which takes every player back to the lobby.
pub(super) fn quit_button<S: Scene>(cx: &Cx, view: &mut View<S>) {
    match cx.online.is_in_match() {
        true => button(cx, view, "End the match", |_, cx| cx.game.quit()),
        false => button(cx, view, "Quit to title", |_, cx| _ = cx.stack.go(Title)),
    }
}

/// A button that keeps the focus when the language changes.
pub(super) fn button<S: Scene>(
    cx: &Cx,
    view: &mut View<S>,
    label: &'static str,
    press: fn(&mut S, &mut Cx),
) {
    view.button(translate(cx, label), press).id(label);
}
