//! Keeps libwayland from printing an error where there is no Wayland to find.

use std::ffi::{c_char, c_void};
use std::path::Path;

/// Mesa's Vulkan driver looks for a compositor even when it draws offscreen or under X11. Without
/// `XDG_RUNTIME_DIR`, as in a container, libwayland then prints a line that begins with "error:".
#[expect(unsafe_code, reason = "libwayland has only a C function for this")]
pub(crate) fn silence_outside_a_session() {
    extern "C" fn discard(_format: *const c_char, _arguments: *const c_void) {}

    if std::env::var_os("XDG_RUNTIME_DIR").is_some_and(|folder| Path::new(&folder).is_absolute()) {
        return;
    }
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        if let Some(library) = wayland_sys::client::wayland_client_option() {
            // SAFETY: it only stores the handler, which lives for good and reads no argument.
            unsafe { (library.wl_log_set_handler_client)(discard) }
        }
    });
}
