//! Turns a panic in the game's code into a fault.

use std::{
    backtrace::{Backtrace, BacktraceStatus},
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use greenroom_protocol::{Fault, FaultKind, fault};

thread_local! {
    static CONTAINED: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: Cell<Option<(Option<String>, Backtrace)>> = const { Cell::new(None) };
}

/// Runs `code`. If it panics, the fault says that `what` did, with the message and the place.
#[inline]
pub fn catch_panic<R>(what: &str, code: impl FnOnce() -> R) -> Result<R, Box<Fault>> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    let outer = CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    CONTAINED.set(outer);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<&str>().copied();
        let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
        fault(what, text.unwrap_or("no message"))
    })
}

/// Only a hook learns where a panic began. It also keeps a scene that panics on every frame from
/// flooding the terminal; every other panic goes to the hook that was there before.
fn install_hook() {
    let before = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        // With `panic = "abort"` nothing is contained, and the message must not be lost.
        if cfg!(panic = "unwind") && CONTAINED.get() {
            LAST_PANIC
                .set(Some((info.location().map(fault::format_location), Backtrace::capture())));
        } else {
            before(info);
        }
    }));
}

#[cold]
fn fault(what: &str, text: &str) -> Box<Fault> {
    // hecs says no more than this, and names a line of its own.
    let remedy = match text {
        "query violates a unique borrow" => ". Name a `&mut` component only once in a query.",
        _ => "",
    };
    let mut fault = fault::new(FaultKind::Panic, format!("{what} panicked: {text}{remedy}"), None);
    if let Some((location, backtrace)) = LAST_PANIC.take() {
        fault.location = location;
        fault::details_mut(&mut fault).backtrace =
            (backtrace.status() == BacktraceStatus::Captured).then(|| backtrace.into());
    }
    Box::new(fault)
}
