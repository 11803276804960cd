//! Which control of one `view` is which control of the next.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::node::{Kind, Node};

/// What a control is known by. Controls with equal ids are told apart by their order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ControlId {
    /// From [`Widget::id`](super::Widget::id).
    Key(String),
    Label(ControlKind, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ControlKind {
    Button,
    Toggle,
    Slider,
}

impl ControlId {
    /// None for a widget that is not a control.
    pub(super) fn of(node: &Node) -> Option<Self> {
        let kind = match node.kind {
            Kind::Button => ControlKind::Button,
            Kind::Toggle(_) => ControlKind::Toggle,
            Kind::Slider(_) => ControlKind::Slider,
            Kind::Column | Kind::Row | Kind::Text | Kind::Progress(_) | Kind::Image(_) => {
                return None;
            }
        };
        let by_label = || Self::Label(kind, node.label.clone().unwrap_or_default());
        Some(node.key.clone().map_or_else(by_label, Self::Key))
    }

    /// None for one with a key, whose label does not matter.
    fn labelled_kind(&self) -> Option<ControlKind> {
        if let Self::Label(kind, _) = self { Some(*kind) } else { None }
    }
}

/// Where the controls of an old list are in a new one. Whatever belongs to a control is kept under
/// its index, and moved with this when the list changes.
pub(super) struct ControlMoves {
    new_indices: Vec<Option<usize>>,
    /// Whether the lists have no id in common, as when a menu turns to another page.
    pub(super) all_new: bool,
}

impl ControlMoves {
    pub(super) fn between(old: &[ControlId], new: &[ControlId]) -> Self {
        let mut indices = BTreeMap::<_, [Vec<usize>; 2]>::new();
        for (side, list) in [old, new].into_iter().enumerate() {
            for (index, id) in list.iter().enumerate() {
                indices.entry(id).or_default()[side].push(index);
            }
        }
        let all_new = indices.values().all(|[was, is]| was.is_empty() || is.is_empty());
        // When the first of three "Buy" becomes "Sold", the second is the new first occurrence, but
        // has not moved.
        let only_labels_changed = old.len() == new.len()
            && indices.iter().all(|(id, [was, is])| {
                was == is || was.len() != is.len() && id.labelled_kind().is_some()
            });

        let mut moves = Self { new_indices: vec![None; old.len()], all_new };
        for [was, is] in indices.values().filter(|[was, is]| !only_labels_changed || was == is) {
            was.iter().zip(is).for_each(|(&was, &is)| moves.new_indices[was] = Some(is));
        }
        moves.match_changed_labels(old, new);
        moves
    }

    /// None if the control has gone.
    pub(super) fn new_index(&self, old: usize) -> Option<usize> {
        self.new_indices.get(old).copied().flatten()
    }

    /// Takes a control that is left over for the one of its kind that is left over in its place.
    /// If more of that kind came than went, or fewer, the one in its place may be another.
    fn match_changed_labels(&mut self, old: &[ControlId], new: &[ControlId]) {
        let kinds = |list: &[ControlId]| Vec::from_iter(list.iter().map(ControlId::labelled_kind));
        let (mut went, mut came) = (kinds(old), kinds(new));
        for (was, is) in self.new_indices.iter().enumerate() {
            is.iter().for_each(|&is| (went[was], came[is]) = (None, None));
        }
        let mut surplus = BTreeMap::<ControlKind, i64>::new();
        went.iter().flatten().for_each(|&kind| *surplus.entry(kind).or_default() -= 1);
        came.iter().flatten().for_each(|&kind| *surplus.entry(kind).or_default() += 1);
        for (index, (went, came)) in went.into_iter().zip(came).enumerate() {
            if went == came && went.is_some_and(|kind| surplus[&kind] == 0) {
                self.new_indices[index] = Some(index);
            }
        }
    }
}
