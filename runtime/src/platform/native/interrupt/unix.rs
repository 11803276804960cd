//! Listening for SIGINT, SIGTERM and SIGHUP.

use libc::{SIG_DFL, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// Calls `on_request` with whether it is Ctrl-C. A signal that the game handles itself, or that
/// `nohup` or a script's `&` has it ignore, is left alone.
pub(super) fn listen(on_request: impl Fn(bool) + Send + 'static) {
    let unhandled = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&it| has_default_action(it));
    if let Ok(mut signals) = Signals::new(unhandled) {
        let serve = move || signals.forever().for_each(|signal| on_request(signal == SIGINT));
        std::thread::Builder::new().name("greenroom-signals".into()).spawn(serve).ok();
    }
}

#[expect(unsafe_code, reason = "std cannot read what a signal does")]
fn has_default_action(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == SIG_DFL
    }
}
