//! Turning any name into a file name that is safe on every platform, and back.

use percent_encoding::percent_decode_str;

pub(super) const SAVE: &str = ".json";
pub(super) const DATA: &str = ".data";
pub(super) const BACKUP: &str = ".bak";

/// The most bytes in an escaped name. With the longest ending added, it is still within the 255
/// bytes that file systems allow.
const LONGEST_NAME: usize = 200;

/// The key of the file that has this name and this ending.
pub(super) fn file_key(name: &str, ending: &str) -> Result<String, String> {
    Ok(escape(name)? + ending)
}

/// Replaces each character that is unsafe in a file name with `%XX`. Other letters, accented ones
/// too, stay as they are.
pub(crate) fn escape(name: &str) -> Result<String, String> {
    let mut escaped = String::new();
    for (at, letter) in name.char_indices() {
        let is_outermost = at == 0 || at + letter.len_utf8() == name.len();
        let is_unsafe = letter.is_ascii_control()
            || r#"/\:*?"<>|%"#.contains(letter)
            || is_outermost && matches!(letter, '.' | ' ')
            || at == 0 && is_device(name);
        if is_unsafe {
            escaped += &format!("%{:02X}", u32::from(letter))
        } else {
            escaped.push(letter)
        }
    }
    match escaped.len() {
        0 => Err("the name is empty. Give it one".into()),
        1..=LONGEST_NAME => Ok(escaped),
        _ => Err(format!("the name takes more than {LONGEST_NAME} bytes. Give a shorter one")),
    }
}

/// Recovers the name from a file's key, or from its backup's key. Returns None if the key does not
/// have this ending.
pub(super) fn name_from_key(key: &str, ending: &str) -> Option<String> {
    let escaped = key.strip_suffix(BACKUP).unwrap_or(key).strip_suffix(ending)?;
    let name = percent_decode_str(escaped).decode_utf8().ok()?;
    (escape(&name).ok()? == escaped).then(|| name.into())
}

/// Whether Windows reserves this name for a device. It does so in every folder, whatever the
/// extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let numbered = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || numbered.is_some_and(|it| it.chars().count() == 1 && it.chars().all(char::is_numeric))
}
