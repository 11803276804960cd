//! What the heroes carry from room to room.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub(super) const MOST_HEARTS: u8 = 5;
const BAG_SLOTS: usize = 24;

/// The progress of one adventure.
#[derive(Clone, Serialize, Deserialize)]
pub struct Quest {
    /// What the player told the ghost. It is empty until then.
    pub name: String,
    /// The heroes share these.
    pub hearts: u8,
    /// The bag's slots, row by row.
    pub bag: Vec<Option<Item>>,
    pub(super) players: usize,
    pub(super) has_had_gift: bool,
    /// The map's objects that do not come back, each as its room and its id.
    pub(super) gone: BTreeSet<(String, String)>,
}

/// Something that can be picked up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is named for what it is")]
pub enum Item {
    Coin,
    Bone,
    Potion,
    Key,
    Gem,
    Ember,
}

/// What the player can do in the bag.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum BagChange {
    Swap(usize, usize),
    Drink,
}

impl Default for Quest {
    fn default() -> Self {
        Self {
            name: String::new(),
            hearts: MOST_HEARTS,
            bag: vec![None; BAG_SLOTS],
            players: 1,
            has_had_gift: false,
            gone: BTreeSet::new(),
        }
    }
}

impl Quest {
    /// The crypt has fewer items than the bag has slots.
    pub(super) fn add(&mut self, item: Item) {
        self.bag
            .iter_mut()
            .filter(|slot| slot.is_none())
            .take(1)
            .for_each(|slot| *slot = Some(item));
    }

    /// Returns whether there was one.
    pub(super) fn take(&mut self, item: Item) -> bool {
        self.bag.iter_mut().any(|slot| slot.take_if(|it| *it == item).is_some())
    }

    pub(super) fn can_drink(&self) -> bool {
        self.hearts < MOST_HEARTS && self.bag.contains(&Some(Item::Potion))
    }

    pub(super) fn apply(&mut self, change: BagChange) {
        match change {
            BagChange::Swap(one, other) if one.max(other) < self.bag.len() => {
                self.bag.swap(one, other)
            }
            BagChange::Drink if self.can_drink() => {
                self.take(Item::Potion);
                self.hearts = MOST_HEARTS.min(self.hearts + 3);
            }
            BagChange::Swap(..) | BagChange::Drink => {}
        }
    }

    pub(super) fn score(&self) -> u32 {
        let worth = |item: &Item| match item {
            Item::Ember => 500,
            Item::Gem => 100,
            Item::Coin => 25,
            Item::Bone | Item::Potion | Item::Key => 5,
        };
        self.bag.iter().flatten().map(worth).sum::<u32>() + 50 * u32::from(self.hearts)
    }
}

impl Item {
    /// Its tag in the props' file.
    pub(super) fn tag(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Coin => "An old coin",
            Self::Bone => "Somebody's bone",
            Self::Potion => "A potion: three hearts",
            Self::Key => "The key of the tomb",
            Self::Gem => "A cold blue gem",
            Self::Ember => "The Ember",
        }
    }
}
