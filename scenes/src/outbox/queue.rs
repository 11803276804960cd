//! Collects a scene's requests and faults, in order, until they are reported to the runtime.

use std::{
    collections::BTreeSet,
    panic::Location,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use glam::Vec2;
use greenroom_protocol::{
    CallSite, Fault, FaultKind, GameRequest, Limit, Limits, Request, Ticks, asset::AssetKey,
    check_amount, fault, store::SaveFailed,
};
use hecs::Entity;

use super::AnyScene;
use crate::util::prefetch;

use crate::util::lock;

/// Faults are capped, since a loop over entities can repeat one mistake very many times.
const MAX_FAULTS_PER_REPORT: usize = 256;

/// A handle to the scene's one queue of requests and faults. Every part of a `Cx` holds a clone.
/// Only the scene's own actor uses it, so its lock is never contended.
#[derive(Clone)]
pub(crate) struct Outbox(Arc<Inner>);

#[derive(Default)]
struct Inner {
    limits: Limits,
    is_in_match: bool,
    pending: Mutex<Pending>,
    /// Whether `Pending::entity_checks` is not empty. It is asked after every callback, so it can
    /// be read without the lock.
    has_entity_checks: AtomicBool,
    /// Whether the scene has read the runtime's facts since its `view` began.
    facts_read: AtomicBool,
}

/// What has been collected since the scene's last report.
#[derive(Default)]
struct Pending {
    requests: Vec<Request<AnyScene>>,
    /// How many requests count against the limits on mail, on sounds and on other requests.
    counts: [usize; 3],
    /// How many requests are refusals of `cx.saves` calls, which have a quota of their own.
    refusals: usize,
    /// The limits that the scene has exceeded. Each gives only one fault in a report.
    exceeded: Vec<Limit>,
    faults: Vec<Fault>,
    entity_checks: Vec<EntityCheck>,
    assets: BTreeSet<AssetKey>,
    missing_characters: BTreeSet<char>,
}

/// A deferred check that an entity is alive. A part such as the camera cannot see the world, so an
/// entity that it is given is checked when the callback returns.
pub(crate) struct EntityCheck {
    pub(crate) entity: Entity,
    /// What the game tried to do, in words that fit "cannot {action} entity".
    pub(crate) action: &'static str,
    pub(crate) site: CallSite,
}

impl Outbox {
    pub(crate) fn new(limits: Limits, is_in_match: bool) -> Self {
        Self(Arc::new(Inner { limits, is_in_match, ..Inner::default() }))
    }

    /// Whether the scene is outside any online match. Inside one, this reports a fault. `what` follows
    /// "a match cannot", and `remedy` is a sentence.
    #[track_caller]
    #[inline]
    pub(crate) fn is_outside_match(&self, what: &str, remedy: &str) -> bool {
        if self.0.is_in_match {
            self.misuse(format!("a match cannot {what}. {remedy}"));
        }
        !self.0.is_in_match
    }

    /// As `is_outside_match`, for what would differ between the machines.
    #[track_caller]
    pub(crate) fn may_use_machine(&self, what: &str) -> bool {
        self.is_outside_match(what, "Do that in a scene outside the match, such as a local menu.")
    }

    /// As `is_outside_match`, for code that a rollback could not take back.
    #[track_caller]
    pub(crate) fn may_keep_closure(&self) -> bool {
        self.is_outside_match(
            "roll a closure or a script back",
            "Use a `SavedScript`, or a timer or a listener with an event.",
        )
    }

    pub(crate) fn prefetch(&self) {
        prefetch::<Inner>(&self.0);
    }

    /// Queues a request. Returns false if the request exceeds its limit, and was dropped.
    pub(crate) fn request(&self, request: Request<AnyScene>) -> bool {
        let (limit, mut pending) = (request.limit(), lock(&self.0.pending));
        let count = match limit {
            Limit::Mail => &mut pending.counts[0],
            Limit::Sounds => &mut pending.counts[1],
            _ => &mut pending.counts[2],
        };
        if *count >= self.limit_of(limit) {
            drop(pending);
            self.exceeded(limit);
            if let Request::Store(dropped, _) = request {
                self.refuse_store_call(dropped.refused(&self.0.limits.fault(limit).message));
            }
            return false;
        }
        *count += 1;
        pending.requests.push(request);
        true
    }

    /// Fails a call of `cx.saves` that will not reach the store, so that it still ends in an event.
    pub(crate) fn refuse_store_call(&self, failure: SaveFailed) {
        let mut pending = lock(&self.0.pending);
        // Refusals are limited too, or a flood of calls would become a flood of events for every
        // scene.
        if pending.refusals
            < self.limit_of(Limit::Requests).max(Limits::default().of(Limit::Requests))
        {
            pending.refusals += 1;
            pending.requests.push(Request::StoreRefused(Box::new(failure)));
        }
    }

    #[inline]
    pub(crate) fn limit_of(&self, limit: Limit) -> usize {
        self.0.limits.of(limit)
    }

    /// Whether `count` is below the limit. If it is not, this reports a fault.
    #[inline]
    pub(crate) fn has_room(&self, limit: Limit, count: usize) -> bool {
        let has_room = count < self.limit_of(limit);
        if !has_room {
            self.exceeded(limit);
        }
        has_room
    }

    /// Reports that the limit was exceeded, unless that has been reported already.
    #[cold]
    pub(crate) fn exceeded(&self, limit: Limit) {
        let mut pending = lock(&self.0.pending);
        if !pending.exceeded.contains(&limit) {
            pending.exceeded.push(limit);
            pending.faults.push(self.0.limits.fault(limit));
        }
    }

    pub(crate) fn first_panic(&self) -> Option<Fault> {
        lock(&self.0.pending).faults.iter().find(|fault| fault.kind == FaultKind::Panic).cloned()
    }

    pub(crate) fn want_asset(&self, key: AssetKey) {
        lock(&self.0.pending).assets.insert(key);
    }

    /// This is not a request, since whether text is laid out again depends on caches.
    pub(crate) fn note_missing_characters(&self, characters: &[char]) {
        lock(&self.0.pending).missing_characters.extend(characters);
    }

    /// Takes the assets that are wanted, and the characters that no font has.
    pub(crate) fn take_missing(&self) -> (Vec<AssetKey>, Vec<char>) {
        let Pending { assets, missing_characters, .. } = &mut *lock(&self.0.pending);
        if assets.is_empty() && missing_characters.is_empty() {
            return Default::default();
        }
        (Vec::from_iter(std::mem::take(assets)), Vec::from_iter(std::mem::take(missing_characters)))
    }

    pub(crate) fn fault(&self, fault: Fault) {
        let faults = &mut lock(&self.0.pending).faults;
        let repeats = faults.last().is_some_and(|last| last.message == fault.message);
        // The runtime applies `ON_PANIC`, so it must get a panic however many faults came first.
        let is_panic = |fault: &Fault| fault.kind == FaultKind::Panic;
        let is_first_panic = || is_panic(&fault) && !faults.iter().any(is_panic);
        if !repeats && (faults.len() < MAX_FAULTS_PER_REPORT || is_first_panic()) {
            faults.push(fault);
        }
    }

    /// Reports a mistake in the use of the API, at the line of the game's code that made the call.
    #[track_caller]
    pub(crate) fn misuse(&self, message: impl Into<String>) {
        self.fault(fault::new(FaultKind::Misuse, message, Some(Location::caller())));
    }

    /// Reports the problem as a misuse, if there is one. Returns whether there is none.
    #[track_caller]
    pub(crate) fn is_fine(&self, problem: Option<String>) -> bool {
        let Some(message) = problem else { return true };
        self.misuse(message);
        false
    }

    pub(crate) fn warn(&self, message: String) {
        self.request(Request::Game(GameRequest::Warn(message)));
    }

    pub(crate) fn limit_fault(&self, message: String) {
        self.fault(fault::new(FaultKind::Limit, message, None));
    }

    /// Reports a bad value in a component. No call is to blame, so the fault names the entity.
    pub(crate) fn bad_component(&self, entity: Entity, message: String) {
        let mut fault = fault::new(FaultKind::Misuse, message, None);
        fault::details_mut(&mut fault).subject = entity.to_bits().get();
        self.fault(fault);
    }

    pub(crate) fn dead_entity(&self, EntityCheck { entity, action, site }: EntityCheck) {
        let message = format!(
            "cannot {action} entity {entity:?}, which is not alive. Check `cx.world.is_alive` first."
        );
        self.fault(fault::new(FaultKind::Misuse, message, Some(site)));
    }

    /// Returns `amount` if it is finite and not negative. Otherwise, this reports a fault.
    #[track_caller]
    pub(crate) fn check_amount(&self, what: &str, amount: f32) -> Option<f32> {
        match check_amount(what, amount) {
            Ok(amount) => Some(amount),
            Err(message) => {
                self.misuse(message);
                None
            }
        }
    }

    /// Like `check_amount`, for seconds.
    #[track_caller]
    pub(crate) fn check_duration(&self, what: &str, seconds: f32) -> Option<Ticks> {
        self.check_amount(what, seconds).map(Ticks::from_secs)
    }

    /// Whether the vector is finite. If it is not, this reports a fault.
    #[track_caller]
    pub(crate) fn check_finite(&self, what: &str, vector: Vec2) -> bool {
        if !vector.is_finite() {
            self.misuse(format!("{what} is {vector}. Give finite numbers."));
        }
        vector.is_finite()
    }

    /// Queues a check that the entity is alive. The check runs when the current callback returns.
    #[track_caller]
    pub(crate) fn require_alive(&self, entity: Entity, action: &'static str) {
        lock(&self.0.pending).entity_checks.push(EntityCheck {
            entity,
            action,
            site: Location::caller(),
        });
        self.0.has_entity_checks.store(true, Relaxed);
    }

    #[inline]
    pub(crate) fn has_entity_checks(&self) -> bool {
        self.0.has_entity_checks.load(Relaxed)
    }

    pub(crate) fn take_entity_checks(&self) -> Vec<EntityCheck> {
        self.0.has_entity_checks.store(false, Relaxed);
        std::mem::take(&mut lock(&self.0.pending).entity_checks)
    }

    pub(crate) fn set_facts_read(&self, read: bool) {
        self.0.facts_read.store(read, Relaxed);
    }

    pub(crate) fn facts_read(&self) -> bool {
        self.0.facts_read.load(Relaxed)
    }

    /// Takes the requests and faults for a report, and resets the counts against the limits.
    pub(crate) fn take(&self) -> (Vec<Request<AnyScene>>, Vec<Fault>) {
        let mut pending = lock(&self.0.pending);
        (pending.counts, pending.refusals) = Default::default();
        pending.exceeded.clear();
        (std::mem::take(&mut pending.requests), std::mem::take(&mut pending.faults))
    }

    /// Puts requests and faults from `take` back, ahead of those that were queued since.
    pub(crate) fn prepend(&self, requests: Vec<Request<AnyScene>>, faults: Vec<Fault>) {
        let mut pending = lock(&self.0.pending);
        pending.requests.splice(..0, requests);
        pending.faults.splice(..0, faults);
    }
}
