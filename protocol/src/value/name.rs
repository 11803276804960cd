//! The names that types have in a save.

use std::any::type_name;

use serde::de::DeserializeOwned;

/// A type's name in a save: its serde name, which does not change when it moves to another module.
///
/// greenroom's own types start with `greenroom::`, so a game can have a `Health` of its own.
pub fn name_of<T: DeserializeOwned>() -> String {
    let full = type_name::<T>();
    let short = without_modules(full);
    let name = match serde_name::trace_name::<T>() {
        Some(name) => format!("{name}{}", short.find('<').map_or("", |start| &short[start..])),
        // Untagged, flattened and transparent types do not tell serde their name.
        None => short,
    };
    let built_in = ["greenroom::", "greenroom_protocol::", "greenroom_scenes::"];
    if built_in.iter().any(|prefix| full.starts_with(prefix)) {
        format!("greenroom::{name}")
    } else {
        name
    }
}

/// Strips the module paths from a type's name: `a::B<c::D>` becomes `B<D>`.
pub fn without_modules(path: &str) -> String {
    path.split_inclusive(['<', '>', ',', '(', ')', '[', ']', ';', ' '])
        .map(|part| part.rsplit("::").next().unwrap_or(part))
        .collect()
}

/// A saved name as a game's author writes it, without the prefix of the engine's own types.
pub fn short_name(saved: &str) -> &str {
    saved.trim_start_matches("greenroom::")
}
