//! Listening for the console's control events, and for the user logging out.
//!
//! Windows ends the process as soon as the handler of a closed console or of a logout returns. So
//! those handlers never return, and the game ends the process once its saves are written.
#![expect(unsafe_code, reason = "std has no console handlers or windows")]

use std::{ptr::null_mut, sync::OnceLock};

use windows_sys::{
    Win32::{
        Foundation::{HWND, LPARAM, LRESULT, TRUE, WPARAM},
        System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler},
        UI::WindowsAndMessaging::{
            CreateWindowExW, DefWindowProcW, DispatchMessageW, GetMessageW, MSG, RegisterClassW,
            WM_ENDSESSION, WNDCLASSW,
        },
    },
    core::{BOOL, w},
};

/// The listener is a static because the system's callbacks cannot carry any data of ours.
static ON_REQUEST: OnceLock<Box<dyn Fn(bool) + Send + Sync>> = OnceLock::new();

/// Calls `on_request` with whether it is Ctrl-C.
pub(super) fn listen(on_request: impl Fn(bool) + Send + Sync + 'static) {
    if ON_REQUEST.set(Box::new(on_request)).is_ok() {
        // SAFETY: the handler is a function, which lives as long as the process.
        unsafe { SetConsoleCtrlHandler(Some(on_console_event), TRUE) };
        std::thread::Builder::new().name("greenroom-signals".into()).spawn(await_logout).ok();
    }
}

extern "system" fn on_console_event(event: u32) -> BOOL {
    match event {
        CTRL_C_EVENT | CTRL_BREAK_EVENT => ON_REQUEST.wait()(true),
        _ => close_and_wait(),
    }
    TRUE
}

/// A program that can open windows hears of a logout only through one, and winit passes no such
/// message on. So this thread has a window of its own, which is never shown.
fn await_logout() {
    let name = w!("greenroom-logout");
    let class =
        WNDCLASSW { lpfnWndProc: Some(on_message), lpszClassName: name, ..WNDCLASSW::default() };
    let (mut message, none) = (MSG::default(), null_mut());
    // SAFETY: the name is static and ends in a zero, the other pointers are null where that is
    // allowed, and the window's messages are taken on the thread that made it.
    unsafe {
        RegisterClassW(&raw const class);
        CreateWindowExW(0, name, name, 0, 0, 0, 0, 0, none, none, none, none);
        while GetMessageW(&raw mut message, none, 0, 0) > 0 {
            DispatchMessageW(&raw const message);
        }
    }
}

extern "system" fn on_message(
    window: HWND,
    message: u32,
    first: WPARAM,
    second: LPARAM,
) -> LRESULT {
    // A first argument of 0 means that the logout has been cancelled.
    if message == WM_ENDSESSION && first != 0 {
        close_and_wait();
    }
    // SAFETY: the arguments are those that the system gave.
    unsafe { DefWindowProcW(window, message, first, second) }
}

fn close_and_wait() -> ! {
    ON_REQUEST.wait()(false);
    loop {
        std::thread::park();
    }
}
