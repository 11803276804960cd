//! Asking the system what each key types, so that a key has its name before it is first pressed.
//!
//! winit keeps the layout to itself. Under Wayland and on macOS, names are learnt only from presses.

use greenroom_protocol::Key;
use winit::{platform::scancode::PhysicalKeyExtScancode, window::Window};

use crate::window::key_table;

pub(super) fn typed_characters(window: &Window) -> Vec<(Key, char)> {
    let Some(typed_by) = layout(window) else { return Vec::new() };
    key_table::printable()
        .filter_map(|(code, key)| Some((key, typed_by(code.to_scancode()?)?)))
        .collect()
}

#[cfg(all(unix, not(target_os = "macos")))]
fn layout(window: &Window) -> Option<impl Fn(u32) -> Option<char>> {
    use x11rb::{connection::Connection, protocol::xproto::ConnectionExt};

    /// X11 numbers its keys from this.
    const FIRST_KEYCODE: u8 = 8;
    super::x11_duplicates::is_x11(window).then_some(())?;
    let (server, _) = x11rb::connect(None).ok()?;
    let count = server.setup().max_keycode.checked_sub(FIRST_KEYCODE)?;
    let mapping = server.get_keyboard_mapping(FIRST_KEYCODE, count).ok()?.reply().ok()?;
    Some(move |scancode: u32| {
        let plain =
            mapping.keysyms.get(scancode as usize * usize::from(mapping.keysyms_per_keycode))?;
        xkeysym::Keysym::new(*plain).key_char()
    })
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "std cannot read the layout")]
fn layout(_: &Window) -> Option<impl Fn(u32) -> Option<char>> {
    use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
        MAPVK_VSC_TO_VK, MapVirtualKeyW, ToUnicode,
    };

    /// Without this flag, asking about a dead key would put its accent on the player's next letter.
    const KEEP_KEYBOARD_STATE: u32 = 4;
    Some(|scancode| {
        let (no_key_down, mut typed) = ([0; 256], 0);
        // SAFETY: the state has the 256 bytes that are read, and one unit is written at most.
        let count = unsafe {
            let key = MapVirtualKeyW(scancode, MAPVK_VSC_TO_VK);
            ToUnicode(key, scancode, no_key_down.as_ptr(), &raw mut typed, 1, KEEP_KEYBOARD_STATE)
        };
        char::from_u32(typed.into()).filter(|_| count != 0)
    })
}

#[cfg(target_os = "macos")]
fn layout(_: &Window) -> Option<fn(u32) -> Option<char>> {
    None
}
