//! Decoding text files, in the encodings that a text editor may have saved them in.

use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 with a byte order mark. An error is a clause about the file, with the
/// remedy.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, encoding, true) => Err(format!(
            "it is not valid {} (it is damaged, or needs to be saved as UTF-8)",
            encoding.name()
        )),
    }
}
