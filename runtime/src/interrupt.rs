//! Ctrl-C, and the other signals that ask a program to end.

use crate::ending::Ending;

/// The first signal closes the game as its window does, and a second one ends it at once. A game that
/// has a handler of its own keeps it.
pub(crate) fn end_on_interrupt(ending: Ending) {
    const INTERRUPTED: i32 = 130;
    let on_interrupt = move || {
        if ending.demand() {
            std::process::exit(INTERRUPTED);
        }
    };
    with_none_ignored(|| ctrlc::try_set_handler(on_interrupt).ok());
}

/// ctrlc takes one ignored signal for a handler, and then handles none of the three. `nohup` and a
/// script's `&` each ignore one, which is ignored again afterwards.
#[cfg(unix)]
#[expect(unsafe_code, reason = "std cannot read or set what a signal does")]
fn with_none_ignored<T>(install: impl FnOnce() -> T) -> T {
    use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM};

    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
    let is_ignored = |&signal: &i32| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == SIG_IGN
    };
    let ignored: Vec<_> = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_ignored).collect();
    let set_all = |action| {
        for &signal in &ignored {
            // SAFETY: neither of the two actions runs any code.
            unsafe { libc::signal(signal, action) };
        }
    };
    set_all(SIG_DFL);
    let installed = install();
    set_all(SIG_IGN);
    installed
}

#[cfg(not(unix))]
fn with_none_ignored<T>(install: impl FnOnce() -> T) -> T {
    install()
}
