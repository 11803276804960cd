//! Decoding text files, and cutting text short for the screen.

use std::borrow::Cow;

use greenroom_protocol::value::Json;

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

/// The first line of the text, with an ellipsis in place of all past `most` characters.
pub(crate) fn start(text: &str, most: usize) -> String {
    let line = text.lines().next().unwrap_or_default();
    if line.len() == text.len() && line.chars().nth(most).is_none() {
        return text.into();
    }
    line.chars().take(most.saturating_sub(1)).chain(['…']).collect()
}

/// The start of the value as JSON. It takes no longer for a huge value.
pub(crate) fn json_start(json: &Json, most: usize) -> String {
    // Writing stops when the buffer is full, and no character takes more than four bytes.
    let mut buffer = std::io::Cursor::new(vec![0; 4 * (most + 1)].into_boxed_slice());
    serde_json::to_writer(&mut buffer, json).ok();
    let written = usize::try_from(buffer.position()).unwrap_or(0);
    start(&String::from_utf8_lossy(&buffer.get_ref()[..written]), most)
}
