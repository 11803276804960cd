//! Turns a panic in the game's code into a fault.

use std::{
    any::Any,
    backtrace::{Backtrace, BacktraceStatus},
    cell::Cell,
    panic::{self, AssertUnwindSafe, PanicHookInfo},
    sync::Once,
};

use greenroom_protocol::{Fault, FaultKind, fault};

thread_local! {
    /// Whether this thread is inside `catch_panic`.
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    /// What the innermost `catch_panic` is running. It is kept only where a panic aborts.
    static RUNNING: Cell<&'static str> = const { Cell::new("the game") };
    /// The location and backtrace that the panic hook saw, for `catch_panic` to pick up.
    static LAST_PANIC: Cell<Option<(Option<String>, Backtrace)>> = const { Cell::new(None) };
}

/// Runs `code`, and returns a panic in it as a fault that says "`what` panicked", with the panic's
/// message and location.
#[inline]
pub fn catch_panic<R>(what: &'static str, code: impl FnOnce() -> R) -> Result<R, Box<Fault>> {
    if cfg!(panic = "abort") {
        let outer = RUNNING.replace(what);
        return Ok((code(), RUNNING.set(outer)).0);
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| fault_of(what, payload))
}

/// Goes on with a panic that was caught, perhaps on another thread. The `catch_panic` around this
/// call returns the same fault.
pub(crate) fn resume_panic(fault: Box<Fault>) -> ! {
    panic::resume_unwind(fault)
}

#[cold]
fn fault_of(what: &str, payload: Box<dyn Any + Send>) -> Box<Fault> {
    payload.downcast().unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<&str>().copied();
        let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
        panic_fault(what, text.unwrap_or("no message"))
    })
}

/// Where a panic aborts, as in a browser, this gives a panic hook the fault that `catch_panic` would
/// have returned.
pub fn fault_of_fatal_panic(panic: &PanicHookInfo<'_>) -> Box<Fault> {
    let mut fault = panic_fault(RUNNING.get(), panic.payload_as_str().unwrap_or("no message"));
    fault.location = panic.location().map(fault::format_location);
    fault
}

/// Installs a panic hook, since only a hook can see where a panic began. The hook prints nothing
/// for a caught panic, so a scene that panics on every frame does not flood the terminal. Every
/// other panic goes to the previous hook.
fn install_hook() {
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if IS_CATCHING.get() {
            LAST_PANIC
                .set(Some((info.location().map(fault::format_location), Backtrace::capture())));
        } else {
            previous_hook(info);
        }
    }));
}

#[cold]
fn panic_fault(what: &str, text: &str) -> Box<Fault> {
    // hecs's message gives no remedy, and its location is inside hecs, so add a remedy.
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
