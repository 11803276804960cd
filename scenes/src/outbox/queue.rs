//! The one way out of a scene: its requests and faults, in order.

use std::{
    collections::BTreeSet,
    panic::Location,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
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

/// A loop over entities can repeat one mistake without end.
const MOST_FAULTS_PER_REPORT: usize = 256;

/// Every part of a `Cx` holds a clone. Only one actor ever uses it, so its lock is never waited for.
#[derive(Clone)]
pub(crate) struct Outbox(Arc<Inner>);

#[derive(Default)]
struct Inner {
    limits: Limits,
    letters: Mutex<Letters>,
    has_claims: AtomicBool,
    facts_read: AtomicBool,
}

#[derive(Default)]
struct Letters {
    requests: Vec<Request<AnyScene>>,
    /// How many of them count as mail, as sounds and as other requests.
    counts: [usize; 3],
    /// How many of them are refusals, which have a quota of their own.
    refusals: usize,
    /// The limits that it has gone past since its last report, each of which is one fault.
    exceeded: Vec<Limit>,
    faults: Vec<Fault>,
    claims: Vec<EntityCheck>,
    assets: BTreeSet<AssetKey>,
}

/// A part other than the world was given an entity, and cannot tell whether it is alive.
pub(crate) struct EntityCheck {
    pub(crate) entity: Entity,
    pub(crate) action: &'static str,
    pub(crate) site: CallSite,
}

/// Locks without regard to poison: a contained panic leaves nothing half done behind these locks.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Outbox {
    pub(crate) fn new(limits: Limits) -> Self {
        Self(Arc::new(Inner { limits, ..Inner::default() }))
    }

    pub(crate) fn prefetch(&self) {
        prefetch::<Inner>(&self.0);
    }

    /// False if it is past its quota, and dropped.
    pub(crate) fn request(&self, request: Request<AnyScene>) -> bool {
        let (limit, mut letters) = (request.limit(), lock(&self.0.letters));
        let count = match limit {
            Limit::Mail => &mut letters.counts[0],
            Limit::Sounds => &mut letters.counts[1],
            _ => &mut letters.counts[2],
        };
        if *count >= self.limit_of(limit) {
            drop(letters);
            self.exceeded(limit);
            if let Request::Store(dropped, _) = request {
                self.refuse(dropped.refused(&self.0.limits.fault(limit).message));
            }
            return false;
        }
        *count += 1;
        letters.requests.push(request);
        true
    }

    /// Ends a call of `cx.saves` that goes no further than this scene.
    pub(crate) fn refuse(&self, failure: SaveFailed) {
        let mut letters = lock(&self.0.letters);
        // Bounded too, or a flood of calls would become a flood of events for every scene.
        if letters.refusals
            < self.limit_of(Limit::Requests).max(Limits::default().of(Limit::Requests))
        {
            letters.refusals += 1;
            letters.requests.push(Request::StoreRefused(Box::new(failure)));
        }
    }

    #[inline]
    pub(crate) fn limit_of(&self, limit: Limit) -> usize {
        self.0.limits.of(limit)
    }

    /// Whether one more may join `count`. If not, that is a fault.
    #[inline]
    pub(crate) fn has_room(&self, limit: Limit, count: usize) -> bool {
        let has_room = count < self.limit_of(limit);
        if !has_room {
            self.exceeded(limit);
        }
        has_room
    }

    #[cold]
    pub(crate) fn exceeded(&self, limit: Limit) {
        let mut letters = lock(&self.0.letters);
        if !letters.exceeded.contains(&limit) {
            letters.exceeded.push(limit);
            letters.faults.push(self.0.limits.fault(limit));
        }
    }

    pub(crate) fn first_panic(&self) -> Option<Fault> {
        lock(&self.0.letters).faults.iter().find(|fault| fault.kind == FaultKind::Panic).cloned()
    }

    pub(crate) fn want_asset(&self, key: AssetKey) {
        lock(&self.0.letters).assets.insert(key);
    }

    pub(crate) fn take_wanted_assets(&self) -> Vec<AssetKey> {
        std::mem::take(&mut lock(&self.0.letters).assets).into_iter().collect()
    }

    pub(crate) fn fault(&self, fault: Fault) {
        let faults = &mut lock(&self.0.letters).faults;
        let repeats = faults.last().is_some_and(|last| last.message == fault.message);
        // Supervision must hear of a panic, however many faults came before it.
        let is_panic = |fault: &Fault| fault.kind == FaultKind::Panic;
        let is_first_panic = || is_panic(&fault) && !faults.iter().any(is_panic);
        if !repeats && (faults.len() < MOST_FAULTS_PER_REPORT || is_first_panic()) {
            faults.push(fault);
        }
    }

    #[track_caller]
    pub(crate) fn misuse(&self, message: impl Into<String>) {
        self.fault(fault::new(FaultKind::Misuse, message, Some(Location::caller())));
    }

    pub(crate) fn warn(&self, message: String) {
        self.request(Request::Game(GameRequest::Warn(message)));
    }

    pub(crate) fn limit_fault(&self, message: String) {
        self.fault(fault::new(FaultKind::Limit, message, None));
    }

    /// A component holds a bad value. No call is to blame, so the fault names the entity.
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

    /// A scale or a size: finite and not negative. Anything else is a fault.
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

    #[track_caller]
    pub(crate) fn check_duration(&self, what: &str, seconds: f32) -> Option<Ticks> {
        self.check_amount(what, seconds).map(Ticks::from_secs)
    }

    /// Whether the vector is finite. If not, that is a fault.
    #[track_caller]
    pub(crate) fn check_finite(&self, what: &str, vector: Vec2) -> bool {
        if !vector.is_finite() {
            self.misuse(format!("{what} is {vector}. Give finite numbers."));
        }
        vector.is_finite()
    }

    /// Has the stage check, when the callback returns, that the entity is alive.
    #[track_caller]
    pub(crate) fn require_alive(&self, entity: Entity, action: &'static str) {
        lock(&self.0.letters).claims.push(EntityCheck { entity, action, site: Location::caller() });
        self.0.has_claims.store(true, Relaxed);
    }

    #[inline]
    pub(crate) fn has_entity_checks(&self) -> bool {
        self.0.has_claims.load(Relaxed)
    }

    pub(crate) fn take_entity_checks(&self) -> Vec<EntityCheck> {
        self.0.has_claims.store(false, Relaxed);
        std::mem::take(&mut lock(&self.0.letters).claims)
    }

    pub(crate) fn set_facts_read(&self, read: bool) {
        self.0.facts_read.store(read, Relaxed);
    }

    pub(crate) fn facts_read(&self) -> bool {
        self.0.facts_read.load(Relaxed)
    }

    pub(crate) fn take(&self) -> (Vec<Request<AnyScene>>, Vec<Fault>) {
        let mut letters = lock(&self.0.letters);
        (letters.counts, letters.refusals) = Default::default();
        letters.exceeded.clear();
        (std::mem::take(&mut letters.requests), std::mem::take(&mut letters.faults))
    }

    /// Puts what was taken before all that has come since.
    pub(crate) fn put_first(&self, requests: Vec<Request<AnyScene>>, faults: Vec<Fault>) {
        let mut letters = lock(&self.0.letters);
        letters.requests.splice(..0, requests);
        letters.faults.splice(..0, faults);
    }
}
