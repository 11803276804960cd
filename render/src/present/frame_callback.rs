//! Waits for a Wayland compositor to ask for the next picture.
//!
//! The compositor asks for none while the window is hidden. A driver that is made to present then
//! blocks until the window is back, and nothing can interrupt it. This wait can be interrupted.

use std::fmt;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Paces presenting to a Wayland compositor. It is shared by the render thread, which presents, and
/// the main thread, which receives the compositor's events.
pub struct FrameCallback {
    request: Box<dyn Fn() + Send + Sync>,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    pending: bool,
    stopped: bool,
}

impl FrameCallback {
    /// `request` runs just before each present. It must lead to a call of [`Self::answer`] when the
    /// compositor wants another picture.
    pub fn new(request: impl Fn() + Send + Sync + 'static) -> Self {
        Self { request: Box::new(request), state: Mutex::default(), changed: Condvar::new() }
    }

    /// Lets the next picture be presented. Returns false if no request was pending.
    pub fn answer(&self) -> bool {
        let was_pending = std::mem::take(&mut self.lock().pending);
        self.changed.notify_one();
        was_pending
    }

    /// Waits for the answer to the last request, and makes the next request. Returns false once
    /// [`Self::stop`] has been called.
    pub(crate) fn wait_to_present(&self) -> bool {
        let waited = self.changed.wait_while(self.lock(), |state| state.pending && !state.stopped);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        if state.stopped {
            return false;
        }
        state.pending = true;
        drop(state);
        (self.request)();
        true
    }

    pub(crate) fn stop(&self) {
        self.lock().stopped = true;
        self.changed.notify_one();
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for FrameCallback {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FrameCallback").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_answer_lets_one_picture_through_and_stopping_ends_the_wait() {
        let (requested, requests) = flume::unbounded();
        let callback = FrameCallback::new(move || requested.send(()).unwrap());
        assert!(!callback.answer());
        let presented = std::thread::scope(|scope| {
            let presenter =
                scope.spawn(|| (0..9).take_while(|_| callback.wait_to_present()).count());
            for _ in 0..2 {
                requests.recv().unwrap();
                assert!(callback.answer());
            }
            requests.recv().unwrap();
            callback.stop();
            presenter.join().unwrap()
        });
        assert_eq!(presented, 3);
    }
}
