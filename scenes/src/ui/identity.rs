//! Matches the controls of one `view` with those of the next.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::node::{Kind, Node};

/// Identifies a control across frames. Controls with equal ids are told apart by their order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ControlId {
    /// The key that was given to [`Widget::id`](super::Widget::id).
    Key(String),
    Label(ControlKind, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ControlKind {
    Button,
    Toggle,
    Slider,
    Choice,
    Field,
    /// A widget that can only be hovered.
    Other,
}

impl ControlId {
    pub(super) fn of(node: &Node) -> Self {
        let kind = match node.kind {
            Kind::Button => ControlKind::Button,
            Kind::Toggle(_) => ControlKind::Toggle,
            Kind::Slider(_) => ControlKind::Slider,
            Kind::Choice(..) => ControlKind::Choice,
            Kind::Field(_) => ControlKind::Field,
            _ => ControlKind::Other,
        };
        let by_label = || Self::Label(kind, node.name().cloned().unwrap_or_default());
        node.key.clone().map_or_else(by_label, Self::Key)
    }

    /// The kind of a control that is identified by its label, or `None` if it has a key.
    fn labelled_kind(&self) -> Option<ControlKind> {
        if let Self::Label(kind, _) = self { Some(*kind) } else { None }
    }
}

/// Maps the indices of an old list of controls to a new one. Whatever belongs to a control, such as
/// the focus, is stored as its index, and is updated with this when the list changes.
pub(super) struct ControlMapping {
    new_indices: Vec<Option<usize>>,
    /// Whether the lists have no id in common, as when a menu turns to another page.
    pub(super) is_all_new: bool,
}

impl ControlMapping {
    pub(super) fn between(old: &[ControlId], new: &[ControlId]) -> Self {
        let mut indices = BTreeMap::<_, [Vec<usize>; 2]>::new();
        for (side, list) in [old, new].into_iter().enumerate() {
            for (index, id) in list.iter().enumerate() {
                indices.entry(id).or_default()[side].push(index);
            }
        }
        let is_all_new =
            indices.values().all(|[old_at, new_at]| old_at.is_empty() || new_at.is_empty());
        // Matching equal ids in order is wrong if only labels changed. When the first of three
        // "Buy" buttons becomes "Sold", the second is now the first "Buy", but has not moved.
        let only_labels_changed = old.len() == new.len()
            && indices.iter().all(|(id, [old_at, new_at])| {
                old_at == new_at || old_at.len() != new_at.len() && id.labelled_kind().is_some()
            });

        let mut mapping = Self { new_indices: vec![None; old.len()], is_all_new };
        for [old_at, new_at] in
            indices.values().filter(|[old_at, new_at]| !only_labels_changed || old_at == new_at)
        {
            old_at
                .iter()
                .zip(new_at)
                .for_each(|(&old_at, &new_at)| mapping.new_indices[old_at] = Some(new_at));
        }
        mapping.match_changed_labels(old, new);
        mapping
    }

    /// `None` if the control has gone.
    pub(super) fn new_index(&self, old: usize) -> Option<usize> {
        self.new_indices.get(old).copied().flatten()
    }

    /// Matches an unmatched old control with an unmatched new one of the same kind at the same
    /// index, on the assumption that only its label changed. This is skipped for a kind whose
    /// number of controls changed, since another control may then have shifted into that index.
    fn match_changed_labels(&mut self, old: &[ControlId], new: &[ControlId]) {
        let kinds = |list: &[ControlId]| Vec::from_iter(list.iter().map(ControlId::labelled_kind));
        let (mut removed, mut added) = (kinds(old), kinds(new));
        for (old_at, new_at) in self.new_indices.iter().enumerate() {
            new_at.iter().for_each(|&new_at| (removed[old_at], added[new_at]) = (None, None));
        }
        let mut surplus = BTreeMap::<ControlKind, i64>::new();
        removed.iter().flatten().for_each(|&kind| *surplus.entry(kind).or_default() -= 1);
        added.iter().flatten().for_each(|&kind| *surplus.entry(kind).or_default() += 1);
        for (index, (removed, added)) in removed.into_iter().zip(added).enumerate() {
            if removed == added && removed.is_some_and(|kind| surplus[&kind] == 0) {
                self.new_indices[index] = Some(index);
            }
        }
    }
}
