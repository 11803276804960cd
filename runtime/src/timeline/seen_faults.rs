//! The faults that a scene has reported, so that each is reported once.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_protocol::{
    Fault, FaultKind, fault,
    value::{Tape, Unhashed},
};
use serde::{Deserialize, Serialize, Serializer};

/// Bounds both the kinds of fault that one scene reports and the entities that one kind names.
const MOST_REMEMBERED: usize = 256;

/// For each kind of fault, the entities or files that it has named.
#[derive(Clone, Default, Deserialize)]
pub(super) struct SeenFaults(BTreeMap<u64, BTreeSet<u64>>);

impl Serialize for SeenFaults {
    /// A kind is derived from a line of source code, so the state hash counts the kinds and ignores
    /// their values.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(kind, subjects)| (Unhashed(kind), subjects)))
    }
}

impl SeenFaults {
    /// Records a fault, and returns whether it is new. Faults that differ only in their numbers
    /// count as the same.
    pub(super) fn insert(&mut self, fault: &Fault) -> bool {
        // An asset's message names a folder, which differs between machines. Its subject is enough.
        let message = if fault.kind == FaultKind::Asset { "" } else { &fault.message };
        let words: String = message.chars().filter(|letter| !letter.is_ascii_digit()).collect();
        let kind_at = |location| Tape::of(&(&words, location)).map_or(0, |tape| tape.digest());
        // A kind has the name of the source file without its folder, for the same reason. Saves from
        // greenroom 0.1.0 have the whole path.
        let location = fault.location.as_deref();
        let kind = Some(kind_at(location)).filter(|kind| self.0.contains_key(kind));
        let kind = kind.unwrap_or_else(|| kind_at(location.and_then(|it| it.rsplit('/').next())));
        if self.0.len() >= MOST_REMEMBERED && !self.0.contains_key(&kind) {
            return false;
        }
        let subjects = self.0.entry(kind).or_default();
        subjects.len() < MOST_REMEMBERED && subjects.insert(fault::details(fault).subject)
    }
}
