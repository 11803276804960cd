//! Reporting each fault once, to everyone who should hear of it.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_protocol::{
    Fault, FaultKind, Limit, Site, fault,
    value::{Tape, Unhashed, without_modules},
};
use serde::{Deserialize, Serialize, Serializer};
use tracing::Level;

use super::{Coordinator, entry::Sender};
use crate::console;

/// Bounds both the kinds of fault that one scene reports and the entities that one kind names.
const MOST_REMEMBERED: usize = 256;

/// The faults that a scene has reported: for each kind, the entities that it named.
#[derive(Clone, Default, Deserialize)]
pub(super) struct SeenFaults(BTreeMap<u64, BTreeSet<u64>>);

impl Serialize for SeenFaults {
    /// A kind depends on a line of source code, so the hash counts the kinds without reading them.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(kind, subjects)| (Unhashed(kind), subjects)))
    }
}

impl SeenFaults {
    /// Faults that differ only in their numbers are the same fault.
    fn is_new(&mut self, fault: &Fault) -> bool {
        // An asset's message names a folder, which differs between machines. Its subject is enough.
        let message = if fault.kind == FaultKind::Asset { "" } else { &fault.message };
        let words: String = message.chars().filter(|letter| !letter.is_ascii_digit()).collect();
        let kind_at = |location| Tape::of(&(&words, location)).map_or(0, |tape| tape.digest());
        // Folders differ between machines, so a kind has only the file's name. Saves from greenroom
        // 0.1.0 have the whole path.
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

impl Coordinator {
    pub(super) fn misuse(&mut self, sender: Sender, message: String, site: Site) {
        self.report(sender, fault::new(FaultKind::Misuse, message, Some(site)));
    }

    pub(super) fn exceeded(&mut self, sender: Sender, limit: Limit) {
        // A flood comes here thousands of times in a frame, perhaps from a scene that has stopped.
        if self.exceeded.insert((sender.id, limit)) {
            self.report(sender, self.settings.limits.fault(limit));
        }
    }

    pub(super) fn report(&mut self, sender: Sender, mut fault: Fault) {
        let place = self.place_of(sender.id);
        if place.is_some_and(|place| !self.scenes[place].seen_faults.is_new(&fault)) {
            return;
        }
        fault.scene = sender.name.into();
        self.publish(fault);
    }

    pub(super) fn publish(&mut self, mut fault: Fault) {
        let backtrace = fault::details_mut(&mut fault).backtrace.take();
        let backtrace = backtrace.map(|it| format!("\n{it}")).unwrap_or_default();
        if !self.is_shadow {
            tracing::error!(scene = fault.scene, "{fault}{backtrace}");
            self.print(&fault, &backtrace);
        }
        self.overlay.show_fault(fault.to_string());
        self.announce(fault.clone());
        self.faults.push(fault);
        self.faults_so_far += 1;
    }

    /// So that a game with no subscriber still shows it.
    pub(super) fn print(&self, fault: &Fault, backtrace: &str) {
        if self.config.prints_warnings && !tracing::enabled!(Level::ERROR) {
            console::print_error(format_args!("fault: {fault}{backtrace}"));
        }
    }

    /// Now, and not when a player first saves. A game that never registers the scene cannot save it.
    pub(super) fn warn_of_unwired(&mut self, scene: Sender, component: &'static str) {
        let Ok(&of) = self.config.scene_types.get(scene.name) else { return };
        if of.saved && self.unwired.insert((scene.name, component)) {
            let [component, owner] = [component, of.rust_name].map(without_modules);
            self.warn(&format!(
                "scene \"{}\" has spawned a `{component}`, which its `wire` does not mention, so a \
                 save would be refused. Add `wire.saves::<({component},)>()` to `{owner}::wire`. If \
                 it is a behaviour, add `wire.behaviour::<{component}>()`, or its hooks never run.",
                scene.name
            ));
        }
    }

    /// For what is allowed, but seldom meant.
    pub(crate) fn warn(&mut self, message: &str) {
        if self.is_shadow {
            return;
        }
        if self.warnings.len() < MOST_REMEMBERED {
            self.warnings.push(message.into());
        }
        tracing::warn!("{message}");
        if self.config.prints_warnings && !tracing::enabled!(Level::WARN) {
            console::print_error(format_args!("warning: {message}"));
        }
        self.overlay.log(format!("warning: {message}"));
    }
}
