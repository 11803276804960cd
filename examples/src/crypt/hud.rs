//! The hearts, the room's name and the hints.

use greenroom::prelude::*;

use super::{
    assets::{BONE, INK, icon},
    combat::position,
    hero::Adventurer,
    props::{Gate, Ghost},
    quest::{Item, MOST_HEARTS, Quest},
};
use crate::{
    controls::{DOWN, FIRE, LEFT, RIGHT, UP, with_keys},
    language::translate,
    look::touch_controls,
};

pub(super) fn show<S: Scene>(cx: &Cx, view: &mut View<S>, quest: &Quest, room: Option<&str>) {
    view.anchored(Anchor::TopLeft, |view| {
        let hearts =
            (0..MOST_HEARTS).map(|nth| if nth < quest.hearts { "heart" } else { "lost heart" });
        let tags = hearts.chain(quest.bag.contains(&Some(Item::Key)).then_some("key"));
        view.row(|view| {
            for tag in tags {
                let icon =
                    icon(cx, view, tag).source(Rect::new(1.0, 3.0, 14.0, 12.0)).size(42.0, 36.0);
                view.sprite(icon);
            }
        })
        .gap(0.0);
    });
    view.anchored(Anchor::TopRight, |view| {
        view.text(room.unwrap_or(&quest.name)).size(24.0).bold().color(BONE).outline(3.0, INK);
    });
    view.anchored(Anchor::Bottom, |view| {
        view.text(hint(cx, quest)).size(15.0).color(BONE).outline(2.0, INK);
    });
    let stick = |view: &mut View<S>| _ = view.touch_stick(LEFT, RIGHT, UP, DOWN);
    touch_controls(cx, view, 0.0, stick, |view| {
        _ = view.touch_button(translate(cx, "Sword"), FIRE)
    });
}

fn hint(cx: &Cx, quest: &Quest) -> String {
    let is_near =
        |entity| Adventurer::all(cx).iter().any(|it| it.1.distance(position(cx, entity)) < 30.0);
    let gate = cx.world.iter::<&Gate>().find(|it| is_near(it.0)).map(|it| it.1.needs_key);
    let is_by_ghost = cx.world.single::<Ghost>().is_some_and(is_near);
    // Once the player has met the ghost, the keys are known.
    let lists_keys = quest.name.is_empty() && !cx.game.uses_touch();
    let own = match (gate, is_by_ghost, cx.game.uses_touch()) {
        (Some(true), ..) => "It is locked. A skeleton has the key",
        (Some(false), ..) => "It will not move. Ask the ghost",
        (None, true, true) => "Sword: talk",
        (None, true, false) => "{fire} talk",
        (None, false, _) if !lists_keys => "",
        (None, false, _) => "{left} {up} {down} {right} walk   ·   {fire} sword   ·   {bag} bag",
    };
    let hint = with_keys(cx, 0, translate(cx, own));
    if quest.players > 1 || !lists_keys || gate.is_some() || is_by_ghost {
        return hint;
    }
    format!("{hint}   ·   {}", with_keys(cx, 1, translate(cx, "{fire} second player")))
}
