//! Dropping the game's own values, whose `Drop` may panic.

use std::{any::Any, sync::Arc};

use greenroom_protocol::{Limit, Packet, Request};
use greenroom_scenes::contain;

use super::{Coordinator, entry::Sender, requests::Pending};

/// Values that several scenes may hold at once: letters, and shared values that have been replaced.
///
/// Each is kept here until no one else has it. So its `Drop` runs at the same point of every run,
/// and not in whichever scene happens to finish last.
#[derive(Default)]
pub(super) struct DeferredDrops(Vec<(Sender, Arc<dyn Any + Send + Sync>)>);

impl DeferredDrops {
    pub(super) fn add(&mut self, owner: Sender, value: Arc<dyn Any + Send + Sync>) {
        self.0.push((owner, value));
    }

    pub(super) fn add_letter(&mut self, owner: Sender, letter: &Packet) {
        self.0.extend(letter.share_if_it_needs_drop().map(|value| (owner, value)));
    }
}

impl Drop for DeferredDrops {
    fn drop(&mut self) {
        // The game has ended, so nobody is left to hear of a panic.
        self.0.drain(..).for_each(|value| drop(contain("dropping a value", || drop(value))));
    }
}

impl Coordinator {
    pub(super) fn run_deferred_drops(&mut self) {
        let unused = self.deferred_drops.0.extract_if(.., |(_, it)| Arc::strong_count(it) == 1);
        for (owner, value) in Vec::from_iter(unused) {
            self.drop_value(owner, "dropping a letter or a shared value", value);
        }
    }

    pub(super) fn drop_value<T>(&mut self, owner: Sender, what: &str, value: T) {
        if let Err(fault) = contain(what, || drop(value)) {
            self.report(owner, *fault);
        }
    }

    /// Drops a request that is past a limit or, with None, one whose scene has failed to start.
    /// A save or the like still ends, in `SaveFailed`.
    pub(super) fn discard(
        &mut self,
        Pending { sender, request, .. }: Pending,
        limit: Option<Limit>,
    ) {
        match &request {
            Request::Store(it, _) => {
                let why = limit.map(|limit| self.settings.limits.fault(limit).message);
                self.backlog.end(it.id);
                self.announce(
                    it.refused(why.as_deref().unwrap_or("its scene has failed to start.")),
                );
            }
            Request::StoreRefused(failure) => self.announce(*failure.clone()),
            _ => {}
        }
        self.drop_value(sender, "dropping a request", request);
    }

    pub(super) fn discard_all(
        &mut self,
        all: impl IntoIterator<Item = Pending>,
        limit: Option<Limit>,
    ) {
        all.into_iter().for_each(|pending| self.discard(pending, limit));
    }
}
