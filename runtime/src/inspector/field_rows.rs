//! Turning a value into the rows of a tree of fields.

use std::collections::BTreeSet;

use greenroom_protocol::value::{Json, short_name};

use crate::text;

/// A value whose JSON is no longer than this fits in its row, and so starts closed.
pub(super) const VALUE_WIDTH: usize = 26;
/// A list or a record with more members than this starts closed.
const MOST_OPEN_MEMBERS: usize = 32;
/// Deeper fields start closed.
const DEEPEST_OPEN: usize = 3;
const MOST_ROWS: usize = 20_000;

/// The keys and indices that lead to a field.
pub(super) type Path = Vec<String>;

pub(super) struct FieldRow {
    pub(super) path: Path,
    pub(super) name: String,
    /// The start of its JSON.
    pub(super) value: String,
    /// None if it has no members.
    pub(super) is_open: Option<bool>,
}

/// `toggled` has the fields that the user has opened or closed.
pub(super) fn rows(value: &Json, toggled: &BTreeSet<Path>) -> Vec<FieldRow> {
    let mut rows = Vec::new();
    match value {
        Json::Null => {}
        Json::Array(_) | Json::Object(_) => add_members(value, &[], toggled, &mut rows),
        // A scene may be a bare number, or an enum.
        _ => add(value, "value", Path::new(), toggled, &mut rows),
    }
    rows
}

/// How many values it holds, itself included.
pub(super) fn count(value: &Json) -> usize {
    1 + match value {
        Json::Array(items) => items.iter().map(count).sum(),
        Json::Object(fields) => fields.values().map(count).sum(),
        _ => 0,
    }
}

fn add_members(value: &Json, path: &[String], toggled: &BTreeSet<Path>, rows: &mut Vec<FieldRow>) {
    let items =
        value.as_array().into_iter().flatten().enumerate().map(|(at, it)| (at.to_string(), it));
    let fields = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    for (key, member) in items.chain(fields) {
        if rows.len() == MOST_ROWS {
            break;
        }
        add(member, short_name(&key), [path, std::slice::from_ref(&key)].concat(), toggled, rows);
    }
}

fn add(value: &Json, name: &str, path: Path, toggled: &BTreeSet<Path>, rows: &mut Vec<FieldRow>) {
    let members = value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len()));
    let start = text::json_start(value, VALUE_WIDTH);
    // A vector stays closed whatever its digits, or the rows would jump about as it changes.
    let is_vector =
        value.as_array().is_some_and(|it| it.len() <= 4 && it.iter().all(Json::is_number));
    let is_open = members.filter(|&count| count > 0).map(|count| {
        let is_long = start.ends_with('…') || value.is_object() && path.len() == 1;
        let starts_open =
            is_long && !is_vector && count <= MOST_OPEN_MEMBERS && path.len() <= DEEPEST_OPEN;
        starts_open != toggled.contains(&path)
    });
    rows.push(FieldRow { path: path.clone(), name: name.into(), value: start, is_open });
    if is_open == Some(true) {
        add_members(value, &path, toggled, rows);
    }
}
