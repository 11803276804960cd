//! The system's clipboard.

use crate::session::Clipboard;

/// It is opened when it is first used. It then stays open, since under X11 the program that copied
/// has to hand the text to whoever pastes it.
#[derive(Default)]
pub(super) struct SystemClipboard(Option<arboard::Clipboard>);

impl SystemClipboard {
    fn open(&mut self) -> Result<&mut arboard::Clipboard, String> {
        let explain =
            |cause| format!("there is no clipboard ({cause}). Under Wayland, it needs XWayland.");
        let clipboard = self.0.take().map_or_else(arboard::Clipboard::new, Ok).map_err(explain)?;
        Ok(self.0.insert(clipboard))
    }
}

impl Clipboard for SystemClipboard {
    fn set(&mut self, text: String) -> Result<(), String> {
        self.open()?.set_text(text).map_err(|cause| cause.to_string())
    }

    fn get(&mut self) -> Result<String, String> {
        match self.open()?.get_text() {
            Err(arboard::Error::ContentNotAvailable) => Ok(String::new()),
            result => result.map_err(|cause| cause.to_string()),
        }
    }
}
