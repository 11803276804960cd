//! Where text fields copy to and paste from.

/// An error says why the system's clipboard cannot be used.
pub(crate) trait Clipboard: Send + Sync {
    fn set(&mut self, text: String) -> Result<(), String>;
    /// It is empty if the clipboard holds no text.
    fn get(&mut self) -> Result<String, String>;
}

/// A game with no window has a clipboard of its own, so that a test leaves the user's alone.
impl Clipboard for String {
    fn set(&mut self, text: String) -> Result<(), String> {
        *self = text;
        Ok(())
    }

    fn get(&mut self) -> Result<String, String> {
        Ok(self.clone())
    }
}
