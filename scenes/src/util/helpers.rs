//! Lets other threads help a scene with one large loop.
//!
//! The scene's own thread always works too, and waits only for helpers that have begun. So a helper
//! that never gets its turn, or that another scene keeps for ever, delays nothing.

use std::{
    cell::Cell,
    sync::{Arc, Mutex, PoisonError, RwLock},
};

use super::lock::lock;

/// Starts work on a thread that is not one of the workers, so that a stuck helper takes none.
pub type SpawnHelper = fn(Box<dyn FnOnce() + Send>);

thread_local! {
    static HELPERS: Cell<(usize, SpawnHelper)> = const { Cell::new((0, drop)) };
}

/// Gives each scene that runs on the calling thread up to `count` helpers.
pub fn set_helpers(count: usize, spawn: SpawnHelper) {
    HELPERS.set((count, spawn));
}

pub(crate) fn has_helpers() -> bool {
    HELPERS.get().0 > 0
}

/// The work that helpers may join, until it is withdrawn. Each holds the read lock while it helps.
type Offer = RwLock<Option<&'static (dyn Fn() + Sync)>>;

struct WithdrawOnDrop(Arc<Offer>);

impl Drop for WithdrawOnDrop {
    fn drop(&mut self) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Runs `own` on this thread, and meanwhile `help` on up to `most` others, or on none.
#[expect(unsafe_code, reason = "`thread::scope` cannot use threads that are running already")]
pub(crate) fn with_helpers(most: usize, help: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
    let (count, spawn) = HELPERS.get();
    // SAFETY: helpers reach `help` only through the offer, and use it only under the read lock.
    // Before this function returns or unwinds, `offer` takes the write lock and removes it.
    let help =
        unsafe { std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(help) };
    let offer = WithdrawOnDrop(Arc::new(RwLock::new(Some(help))));
    for _ in 0..count.min(most) {
        let offer = offer.0.clone();
        spawn(Box::new(move || {
            if let Ok(offer) = offer.read() {
                offer.inspect(|help| help());
            }
        }));
    }
    own();
}

/// Runs `run` on every job, on this thread and its helpers. Returns the results in the jobs' order.
pub(crate) fn map_in_parallel<T: Send, R: Send>(
    jobs: Vec<T>,
    run: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut results = Vec::from_iter(jobs.iter().map(|_| None));
    let most = jobs.len().saturating_sub(1);
    let queue = Mutex::new(jobs.into_iter().zip(&mut results));
    let next = || lock(&queue).next();
    let work = || std::iter::from_fn(next).for_each(|(job, result)| *result = Some(run(job)));
    with_helpers(most, &work, &mut || work());
    drop(queue);
    results.into_iter().map(|it| it.expect("a helper has panicked")).collect()
}

/// Runs `own` on this thread, and `other` meanwhile on a helper, or else afterwards.
pub(crate) fn join<A, B: Send>(
    own: impl FnOnce() -> A,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (other, others_result) = (Mutex::new(Some(other)), Mutex::new(None));
    let run_other = || {
        let taken = lock(&other).take();
        taken.into_iter().for_each(|other| *lock(&others_result) = Some(other()));
    };
    let (mut own, mut own_result) = (Some(own), None);
    with_helpers(1, &run_other, &mut || own_result = own.take().map(|own| own()));
    run_other();
    own_result.zip(lock(&others_result).take()).expect("a helper has panicked")
}
