//! The owl, who sells a feather.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Bag,
    assets::{self, CREAM, INK, cells},
    hero,
};
use crate::{
    controls::{BACK, UP},
    look::{self, AMBER, CYAN},
};

const PRICE: u32 = 8;
const TALK_RANGE: Vec2 = vec2(180.0, 100.0);

/// The shopkeeper. While the hero is near, it shows a hint (its child entity), and Up opens the
/// [`Dialog`].
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Owl {
    hint: Entity,
}

/// What the [`Dialog`] returns.
#[derive(Serialize, Deserialize)]
enum Answer {
    Buy,
    Leave,
}

impl Owl {
    pub(super) fn spawn(cx: &mut Cx, at: Vec2) {
        let bubble = Shape::rect(66.0, 24.0).rounded(8.0).color(CREAM).outline(2.0, INK);
        let hint = cx.world.spawn((Transform::at(0.0, -56.0), bubble, Opacity(0.0)));
        let words = Text::new("↑ talk").size(14.0).bold().color(INK);
        let words = cx.world.spawn((Transform::default(), words));
        let blinking =
            Animation::new([cells::OWL; 15].into_iter().chain([cells::OWL_BLINKING]), 6.0);
        let sprite = assets::sprite(cx, cells::OWL);
        let owl = cx.world.spawn((Self { hint }, Transform::from(at).z(1.0), sprite, blinking));
        cx.world.set_parent(words, hint);
        cx.world.set_parent(hint, owl);
    }
}

impl Behaviour for Owl {
    fn wire(wire: &mut BehaviourWire<Self>) {
        wire.on_scene(|_, cx, me, answer: &Answer| {
            if matches!(answer, Answer::Buy) {
                cx.shared.update(|bag: &mut Bag| {
                    (bag.coins, bag.has_feather) = (bag.coins.saturating_sub(PRICE), true);
                });
                let at = super::position(cx, me);
                assets::play(cx, "chime");
                assets::spawn_puff(cx, at, CYAN, 24, 260.0);
                look::float_text(cx, at - vec2(0.0, 90.0), "Double jump!", CREAM);
            }
        });
    }

    fn update(&mut self, cx: &mut Cx, me: Entity) {
        let is_near = hero::touches(cx, super::position(cx, me), TALK_RANGE);
        if let Some(opacity) = cx.world.get_mut::<Opacity>(self.hint) {
            opacity.0 = is_near.into();
        }
        if is_near && cx.input.just_pressed(UP) {
            let sprites = assets::texture(cx, "sprites");
            cx.stack.push(Dialog { sprites });
        }
    }
}

/// The scene in which the owl offers the feather.
#[derive(Serialize, Deserialize)]
pub(super) struct Dialog {
    sprites: Texture,
}

impl Scene for Dialog {
    const NAME: &str = "dialog";
    const POLICY: Policy = Policy::MODAL;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(BACK, |_, cx| cx.stack.close_with(Answer::Leave));
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        let bag = Bag::of(cx);
        let speech = match bag {
            Bag { has_feather: true, .. } => "Fly well! The door's key is further on.".into(),
            Bag { coins: ..PRICE, .. } => {
                format!("Bring me {PRICE} coins, and I will sell you a feather.")
            }
            _ => format!("With my feather you can jump again in the air. Yours for {PRICE} coins!"),
        };
        view.backdrop(INK.alpha(0.25));
        view.theme().accent = AMBER;
        let width = 150.0 + look::enlarge_for_touch(cx, view);
        view.panel(Anchor::Top, |view| {
            view.row(|view| {
                assets::icon(view, &self.sprites, cells::OWL, 4.0);
                view.text(speech).size(18.0).wrap(330.0).color(CREAM);
            })
            .gap(16.0);
            view.row(|view| {
                if bag.coins >= PRICE && !bag.has_feather {
                    view.button("Buy it", |_, cx| cx.stack.close_with(Answer::Buy)).width(width);
                }
                view.button("Goodbye", |_, cx| cx.stack.close_with(Answer::Leave)).width(width);
            });
        })
        .background(INK)
        .offset(0.0, 70.0);
    }
}
