//! What the player carries from level to level, and the HUD and inventory that show it.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::assets::{self, INK, cells, icon};
use crate::look::{AMBER, MIST};

pub(super) const HEARTS: u8 = 4;

/// The platformer's shared state, which lasts from one level to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bag {
    /// The coins that were collected and not yet spent.
    pub coins: u32,
    /// How many hearts were lost. The game ends at four.
    pub hearts_lost: u8,
    /// Whether the player has the key to this level's door.
    pub has_key: bool,
    /// Whether the player has the feather, which gives a second jump in the air.
    pub has_feather: bool,
    /// The score from coins, enemies and doors.
    pub score: u32,
}

impl Bag {
    pub(super) fn of(cx: &Cx) -> Self {
        cx.shared.get().copied().unwrap_or_default()
    }

    pub(super) fn hearts(self) -> u8 {
        HEARTS.saturating_sub(self.hearts_lost)
    }

    pub(super) fn hud<S: Scene>(self, view: &mut View<S>, sprites: &Texture) {
        view.panel(Anchor::TopLeft, |view| {
            view.row(|view| {
                for heart in 0..HEARTS {
                    let is_left = heart < self.hearts();
                    icon(
                        view,
                        sprites,
                        if is_left { cells::HEART } else { cells::LOST_HEART },
                        2.0,
                    );
                }
                icon(view, sprites, cells::COIN[0], 2.0);
                view.text(format!("{:02} ", self.coins)).bold().color(AMBER);
                if self.has_key {
                    icon(view, sprites, cells::KEY, 2.0);
                }
            })
            .gap(0.0);
        })
        .padding(6.0)
        .background(INK.alpha(0.75));
    }
}

/// Lists the [`Bag`] while the game goes on under it.
#[derive(Serialize, Deserialize)]
pub(super) struct Inventory {
    sprites: Texture,
}

impl Inventory {
    pub(super) fn toggle(cx: &mut Cx) {
        if cx.stack.contains(Self::NAME) {
            cx.stack.stop(Self::NAME);
        } else {
            let sprites = assets::texture(cx, "sprites");
            cx.stack.push(Self { sprites });
        }
    }
}

impl Scene for Inventory {
    const NAME: &str = "inventory";
    const POLICY: Policy = Policy::OVERLAY;

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        let bag = Bag::of(cx);
        let items = [
            (true, cells::HEART, format!("Hearts: {} of {HEARTS}", bag.hearts())),
            (true, cells::COIN[0], format!("Coins: {}", bag.coins)),
            (bag.has_key, cells::KEY, "Key: opens the door".into()),
            (bag.has_feather, cells::FEATHER, "Feather: jump twice".into()),
        ];
        view.panel(Anchor::TopRight, |view| {
            view.text("BAG").size(18.0).bold().color(AMBER);
            for (_, cell, label) in items.into_iter().filter(|(is_held, ..)| *is_held) {
                view.row(|view| {
                    icon(view, &self.sprites, cell, 2.0);
                    view.text(label).size(16.0);
                });
            }
            view.text(format!("Score {}", bag.score)).size(14.0).color(MIST);
        })
        .padding(14.0)
        .gap(4.0)
        .align(Align::Left)
        // On a touch screen, the panel leaves room for the Pause button.
        .offset(if cx.game.uses_touch() { -80.0 } else { 0.0 }, 0.0)
        .background(INK.alpha(0.9));
    }
}
