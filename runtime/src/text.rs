//! Reading text that a person's editor may have saved.

use std::borrow::Cow;

/// UTF-8, or UTF-16 with a byte order mark. A failure is a clause about the file, with the remedy.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, encoding, true) => Err(format!(
            "it is not valid {} (it is damaged, or needs to be saved as UTF-8)",
            encoding.name()
        )),
    }
}
